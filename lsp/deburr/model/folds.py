"""Leaves out of a request the lines that the fixer need not read, and puts them back in its reply.

The reply repeats only a placeholder too, which saves more than the request does.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from deburr.core.errors import RefusedError
from deburr.core.source import Source, words_in
from deburr.core.span import Span
from deburr.core.wording import counted
from deburr.languages.common.folding import Fold, Folder
from deburr.languages.registry import source_language
from deburr.model.excerpts import Lines, lines_of
from deburr.workspace.excerpts import secret_spans
from deburr.workspace.redaction import recognised
from deburr.workspace.snapshot import Snapshot

MARK = "@@"
_PLACEHOLDER = re.compile(
    r"(?m)^(?P<indent>[ \t]*)(?P<before>.*?)@@(?P<number>\d+)@@(?: \d+ lines?\b.*)?"
)
_FEWEST_SHARED_BYTES = 120
_LONGEST_PREVIEW = 50


class _Folded(NamedTuple):
    path: str
    fold: Fold
    # What the placeholder says after the number of lines.
    summary: str


@lru_cache(maxsize=8)
def folder_for(path: str, source: Source) -> Folder:
    return Folder(source_language(path), source)


class Folds:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # A placeholder's number is its position here, from 1.
        self._all: list[_Folded] = []
        self._by_file: dict[str, dict[int, int]] = defaultdict(dict)

    def __bool__(self) -> bool:
        return any(self._by_file.values())

    def fold(
        self, path: str, within: Span, kept: Sequence[Span], *, may_move: bool = False
    ) -> None:
        """Code that may move to another file lists the names of its own file too."""
        source = self._snapshot.sources[path]
        if MARK.encode() in source.data:
            return
        outline, language = self._snapshot.facts[path].outline, source_language(path)
        defined = {one.symbol for one in outline.definitions}
        needed = {"this", *(defined if may_move else ())}
        known = {one.name for one in outline.imports if not one.local} | (defined - needed)
        known |= language.module_system.builtins
        lines = lines_of(source, within)
        for fold in sorted(folder_for(path, source).folds(within, kept)):
            before, after = (
                words_in(part.text(source))
                for part in (Lines(lines.start, fold.start), Lines(fold.end, lines.end))
            )
            lists = {
                "uses": (fold.names & (before | needed)) - known - (fold.assigned - before),
                "sets": fold.assigned & (before | after),
                "has": fold.keywords,
            }
            listed = (f"{verb} {', '.join(sorted(some))}" for verb, some in lists.items() if some)
            self._add(path, fold, "; ".join([self._preview(path, fold).rstrip(";"), *listed]))

    def fold_copy(self, path: str, copy: Lines, first: Sequence[bytes]) -> None:
        """Folds the lines that it shares with the first copy."""
        source = self._snapshot.sources[path]
        if MARK.encode() in source.data:
            return
        # Its own header stays, and its end.
        inner = Lines(copy.start + 1, copy.end - 1)
        for _, shared in shared_lines(first, source, inner):
            if shared.size(source) >= _FEWEST_SHARED_BYTES:
                fold = folder_for(path, source).lines(*shared)
                self._add(path, fold, f"as in the first copy, from {self._preview(path, fold)}")

    def _preview(self, path: str, fold: Fold) -> str:
        """Part of a secret would escape masking, so a fold that holds one has no preview."""
        source = self._snapshot.sources[path]
        whole = Lines(fold.start, fold.end).span(source)
        secrets = secret_spans(path, self._snapshot.facts[path])
        line = _first_line(source, fold).strip()
        if any(one.start < whole.end and whole.start < one.end for one in secrets) or any(
            recognised(line)
        ):
            return "…"
        return (
            line
            if len(line) <= _LONGEST_PREVIEW
            else f"{line[:_LONGEST_PREVIEW].rpartition(' ')[0]} …"
        )

    def _add(self, path: str, fold: Fold, summary: str) -> None:
        known = (self._all[number - 1].fold for number in self._by_file[path].values())
        if not any(one.start < fold.end and fold.start < one.end for one in known):
            self._all.append(_Folded(path, fold, summary))
            self._by_file[path][fold.start] = len(self._all)

    def unfold(self, path: str) -> None:
        self._by_file.pop(path, None)

    def text(self, path: str, lines: Lines) -> str:
        source, shown, number = self._snapshot.sources[path], [], lines.start
        while number < lines.end:
            mark = self._by_file[path].get(number)
            if mark is None or (fold := self._all[mark - 1].fold).end > lines.end:
                shown.append(source.line(number).decode())
                number += 1
                continue
            size, summary = counted(fold.end - fold.start, "line"), self._all[mark - 1].summary
            shown.append(f"{_indent(source, fold)}{MARK}{mark}{MARK} {size}: {summary}")
            number = fold.end
        return "\n".join(shown)

    def restored(self, reply: str) -> str:
        return _PLACEHOLDER.sub(self._lines_for, reply) if self._all else reply

    def _lines_for(self, placeholder: re.Match[str]) -> str:
        """They are indented as the placeholder is now."""
        number = int(placeholder["number"][:9])
        if not 1 <= number <= len(self._all):
            raise RefusedError(
                f"the reply has {MARK}{number}{MARK}, which is not a known placeholder"
            )
        path, fold, _ = self._all[number - 1]
        source = self._snapshot.sources[path]
        old, new, lines = _indent(source, fold), placeholder["indent"], []
        for at in range(fold.start, fold.end):
            line = source.line(at).decode()
            is_movable = line.strip() and at not in fold.in_strings
            lines.append(_reindented(line, old, new) if is_movable else line)
        if before := placeholder["before"]:
            lines[0] = f"{new}{before}{lines[0].lstrip()}"
        return "\n".join(lines)


def _reindented(line: str, old: str, new: str) -> str:
    if line.startswith(old):
        return new + line.removeprefix(old)
    # It is further left than the first line of its fold.
    outdent = len(old) - (len(line) - len(line.lstrip()))
    return new[: max(len(new) - outdent, 0)] + line.lstrip()


def stripped(source: Source, lines: Lines) -> list[bytes]:
    return [source.line(number).strip() for number in range(*lines)]


def shared_lines(
    first: Sequence[bytes], source: Source, copy: Lines
) -> Iterator[tuple[range, Lines]]:
    """Each run of equal lines: its positions in the first copy, and its lines in this one."""
    matcher = SequenceMatcher(None, first, stripped(source, copy), autojunk=False)
    for at_first, at_copy, size in matcher.get_matching_blocks()[:-1]:
        yield (
            range(at_first, at_first + size),
            Lines(copy.start + at_copy, copy.start + at_copy + size),
        )


def _first_line(source: Source, fold: Fold) -> str:
    return next(
        filter(str.strip, (source.line(at).decode() for at in range(fold.start, fold.end))), ""
    )


def _indent(source: Source, fold: Fold) -> str:
    line = _first_line(source, fold)
    return line[: len(line) - len(line.lstrip())]
