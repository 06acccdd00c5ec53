"""Edits that take imports, names and statements out of Python source, and nothing else."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common import nodes as syntax
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.python import nodes
from deburr.languages.python.commas import drop_items, keep_a_tuple
from deburr.languages.python.deletion import delete_statements
from deburr.languages.python.exports import listings
from deburr.languages.spec import Part, Removal

_INERT = frozenset(
    {
        "identifier", "integer", "float", "true", "false", "none", "ellipsis", "string",
        "string_start", "string_content", "string_end", "escape_sequence", "concatenated_string",
        "list", "tuple", "set", "dictionary", "pair", "expression_list", "comment",
        "parenthesized_expression", "line_continuation",
    }
)  # fmt: skip
# These can raise, which matters only where something is waiting for the error.
_ARITHMETIC = frozenset(
    {
        "binary_operator", "unary_operator", "not_operator", "boolean_operator", "interpolation",
        "comparison_operator", "conditional_expression", "format_specifier", "type_conversion",
    }
)  # fmt: skip
_EXPECTS_ERROR = re.compile(r"[rR]aises|suppress\(")
_BY_ZERO = re.compile(r"[/%] *0(\.0*)?$")
_LOOKS = re.compile(
    r"""(?> (?:\w+\.)?TYPE_CHECKING | (?:sys|os)\.[\w.]+(?![\w.]*\() | \(\d[\d, ]*\)
    | '\w*' | "\w*" | [\d\s<>=!*] | not | and | or )+""",
    re.VERBOSE,
)
_PURE_CALL = re.compile(r"(?:dict|list|set|tuple|object)\(\)|len\(\w+\)")
# Libraries overload these to connect objects.
_WIRING = (">>", "<<", "|", "@")
_READS = re.compile(
    r"""(?s) len|str|int|float|bool|round|abs|min|max|sum|sorted|any|all|repr|range|zip|enumerate
    | list|dict|set|tuple|isinstance|getattr|hasattr|Path|timedelta|json\.dumps|os\.getenv
    | (?:math|os\.path)\.\w+ | time\.(?:time|monotonic|perf_counter) | [\w.]*\.(?:now|utcnow|today)
    | (?!requests|httpx|.*(?:client|session|queue)\.).+\.get
    | .+\.(?:keys|values|items|copy|lower|upper|[lr]?strip|split|format|startswith|endswith
        |isoformat|strftime|total_seconds|mean|sum|min|max|std)""",
    re.VERBOSE,
)


def remove(file: ParsedFile, removals: Sequence[Removal]) -> list[Edit]:
    source, root = file.source, file.root
    doomed: set[Node] = set()
    edits: list[Edit] = []
    import_names: dict[Node, list[Node]] = {}
    unlisted: set[str] = set()
    for part, span, _ in removals:
        node = syntax.node_at(root, span)
        if part is Part.IMPORT:
            name = _up_to(node, nodes.IMPORTS)
            import_names.setdefault(name.parent or name, []).append(name)
        elif part is Part.EXPORT:
            unlisted.add(nodes.text(node))
        elif part is Part.BINDING:
            _unbind(source, node, doomed, edits)
        else:
            doomed.update(_statements_in(node, span))
    for statement, names in import_names.items():
        every = statement.children_by_field_name("name")
        # A star import lists no names.
        if set(names) >= set(every):
            doomed.add(statement)
        else:
            edits += drop_items(source.parsable, statement, every, names)
    unlisted |= _unbound(root, {name for names in import_names.values() for name in names})
    edits += _unlist(source, root, unlisted)
    definitions = {span.start for part, span, _ in removals if part is Part.DEFINITION}
    doomed |= set(_emptied_conditionals(doomed))
    outermost = [node for node in doomed if doomed.isdisjoint(syntax.ancestors(node))]
    gone = [syntax.span(node) for node in outermost]
    edits = [edit for edit in edits if not any(s.contains(Span(*edit[:2])) for s in gone)]
    return edits + delete_statements(file, outermost, definitions)


def _unlist(source: Source, root: Node, names: set[str]) -> list[Edit]:
    edits: list[Edit] = []
    for listing, strings in listings(root, names) if names else ():
        edits += drop_items(source.parsable, listing, nodes.parts(listing), strings)
        edits += keep_a_tuple(listing, nodes.parts(listing), strings)
    return edits


def _unbound(root: Node, dropped: set[Node]) -> set[str]:
    """The module's names that go with these parts of import statements, and no other binds."""
    gone: set[str] = set()
    staying: set[str] = set()
    for node in syntax.descendants(root, nodes.DEFINITIONS | {"expression_statement"}):
        for name in node.children_by_field_name("name") if node.type in nodes.IMPORTS else ():
            bound = nodes.text(syntax.field(name, "alias") or name)
            (gone if name in dropped else staying).add(bound)
    return gone - staying


def _up_to(node: Node, parents: frozenset[str]) -> Node:
    while node.parent is not None and node.parent.type not in parents:
        node = node.parent
    return node


def _statements_in(node: Node, span: Span) -> list[Node]:
    if node.type not in ("block", "module"):
        node = _up_to(node, frozenset({"block", "module"})).parent or node
    return [statement for statement in nodes.parts(node) if span.contains(syntax.span(statement))]


def _emptied_conditionals(doomed: set[Node]) -> Iterator[Node]:
    """An `if` goes too when all of its branches do, and its tests only look at values."""
    for node in {up for gone in doomed for up in islice(syntax.ancestors(gone), 3)}:
        if node.type != "if_statement":
            continue
        clauses = [node, *node.children_by_field_name("alternative")]
        bodies = [part for clause in clauses for part in clause.children if part.type == "block"]
        tests = " ".join(nodes.text(syntax.field(clause, "condition")) for clause in clauses)
        if all(doomed.issuperset(nodes.parts(body)) for body in bodies) and _LOOKS.fullmatch(tests):
            yield node


def _unbind(source: Source, name: Node, doomed: set[Node], edits: list[Edit]) -> None:
    """Drops the name and keeps whatever computing its value may do."""
    binding = _up_to(name, frozenset({"assignment", "as_pattern"})).parent or name
    if binding.type == "as_pattern":
        edits.append(Edit(binding.children[0].end_byte, binding.end_byte))
        return
    value, statement = syntax.field(binding, "right"), binding.parent
    if value is None or statement is None:
        return
    if statement.type == "expression_statement" and (is_discardable(value) or _is_idle(value)):
        doomed.add(statement)
    else:
        edits.append(Edit(binding.start_byte, value.start_byte))
        edits += _realigned(source, binding, value) if value.type != "assignment" else ()


def _realigned(source: Source, binding: Node, value: Node) -> Iterator[Edit]:
    """Continuation lines that were lined up with a bracket move left with it."""
    first, last = source.line_of(binding.start_byte), source.line_of(value.end_byte - 1)
    opens_hanging = source.line(first).partition(b"#")[0].rstrip().endswith((b"(", b"[", b"{"))
    strings = [node for node in syntax.descendants(value) if node.type == "string"]
    if opens_hanging or any(node.start_point[0] != node.end_point[0] for node in strings):
        return
    width = value.start_byte - binding.start_byte
    for line in range(first + 1, last + 1):
        if source.line(line).startswith(b" " * (value.start_byte - source.line_start(first))):
            yield Edit(source.line_start(line), source.line_start(line) + width)


def only_reads(value: Node) -> bool:
    """Whether it probably does nothing but give a value. That is not enough for a safe fix."""
    for node in syntax.descendants(value, frozenset({"lambda"})):
        if node.type in ("await", "yield", "named_expression", "assignment"):
            return False
        if node.type == "call" and not _READS.fullmatch(nodes.text(syntax.field(node, "function"))):
            return False
    return True


def _is_idle(value: Node) -> bool:
    """A person who drops its name would drop it too."""
    wires = nodes.text(syntax.field(value, "operator")) in _WIRING
    return only_reads(value) and not wires and not _expects_error(value)


def _expects_error(value: Node) -> bool:
    functions = [node for node in syntax.ancestors(value) if node.type == "function_definition"]
    return bool(functions and _EXPECTS_ERROR.search(nodes.text(functions[-1])))


def is_discardable(value: Node) -> bool:
    guarded = _expects_error(value) or any(
        node.type in ("try_statement", "with_statement") for node in syntax.ancestors(value)
    )
    for node in syntax.descendants(value, frozenset({"lambda", "call"})):
        if node.type in _INERT or node.type == "lambda":
            continue
        wires = nodes.text(syntax.field(node, "operator")) in _WIRING
        computes = node.type in _ARITHMETIC or _PURE_CALL.fullmatch(nodes.text(node))
        if guarded or wires or not computes or _BY_ZERO.search(nodes.text(node)):
            return False
    return True
