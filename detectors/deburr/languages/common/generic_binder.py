"""The binder of the syntax-only languages. It finds classes and functions, and resolves no name."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import Definition, DynamicUse, FileFacts, FunctionMetrics, Kind, Uses
from deburr.languages.common.comments import FileComments
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.flow import may_be_own_function, unreachable_in
from deburr.languages.common.generic_locals import unread_locals
from deburr.languages.common.nodes import parts, place, span, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.parsing import why_unusable
from deburr.languages.common.scopes import BlockScope, FunctionScope
from deburr.languages.common.statement_cache import StatementCache
from deburr.languages.common.walker import ANONYMOUS, Walker
from deburr.languages.non_source import is_non_source, non_source_facts

# Code that starts a program in another language spells out its file.
_FILE_NAME = re.compile(r"""(?<=["' ])[\w@./~$-]{1,200}\.(?:py|[cm]?[jt]sx?|go|rs)(?=["' ])""")
_QUALIFIER = re.compile(r"::|:|\.")
_TYPE_ARGUMENTS = re.compile(r"(?<!operator)<.*>", re.DOTALL)
_MOST_OVERLOADS = 5


class GenericBinder:
    def __init__(self) -> None:
        self._cache: StatementCache[FactsBuilder] = StatementCache()

    def __call__(self, file: ParsedFile, comments: FileComments) -> FileFacts:
        facts = FactsBuilder(hints=set(_uses_of_other_languages(file)))
        if not why_unusable(file):
            self._read_definitions(file, facts)
        facts.functions = _without_arities(facts.functions)
        facts.unreachable = [
            block for block in facts.unreachable if not may_be_own_function(block, file.source)
        ]
        return facts.build(file.language.comments, comments)

    def _read_definitions(self, file: ParsedFile, facts: FactsBuilder) -> None:
        self._cache.start_pass()
        stack = [(file.root, "")]
        while stack:
            node, owner = stack.pop()
            if _is_function(file, node):
                facts.extend(*self._function(file, node, owner))
            elif not _is_unparsed(file, node):
                owner = _read_outside_functions(file, facts, node) or owner
                stack += [(child, owner) for child in reversed(node.named_children)]

    def _function(self, file: ParsedFile, node: Node, owner: str) -> tuple[FactsBuilder, int]:
        whole = file.with_wrappers(node)
        start, column = whole.start_byte, whole.start_point[1]
        key = (file.language, owner, file.text(whole), whole.text, node.start_byte - start, column)
        if known := self._cache.get(key, start):
            return known
        facts = _read_function(file, node, owner)
        self._cache.put(key, start, facts)
        return facts, 0


class _FunctionWalker(Walker):
    """Its `symbol` is the class that the outermost function is in."""

    def name_function(self, node: Node, outer: FunctionScope | None) -> tuple[str, Node, Node]:
        roles = self.file.roles
        name = None if node.type in roles.closures else roles.name_of(node)
        owner = outer.symbol if outer else self.symbol
        if outer and outer.is_closure:
            owner = owner.rpartition(".")[0]
        return _symbol(name, owner), self.file.with_wrappers(node), name or node.children[0]


def _read_function(file: ParsedFile, node: Node, owner: str) -> FactsBuilder:
    facts, roles, rules = FactsBuilder(), file.roles, file.language.locals
    declarations: list[tuple[Node, str]] = []

    def declaration(walker: Walker, statement: Node, scope: BlockScope) -> None:
        if scope.function and not scope.function.is_closure:
            declarations.append((statement, scope.function.symbol))
        walker.visit(statement.named_children, scope)

    handlers = dict.fromkeys(rules.declarations if rules else (), declaration)
    walker = _FunctionWalker(file, handlers, facts, owner)
    walker.run([node])
    facts.unread_locals += unread_locals(file, node, declarations)
    if node.type in roles.functions and roles.name_of(node) and (body := roles.body_of(node)):
        symbol, whole, name = walker.name_function(node, None)
        kind = Kind.METHOD if "." in symbol else Kind.FUNCTION
        header = file.between(whole.start_byte, body.start_byte)
        private = bool(re.search(file.idioms.private, header))
        facts.definitions.append((Definition(symbol, kind, Uses(), private), place(whole, name)))
    return facts


def _read_outside_functions(file: ParsedFile, facts: FactsBuilder, node: Node) -> str:
    """Returns the node's name, if it is a class."""
    is_sequence = node.type in file.language.flow.sequences and not file.unparsed
    if is_sequence and (found := unreachable_in(file, parts(node), "")):
        facts.unreachable.append(found)
    name = file.roles.name_of(node) if node.type in file.roles.types else None
    if name is None:
        return ""
    symbol = _symbol(name, "").rpartition(".")[2]
    if file.is_parsed(span(name)):
        definition = Definition(symbol, Kind.CLASS, Uses(), private=False)
        facts.definitions.append((definition, place(node, name)))
    return symbol


def _is_function(file: ParsedFile, node: Node) -> bool:
    roles = file.roles
    if node.type in roles.closures or (node.type in roles.functions and roles.body_of(node)):
        return file.is_parsed(span(file.with_wrappers(node)))
    return False


def _is_unparsed(file: ParsedFile, node: Node) -> bool:
    if node.is_error:
        return not file.is_parsed(span(node))
    return node.has_error and node.type in file.roles.functions


def _symbol(name: Node | None, owner: str) -> str:
    """`Owner.name`, where the name may spell out its own owner."""
    spelled = _TYPE_ARGUMENTS.sub("", text(name)) if name else ANONYMOUS
    # The name of a shell function may have any character.
    if name is not None and name.type == "word":
        return spelled
    steps = [step.strip() for step in _QUALIFIER.split(spelled) if step.strip()] or [ANONYMOUS]
    return ".".join(steps[-2:] if steps[1:] or not owner else [owner, *steps])


def _without_arities(functions: list[FunctionMetrics]) -> list[FunctionMetrics]:
    """Overloads for each number of arguments stand in for one function that takes any."""
    counts = Counter(function.symbol for function in functions)
    return [
        replace(function, parameters=0) if counts[function.symbol] > _MOST_OVERLOADS else function
        for function in functions
    ]


def _uses_of_other_languages(file: ParsedFile) -> Iterator[tuple[DynamicUse, str]]:
    """All that the graph sees of the file. It rests on no parse."""
    path, written = f"file{file.language.suffixes[0]}", file.source.data.decode()
    if is_non_source(path):
        hints = non_source_facts(path, written).outline.hints
        yield from ((hint, value) for hint, values in hints.items() for value in values)
    else:
        yield from ((DynamicUse.STRING, name) for name in _FILE_NAME.findall(written))
