"""What a model may read of a workspace: its source files as scanned, without their secrets."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from deburr.core.errors import RefusedError
from deburr.core.zone import Zone
from deburr.languages.registry import language_of
from deburr.model.client import Tool
from deburr.model.secrets import Secrets
from deburr.workspace.snapshot import Snapshot

_LINES_AT_ONCE = 300
_MAX_RESULTS = 100


class _Read(Struct):
    path: str
    first_line: int = 1


class _Search(Struct):
    text: str


class _List(Struct):
    folder: str = ""


def may_be_sent(snapshot: Snapshot, path: str) -> bool:
    """Whether the model may see the file.

    An unparsable one may not, since its secrets are unknown.
    """
    return (
        path in snapshot.sources
        and language_of(path) is not None
        and snapshot.zone(path) is not Zone.EXCLUDED
        and not snapshot.facts[path].problem
    )


def reading_tools(snapshot: Snapshot) -> list[Tool[Any]]:
    reader = _Reader(snapshot)
    return [
        Tool("read_file", f"Reads {_LINES_AT_ONCE} lines of a source file.", _Read, reader.read),
        Tool("search", "Finds the source lines that hold this text.", _Search, reader.search),
        Tool("list_files", "Lists the source files below a folder.", _List, reader.list),
    ]


class _Reader:
    def __init__(self, snapshot: Snapshot) -> None:
        self._sources = snapshot.sources
        self._secrets = Secrets(snapshot)
        self._paths = sorted(path for path in snapshot.sources if may_be_sent(snapshot, path))

    def _lines(self, path: str) -> Iterator[tuple[int, str]]:
        text = self._secrets.hidden(self._sources[path].parsable.decode())
        return enumerate((line.rstrip("\r") for line in text.split("\n")), 1)

    def read(self, asked: _Read) -> str:
        path = asked.path.removeprefix("./")
        skipped = max(asked.first_line, 1) - 1
        if path not in self._paths:
            raise RefusedError(f"{asked.path} is not a source file that may be read")
        lines = islice(self._lines(path), skipped, skipped + _LINES_AT_ONCE)
        return "\n".join(f"{number}: {line}" for number, line in lines)

    def search(self, asked: _Search) -> str:
        wanted = asked.text.encode(errors="replace")
        hits = (
            f"{path}:{number}: {line.strip()[:200]}"
            for path in self._paths
            if wanted in self._sources[path].data
            for number, line in self._lines(path)
            if asked.text in line
        )
        return "\n".join(islice(hits, _MAX_RESULTS))

    def list(self, asked: _List) -> str:
        folder = f"{asked.folder.removeprefix('.').strip('/')}/".lstrip("/")
        return "\n".join(path for path in self._paths if path.startswith(folder))
