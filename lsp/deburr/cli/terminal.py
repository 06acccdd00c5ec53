"""Prints lines with colour to a terminal, and plain to anything else. Only the first loads rich."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from deburr.cli.text import plain
from deburr.workspace.progress import WATCHER

# Text, or text with a style of rich's. It is never read as markup.
Piece = str | tuple[str, str]
Row = str | Sequence[Piece]

DIM, BOLD, GOOD, BAD, PLACE = "dim", "bold", "bold green", "bold red", "cyan"
TIER_STYLES = {1: "bold green", 2: "bold blue", 3: "bold yellow", 4: "bold magenta"}

# Work that ends sooner gets no bar.
_PATIENCE_SECONDS = 0.3


def is_terminal() -> bool:
    return sys.stdout.isatty()


def _pieces(row: Row) -> list[tuple[str, str]]:
    pairs = ((piece, "") if isinstance(piece, str) else piece for piece in _listed(row))
    return [(plain(text), style) for text, style in pairs]


def _listed(row: Row) -> Sequence[Piece]:
    return [row] if isinstance(row, str) else row


def show(rows: Iterable[Row]) -> None:
    if not is_terminal():
        print("\n".join("".join(text for text, _ in _pieces(row)) for row in rows))
        return
    from rich.console import Console
    from rich.text import Text

    text = Text("\n").join(Text.assemble(*_pieces(row)) for row in rows)
    Console(highlight=False).print(text, soft_wrap=True)


class _Bar:
    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._due = stack, time.monotonic() + _PATIENCE_SECONDS
        self._update: _Update | None = None

    def __call__(self, name: str, done: int, total: int) -> None:
        if self._update is None and done < total and time.monotonic() >= self._due:
            self._update = _Update(self._stack)
        if self._update:
            self._update(name, done, total)


class _Update:
    def __init__(self, stack: ExitStack) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn

        columns = (SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn())
        self._bar = Progress(*columns, console=Console(stderr=True), transient=True)
        self._task = stack.enter_context(self._bar).add_task("")

    def __call__(self, name: str, done: int, total: int) -> None:
        self._bar.update(self._task, description=name, completed=done, total=total)


@contextmanager
def progress_bar() -> Iterator[None]:
    """On stderr, if that is a terminal."""
    with ExitStack() as stack:
        if sys.stderr.isatty():
            stack.callback(WATCHER.reset, WATCHER.set(_Bar(stack)))
        yield
