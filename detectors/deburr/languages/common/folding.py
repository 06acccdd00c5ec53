"""Finds the lines of a function that a reader can skip: data, inner functions, plain steps."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.metrics import has_own_metrics, is_branch
from deburr.languages.common.nodes import descendants, field, is_comment, is_string_type, span
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.parsing import parse
from deburr.languages.common.queries import Role
from deburr.languages.spec import Language

_FEWEST_BYTES = 140
# Longer markup is folded in parts, so that it can be split.
_MOST_LINES = 30
_VARIABLES = ("identifier", "shorthand_property_identifier", "this")
# What a reader must know about code in order to move it.
_KEYWORDS = frozenset({"await", "yield", "return", "break", "continue", "nonlocal", "global"})
_TAGS = ("jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element")
_IMPORTS = ("import_statement", "import_from_statement")
_ASSIGNMENTS = ("assignment", "assignment_expression", "declarator", "for_statement", "as_pattern")


class Fold(NamedTuple):
    """Whole lines, counted from 0. The end is exclusive."""

    start: int
    end: int
    # The variables that they mention, those of them that they assign, and keywords such as `await`.
    names: frozenset[str]
    assigned: frozenset[str]
    keywords: frozenset[str]
    # The lines among them that start inside a string, whose indentation is part of it.
    in_strings: frozenset[int]


class Folder:
    def __init__(self, language: Language, source: Source) -> None:
        self._file: ParsedFile = parse(language, source)
        self._roles = self._file.roles

    def branches_of(self, function: Span) -> list[Span]:
        """The start of each branch of the function itself, without those of its inner functions."""
        found, inner_end = [], 0
        for node in self._file.nodes(Role.CONTROL, function):
            if node.start_byte < inner_end:
                continue
            if self._is_function(node) and node.end_byte < function.end:
                inner_end = node.end_byte
            elif is_branch(self._roles, node):
                found.append(Span(node.start_byte, node.start_byte + 1))
        return found

    def folds(self, within: Span, kept: Sequence[Span]) -> Iterator[Fold]:
        """None of them overlaps a kept span."""
        waiting = [self._file.root.descendant_for_byte_range(*within) or self._file.root]
        while waiting:
            node = waiting.pop()
            if node.end_byte - node.start_byte < _FEWEST_BYTES or not _overlaps(node, [within]):
                continue
            folded: list[Node] = []
            for run in self._runs(node, kept):
                if fold := self._fold(run):
                    folded += run
                    yield fold
            waiting += (child for child in node.named_children if child not in folded)
            if is_string_type(node.type) and not _overlaps(node, kept):
                waiting = [one for one in waiting if one.parent != node]
                yield from self._inside_string(node)

    def lines(self, start: int, end: int) -> Fold:
        """A fold of exactly these lines, whatever their syntax."""
        file = self._file
        within = Span(file.source.line_start(start), file.source.line_start(end))
        inside = {
            number
            for string in self._strings
            if _overlaps(string, [within])
            for number in range(string.start_point[0] + 1, string.end_point[0] + 1)
        }
        around = file.root.descendant_for_byte_range(*within) or file.root
        fold = _Vocabulary(file, within)
        fold.read(around)
        return Fold(
            start,
            end,
            frozenset(fold.names),
            frozenset(fold.assigned),
            frozenset(fold.keywords),
            frozenset(inside),
        )

    @cached_property
    def _strings(self) -> list[Node]:
        strings = self._file.nodes(Role.STRING, self._file.span)
        return [one for one in strings if _line_count(one, one) > 1]

    def _is_function(self, node: Node) -> bool:
        return has_own_metrics(self._roles, node, outside_functions=False)

    def _runs(self, node: Node, kept: Sequence[Span]) -> Iterator[list[Node]]:
        """Runs of neighbouring children that could be left out."""
        body = self._roles.body_of(node) if self._is_function(node) else None
        if body and not _overlaps(node, kept):
            yield [body]
        if node.type in self._roles.literals:
            children = [one for one in node.children[1:-1] if self._file.text(one).strip()]
        elif node.type in self._file.language.flow.sequences and node.parent:
            children = node.named_children
        else:
            return
        run: list[Node] = []
        for child in children:
            is_plain = not (_overlaps(child, kept) or child.type.partition("_")[0] in _KEYWORDS)
            if not is_plain or _line_count(run[0] if run else child, child) > _MOST_LINES:
                yield run
                run = []
            if is_plain and _line_count(child, child) <= _MOST_LINES:
                run.append(child)
        yield run

    def _fold(self, run: list[Node]) -> Fold | None:
        """Its whole lines. A block's braces stay."""
        file = self._file
        if len(run) == 1 and run[0].type in self._roles.blocks:
            run = run[0].named_children
        # A comment belongs to the code after it.
        while run and _is_remark(file, run[-1]) and not file.before(run[-1].start_byte).strip():
            run = run[:-1]
        starts = [one for one in run if not file.before(_start(file, one)).strip()]
        ends = [
            one
            for one in run
            if not file.data[_end(file, one) : file.line_end(_end(file, one))].strip()
        ]
        if not (starts and ends) or ends[-1].end_byte - starts[0].start_byte < _FEWEST_BYTES:
            return None
        first, last = (
            file.source.line_of(at) for at in (_start(file, starts[0]), _end(file, ends[-1]) - 1)
        )
        return self.lines(first, last + 1)

    def _inside_string(self, string: Node) -> Iterator[Fold]:
        """Its first line of text stays, to show what it is."""
        source = self._file.source
        start, end = string.start_point[0] + 2, string.end_point[0]
        if source.line_start(end) - source.line_start(start) >= _FEWEST_BYTES and start < end:
            yield self.lines(start, end)


