"""Sheets: what stays on the screen to be read and acted on, such as a run's summary.

The server decides all that a sheet says and offers. A client only draws it.
"""

import json
from collections.abc import Iterator, Sequence

from msgspec import Struct

from deburr.core.markdown import code_span, fenced
from deburr.core.wording import counted
from deburr.server.client import Client
from deburr.server.markdown import escaped
from deburr.server.pages import write_new_page

_MAX_DIFF_LINES = 120


class Button(Struct, frozen=True):
    title: str
    command: str
    arguments: Sequence[object] = ()


class Place(Struct, frozen=True):
    uri: str
    # From 0, as in the protocol.
    line: int = 0


class Section(Struct, frozen=True):
    title: str
    # A few words beside the title.
    note: str = ""
    paragraphs: Sequence[str] = ()
    buttons: Sequence[Button] = ()
    place: Place | None = None
    diff: str = ""
    sections: Sequence["Section"] = ()
    # Only its title line shows at first.
    folded: bool = False


def abridged(diff: str) -> str:
    lines = diff.splitlines()
    rest = len(lines) - _MAX_DIFF_LINES
    more = [f"… and {counted(rest, 'more line')}"] if rest > 0 else []
    return "\n".join([*lines[:_MAX_DIFF_LINES], *more])


async def show_sheet(client: Client, name: str, sheet: Section, *, reveal: bool = True) -> None:
    """It replaces the sheet of this name. Without `reveal`, only if that is still open."""
    if client.options.sheets:
        client.notify("deburr/showSheet", {"name": name, "sheet": sheet, "reveal": reveal})
    elif reveal:
        await client.show_file(
            write_new_page(f"{name}.md", "\n\n".join(_markdown(sheet, 1)) + "\n")
        )


def _markdown(section: Section, level: int) -> Iterator[str]:
    heading = " · ".join(filter(None, [section.title, section.note]))
    yield f"{'#' * level} {escaped(heading)}"
    yield from map(escaped, section.paragraphs)
    if section.diff:
        yield fenced(section.diff, "diff")
    if section.buttons:
        yield "\n".join(f"- {one.title}: {code_span(_typed(one))}" for one in section.buttons)
    for inner in section.sections:
        yield from _markdown(inner, level + 1)


def _typed(button: Button) -> str:
    return " ".join([button.command, *map(json.dumps, button.arguments)])
