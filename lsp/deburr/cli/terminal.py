"""Terminal output: escaping, colour and the progress bar. Piped output never loads rich."""

import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, TextIO

from deburr.system.progress import WATCHER

if TYPE_CHECKING:
    from rich.progress import Progress

# Text, or text with a rich style. It is never parsed as markup.
Segment = str | tuple[str, str]
Row = str | Sequence[Segment]

DIM, BOLD, GOOD, BAD, PLACE = "dim", "bold", "bold green", "bold red", "cyan"
TIER_STYLES = {1: "bold green", 2: "bold blue", 3: "bold yellow", 4: "bold magenta"}

# Work that ends sooner gets no bar.
_BAR_DELAY_SECONDS = 0.3


def is_terminal(stream: TextIO | None) -> bool:
    if not (stream and stream.isatty()):
        return False
    if sys.platform == "win32":
        # There `isatty` is true of the null device too.
        from ctypes import byref, c_ulong, c_void_p, windll
        from msvcrt import get_osfhandle

        handle = c_void_p(get_osfhandle(stream.fileno()))
        return bool(windll.kernel32.GetConsoleMode(handle, byref(c_ulong())))
    return True


def _segments(row: Row) -> list[tuple[str, str]]:
    pairs = ((piece, "") if isinstance(piece, str) else piece for piece in _listed(row))
    return [(printable(text), style) for text, style in pairs]


def _listed(row: Row) -> Sequence[Segment]:
    return [row] if isinstance(row, str) else row


def show(rows: Iterable[Row]) -> None:
    if not is_terminal(sys.stdout):
        print("\n".join("".join(text for text, _ in _segments(row)) for row in rows))
        return
    from rich.console import Console
    from rich.text import Text

    text = Text("\n").join(Text.assemble(*_segments(row)) for row in rows)
    Console(highlight=False).print(text, soft_wrap=True)


class _Bar:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._due = time.monotonic() + _BAR_DELAY_SECONDS
        self._bar: Progress | None = None

    def __call__(self, name: str, done: int, total: int) -> None:
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], description=name, completed=done, total=total)
        elif done < total and time.monotonic() >= self._due:
            self._bar = self._stack.enter_context(_new_bar(name, done, total))


def _new_bar(name: str, done: int, total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn

    columns = (SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    bar.add_task(name, completed=done, total=total)
    return bar


@contextmanager
def progress_bar() -> Iterator[None]:
    """On stderr, if that is a terminal."""
    with ExitStack() as stack:
        if is_terminal(sys.stderr):
            stack.callback(WATCHER.reset, WATCHER.set(_Bar(stack)))
        yield


_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LONGEST_LISTING = 8


def printable(text: str) -> str:
    """Escapes control characters, so that no file name or code can send the terminal a command."""
    return _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)


def abridged(items: Sequence[str], separator: str = ", ") -> str:
    more = len(items) - _LONGEST_LISTING
    listed = separator.join(items[:_LONGEST_LISTING])
    return f"{listed} and {more:,} more" if more > 0 else listed


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.rstrip("\n").split("\n")))
