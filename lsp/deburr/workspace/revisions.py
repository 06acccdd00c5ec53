"""Reads a git revision with plumbing commands only, which run no filter."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from deburr.core.errors import DeburrError
from deburr.system.git import Git, GitError

_BATCH_BYTES = 50_000_000
_SHA1_DIGITS = 40
_FETCH_IT = "a shallow or partial clone must fetch it first"


class Blob(NamedTuple):
    id: str
    size: int

    def holds(self, data: bytes) -> bool:
        """Whether the blob has this content, allowing for line ends converted on checkout."""
        algorithm = "sha1" if len(self.id) == _SHA1_DIGITS else "sha256"
        text = data if len(data) == self.size else data.replace(b"\r\n", b"\n")
        return hashlib.new(algorithm, b"blob %d\0" % len(text) + text).hexdigest() == self.id


class Revision(NamedTuple):
    """Paths count from the workspace's root."""

    commit: str
    files: dict[str, Blob]
    # Symbolic links and submodules, whose contents are not in it.
    elsewhere: tuple[str, ...]


def _output(root: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    try:
        return Git(root).run(*arguments, stdin=stdin)
    except GitError as error:
        if "promisor" in str(error):
            raise GitError(f"{error}; {_FETCH_IT}") from error
        raise


def _commit(root: Path, ref: str) -> str:
    """`main...` is where HEAD branched off main. Before the first commit, HEAD is ""."""
    _output(root, "rev-parse", "--git-dir")
    if ref.endswith(("...", "...HEAD")):
        found = Git(root).call("merge-base", _commit(root, ref.rpartition("...")[0]), "HEAD")
    else:
        found = Git(root).call(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}"
        )
    if found.status and ref != "HEAD":
        raise DeburrError(f"git has no commit `{ref}`; {_FETCH_IT}")
    return found.stdout.decode().strip()


def read_revision(root: Path, ref: str) -> Revision:
    commit = _commit(root, ref)
    listing = _output(root, "ls-tree", "-r", "-l", "-z", commit) if commit else b""
    files = {}
    elsewhere = []
    for record in listing.split(b"\0")[:-1]:
        about, _, name = record.partition(b"\t")
        (mode, _, blob, size) = about.decode().split()
        path = os.fsdecode(name)
        # Git never checks out such a path, but a tree can be made to hold one.
        steps = path.replace("\\", "/").split("/")
        if not {"", ".", "..", ".git"}.isdisjoint(steps) or os.path.splitdrive(path)[0]:
            continue
        if not mode.startswith("100"):
            elsewhere.append(path)
        elif size.isdigit():
            files[path] = Blob(blob, int(size))
        else:
            raise DeburrError(f"this clone lacks {path} at `{ref}`; {_FETCH_IT}")
    return Revision(commit, files, tuple(elsewhere))


def read_blobs(root: Path, blobs: Sequence[Blob]) -> Iterator[bytes]:
    """In their order, and a batch at a time, so that memory is bounded."""
    batch: list[Blob] = []
    size = 0
    for blob in blobs:
        batch.append(blob)
        if (size := size + blob.size) > _BATCH_BYTES:
            yield from _read_batch(root, batch)
            batch = []
            size = 0
    yield from _read_batch(root, batch) if batch else ()


def _read_batch(root: Path, blobs: Sequence[Blob]) -> Iterator[bytes]:
    asked = "".join(f"{blob.id}\n" for blob in blobs).encode()
    output = _output(root, "cat-file", "--batch", stdin=asked)
    at = 0
    for blob in blobs:
        header = f"{blob.id} blob {blob.size}\n".encode()
        if not output.startswith(header, at):
            raise DeburrError(f"this clone lacks the object {blob.id}; {_FETCH_IT}")
        at += len(header) + blob.size + 1
        yield output[at - blob.size - 1 : at - 1]
