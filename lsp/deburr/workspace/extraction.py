"""The extract phase: a file's bytes become its text and its facts."""

import logging
from typing import NamedTuple

from msgspec.structs import replace

from deburr.core.facts import DynamicUse, FileFacts, FileFlag, Outline, opaque_facts
from deburr.core.source import Source
from deburr.languages.bodies import fingerprints_of
from deburr.languages.non_source import non_source_facts
from deburr.languages.registry import language_of, source_language
from deburr.languages.spec import Extractor
from deburr.workspace.limits import past_a_limit

LARGEST_SOURCE = 2_000_000
_log = logging.getLogger(__name__)


class Content(NamedTuple):
    source: Source
    facts: FileFacts
    # It is reached through a symbolic link.
    linked: bool = False


def unreadable(reason: str) -> Content:
    outline = Outline(hints={DynamicUse.TRAIT: frozenset({FileFlag.UNREADABLE})}, words=frozenset())
    return Content(Source(b""), FileFacts(outline, problem=reason))


def decode(path: str, raw: bytes) -> tuple[Source, str]:
    """The text, and what was wrong with it. The words of a damaged file still count."""
    language, problem = language_of(path), ""
    if language is not None:
        try:
            return language.decode(raw), ""
        except ValueError as error:
            problem = f"can't be decoded: {error}"
    return Source(raw.replace(b"\0", b"").decode("utf-8-sig", "replace").encode()), problem


def why_not_parsed(source: Source) -> str:
    if len(source.data) > LARGEST_SOURCE:
        return f"larger than {LARGEST_SOURCE // 1_000_000} MB"
    return past_a_limit(source.data)


def facts_of(path: str, source: Source, extractor: Extractor | None = None) -> FileFacts:
    return with_prints(path, source, facts_but_prints(path, source, extractor))


def facts_but_prints(path: str, source: Source, extractor: Extractor | None = None) -> FileFacts:
    if language_of(path) is None:
        return non_source_facts(path, source.data.decode())
    if problem := why_not_parsed(source):
        return opaque(source, problem)
    try:
        return (extractor or source_language(path).extractor())(source)
    except Exception as error:
        return _failed(path, source, error)


def with_prints(path: str, source: Source, facts: FileFacts) -> FileFacts:
    """Half-typed code gets them too, so that its copies in other files keep their findings."""
    language = language_of(path)
    try:
        return (
            replace(facts, fingerprints=fingerprints_of(source, facts, language))
            if language
            else facts
        )
    except Exception as error:
        return _failed(path, source, error)


def _failed(path: str, source: Source, error: Exception) -> FileFacts:
    _log.error("%s could not be analysed", path, exc_info=error)
    return opaque(source, f"could not be analysed: {error!r}")


def opaque(source: Source, problem: str) -> FileFacts:
    return opaque_facts(source.words, problem)
