"""The errors that every JavaScript compiler reports, and that the grammar lets pass."""

from collections.abc import Iterator
from functools import cache

from tree_sitter import Language as TreeSitterGrammar
from tree_sitter import Node, Query, QueryCursor

from deburr.core.facts import InvalidSyntax
from deburr.languages.common.nodes import field, has_token, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.parsing import unbalanced_brackets
from deburr.languages.javascript import nodes
from deburr.languages.javascript.markup import COMPONENTS


@cache
def _query(grammar: TreeSitterGrammar) -> Query:
    has_jsx = grammar.id_for_node_kind("jsx_element", True)
    patterns = "(lexical_declaration) @declaration (await_expression) @await"
    return Query(grammar, patterns + (" (jsx_element) @element" if has_jsx else ""))


def invalid_syntax(file: ParsedFile) -> InvalidSyntax | None:
    if file.root.has_error:
        return unbalanced_brackets(file)
    found = QueryCursor(_query(file.tree.language)).captures(file.root)
    errors = [
        *_declared_twice(file, found.get("declaration", [])),
        *_misplaced_awaits(file, found.get("await", [])),
        *_mismatched_tags(found.get("element", [])),
        *_second_default_export(file),
    ]
    return min(errors, default=None)


def _declared_twice(file: ParsedFile, declarations: list[Node]) -> Iterator[InvalidSyntax]:
    seen: set[tuple[Node | None, str]] = set()
    for declaration in sorted(set(declarations), key=lambda node: node.start_byte):
        block = file.with_wrappers(declaration).parent
        # A component's two scripts have a scope each.
        if block == file.root and file.language.name in COMPONENTS:
            continue
        for declarator in nodes.declarators(declaration):
            for name in nodes.bound_names(field(declarator, "name")):
                if (block, text(name)) in seen:
                    yield InvalidSyntax(name.start_byte, f"`{text(name)}` is already declared")
                seen.add((block, text(name)))


def _misplaced_awaits(file: ParsedFile, awaits: list[Node]) -> Iterator[InvalidSyntax]:
    for node in awaits:
        function = next((up for up in file.ancestors(node) if up.type in nodes.FUNCTIONS), None)
        # In a script, `await (x)` may call a function of that name.
        is_keyword = node.named_children[-1].type not in ("parenthesized_expression", "array")
        if function and is_keyword and not has_token(function, "async"):
            yield InvalidSyntax(node.start_byte, "`await` is in a function that is not `async`")


def _mismatched_tags(elements: list[Node]) -> Iterator[InvalidSyntax]:
    for element in elements:
        opening, closing = (field(element, tag) or element for tag in ("open_tag", "close_tag"))
        name = text(field(opening, "name"))
        if name != text(field(closing, "name")):
            yield InvalidSyntax(closing.start_byte, f"this does not close `<{name}>`")


def _second_default_export(file: ParsedFile) -> Iterator[InvalidSyntax]:
    exports = (node for node in file.root.named_children if node.type == "export_statement")
    defaults = (node for node in exports if has_token(node, "default"))
    # Overloads and an interface may share the default export with a value.
    values = [node for node in defaults if field(node, "value") or _declares_value(node)]
    for node in values[1:]:
        yield InvalidSyntax(node.start_byte, "the module already has a default export")


def _declares_value(export: Node) -> bool:
    declaration = field(export, "declaration")
    kinds = nodes.FUNCTION_DECLARATIONS | {"class_declaration"}
    return declaration is not None and declaration.type in kinds
