"""Names that say they are another version of something: `parse_v2`, `OldCart`, `app copy`."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

_PART = re.compile(r"\(\d+\)|[vV]\d+(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\x00-\x7f]+")


class Mark(IntEnum):
    """How surely a word marks a version, and is not part of what the name means."""

    # `sha2`, `to_copy`, `simple_tag`
    WEAK = 0
    LIKELY = 1
    CERTAIN = 2


def _marks(*groups: str) -> dict[str, Mark]:
    return {word: mark for mark, words in zip(Mark, groups, strict=True) for word in words.split()}


_SUFFIXES = _marks(
    # `v4` and `v6` are more often of an address or a UUID.
    "2 3 v4 v6 copy backup temp tmp alt clean original archive archived deprecated",
    "new fixed final simple simplified enhanced improved optimized optimised updated refactored"
    " revised rewrite rewritten working broken better unused",
    "old legacy bak orig",
)
_PREFIXES = _marks(
    "new simple final backup original deprecated updated",
    "old legacy enhanced improved optimized optimised refactored simplified better",
    "",
)
_ENDS, _STARTS = (*_SUFFIXES, *"0123456789)"), (*_PREFIXES, "copy of ")
# `Fixed32` is no version.
_WIDTHS = frozenset({"8", "16", "32", "64", "128", "256"})
_NUMBERED = re.compile(r"v\d+|\(\d+\)")
_DATED = re.compile(r"20\d\d[-_]?[01]\d[-_]?[0-3]\d[\d_-]*$")
# What a file manager calls a copy.
_COPIED = re.compile(r"(?i) (?:- )?copy(?: \(?\d+\)?)?$|^copy of ")
# After these, the mark is the object of a verb or preposition, as in `remove_old`. So it is
# in a name that starts with `mark`.
_TAKES_AN_OBJECT = re.compile(r"(is|has|too|remove|delete|purge|clean|cleanup|prune|drop|from|to)$")


class Version(NamedTuple):
    # The name without its marks, as `plain` spells it.
    base: str
    mark: Mark
    # It has a version's number.
    numbered: bool


def plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "").replace(".", "")


def version_in(name: str) -> Version | None:
    lower = name.lower().strip("_- ")
    return _version_in(name) if lower.endswith(_ENDS) or lower.startswith(_STARTS) else None


@lru_cache(maxsize=1 << 12)
def _version_in(name: str) -> Version | None:
    bare, copied = _COPIED.subn("", name)
    words = _without_date([word.lower() for word in _PART.findall(bare)])
    is_dated = bool(_DATED.search(bare)) and not words[-1].isdigit()
    marks = [Mark.CERTAIN] if copied or is_dated else []
    numbered = False
    while words and (words[-1] in _SUFFIXES or _NUMBERED.fullmatch(words[-1])):
        last = words.pop()
        numbered |= last.startswith("v")
        marks.append(_SUFFIXES.get(last, Mark.CERTAIN))
    if len(words) > 1 and words[0] in _PREFIXES:
        marks.append(_PREFIXES[words.pop(0)])
    if not marks:
        return None
    has_verb = words and (_TAKES_AN_OBJECT.match(words[-1]) or words[0] == "mark")
    is_object = has_verb and not numbered
    return Version("".join(words), Mark.WEAK if is_object else max(marks), numbered)


def _without_date(words: list[str]) -> list[str]:
    """A date or a count may follow a mark: `backup_2024_01`, `old2`."""
    end = len(words)
    while end and words[end - 1].isdigit():
        end -= 1
    follows_mark = end > 0 and words[end - 1] in _SUFFIXES
    return words[:end] if follows_mark and "".join(words[end:]) not in _WIDTHS else words
