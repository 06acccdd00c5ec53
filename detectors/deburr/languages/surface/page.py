"""One parsed file, and the questions that every reader asks of it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

from tree_sitter import Node

from deburr.core.span import Span
from deburr.languages.surface.table import Kinds, Surface, code_in

MODULE = "<module>"


@cache
def byte_pattern(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode())


# For a table's patterns. Each function of `re` would look them up anew, in Python.
text_pattern: Callable[[str], re.Pattern[str]] = cache(re.compile)


def is_comment(node: Node) -> bool:
    return "comment" in node.type


def is_string(node: Node) -> bool:
    return _is_prose(node.type) and not is_comment(node)


@cache
def _is_prose(kind: str) -> bool:
    return any(word in kind for word in ("comment", "string", "heredoc", "_str_"))


def words_of(name: str) -> list[str]:
    """`parseHTTPReply` and `parse_http_reply` have the same."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


class Page:
    """Text comes from the file, since a node may have been parsed from other text."""

    def __init__(self, table: Surface, data: bytes, root: Node) -> None:
        self.table, self.data, self.root = table, data, root
        self.containers = table.types | table.extensions | table.namespaces
        # Where the pieces start, and where the last ends.
        self.bounds = [0, len(data)]

    @cached_property
    def lowered(self) -> bytes:
        return self.data.lower()

    def piece_at(self, offset: int) -> Span:
        """What a reader finds there must depend on no text outside this."""
        index = bisect_right(self.bounds, offset, hi=len(self.bounds) - 1)
        return Span(self.bounds[index - 1], self.bounds[index])

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")

    def text(self, node: Node | None) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def statement(self, node: Node) -> str:
        """Its text on one line, less the `;`."""
        return " ".join(self.text(node).split()).removesuffix(";").rstrip()

    def line_start(self, offset: int) -> int:
        return self.data.rfind(b"\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        end = self.data.find(b"\n", offset)
        return len(self.data) if end < 0 else end

    def before(self, offset: int) -> bytes:
        """What stands on its line before it."""
        return self.data[self.line_start(offset) : offset]

    def first_line(self, node: Node) -> Span:
        start, end = node.start_byte, min(node.end_byte, self.line_end(node.start_byte))
        return Span(start, start + len(self.data[start:end].rstrip()))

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

    def matches(self, patterns: Iterable[str], within: Span) -> Iterator[re.Match[bytes]]:
        """A search of the text is much quicker than a walk over the tree."""
        for pattern in patterns:
            yield from byte_pattern(pattern).finditer(self.data, *within)

    def nodes(self, patterns: Iterable[str], wanted: Kinds, within: Span) -> Iterable[Node]:
        """The nodes of these kinds that are at most three levels above a match."""
        found: dict[Node, None] = {}
        for match in self.matches(patterns if wanted else (), within):
            node: Node | None = self.token(match.start())
            for _ in range(4):
                if node is None or _is_prose(node.type):
                    break
                if node.type in wanted and node.is_named:
                    found[node] = None
                    break
                node = node.parent
        return found

    def statements(self, node: Node | None) -> list[Node]:
        """What a block holds. Any other node stands for itself."""
        found = [node] if node else []
        while len(found) == 1 and found[0].type in self.table.blocks:
            found = code_in(found[0])
        return found

    def comments(self, start: int, end: int) -> list[Node]:
        opener = re.escape(self.table.line_comment) + r"|/\*" * self.table.block_comments
        tokens = (self.comment_at(m.start()) for m in self.matches([opener], Span(start, end)))
        return list(dict.fromkeys(filter(None, tokens)))

    def comments_start(self, offset: int) -> int:
        """The start of its line, or of the comments that stand right above that."""
        start, mark = self.line_start(offset), self.table.line_comment.encode()
        while start > self.piece_at(offset).start and self.before(start - 1).lstrip().startswith(
            mark
        ):
            start = self.line_start(start - 1)
        return start

    def comment_at(self, offset: int) -> Node | None:
        node = self.root.named_descendant_for_byte_range(offset, offset + 1)
        return node if node and is_comment(node) and node.start_byte == offset else None

    def outermost(self, definition: Node) -> Node:
        while (parent := definition.parent) and parent.type in self.table.wrappers:
            definition = parent
        return definition

    def head(self, definition: Node) -> str:
        first, body = self.outermost(definition), self.table.body_of(definition)
        start = first.start_byte
        while (above := first.prev_named_sibling) and (
            is_comment(above) or above.type in self.table.attributes
        ):
            first, start = above, start if is_comment(above) else above.start_byte
        return self.between(start, body.start_byte if body else definition.end_byte)

    def function_around(self, node: Node, *, named: bool = False) -> Node | None:
        functions = (up for up in self.ancestors(node) if up.type in self.table.functions)
        return next((up for up in functions if not named or self.table.name_of(up)), None)

    def is_under(self, node: Node, words: re.Pattern[str]) -> bool:
        """Whether a condition around it has these words."""
        choices = (up for up in self.ancestors(node) if up.type in self.table.conditionals)
        around = filter(None, map(self.table.branches_of, choices))
        return any(words.search(self.text(branches.condition)) for branches in around)

    def symbol(self, node: Node) -> str:
        """The dotted names of the definitions that it is or is in."""
        named = self.table.functions | self.table.types | self.table.extensions
        around = (up for up in (node, *self.ancestors(node)) if up.type in named)
        names = [self.text(self.table.name_of(up)) for up in around]
        # A computed or quoted name could hold anything, a secret too.
        plain = [name for name in reversed(names) if re.fullmatch(r"[\w$#.:?!~]+", name)]
        return re.sub(":+", ".", ".".join(plain)) or MODULE
