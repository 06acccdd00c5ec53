"""Reads the commonest wordings with no model. One clause that it does not know, and it gives up."""

import re
from collections.abc import Callable, Collection
from typing import Any

from deburr.detectors.registry import DETECTORS
from deburr.model.goal.reader import Reading, Unwanted
from deburr.schema.patterns import regex

_QUOTED = r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'"""
_BREAK = regex(rf"{_QUOTED}|(?P<end>;|\n|[,.](?=\s)|(?<=\w)\.$|\s(?:and|but)\s)", re.IGNORECASE)
_LEAD_IN = regex(
    r"^(?:(?:[-*]|and|but|then|or|until|ensure|make sure|that|there (?:is|are))\s+)+", re.IGNORECASE
)
_PLACE = r"(?: (?:under|in|below) (?P<path>`[^`]+`|\S+))?"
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
    "findings": rf"(?:no(?: more)?|(?:remove|fix)(?: all)?) (?P<what>[\w -]+?)(?: left)?{_PLACE}",
    "clean": rf"(?:(?:the code|everything|it) is |(?P<subject>\S+) is )?clean{_PLACE}",
    "score": r"(?:the |a )?score (?:is |of )?(?:at least|reaches|>=) (?P<number>\d+(?:\.\d+)?)",
    "protect": r"leave (?P<left>\S+) alone|(?:don't|do not|never) (?:touch|edit) (?P<path>\S+)",
    "bound": rf"(?:stop after|at most|within) {_AMOUNT} ?(?P<unit>{'|'.join(_UNITS)})s?",
    "command": rf"{_COMMAND} (?:exits (?:with )?0|passes|succeeds)",
}

Fields = dict[str, Any]


def amounts_in(words: str) -> set[float]:
    return set(map(_amount, re.finditer(_AMOUNT, words, re.IGNORECASE)))


def _amount(match: re.Match[str]) -> float:
    return float(match["number"].replace(",", "")) * _SCALES.get((match["scale"] or "").lower(), 1)


def read_literally(
    words: str, linters: Collection[str], exists: Callable[[str], bool]
) -> Reading | None:
    reader, fields = _Clauses(linters, exists), Fields()
    for clause in _clauses(words):
        if (found := reader.read(clause)) is None:
            return None
        for name, value in found.items():
            fields[name] = fields.get(name, ()) + value if isinstance(value, tuple) else value
    return Reading(provable=True, **fields)


def _clauses(words: str) -> list[str]:
    marked = _BREAK.sub(lambda match: "\0" if match["end"] else match[0], words.strip())
    return [_LEAD_IN.sub("", part.strip()) for part in marked.split("\0") if part.strip()]


class _Clauses:
    def __init__(self, linters: Collection[str], exists: Callable[[str], bool]) -> None:
        self._linters, self._exists = linters, exists

    def read(self, clause: str) -> Fields | None:
        readers: dict[str, Callable[[re.Match[str]], Fields | None]] = {
            "findings": lambda match: self._findings(match["what"], match["path"]),
            "clean": lambda match: self._findings("findings", match["subject"] or match["path"]),
            "score": lambda match: {"min_score": float(match["number"])},
            "protect": lambda match: self._protect((match["left"] or match["path"]).strip("`")),
            "bound": _bound,
            "command": lambda match: {"commands": (match["quoted"] or match["bare"],)},
        }
        for kind, pattern in _CLAUSES.items():
            match = re.fullmatch(pattern, clause, re.IGNORECASE)
            if match and (fields := readers[kind](match)):
                return fields
        return None

    def _findings(self, what: str, place: str | None) -> Fields | None:
        paths = (place.strip("`"),) if place else ()
        # Higher tiers are not read: "no T3" may or may not mean T1 and T2 as well.
        what, tier = ("findings", 1) if what.lower() in ("t1", "t1 findings") else (what, 4)
        detectors = self._detectors("-".join(what.lower().split()))
        if detectors is None or not all(map(self._is_path, paths)):
            return None
        return {"findings": (Unwanted(paths, detectors, tier),)}

    def _detectors(self, name: str) -> tuple[str, ...] | None:
        if name == "findings":
            return ()
        if name in ("dead-code", "unused-code"):
            # In plain words it is more than the detector of that name.
            return tuple(
                d.name for d in DETECTORS.values() if d.category == "unused" and d.tier < 3
            )
        name = name.removesuffix("-findings")
        names = (_OTHER_NAMES.get(form, form) for form in (name, name.removesuffix("s")))
        return next(((name,) for name in names if name in DETECTORS or name in self._linters), None)

    def _protect(self, glob: str) -> Fields | None:
        return {"protect": (glob,)} if self._is_path(glob) or "*" in glob else None

    def _is_path(self, word: str) -> bool:
        return "/" in word or self._exists(word)


def _bound(match: re.Match[str]) -> Fields:
    name, factor = _UNITS[match["unit"].lower()]
    amount = _amount(match) * factor
    return {name: amount if name == "max_minutes" else int(amount)}
