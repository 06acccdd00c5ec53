"""Reads the commonest wordings with no model. One clause that it does not know, and it gives up."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from deburr.detectors.registry import DETECTORS
from deburr.goal.words.scopes import Kind, Part, Place, Side, scoped
from deburr.model.goal.reader import Reading, Unwanted
from deburr.schema.patterns import regex

_QUOTED = r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'"""
_EXCEPT = r"(?:except(?: for)?|excluding|outside(?: of)?|other than|apart from)"
_BREAK = regex(
    rf"{_QUOTED}|(?P<end>;|\n|[,.:](?=\s)|(?<=[\w/`])\.(?=;$)|\s(?:and|but)\s|\sor\s(?=no\s)"
    rf"|\s(?={_EXCEPT}\s))",
    re.IGNORECASE,
)
_ASIDE = regex(rf"\s\(((?:{_EXCEPT}|but not|not|only|in)\s[^()]*)\)", re.IGNORECASE)
_LEAD_IN = regex(
    r"^(?:(?:[-*]|and|but|then|or|both|all|until|ensure|make sure|that|there (?:is|are))\s+)+",
    re.IGNORECASE,
)
_OR = regex(r",(?=\S)| n?or ", re.IGNORECASE)
_IN = r"(?:only |just )?(?:under|in|below|inside|within|from|for)"
_ONLY = regex(r"^(?:only|just) | only$", re.IGNORECASE)
_PLACING = regex(rf"{_IN} ", re.IGNORECASE)
_PATH = r"""(?:the )?(?:`[^`]+`|"[^"]+"|\S+)(?: (?:folder|directory))?"""
_PATHS = rf"(?P<paths>{_PATH}(?: n?or (?:{_IN} )?{_PATH})*)(?: only)?"
_AROUND_A_PATH = regex(rf"""^(?:{_IN} )?(?:the )?[`"]?|[`"]?(?: folder| directory)?$""", re.I)
EVERYWHERE = r"(?:anywhere|everywhere|in the (?:whole|entire) (?:project|repo|repository))"
_PLACE = rf"(?: (?:{_IN} {_PATHS}|(?P<everywhere>{EVERYWHERE})|there))?"
_HAS = r"(?:should |must )?(?:is|are|be|has|have|contains?)"
_WHAT = r"(?P<what>[\w -]+?)(?: left)?"
# Without backticks, "the build passes" would be a command too.
_TOOL = r"""(?:\./\S+|pytest|mypy|pyright|ruff|flake8|pylint|tox|nox|python3?|uv|npm|npx|pnpm|yarn
    |node|tsc|eslint|jest|vitest|go|cargo|make|sh|bash)""".replace("\n    ", "")
_COMMAND = (
    rf"(?:`(?P<quoted>[^`]+)`|(?P<bare>{_TOOL}(?! (?:the|it|all|code|tests)\b(?!/))(?: .+?)?))"
)
_AMOUNT = r"(?P<number>\d{1,15}(?:,\d{3}){,4}(?:\.\d+)?) ?(?P<scale>k\b|m\b|million)?"
_SCALES = {"k": 1e3, "m": 1e6, "million": 1e6}
_UNITS = {
    "turn": ("max_turns", 1),
    "minute": ("max_minutes", 1),
    "hour": ("max_minutes", 60),
    "token": ("max_tokens", 1),
}
_OTHER_NAMES = {
    "duplicate": "duplicate-code",
    "duplication": "duplicate-code",
    "cycle": "import-cycle",
    "circular-import": "import-cycle",
    "complex-function": "complexity",
}
_CLAUSES = {
    "findings": rf"(?:no(?: more)?|neither|(?:remove|delete|fix)(?: all)?) {_WHAT}{_PLACE}",
    "clean": rf"(?:(?:the code|everything|it) is )?clean(?: up)?{_PLACE}",
    "clean place": rf"clean(?: up)? {_PATHS}",
    "score": r"(?:the |a )?score (?:is |of )?(?:at least|reaches|>=) (?P<number>\d+(?:\.\d+)?)",
    "protect": r"leave (?P<left>\S+) alone|(?:don't|do not|never) (?:touch|edit) (?P<path>\S+)",
    "bound": rf"(?:stop after|at most|within) {_AMOUNT} ?(?P<unit>{'|'.join(_UNITS)})s?",
    "command": rf"{_COMMAND} (?:exits (?:with )?0|passes|succeeds)",
    "exception": rf"(?:{_EXCEPT}|not) (?P<rest>.+)",
    "place first": rf"(?:{_IN} )?{_PATHS} (?:{_HAS} )?(?P<rest>.+)",
}

