"""The mechanical fixes. What they leave compiles, and is formatted as it was."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common.deletion import Deletion, delete, outside
from deburr.languages.common.nodes import ancestors, field, node_at, span, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.go.alignment import realigned
from deburr.languages.go.bindings import drop_bindings
from deburr.languages.go.nodes import (
    BLANK,
    DECLARATIONS,
    FUNCTIONS,
    SPECS,
    declaration_of,
    names_of,
    specs_of,
    string_value,
)
from deburr.languages.spec import Part, Removal

# The compiler wants these imported wherever their directive stands.
_NEEDED_BY = {"embed": b"//go:embed", "unsafe": b"//go:linkname"}
_FILE_DIRECTIVE = re.compile(r"//(?:go:(?:generate|build|debug)| ?\+build)")
_DIRECTIVE = re.compile(r"//(?:go:|nolint|lint:)")


def remove(file: ParsedFile, removals: Sequence[Removal]) -> list[Edit]:
    source, root = file.source, file.root

    def nodes(part: Part) -> list[Node]:
        return [node_at(root, where) for kind, where, *_ in removals if kind is part]

    imports = list(map(_item_around, nodes(Part.IMPORT)))
    needed = [spec for spec in imports if _is_needed(source, spec)]

    edits, statements = drop_bindings(file, nodes(Part.BINDING))
    edits += [Edit(*span(spec), b"_ " + text(field(spec, "path")).encode()) for spec in needed]
    deletions = [Deletion(where) for kind, where, *_ in removals if kind is Part.STATEMENTS]
    unused = [*statements, *(spec for spec in imports if spec not in needed)]
    for node in _whole_declarations(unused):
        deletions.append(Deletion(Span(node.start_byte, _end(node))))
    for node in _whole_declarations(list(map(_item_around, nodes(Part.DEFINITION)))):
        deletions.append(Deletion(_with_its_comments(source, node), Part.DEFINITION))
    edits = outside(edits, [one.span for one in deletions]) + delete(file, deletions)
    return realigned(file, edits)


def _item_around(node: Node) -> Node:
    """A spec may be no longer than its path or its name."""
    return next(n for n in (node, *ancestors(node)) if n.type in SPECS | DECLARATIONS | FUNCTIONS)


def _end(node: Node) -> int:
    following = node.next_sibling
    return (following if following and following.type == ";" else node).end_byte


def _is_needed(source: Source, spec: Node) -> bool:
    directive = _NEEDED_BY.get(string_value(field(spec, "path")))
    return directive is not None and directive in source.data


def _whole_declarations(nodes: list[Node]) -> Iterator[Node]:
    """A declaration goes with the last of its specs. Blanks that only count go with it."""
    gone = set(nodes)
    yield from (node for node in gone if node.type not in SPECS)
    for declaration in {declaration_of(node) for node in gone if node.type in SPECS}:
        specs = specs_of(declaration)
        if all(spec in gone or _only_counts(spec) for spec in specs):
            yield declaration
        else:
            yield from gone.intersection(specs)


def _only_counts(spec: Node) -> bool:
    blank = spec.type == "const_spec" and all(text(name) == BLANK for name in names_of(spec))
    return blank and (field(spec, "value") is None or "iota" in text(spec))


def _with_its_comments(source: Source, node: Node) -> Span:
    """Documentation starts with the name. A directive would pass to the next definition."""
    named = specs_of(node) if node.type in DECLARATIONS else [node]
    names = "|".join(re.escape(text(name)) for one in named for name in names_of(one))
    opening = re.compile(rf"/[/*]\s*(?:(?:An?|The) )?(?:{names})\b")
    start, above, documented = node.start_byte, node, False
    while (comment := above.prev_named_sibling) and _stands_above(source, comment, above):
        if _FILE_DIRECTIVE.match(text(comment)):
            break
        documented = documented or bool(opening.match(text(comment)))
        if documented or _DIRECTIVE.match(text(comment)):
            start = comment.start_byte
        above = comment
    return Span(start, _end(node))


def _stands_above(source: Source, comment: Node, below: Node) -> bool:
    """A directive holds across blank lines."""
    line = source.line_of(comment.start_byte)
    alone = not source.data[source.line_start(line) : comment.start_byte].strip()
    touches = comment.end_point[0] + 1 == below.start_point[0]
    return comment.type == "comment" and alone and (touches or text(comment).startswith("//go:"))
