"""The extract phase: a file's bytes become its text and its facts."""

import logging
from array import array
from itertools import accumulate
from typing import NamedTuple

from deburr.core.facts import DynamicUse, FileFacts, FileFlag, Outline, opaque_facts
from deburr.core.source import Source
from deburr.languages.common.extract import Extractor
from deburr.languages.non_source import non_source_facts
from deburr.languages.registry import language_of
from deburr.rules.extractor import new_extractor

# Text beyond these limits was not written by a person, and would keep a parser busy for minutes.
LARGEST_SOURCE = 2_000_000
_MAX_NESTING = 2000
_MAX_LINE_BYTES = 20_000
# A long line with fewer brackets is data in a string, such as an image.
_BRACKETS_IN_MINIFIED_LINE = 2000

_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))
_BRACKETS_TO_SIGNED_BYTES = bytes.maketrans(b"([{)]}", b"\1\1\1\xff\xff\xff")
_log = logging.getLogger(__name__)


class Content(NamedTuple):
    source: Source
    facts: FileFacts
    # It is reached through a symbolic link.
    linked: bool = False


def unreadable(reason: str) -> Content:
    outline = Outline(hints={DynamicUse.FLAG: frozenset({FileFlag.UNREADABLE})}, words=frozenset())
    return Content(Source(b""), FileFacts(outline, problem=reason))


def decode(path: str, raw: bytes) -> tuple[Source, str]:
    """The text, and why it is invalid or "". Invalid text is decoded lossily, for its words."""
    language, problem = language_of(path), ""
    if language is not None:
        try:
            return language.decode(raw), ""
        except ValueError as error:
            problem = f"can't be decoded: {error}"
    return Source(raw.replace(b"\0", b"").decode("utf-8-sig", "replace").encode()), problem


def why_not_parsed(source: Source) -> str:
    """The limit that the text exceeds, or "". Brackets in strings and comments count too."""
    if len(source.data) > LARGEST_SOURCE:
        return f"larger than {LARGEST_SOURCE // 1_000_000} MB"
    brackets = _brackets(source.data)
    if len(brackets) <= min(_MAX_NESTING, _BRACKETS_IN_MINIFIED_LINE):
        return ""
    if max(accumulate(brackets)) > _MAX_NESTING:
        return f"nested deeper than {_MAX_NESTING:,} brackets"
    long_lines = (line for line in source.data.splitlines() if len(line) > _MAX_LINE_BYTES)
    if any(len(_brackets(line)) > _BRACKETS_IN_MINIFIED_LINE for line in long_lines):
        return f"minified: it has a line of code over {_MAX_LINE_BYTES:,} bytes long"
    return ""


def _brackets(data: bytes) -> "array[int]":
    """1 for each opening bracket, and -1 for each closing one."""
    return array("b", data.translate(_BRACKETS_TO_SIGNED_BYTES, _NOT_BRACKETS))


def facts_of(path: str, source: Source, extractor: Extractor | None = None) -> FileFacts:
    """Pass the extractor of an open document, so that it can reuse its earlier work."""
    language = language_of(path)
    if language is None:
        return non_source_facts(path, source.data.decode())
    if problem := why_not_parsed(source):
        return opaque(source, problem)
    try:
        return (extractor or new_extractor(language))(source)
    except Exception as error:
        _log.exception("%s could not be analysed", path)
        return opaque(source, f"could not be analysed: {error!r}")


def opaque(source: Source, problem: str) -> FileFacts:
    return opaque_facts(source.words, problem)
