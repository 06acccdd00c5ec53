"""The extract phase: a file's bytes become its text and its facts."""

import logging
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import msgspec

from deburr.languages.bodies import prints_of
from deburr.languages.companions import companion_facts
from deburr.languages.hooks import Extractor
from deburr.languages.registry import language_of, source_language
from deburr.syntax.facts import FileFacts, Hint, Outline, Trait, opaque_facts
from deburr.syntax.source import Source
from deburr.workspace.limits import past_a_limit
from deburr.workspace.processes import cores, shared_out
from deburr.workspace.progress import watched

LARGEST_SOURCE = 2_000_000
# Starting a worker costs about as much as extracting this many bytes.
_BYTES_PER_WORKER = 400_000
_MOST_WORKERS = 8
_BYTES_PER_BATCH, _BYTES_LIKE_A_FILE = 60_000, 500
_log = logging.getLogger(__name__)


class Content(NamedTuple):
    source: Source
    facts: FileFacts
    # It is reached through a symbolic link.
    linked: bool = False


def unreadable(reason: str) -> Content:
    outline = Outline(hints={Hint.TRAIT: frozenset({Trait.UNREADABLE})}, words=frozenset())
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
    if language_of(path) is None:
        return companion_facts(path, source.data.decode())
    if problem := why_not_parsed(source):
        return opaque(source, problem)
    try:
        language = source_language(path)
        facts = (extractor or language.extractor())(source)
        # Half-typed code keeps its prints, so that its copies in other files keep their findings.
        return msgspec.structs.replace(facts, prints=prints_of(source, facts, language))
    except Exception as error:
        _log.exception("%s could not be analysed", path)
        return opaque(source, f"could not be analysed: {error!r}")


def opaque(source: Source, problem: str) -> FileFacts:
    return opaque_facts(source.words, problem)


def facts_of_many(files: Sequence[tuple[str, Source]]) -> list[FileFacts]:
    sizes = [len(source.data) * bool(language_of(path)) for path, source in files]
    workers = min(cores(), sum(sizes) // _BYTES_PER_WORKER, _MOST_WORKERS)
    if workers < 2:
        return [facts_of(path, source) for path, source in watched("Parsing", files, len(files))]
    batches = _batches(sizes)
    work = [[(files[at][0], files[at][1].data) for at in batch] for batch in batches]
    with shared_out(_packed_facts, work, workers) as packed:
        unpacked = chain.from_iterable(map(msgspec.msgpack.Decoder(list[FileFacts]).decode, packed))
        found = dict(zip(chain(*batches), watched("Parsing", unpacked, len(files)), strict=True))
    return [found[at] for at in range(len(files))]


def _batches(sizes: Sequence[int]) -> list[list[int]]:
    """The largest files come first, so that the workers end together."""
    batches: list[list[int]] = []
    room = 0
    for at in sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True):
        if room <= 0:
            batches.append([])
            room = _BYTES_PER_BATCH
        batches[-1].append(at)
        room -= sizes[at] + _BYTES_LIKE_A_FILE
    return batches


def _packed_facts(files: list[tuple[str, bytes]]) -> bytes:
    return msgspec.msgpack.encode([facts_of(path, Source(data)) for path, data in files])
