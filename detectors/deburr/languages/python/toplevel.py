"""The walk over a module and its top-level classes, which sorts their statements."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field

from tree_sitter import Node

from deburr.core.facts import Import, Kind, Timing, Unreachable
from deburr.core.span import Span
from deburr.languages.common import nodes as syntax
from deburr.languages.common.flow import unreachable_in
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.statement_cache import StatementCache
from deburr.languages.python import nodes
from deburr.languages.python.definitions import DraftDefinition
from deburr.languages.python.exports import listed_strings
from deburr.languages.python.headers import Header, header_of
from deburr.languages.python.imports import is_main_guard, read_imports
from deburr.languages.python.statement_facts import StatementFacts, analyse
from deburr.languages.python.strings import spells_script

_COMPOUND = frozenset(
    {
        "if_statement", "for_statement", "while_statement", "try_statement", "with_statement",
        "match_statement", "ERROR",
    }
)  # fmt: skip
_SCRIPT_STATEMENTS = frozenset({"while_statement", "with_statement"})


@dataclass(frozen=True, slots=True)
class _Context:
    owner: DraftDefinition | None = None
    in_try: bool = False
    in_main_guard: bool = False


@dataclass
class TopLevel:
    file: ParsedFile
    cache: StatementCache[StatementFacts]
    # Each statement's facts, with the bytes by which it has moved since they were made.
    placed: list[tuple[StatementFacts, int]] = field(default_factory=list)
    drafts: list[DraftDefinition] = field(default_factory=list)
    imports: list[tuple[Import, Span, Span]] = field(default_factory=list)
    unreachable: list[Unreachable] = field(default_factory=list)
    exports: set[str] | None = None
    # Statements that define nothing: those that run on any import, and the rest.
    on_import: list[StatementFacts] = field(default_factory=list)
    as_program: list[StatementFacts] = field(default_factory=list)
    # The calls that stand alone, among those that run on any import.
    bare_calls: set[str] = field(default_factory=set)
    computes_exports: bool = False
    # Each statement about `__all__` is a flat list of strings, from which a name can be taken.
    lists_exports: bool = True
    # For each variable, whether it is only ever given the path of one source file.
    script_paths: dict[str, bool] = field(default_factory=dict)
    has_main_guard: bool = False
    # The module's own statements, each with the names that it reads as the file loads.
    load_time_reads: list[tuple[Node, Set[str]]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.code = nodes.code_of(self.file.data)

    def read(self) -> None:
        self._block(self.file.root, _Context())

    def _block(self, block: Node, context: _Context) -> None:
        statements, symbol = nodes.parts(block), context.owner.symbol if context.owner else ""
        for node in statements:
            self._statement(node, context)
        if found := unreachable_in(self.file, statements, symbol):
            self.unreachable.append(found)

    def _statement(self, node: Node, context: _Context) -> None:
        owner, kind = context.owner, node.type
        head = header_of(node) if kind in nodes.DEFINITIONS else None
        if head and not head.is_class:
            self._function(head, owner)
        elif kind in _COMPOUND:
            self._compound(node, context)
        elif owner:
            owner.statements.append(self._facts_of(node, owner.symbol))
        elif head:
            self._class(head)
        elif kind in nodes.IMPORTS:
            whole = syntax.span(node)
            for found, binding in read_imports(node, local=False):
                self.imports.append((found, syntax.span(binding), whole))
        elif kind != "future_import_statement":
            self._simple(node, context)

    def _text(self, node: Node) -> str:
        return self.code[node.start_byte : node.end_byte]

    def _facts_of(
        self, statement: Node | Header, owner: str, blocks: Callable[[Node], None] | None = None
    ) -> StatementFacts:
        node = statement.whole if isinstance(statement, Header) else statement
        key = (owner, self.file.data[node.start_byte : node.end_byte])
        reusable = blocks is None and not node.has_error
        known = self.cache.get(key, node.start_byte) if reusable else None
        facts, by = known or (analyse(self.file, self.code, statement, owner, blocks or _ignore), 0)
        # When any other import runs depends on the code around the statement.
        if reusable and not known and not _imports_at_once(facts):
            self.cache.put(key, node.start_byte, facts)
        self.placed.append((facts, by))
        if facts.outer_reads and not owner:
            self.load_time_reads.append((node, facts.outer_reads))
        return facts

    def _function(self, head: Header, owner: DraftDefinition | None) -> None:
        name, place = self._text(head.name), syntax.place(head.whole, head.name)
        statements = [self._facts_of(head, owner.symbol if owner else "")]
        if owner:
            symbol = f"{owner.symbol}.{name}"
            owner.methods.append(
                DraftDefinition(symbol, name, Kind.METHOD, place, statements, head.decorator_paths)
            )
        else:
            self.drafts.append(
                DraftDefinition(name, name, Kind.FUNCTION, place, statements, head.decorator_paths)
            )

    def _class(self, head: Header) -> None:
        name, place = self._text(head.name), syntax.place(head.whole, head.name)
        draft = DraftDefinition(name, name, Kind.CLASS, place, [], head.decorator_paths)
        header = [*head.decorators, *filter(None, [head.parameters, head.type_parameters])]
        draft.statements += [self._facts_of(part, "", _ignore) for part in header]
        for base in nodes.parts(head.parameters):
            if base.type == "keyword_argument":
                draft.has_metaclass |= not nodes.text(base).endswith("ABCMeta")
            else:
                generic = syntax.field(base, "value") if base.type == "subscript" else base
                draft.bases.append(nodes.dotted(generic) or "?")
        self.drafts.append(draft)
        if head.body:
            self._block(head.body, _Context(draft))

    def _compound(self, node: Node, context: _Context) -> None:
        owner, guard = context.owner, is_main_guard(node)
        self.has_main_guard |= guard
        inner = _Context(
            owner, context.in_try or node.type == "try_statement", context.in_main_guard or guard
        )
        symbol = owner.symbol if owner else ""
        facts = self._facts_of(node, symbol, lambda block: self._block(block, inner))
        if owner:
            owner.statements.append(facts)
            return
        (self.as_program if inner.in_main_guard else self.on_import).append(facts)
        if node.type in _SCRIPT_STATEMENTS and not inner.in_main_guard:
            self.bare_calls.update(facts.eager_calls)

    def _exports(self, node: Node, facts: StatementFacts) -> None:
        strings = map(nodes.literal, syntax.descendants(node))
        self.exports = (self.exports or set()).union(filter(None, strings))
        self.computes_exports |= any("__all__" not in path for path in facts.uses.paths)
        self.lists_exports &= listed_strings(node) is not None
        # These strings are exports, and no sign of a lookup.
        self.placed[-1] = facts.without_strings(), self.placed[-1][1]

    def _simple(self, node: Node, context: _Context) -> None:
        facts = self._facts_of(node, "")
        expression = node.children[0] if node.type == "expression_statement" else node
        if self.file.data.startswith(b"__all__", node.start_byte):
            self._exports(node, facts)
        elif target := _assigned_name(expression):
            name, place = self._text(target), syntax.place(node, target)
            self.script_paths[name] = self.script_paths.get(name, True) and spells_script(node)
            variable = DraftDefinition(
                name, name, Kind.VARIABLE, place, [facts], in_try=context.in_try
            )
            variable.made_by = _constructor(expression)
            if not context.in_main_guard or not facts.eager_calls:
                self.drafts.append(variable)
                return
        (self.as_program if context.in_main_guard else self.on_import).append(facts)
        if context.in_main_guard:
            return
        if expression.type in ("call", "await"):
            self.bare_calls.add(nodes.dotted(syntax.field(expression, "function")) or "?")
        elif node.type == "raise_statement" and "SystemExit" in facts.uses.paths:
            self.bare_calls.add("sys.exit")


def _constructor(assignment: Node) -> str:
    value = syntax.field(assignment, "right")
    callee = nodes.text(syntax.field(value, "function")) if value else ""
    return callee if callee.isidentifier() else ""


def _ignore(block: Node) -> None:
    pass


def _imports_at_once(facts: StatementFacts) -> bool:
    return any(found.timing is not Timing.LATER for found, *_ in facts.imports)


def _assigned_name(node: Node) -> Node | None:
    """The name, if the statement gives one name a value and does nothing else."""
    name, value = syntax.field(node, "left"), syntax.field(node, "right")
    if name is None or value is None or value.type == "assignment":
        return None
    if node.type == "type_alias_statement":
        return name if nodes.text(name).isidentifier() else None
    return name if node.type == "assignment" and name.type == "identifier" else None
