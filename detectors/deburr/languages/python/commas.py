"""Takes items out of a list that commas set apart: imported names, or the strings of `__all__`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from deburr.core.span import Edit
from deburr.languages.common import nodes as syntax


def drop_items(data: bytes, parent: Node, items: list[Node], dropped: list[Node]) -> Iterator[Edit]:
    kept = [index for index, item in enumerate(items) if item not in dropped]
    if any(child.type == "comment" for child in parent.children):
        yield from _drop_around_comments(data, dropped)
        return
    if not kept:
        yield Edit(parent.start_byte + 1, parent.end_byte - 1)
        return
    for item, following in pairwise(items[: kept[-1] + 1]):
        if item in dropped:
            yield Edit(item.start_byte, following.start_byte)
    if kept[-1] < len(items) - 1:
        yield Edit(items[kept[-1]].end_byte, items[-1].end_byte)


def keep_a_tuple(parent: Node, items: list[Node], dropped: list[Node]) -> Iterator[Edit]:
    """A tuple that is left with one item needs a comma after it."""
    trailing = [child.type for child in parent.children if child.type != "comment"][-2] == ","
    has_comments = any(child.type == "comment" for child in parent.children)
    comma_stays = has_comments and items[-1] in dropped
    if parent.type == "tuple" and len(items) - len(dropped) == 1 and not (trailing or comma_stays):
        end = items[-1].end_byte
        yield Edit(end, end, b",")


def _drop_around_comments(data: bytes, dropped: list[Node]) -> Iterator[Edit]:
    """Comments stand only inside brackets, where a trailing comma does no harm."""
    done = 0
    for name in sorted(dropped, key=syntax.span):
        match = re.compile(rb"(?:\s*,)?[ \t]*").match(data, name.end_byte)
        start, end = name.start_byte, match.end() if match else name.end_byte
        line_start = data.rfind(b"\n", 0, start) + 1
        if data[end : end + 1] in b"\r\n":
            alone = not data[line_start:start].strip()
            start = line_start if alone else len(data[:start].rstrip(b" \t"))
            end = data.index(b"\n", end) + 1 if alone else end
        yield Edit(max(start, done), end)
        done = end
