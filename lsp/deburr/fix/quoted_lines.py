"""Finds the lines that an edit quotes."""

from collections.abc import Callable, Iterator, Sequence

from deburr.core.errors import RefusedError
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.model.excerpts import Lines

_GAP = "[...]"


def replacement(
    source: Source, path: str, places: Sequence[Sequence[Lines]], old: str, new: str
) -> tuple[Span, bytes]:
    """The quoted lines' span, and the new lines with the file's indentation and line ends.

    It looks in each of `places` in turn, until it finds the quote.
    """
    quoted = _lines(old)
    lines = _lines(new)
    _trim_blank_ends(quoted, lines)
    if not quoted or _GAP in (quoted[0].strip(), quoted[-1].strip(), *map(str.strip, lines)):
        raise RefusedError(
            f"an edit of {path} must quote its first and last line, and give every new line"
        )
    searches = ((runs, plain) for runs in places for plain in (str.rstrip, str.strip))
    found = next(
        filter(None, (list(_places(source, runs, quoted, plain)) for runs, plain in searches)), []
    )
    if len(found) != 1:
        times = f"{len(found)} times; quote more" if found else "nowhere; quote it exactly"
        whole = [Lines(0, len(source.line_starts))]
        if not found and any(_places(source, whole, quoted, str.strip)):
            times = "outside the code that this fix may change"
        raise RefusedError(f"the text that starts `{quoted[0].strip()}` occurs in {path} {times}")
    lines = _shifted(lines, _indent(quoted[0]), _indent(source.line(found[0].start).decode()))
    span = found[0].span(source)
    text = b"".join(line.encode() + source.newline for line in lines)
    ends_line = source.data[: span.end].endswith((b"\n", b"\r"))
    return span, text if ends_line else text.removesuffix(source.newline)


def _lines(block: str) -> list[str]:
    return block.removesuffix("\n").split("\n") if block else []


def _trim_blank_ends(quoted: list[str], lines: list[str]) -> None:
    """Blank lines that both blocks start or end with only make the place harder to find."""
    for end in (0, -1):
        while quoted and lines and not quoted[end].strip() and not lines[end].strip():
            del quoted[end], lines[end]


def _places(
    source: Source, shown: Sequence[Lines], quoted: list[str], plain: Callable[[str], str]
) -> Iterator[Lines]:
    pieces: list[list[str]] = [[]]
    for line in quoted:
        if line.strip() == _GAP:
            pieces.append([])
        else:
            pieces[-1].append(plain(line))
    text = [plain(source.line(number).decode()) for number in range(len(source.line_starts))]
    # The first line that is not blank must have been shown.
    blank = next((number for number, line in enumerate(quoted) if line.strip()), 0)
    for run in shown:
        for start in range(max(run.start - blank, 0), run.end - blank):
            if text[start : start + len(pieces[0])] == pieces[0]:
                end = _end(text, pieces[1:], start + len(pieces[0]), run.end)
                yield from [Lines(start, end)] if end else ()


def _end(text: list[str], pieces: list[list[str]], at: int, limit: int) -> int | None:
    """Where the last piece ends. Each piece matches at its first place after the previous one."""
    for piece in pieces:
        starts = (start for start in range(at, limit) if text[start : start + len(piece)] == piece)
        if (start := next(starts, None)) is None:
            return None
        at = start + len(piece)
    return at


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())] if line.strip() else ""


def _shifted(lines: list[str], quoted: str, real: str) -> list[str]:
    if quoted == real:
        return lines
    return [real + line.removeprefix(quoted) if line.strip() else line for line in lines]
