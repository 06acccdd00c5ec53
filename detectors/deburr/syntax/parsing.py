"""Tree-sitter parses, from scratch or from the last tree of an open document."""

from dataclasses import dataclass

from tree_sitter import Language, Parser, Tree

from deburr.schema.span import smallest_edit
from deburr.syntax.source import Source


@dataclass(frozen=True)
class Parsed:
    source: Source
    tree: Tree


def parse(grammar: Language, source: Source, previous: Parsed | None = None) -> Parsed:
    parser = Parser(grammar)
    if previous is not None:
        tree = parser.parse(source.parsable, _edited(previous, source.parsable))
        # Error recovery depends on the old tree, and the result must equal a cold scan's.
        if not tree.root_node.has_error:
            return Parsed(source, tree)
    return Parsed(source, parser.parse(source.parsable))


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
