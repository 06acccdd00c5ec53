"""Reads a git revision with plumbing alone, which runs nothing that the repository configures.

`rev-parse`, `merge-base`, `ls-tree` and `cat-file --batch` apply no filter and fire no hook. What
is left is switched off: the file-system monitor, and the fetch of an object that a clone lacks.
"""

import hashlib
import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from deburr.schema.errors import DeburrError

_GIT = ("git", "--no-pager", "--no-replace-objects", "-c", "core.fsmonitor=false")
# The environment beats every config file. An older git ignores the first, and obeys the second.
_SAFE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
# A hook is given these, and they count from a folder that need not be the root.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_BATCH_BYTES = 50_000_000
_SHA1_DIGITS = 40
_FETCH_IT = "a shallow or partial clone must fetch it first"


class Blob(NamedTuple):
    id: str
    size: int

    def holds(self, data: bytes) -> bool:
        """Git may have changed the line ends as it checked the file out."""
        algorithm = "sha1" if len(self.id) == _SHA1_DIGITS else "sha256"
        text = data if len(data) == self.size else data.replace(b"\r\n", b"\n")
        return hashlib.new(algorithm, b"blob %d\0" % len(text) + text).hexdigest() == self.id


class Revision(NamedTuple):
    """Paths count from the workspace's root."""

    commit: str
    files: dict[str, Blob]
    # Symbolic links and submodules, whose contents are not in it.
    elsewhere: tuple[str, ...]


def _git(root: Path, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {k: v for k, v in os.environ.items() if k not in _OF_A_HOOK} | _SAFE
    try:
        return subprocess.run(
            [*_GIT, *arguments], cwd=root, env=environment, input=given, capture_output=True
        )
    except FileNotFoundError as error:
        raise DeburrError("comparing with a ref needs git, which is not installed") from error


def _output(root: Path, *arguments: str, given: bytes = b"") -> bytes:
    done = _git(root, *arguments, given=given)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().splitlines()
        cause = said[-1] if said else "it failed"
        raise DeburrError(f"git {arguments[0]}: {cause}" + f"; {_FETCH_IT}" * ("promisor" in cause))
    return done.stdout


def _commit(root: Path, ref: str) -> str:
    """`main...` is where HEAD branched off main. Before the first commit, HEAD is ""."""
    _output(root, "rev-parse", "--git-dir")
    if ref.endswith(("...", "...HEAD")):
        found = _git(root, "merge-base", _commit(root, ref.rpartition("...")[0]), "HEAD")
    else:
        found = _git(root, "rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if found.returncode and ref != "HEAD":
        raise DeburrError(f"git knows no commit `{ref}`; {_FETCH_IT}")
    return found.stdout.decode().strip()


def read_revision(root: Path, ref: str) -> Revision:
    commit = _commit(root, ref)
    listing = _output(root, "ls-tree", "-r", "-l", "-z", commit) if commit else b""
    files, elsewhere = {}, []
    for record in listing.split(b"\0")[:-1]:
        about, _, name = record.partition(b"\t")
        (mode, _, blob, size), path = about.decode().split(), os.fsdecode(name)
        # Git never checks out such a path, but a tree can be made to hold one.
        if not {"", ".", "..", ".git"}.isdisjoint(path.replace("\\", "/").split("/")):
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
            batch, size = [], 0
    yield from _read_batch(root, batch) if batch else ()


def _read_batch(root: Path, blobs: Sequence[Blob]) -> Iterator[bytes]:
    asked = "".join(f"{blob.id}\n" for blob in blobs).encode()
    output, at = _output(root, "cat-file", "--batch", given=asked), 0
    for blob in blobs:
        header = f"{blob.id} blob {blob.size}\n".encode()
        if not output.startswith(header, at):
            raise DeburrError(f"this clone lacks the object {blob.id}; {_FETCH_IT}")
        at += len(header) + blob.size + 1
        yield output[at - blob.size - 1 : at - 1]
