"""A function's complexity and size, counted in the same way for every language."""

from tree_sitter import Node

from deburr.core.facts import FunctionMetrics
from deburr.core.span import Span
from deburr.languages.common.nodes import field, is_docstring, line_count, place, span
from deburr.languages.common.parsed_file import ParsedFile, byte_pattern
from deburr.languages.common.queries import Role
from deburr.languages.spec import NodeRoles

_LOGICAL = frozenset({b"&&", b"||", b"and", b"or"})


def has_own_metrics(roles: NodeRoles, node: Node, *, outside_functions: bool) -> bool:
    """A closure outside any function is a route, a test or a setting, and is measured by itself."""
    if node.type in roles.closures:
        return outside_functions and not roles.iterates(node)
    return node.type in roles.functions and roles.body_of(node) is not None


def measure(
    file: ParsedFile, function: Node, symbol: str, *, whole: Node, name: Node
) -> FunctionMetrics:
    """`whole` is the function with its decorators or other wrappers."""
    roles = file.roles
    is_closure = function.type in roles.closures
    body = function if is_closure else roles.body_of(function) or function
    counter = _Counter(roles, is_closure=is_closure)
    for node in file.nodes(Role.CONTROL, span(body)):
        if node != function:
            counter.add(node)
    header = b"" if is_closure else _header(file, whole, body)
    # An override's parameters are not its own choice.
    is_free = not (is_closure or byte_pattern(file.idioms.overrides).search(header))
    where = place(whole, name)
    lines = where.lines - counter.inner_lines - _docstring_lines(file, body)
    return FunctionMetrics(
        symbol,
        where,
        _signature(file, function, header),
        counter.cyclomatic,
        counter.cognitive,
        counter.nesting,
        # A long block of routes or settings is no long function.
        lines=0 if is_closure else lines,
        parameters=roles.required_parameters(function) if is_free else 0,
        head_size=_parameters_end(roles, function, name) - whole.start_byte,
    )


class _Counter:
    """It is given the nodes of one body in order, each before the nodes inside it."""

    def __init__(self, roles: NodeRoles, *, is_closure: bool) -> None:
        self._roles, self._is_closure = roles, is_closure
        self.cyclomatic, self.cognitive, self.nesting = 1, 0, 0
        self.inner_lines = 0
        # Where the branches around the current node end, and where the last inner function does.
        self._branch_ends: list[int] = []
        self._inner_end = 0

    def add(self, node: Node) -> None:
        roles, node_type, start = self._roles, node.type, node.start_byte
        if start < self._inner_end:
            return
        while self._branch_ends and self._branch_ends[-1] <= start:
            self._branch_ends.pop()
        if node_type in roles.binaries:
            self._logical_operator(node)
        elif node_type in roles.comprehensions:
            self.cyclomatic += 1
            self.cognitive += 1
        elif node_type in roles.conditionals or node_type in roles.else_ifs:
            self._conditional(node)
        elif has_own_metrics(roles, node, outside_functions=self._is_closure):
            self._inner_end = node.end_byte
            self.inner_lines += line_count(node) - 1
        elif node_type in roles.closures:
            if roles.iterates(node):
                self._branch(node)
        elif node_type not in roles.functions:
            self._branch(node)

    def _branch(self, node: Node) -> None:
        """A switch counts once: its cases read as a table, however many they are."""
        self._branch_ends.append(node.end_byte)
        self.cyclomatic += 1
        self.cognitive += len(self._branch_ends)
        self.nesting = max(self.nesting, len(self._branch_ends))

    def _conditional(self, node: Node) -> None:
        """Each `else` and `else if` adds one to cognitive complexity, and nothing to nesting."""
        for child in node.children[1:]:
            if child.type.startswith(("els", "elif")):
                self.cognitive += 1
        may_continue = self._branch_ends and not self._roles.else_opens_block
        if node.type in self._roles.else_ifs or (may_continue and _follows_else(node)):
            self.cyclomatic += 1
        else:
            self._branch(node)

    def _logical_operator(self, node: Node) -> None:
        """A run of one operator reads as one step."""
        if operator := _logical_operator_of(node):
            self.cyclomatic += 1
            if node.parent is None or _logical_operator_of(node.parent) != operator:
                self.cognitive += 1


def is_branch(roles: NodeRoles, node: Node) -> bool:
    """Whether the node adds to complexity."""
    if node.type in roles.binaries:
        return _logical_operator_of(node) is not None
    return node.type not in roles.functions | roles.closures or roles.iterates(node)


def _follows_else(node: Node) -> bool:
    before = node.prev_sibling
    return before is not None and before.type == "else"


def _logical_operator_of(node: Node) -> bytes | None:
    operator = field(node, "operator") or (node.child(1) if node.child_count > 2 else None)
    written = operator.text if operator else None
    return written if written in _LOGICAL else None


def _docstring_lines(file: ParsedFile, body: Node) -> int:
    if not (file.language.comments.has_docstrings and body.named_child_count):
        return 0
    first = body.named_child(0)
    return line_count(first) if first and is_docstring(first) else 0


def _header(file: ParsedFile, whole: Node, body: Node) -> bytes:
    """Without its comments."""
    header, start = b"", whole.start_byte
    for comment in file.comments(start, body.start_byte):
        header += file.data[start : comment.start_byte]
        start = comment.end_byte
    return header + file.data[start : body.start_byte]


def _signature(file: ParsedFile, function: Node, header: bytes) -> str:
    """The same however a formatter lays it out."""
    if fields := file.roles.signature_fields:
        written = "".join(file.text(field(function, name)) for name in fields)
    else:
        written = header.decode(errors="replace")
    return "".join(written.split()).replace(",)", ")").replace("'", '"')


def _parameters_end(roles: NodeRoles, function: Node, name: Node) -> int:
    listed = roles.parameters_of(function)
    if listed == function:
        listed = next((child for child in function.children if child.type == ")"), None)
    if listed:
        return listed.end_byte
    return name.end_byte if span(function).contains(Span(*name.byte_range)) else function.start_byte
