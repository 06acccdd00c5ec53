"""Parses common wordings without a model. It gives up at the first clause that it does not know."""

import re
from collections.abc import Callable, Collection, Iterable
from enum import Enum, auto
from typing import Any

from msgspec.structs import replace

from deburr.goal.parsing.clauses import EXCEPT, Clause, Parenthesis, clauses
from deburr.goal.parsing.scopes import (
    AmbiguousError,
    Exists,
    FindingTerm,
    PathTerm,
    Position,
    Term,
    scoped,
    within,
)
from deburr.ledger.rules import BUG
from deburr.model.goal.reader import ConditionSpec, FindingSpec
from deburr.rules.registry import DETECTORS

_OR = re.compile(r",(?=\S)| n?or ", re.IGNORECASE)
_IN = r"(?:only |just )?(?:under|in|below|inside|within|from|for)"
_ONLY = re.compile(r"^(?:only|just) | only$", re.IGNORECASE)
_ONLY_FIRST = re.compile(r"(?:only|just) ", re.IGNORECASE)
_PLACING = re.compile(rf"{_IN} ", re.IGNORECASE)
_PATH = r"""(?:the )?(?:`[^`]+`|"[^"]+"|\S+)(?: (?:folder|directory|file))?"""
_PATHS = rf"(?P<paths>{_PATH}(?: n?or (?:{_IN} )?{_PATH})*)(?: only)?"
_AROUND_A_PATH = re.compile(
    rf"""^(?:{_IN} )?(?:the )?[`"]?|[`"]?(?: folder| directory| file)?$""", re.I
)
_CALLED_A_FOLDER = re.compile(r"the (?!whole |entire |current |root )[\w.-]+ (?:folder|directory)")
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
    "duplicated-code": "duplicate-code",
    "unused-dependencies": "unused-dependency",
    "unused-package": "unused-dependency",
    "unused-file": "orphan-file",
    "dead-file": "orphan-file",
}
_CLEAN = r"(?:clean|tidy)(?: ?up)?"
_REMOVE = rf"(?:remove|delete|fix|drop|get rid of|{_CLEAN})(?: all(?: of)?| any)?(?: the| my)?"
_ALL_CODE = r"(?:the|my|this|our) (?:whole |entire )?(?:code|codebase|project|repo|repository)"
_CLAUSES = {
    "findings": rf"(?:no(?: more)?|neither|{_REMOVE}) {_WHAT}{_PLACE}",
    "clean": rf"(?:(?:the code|everything|it) is )?{_CLEAN}(?: {_ALL_CODE})?{_PLACE}",
    "clean place": rf"{_CLEAN} {_PATHS}",
    "score": r"(?:the |a )?score (?:is |of )?(?:at least|reaches|>=) (?P<number>\d+(?:\.\d+)?)",
    "protect": r"leave (?P<left>\S+) alone|(?:don't|do not|never) (?:touch|edit) (?P<path>\S+)",
    "bound": rf"(?:stop after|at most|within) {_AMOUNT} ?(?P<unit>{'|'.join(_UNITS)})s?",
    "command": rf"{_COMMAND} (?:exits (?:with )?0|passes|succeeds)",
    "exception": rf"(?:{EXCEPT}|not) (?P<rest>.+)",
    "place first": rf"(?:{_IN} )?{_PATHS} (?:{_HAS} )?(?P<rest>.+)",
}

Fields = dict[str, Any]


def amounts_in(words: str) -> set[float]:
    return set(map(_amount, re.finditer(_AMOUNT, words, re.IGNORECASE)))


def _amount(match: re.Match[str]) -> float:
    return float(match["number"].replace(",", "")) * _SCALES.get((match["scale"] or "").lower(), 1)


class _List(Enum):
    """The kind of list that a bare item such as "web/" would continue."""

    NOTHING = auto()
    PLACES = auto()
    # Of "only a/ and b/".
    ONLY_PLACES = auto()
    # After "no dead code", both "unused imports in api/" and "api/" continue the list.
    KINDS_OR_PLACES = auto()
    EXCEPTIONS = auto()
    PROTECTIONS = auto()


_ABOUT_FINDINGS = ("findings", "clean", "clean place", "place first")
# After any other list, a parenthesis or a colon might refer to an exception or a command.
_CAN_BE_NARROWED = (_List.PLACES, _List.ONLY_PLACES, _List.KINDS_OR_PLACES)
_LIST_AFTER = {
    "findings": _List.KINDS_OR_PLACES,
    "place first": _List.KINDS_OR_PLACES,
    "clean": _List.PLACES,
    "clean place": _List.PLACES,
    "exception": _List.EXCEPTIONS,
    "protect": _List.PROTECTIONS,
}


def read_literally(words: str, linters: Collection[str], exists: Exists) -> ConditionSpec | None:
    reader = _Reader(linters, exists)
    try:
        reader.read(clauses(words), _List.PLACES)
        return reader.reading()
    except AmbiguousError:
        return None


