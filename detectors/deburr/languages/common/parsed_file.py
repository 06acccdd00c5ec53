"""One parsed file, and the questions that binders, detectors and fixes ask of it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from tree_sitter import Node, Tree

from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.nodes import is_comment, is_docstring, parts
from deburr.languages.common.queries import NodeIndex, Role
from deburr.languages.spec import Language

MODULE = "<module>"
_BUILD_CONDITION = re.compile(rb"\n[ \t]*#[ \t]*(?:if|el|endif)")
# Bytes to a line, on average, that no person writes.
_MINIFIED = 150


@cache
def byte_pattern(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode())


class ParsedFile:
    """Its methods take text from the file, since a preprocessor may have changed the tree's."""

    def __init__(
        self,
        language: Language,
        source: Source,
        tree: Tree,
        parsed_text: bytes,
        unparsed: tuple[Span, ...] = (),
    ) -> None:
        self.language, self.roles, self.idioms = language, language.nodes, language.idioms
        self.source, self.data = source, source.parsable
        self.tree, self.root, self.parsed_text = tree, tree.root_node, parsed_text
        # The lines that the grammar could not parse, in order.
        self.unparsed = unparsed
        # False for vendored and generated code, which is read only for its names and secrets.
        self.gets_findings = True
        self._index: NodeIndex | None = None

    @property
    def span(self) -> Span:
        return Span(0, len(self.data))

    @cached_property
    def is_minified(self) -> bool:
        return len(self.data) > _MINIFIED * (self.data.count(b"\n") + 5)

    def is_parsed(self, where: Span) -> bool:
        return not any(gap.start <= where.end and where.start < gap.end for gap in self.unparsed)

    # Nodes.

    def index(self, span: Span) -> None:
        """Queries this part once, for the many calls of `nodes` within it that will follow."""
        self._index = NodeIndex(self.tree, self.roles, span)

    def nodes(self, role: Role, within: Span) -> list[Node]:
        """The nodes that start in the span, in order."""
        index = self._index
        if index is None or not index.span.contains(within):
            if within.start >= within.end:
                return []
            index = NodeIndex(self.tree, self.roles, within)
        return index.starting_in(role, within)

    def comments(self, start: int, end: int) -> list[Node]:
        return self.nodes(Role.COMMENT, Span(start, end))

    def token(self, offset: int) -> Node:
        return self.root.descendant_for_byte_range(offset, offset + 1) or self.root

    def ancestors(self, node: Node) -> list[Node]:
        """The nearest first. One descent finds them all, where each `parent` would make its own."""
        found: list[Node] = []
        step: Node | None = self.root
        while step is not None and step != node:
            found.append(step)
            step = step.child_with_descendant(node)
        return found[::-1]

    def statements(self, node: Node | None) -> list[Node]:
        """What a block holds. Any other node stands for itself."""
        found = [node] if node else []
        while len(found) == 1 and found[0].type in self.roles.blocks:
            found = parts(found[0])
        return found

    def statements_after_docstring(self, body: Node) -> list[Node]:
        found = self.statements(body)
        return found[1:] if found and is_docstring(found[0]) else found

    def with_wrappers(self, definition: Node) -> Node:
        while (parent := definition.parent) and parent.type in self.roles.wrappers:
            definition = parent
        return definition

    def function_around(self, node: Node, *, named: bool = False) -> Node | None:
        functions = (up for up in self.ancestors(node) if up.type in self.roles.functions)
        return next((up for up in functions if not named or self.roles.name_of(up)), None)

    def is_under_condition(self, node: Node, pattern: re.Pattern[str]) -> bool:
        choices = (up for up in self.ancestors(node) if up.type in self.roles.choices)
        around = filter(None, map(self.roles.branches_of, choices))
        return any(pattern.search(self.text(branches.condition)) for branches in around)

    def varies_by_build(self, offset: int) -> bool:
        """A function with an `#if` in it is several functions, and the tree may show only one."""
        if not self.language.grammar.has_conditional_compilation:
            return False
        functions = self.roles.functions | self.roles.closures
        around = (up for up in self.ancestors(self.token(offset)) if up.type in functions)
        return any(_BUILD_CONDITION.search(self.data, *up.byte_range) for up in around)

    # Text.

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")

    def text(self, node: Node | None) -> str:
        return self.between(node.start_byte, node.end_byte) if node else ""

    def one_line(self, statement: Node) -> str:
        """Its text with single spaces, and without the `;`."""
        return " ".join(self.text(statement).split()).removesuffix(";").rstrip()

    def search(self, patterns: Iterable[str], within: Span) -> Iterator[re.Match[bytes]]:
        for pattern in patterns:
            yield from byte_pattern(pattern).finditer(self.data, *within)

    def line_start(self, offset: int) -> int:
        return self.data.rfind(b"\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        end = self.data.find(b"\n", offset)
        return len(self.data) if end < 0 else end

    def before(self, offset: int) -> bytes:
        """What stands before the offset on its line."""
        return self.data[self.line_start(offset) : offset]

    def first_line(self, node: Node) -> Span:
        start, end = node.start_byte, min(node.end_byte, self.line_end(node.start_byte))
        return Span(start, start + len(self.data[start:end].rstrip()))

    def header(self, definition: Node) -> str:
        """From its attributes up to its body."""
        first, body = self.with_wrappers(definition), self.roles.body_of(definition)
        start = first.start_byte
        while above := first.prev_named_sibling:
            if above.type in self.roles.attributes:
                start = above.start_byte
            elif not is_comment(above):
                break
            first = above
        return self.between(start, body.start_byte if body else definition.end_byte)

    def symbol(self, node: Node) -> str:
        """The dotted names of the definitions that the node is, or is in."""
        named = self.roles.functions | self.roles.types | self.roles.extensions
        around = (up for up in (node, *self.ancestors(node)) if up.type in named)
        names = [self.text(self.roles.name_of(up)) for up in around]
        # A computed or quoted name could hold anything, even a secret.
        plain = [name for name in reversed(names) if re.fullmatch(r"[\w$#.:?!~]+", name)]
        return re.sub(":+", ".", ".".join(plain)) or MODULE