class _Vocabulary:
    """Gathers what a reader must know about the code in a span."""

    def __init__(self, file: ParsedFile, within: Span) -> None:
        self._file, self._within = file, within
        self.names: set[str] = set()
        self.assigned: set[str] = set()
        self.keywords: set[str] = set()

    def read(self, around: Node) -> None:
        roles, inner_end = self._file.roles, 0
        for node in self._nodes(around):
            if node.type in roles.functions | roles.closures:
                inner_end = max(inner_end, node.end_byte)
            if node.type in _IMPORTS:
                names = node.children_by_field_name("name")
                bound = (field(one, "alias") or one.children[0] for one in names)
                self.assigned.update(map(self._file.text, bound))
            if node.type in _VARIABLES and _is_variable(node):
                self.names.add(self._file.text(node))
            if node.start_byte < inner_end:
                continue
            if not node.is_named and node.type in _KEYWORDS:
                self.keywords.add(node.type)
            if node.type.endswith(_ASSIGNMENTS):
                self._read_assignment(node)
        self.names |= self.assigned

    def _read_assignment(self, node: Node) -> None:
        target = field(node, "left") or field(node, "name") or field(node, "alias")
        members = self._file.roles.member_accesses
        if target and target.type not in members and "subscript" not in target.type:
            self.assigned.update(self._variables(target))

    def _nodes(self, around: Node) -> Iterator[Node]:
        """Those that lie in the span, in order."""
        waiting = [around]
        while waiting:
            node = waiting.pop()
            if self._within.contains(span(node)):
                yield node
            waiting += (one for one in reversed(node.children) if _overlaps(one, [self._within]))

    def _variables(self, pattern: Node | None) -> list[str]:
        nodes = descendants(pattern) if pattern else ()
        return [self._file.text(one) for one in nodes if one.type.startswith(_VARIABLES)]


def _is_remark(file: ParsedFile, node: Node) -> bool:
    """A comment, also one in markup."""
    return is_comment(node) or file.text(node).startswith("{/*")


def _is_variable(name: Node) -> bool:
    """One type of node serves for attributes, keywords of arguments and HTML tags too."""
    parent = name.parent
    if parent is None or parent.type == "dotted_name" or field(parent, "attribute") == name:
        return False
    if parent.type in _TAGS:
        return not (name.text or b"")[:1].islower()
    return not (parent.type == "keyword_argument" and parent.children[0] == name)


def _start(file: ParsedFile, node: Node) -> int:
    """Text in markup includes the whitespace around it."""
    written = file.data[node.start_byte : node.end_byte]
    return node.end_byte - len(written.lstrip())


def _end(file: ParsedFile, node: Node) -> int:
    return node.start_byte + len(file.data[node.start_byte : node.end_byte].rstrip())


def _line_count(first: Node, last: Node) -> int:
    return last.end_point[0] - first.start_point[0] + 1


def _overlaps(node: Node, spans: Sequence[Span]) -> bool:
    return any(one.start < node.end_byte and node.start_byte < one.end for one in spans)
