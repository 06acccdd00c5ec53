"""The extract phase: a file's bytes become its text and its facts."""

import gc
import logging
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from deburr.languages.bodies import prints_of
from deburr.languages.companions import companion_facts
from deburr.languages.hooks import Extractor
from deburr.languages.registry import language_of, source_language
from deburr.schema.errors import DeburrError
from deburr.syntax.facts import FileFacts, Hint, Outline, Trait, opaque_facts
from deburr.syntax.source import Source
from deburr.workspace.limits import past_a_limit
from deburr.workspace.progress import watched

LARGEST_SOURCE = 2_000_000
# Starting a worker costs about as much as extracting this many bytes.
_BYTES_PER_WORKER = 400_000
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


def facts_of(path: str, source: Source, extractor: Extractor | None = None) -> FileFacts:
    if language_of(path) is None:
        return companion_facts(path, source.data.decode())
    if len(source.data) > LARGEST_SOURCE:
        return opaque(source, f"larger than {LARGEST_SOURCE // 1_000_000} MB")
    if problem := past_a_limit(source.data):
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
    size = sum(len(source.data) for path, source in files if language_of(path))
    workers = min(os.cpu_count() or 1, size // _BYTES_PER_WORKER, 8)
    if workers < 2:
        return [facts_of(path, source) for path, source in watched("Parsing", files, len(files))]
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    # Making the pool already starts a process, its resource tracker.
    with _safe_import_path():
        # A forked copy of a threaded server can hang.
        pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
        packed = pool.map(_packed_facts, [(p, source.data) for p, source in files], chunksize=16)
    try:
        return [
            msgspec.msgpack.decode(facts, type=FileFacts)
            for facts in watched("Parsing", packed, len(files))
        ]
    except BrokenExecutor as error:
        raise DeburrError("a process that was parsing files died") from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker() -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(100_000)
    # Ctrl+C reaches the whole group, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _packed_facts(file: tuple[str, bytes]) -> bytes:
    return msgspec.msgpack.encode(facts_of(file[0], Source(file[1])))


@contextmanager
def _safe_import_path() -> Iterator[None]:
    """A spawned Python imports from the current folder first, where the scanned code is."""
    previous = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if previous is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = previous