class _Reader:
    """Each `_read` method returns whether it understood the text, and if so records the result."""

    def __init__(self, linters: Collection[str], exists: Exists) -> None:
        self._linters, self._exists = linters, exists
        self._fields = Fields()
        # "Only", a parenthesis and a colon each start a layer, which narrows those before it.
        self._layers: list[list[Term]] = [[]]
        # The layer that is being read.
        self._parts = self._layers[0]

    def reading(self) -> ConditionSpec:
        parts = [part for layer in self._layers for part in layer]
        if any(isinstance(part, FindingTerm) for part in parts):
            findings = scoped(self._layers, self._exists)
            return ConditionSpec(provable=True, findings=findings, **self._fields)
        if parts or self._fields.get("excepted"):
            raise AmbiguousError
        return ConditionSpec(provable=True, **self._fields)

    def read(self, parts: Iterable[Clause | Parenthesis], items: _List) -> None:
        for part in parts:
            if isinstance(part, Clause):
                items = self._take(part, items)
            else:
                self._take_aside(part, items)
                items = _List.NOTHING

    def _take_aside(self, aside: Parenthesis, items: _List) -> None:
        around = self._parts
        layer = self._new_layer()
        self._parts = layer
        self.read(clauses(aside.words, aside.sentence), _List.KINDS_OR_PLACES)
        self._parts = around
        if layer and items not in _CAN_BE_NARROWED:
            raise AmbiguousError
        # "no dead code (in api/)" gives a kind its own place.
        places = [part for part in layer if isinstance(part, PathTerm)]
        if places and places == layer and around and isinstance(around[-1], FindingTerm):
            paths = tuple(path for place in places for path in place.paths)
            around.append(PathTerm(around[-1].sentence, paths, Position.LAST))
            layer.clear()

    def _take(self, clause: Clause, items: _List) -> _List:
        """Reads one clause. Returns the kind of list that the next clause may continue."""
        # After a heading, as in "api/: no dead code", a colon has nothing to narrow.
        earlier_kinds = (
            part for layer in self._layers for part in layer if isinstance(part, FindingTerm)
        )
        if clause.joint == ":" and any(part.sentence == clause.sentence for part in earlier_kinds):
            self._parts = self._new_layer()
            items = _List.KINDS_OR_PLACES if items in _CAN_BE_NARROWED else _List.NOTHING
        if not _ONLY_FIRST.match(clause.text) and (form := self._read_clause(clause, _CLAUSES)):
            return _LIST_AFTER.get(form, _List.NOTHING)
        if self._narrows(clause):
            return self._take_only(clause._replace(text=_ONLY.sub("", clause.text)))
        items = _List.EXCEPTIONS if clause.joint == "but" else items
        if not self._read_item(clause, items):
            raise AmbiguousError
        return items

    def _narrows(self, clause: Clause) -> bool:
        """A last "only" may also close a list, as in "a/ and b/ only", or go with a place."""
        if _ONLY_FIRST.match(clause.text):
            return True
        kinds = re.fullmatch(f"{_WHAT}{_PLACE}", clause.text, re.IGNORECASE)
        closes = clause.joint == "and" or bool(kinds and kinds["paths"])
        return bool(_ONLY.search(clause.text)) and not closes

    def _take_only(self, clause: Clause) -> _List:
        layer = self._new_layer()
        if self._read_place(clause, layer):
            return _List.ONLY_PLACES
        self._parts = layer
        if form := self._read_clause(clause, _ABOUT_FINDINGS):
            return _LIST_AFTER[form]
        if not self._read_kinds(clause):
            raise AmbiguousError
        return _List.KINDS_OR_PLACES

    def _new_layer(self) -> list[Term]:
        self._layers.append([])
        return self._layers[-1]

    def _read_clause(self, clause: Clause, forms: Iterable[str]) -> str:
        """Returns the name of the matching form, or ""."""
        readers: dict[str, Callable[[re.Match[str]], bool]] = {
            "findings": lambda match: self._read_findings(clause, match["what"], match),
            "clean": lambda match: self._read_findings(clause, "findings", match),
            "clean place": lambda match: self._read_findings(clause, "findings", match),
            "score": lambda match: self._note(min_score=float(match["number"])),
            "protect": lambda match: self._read_protected(match["left"] or match["path"]),
            "bound": lambda match: self._note(**_bound(match)),
            "command": lambda match: self._note(commands=(match["quoted"] or match["bare"],)),
            "exception": lambda match: self._read_exception(match["rest"]),
            "place first": lambda match: self._read_place_first(clause, match),
        }
        matches = ((form, re.fullmatch(_CLAUSES[form], clause.text, re.I)) for form in forms)
        return next((form for form, match in matches if match and readers[form](match)), "")

    def _read_item(self, clause: Clause, items: _List) -> bool:
        match items:
            case _List.NOTHING:
                return False
            case _List.PLACES:
                return self._read_place(clause, self._parts)
            case _List.ONLY_PLACES:
                return self._read_place(clause, self._layers[-1])
            case _List.KINDS_OR_PLACES:
                return self._read_kinds(clause) or self._read_place(clause, self._parts)
            case _List.EXCEPTIONS:
                # "but in api/" is ambiguous: it may exclude api/, or everything else.
                is_unclear = clause.joint != "and" and _PLACING.match(clause.text)
                return not is_unclear and self._read_exception(clause.text)
            case _List.PROTECTIONS:
                return self._read_protected(clause.text)

    def _note(self, **fields: object) -> bool:
        for name, value in fields.items():
            is_list = isinstance(value, tuple)
            self._fields[name] = self._fields.get(name, ()) + value if is_list else value
        return True

    def _read_findings(self, clause: Clause, what: str, place: re.Match[str]) -> bool:
        named = place["paths"]
        anywhere = place.groupdict().get("everywhere")
        kinds = self._kinds(what)
        paths = self._paths(named) if named else (".",)
        if not (kinds and paths):
            return False
        self._parts.append(FindingTerm(clause.sentence, kinds))
        if named or anywhere:
            self._parts.append(PathTerm(clause.sentence, paths, Position.LAST))
        return True

    def _read_kinds(self, clause: Clause) -> bool:
        match = re.fullmatch(f"{_WHAT}{_PLACE}", clause.text, re.IGNORECASE)
        return bool(match and self._read_findings(clause, match["what"], match))

    def _read_place(self, clause: Clause, layer: list[Term]) -> bool:
        match = re.fullmatch(rf"(?P<preposition>{_IN} )?{_PATHS}", clause.text, re.IGNORECASE)
        if not (match and (paths := self._paths(match["paths"]))):
            return False
        # "in src/, in api/" may be a list, or mean src/api/.
        folders = layer[-1].paths if layer and isinstance(layer[-1], PathTerm) else ()
        is_inside = any(within(folders, name, self._exists) for name in paths)
        if is_inside and match["preposition"] and clause.joint == ",":
            raise AmbiguousError
        # In "in a/ and in b/ and no duplicates", `in b/` ends a list and heads no clause.
        side = Position.ALONE if match["preposition"] and not clause.before_and else Position.BARE
        layer.append(PathTerm(clause.sentence, paths, side))
        return True

    def _read_place_first(self, clause: Clause, match: re.Match[str]) -> bool:
        at = len(self._parts)
        paths = self._paths(match["paths"])
        rest = clause._replace(text=match["rest"])
        if not (paths and self._read_clause(rest, ("findings", "clean"))):
            return False
        self._parts.insert(at, PathTerm(clause.sentence, paths, Position.FIRST))
        return True

    def _read_exception(self, text: str) -> bool:
        if kinds := self._kinds(text):
            return all(map(self._leave_out, kinds))
        match = re.fullmatch(rf"(?:{_IN} )?{_PATHS}", text, re.IGNORECASE)
        paths = self._paths(match["paths"]) if match and not _ONLY.search(text) else ()
        return bool(paths) and self._note(
            excepted=tuple(path for path in paths if "*" not in path),
            protect=tuple(path for path in paths if "*" in path),
        )

    def _leave_out(self, excepted: FindingSpec) -> bool:
        def narrowed(kind: FindingSpec) -> FindingSpec:
            named = kind.detectors or (*DETECTORS, *self._linters)
            return replace(kind, detectors=tuple(n for n in named if n not in excepted.detectors))

        kinds: list[FindingSpec] = []
        for layer in self._layers:
            for at, part in enumerate(layer):
                if isinstance(part, FindingTerm):
                    left = [*map(narrowed, part.unwanted)]
                    layer[at] = FindingTerm(part.sentence, left)
                    kinds += left
        # An empty list of detectors would mean all of them.
        return bool(kinds and excepted.detectors) and all(kind.detectors for kind in kinds)

    def _read_protected(self, text: str) -> bool:
        paths = self._paths(text)
        return bool(paths) and self._note(protect=paths)

    def _paths(self, text: str) -> tuple[str, ...]:
        """The paths in the text. Empty unless every item is a path."""
        items = _OR.split(text)
        names = [_AROUND_A_PATH.sub("", item) for item in items]
        is_stated = len(items) == 1 and _CALLED_A_FOLDER.fullmatch(text)
        return tuple(names) if is_stated or all(map(self._is_path, names)) else ()

    def _kinds(self, what: str) -> list[FindingSpec]:
        """The kinds of finding in the text. Empty unless every item is one."""
        kinds = []
        for name in _OR.split(what.lower()):
            if name in ("imports", "variables", "exports") and what.lower().startswith("unused "):
                name = f"unused {name}"
            # Higher tiers are not read: "no T3" may or may not mean T1 and T2 as well.
            name, tier = ("findings", 1) if name in ("t1", "t1 findings") else (name, 4)
            if (detectors := self._detectors("-".join(name.split()))) is None:
                return []
            kinds.append(FindingSpec((), detectors, tier))
        return kinds

    def _detectors(self, name: str) -> tuple[str, ...] | None:
        if name in ("findings", "everything"):
            return ()
        if name in ("dead-code", "unused-code"):
            # In plain words, "dead code" covers more than the detector of that name.
            return tuple(
                d.name for d in DETECTORS.values() if d.category == "unused" and d.tier < 3
            )
        if name == "probable-bugs":
            return tuple(d.name for d in DETECTORS.values() if d.category == BUG)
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
