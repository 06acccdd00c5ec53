"""Tree-sitter parses, from scratch or from the last tree of an open document."""

from msgspec import Struct
from tree_sitter import Language, Parser, Tree

from deburr.core.source import Source
from deburr.core.span import smallest_edit


class Parsed(Struct, frozen=True):
    source: Source
    tree: Tree


def parse(grammar: Language, source: Source, previous: Parsed | None = None) -> Parsed:
    """Error recovery depends on the old tree, and the result must equal a cold scan's."""
    again = _is_sound(previous) and parse_if_sound(grammar, source, previous)
    return again or Parsed(source, Parser(grammar).parse(source.parsable))


def parse_if_sound(grammar: Language, source: Source, previous: Parsed | None) -> Parsed | None:
    """None for a text with a syntax error."""
    if not (previous and _is_sound(previous)):
        parsed = parse(grammar, source)
    elif previous.source == source:
        parsed = previous
    else:
        old_tree = _edited(previous, source.parsable)
        parsed = Parsed(source, Parser(grammar).parse(source.parsable, old_tree))
    return parsed if _is_sound(parsed) else None


def _is_sound(parsed: Parsed | None) -> bool:
    return parsed is not None and not parsed.tree.root_node.has_error


def _edited(previous: Parsed, new: bytes) -> Tree:
    old = previous.source.parsable
    start, old_end, text = smallest_edit(old, new)
    new_end = start + len(text)
    tree = previous.tree.copy()
    tree.edit(
        start_byte=start,
        old_end_byte=old_end,
        new_end_byte=new_end,
        start_point=_point(old, start),
        old_end_point=_point(old, old_end),
        new_end_point=_point(new, new_end),
    )
    return tree


def _point(data: bytes, offset: int) -> tuple[int, int]:
    return data.count(b"\n", 0, offset), offset - data.rfind(b"\n", 0, offset) - 1