Fields = dict[str, Any]


def amounts_in(words: str) -> set[float]:
    return set(map(_amount, re.finditer(_AMOUNT, words, re.IGNORECASE)))


def _amount(match: re.Match[str]) -> float:
    return float(match["number"].replace(",", "")) * _SCALES.get((match["scale"] or "").lower(), 1)


class _Clause(NamedTuple):
    text: str
    sentence: int
    # What joins it to the clause before: "and", "but" or a mark.
    joint: str


def read_literally(
    words: str, linters: Collection[str], exists: Callable[[str], bool]
) -> Reading | None:
    reader = _Reader(linters, exists)
    return reader.reading() if all(map(reader.read, _clauses(words))) else None


def _clauses(words: str) -> Iterator[_Clause]:
    words, start, sentence, separator = _ASIDE.sub(r", \1", words.strip()) + ";", 0, 0, ""
    for end in (match for match in _BREAK.finditer(words) if match["end"]):
        if text := words[start : end.start()].strip():
            first = text.partition(" ")[0].lower()
            joint = first if first in ("and", "but") else separator.strip().lower()
            yield _Clause(_LEAD_IN.sub("", text), sentence, joint)
        start, separator = end.end(), end[0]
        sentence += separator in ";.\n"


class _Reader:
    """Each of its `_read` methods says whether it has understood, and has taken note if so."""

    def __init__(self, linters: Collection[str], exists: Callable[[str], bool]) -> None:
        self._linters, self._exists = linters, exists
        self._fields = Fields()
        self._parts: list[Part] = []
        self._excepted: list[str] = []
        self._sentence = 0
        # Reads a clause that is only one more item of the list before it.
        self._read_item: Callable[[str], bool] = self._read_place

    def reading(self) -> Reading | None:
        findings = scoped(self._parts, self._exists)
        if not findings and (self._parts or self._excepted):
            return None
        excepted = tuple(self._excepted)
        return Reading(provable=True, findings=findings, excepted=excepted, **self._fields)

    def read(self, clause: _Clause) -> bool:
        text, self._sentence = clause.text, clause.sentence
        last = self._parts[-1] if self._parts else None
        # In "in a/ and in b/ and no duplicates", `in b/` ends a list and heads no clause.
        if clause.joint == "and" and isinstance(last, Place) and last.side is Side.ALONE:
            last.side = Side.BARE
        if self._read_clause(text, _CLAUSES):
            return True
        if _ONLY.search(text) and self._read_place(text):
            self._read_item = self._read_place
            return True
        read_item = self._read_exception if clause.joint == "but" else self._read_item
        # "but in api/" and "except old/, in api/" may leave it out, or leave out all else.
        if read_item == self._read_exception and clause.joint != "and" and _PLACING.match(text):
            return False
        return read_item(text)

    def _read_clause(self, text: str, kinds: Iterable[str]) -> bool:
        readers: dict[str, Callable[[re.Match[str]], bool]] = {
            "findings": lambda match: self._read_findings(match["what"], match),
            "clean": lambda match: self._read_findings("findings", match),
            "clean place": lambda match: self._read_findings("findings", match),
            "score": lambda match: self._note(min_score=float(match["number"])),
            "protect": lambda match: self._read_protected(match["left"] or match["path"]),
            "bound": lambda match: self._note(**_bound(match)),
            "command": lambda match: self._note(commands=(match["quoted"] or match["bare"],)),
            "exception": lambda match: self._read_exception(match["rest"]),
            "place first": self._read_place_first,
        }
        matches = ((kind, re.fullmatch(_CLAUSES[kind], text, re.IGNORECASE)) for kind in kinds)
        return any(match and readers[kind](match) for kind, match in matches)

    def _note(self, **fields: object) -> bool:
        for name, value in fields.items():
            is_list = isinstance(value, tuple)
            self._fields[name] = self._fields.get(name, ()) + value if is_list else value
        self._read_item = lambda text: False
        return True

    def _read_findings(self, what: str, place: re.Match[str]) -> bool:
        named, anywhere = place["paths"], place.groupdict().get("everywhere")
        kinds, paths = self._kinds(what), self._paths(named) if named else (".",)
        if not (kinds and paths):
            return False
        self._parts.append(Kind(self._sentence, kinds))
        if named or anywhere:
            self._parts.append(Place(self._sentence, paths, Side.LAST))
        self._read_item = self._read_more
        return True

    def _read_more(self, text: str) -> bool:
        """After "no dead code", both "unused imports in api/" and "api/" go on with it."""
        match = re.fullmatch(f"{_WHAT}{_PLACE}", text, re.IGNORECASE)
        return bool(match and self._read_findings(match["what"], match)) or self._read_place(text)

    def _read_place(self, text: str) -> bool:
        match = re.fullmatch(rf"(?P<preposition>{_IN} |only )?{_PATHS}", text, re.IGNORECASE)
        if not (match and (paths := self._paths(match["paths"]))):
            return False
        side = Side.ALONE if match["preposition"] else Side.BARE
        self._parts.append(Place(self._sentence, paths, side))
        return True

    def _read_place_first(self, match: re.Match[str]) -> bool:
        at, paths = len(self._parts), self._paths(match["paths"])
        if not (paths and self._read_clause(match["rest"], ("findings", "clean"))):
            return False
        self._parts.insert(at, Place(self._sentence, paths, Side.FIRST))
        return True

    def _read_exception(self, text: str) -> bool:
        match = re.fullmatch(rf"(?:{_IN} )?{_PATHS}", text, re.IGNORECASE)
        paths = self._paths(match["paths"]) if match and not _ONLY.search(text) else ()
        if kinds := self._kinds(text):
            understood = all(map(self._leave_out, kinds))
        else:
            understood = bool(paths)
            self._excepted += (path for path in paths if "*" not in path)
            self._note(protect=tuple(path for path in paths if "*" in path))
        self._read_item = self._read_exception
        return understood

    def _leave_out(self, excepted: Unwanted) -> bool:
        def narrowed(kind: Unwanted) -> Unwanted:
            named = kind.detectors or (*DETECTORS, *self._linters)
            return replace(kind, detectors=tuple(n for n in named if n not in excepted.detectors))

        parts = [part for part in self._parts if isinstance(part, Kind)]
        for part in parts:
            part.unwanted = [*map(narrowed, part.unwanted)]
        # No detector at all would stand for every one.
        kinds = [kind for part in parts for kind in part.unwanted]
        return bool(kinds and excepted.detectors) and all(kind.detectors for kind in kinds)

    def _read_protected(self, text: str) -> bool:
        if paths := self._paths(text):
            self._note(protect=paths)
            self._read_item = self._read_protected
        return bool(paths)

    def _paths(self, text: str) -> tuple[str, ...]:
        """None of them, unless each is one."""
        names = [_AROUND_A_PATH.sub("", name) for name in _OR.split(text)]
        return tuple(names) if all(map(self._is_path, names)) else ()

    def _kinds(self, what: str) -> list[Unwanted]:
        """None of them, unless each is one."""
        kinds = []
        for name in _OR.split(what.lower()):
            if name in ("imports", "variables", "exports") and what.lower().startswith("unused "):
                name = f"unused {name}"
            # Higher tiers are not read: "no T3" may or may not mean T1 and T2 as well.
            name, tier = ("findings", 1) if name in ("t1", "t1 findings") else (name, 4)
            if (detectors := self._detectors("-".join(name.split()))) is None:
                return []
            kinds.append(Unwanted((), detectors, tier))
        return kinds

    def _detectors(self, name: str) -> tuple[str, ...] | None:
        if name in ("findings", "everything"):
            return ()
        if name in ("dead-code", "unused-code"):
            # In plain words it is more than the detector of that name.
            return tuple(
                d.name for d in DETECTORS.values() if d.category == "unused" and d.tier < 3
            )
        name = name.removesuffix("-findings")
        names = (_OTHER_NAMES.get(form, form) for form in (name, name.removesuffix("s")))
        return next(((name,) for name in names if name in DETECTORS or name in self._linters), None)

    def _is_path(self, word: str) -> bool:
        looks_like_one = " " not in word and ("/" in word or "*" in word)
        return looks_like_one or (bool(word) and self._exists(word))


def _bound(match: re.Match[str]) -> Fields:
    name, factor = _UNITS[match["unit"].lower()]
    amount = _amount(match) * factor
    return {name: amount if name == "max_minutes" else int(amount)}
