"""Go's binder."""

from collections.abc import Callable

from tree_sitter import Node

from deburr.core.facts import DynamicUse, FileFlag, Uses
from deburr.languages.common.binder import StatementBinder
from deburr.languages.common.comments import FileComments
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import parts, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.go import declarations
from deburr.languages.go.directives import read_directives
from deburr.languages.go.dynamic_uses import note_templates
from deburr.languages.go.imports import read_imports, settle_names
from deburr.languages.go.preprocessor import NEW_OF_A_VALUE
from deburr.languages.go.reader import GoReader
from deburr.languages.go.shapes import HAS_MAIN, PROGRAM, package_shape


def _read_package(file: ParsedFile, facts: FactsBuilder, clause: Node) -> None:
    facts.hint(DynamicUse.MODULE_LAYOUT, [package_shape(text(name)) for name in parts(clause)])


def _read_stray(file: ParsedFile, facts: FactsBuilder, node: Node) -> None:
    facts.uses.append(GoReader(file, facts).read(node))


_READERS: dict[str, Callable[[ParsedFile, FactsBuilder, Node], None]] = {
    "package_clause": _read_package,
    "import_declaration": read_imports,
    "function_declaration": declarations.read_function,
    "method_declaration": declarations.read_method,
    "type_declaration": declarations.read_types,
    "var_declaration": declarations.read_values,
    "const_declaration": declarations.read_values,
}


class GoBinder(StatementBinder):
    def read_statement(self, file: ParsedFile, facts: FactsBuilder, group: list[Node]) -> None:
        for node in group:
            _READERS.get(node.type, _read_stray)(file, facts, node)

    def read_file(self, file: ParsedFile, facts: FactsBuilder, comments: FileComments) -> None:
        if NEW_OF_A_VALUE.search(file.data):
            # The parser was shown another word, and the package may have a `new` of its own.
            facts.uses.append(Uses(("new",)))
        settle_names(facts)
        note_templates(facts)
        read_directives(facts, file.source, comments.all)
        in_program = (DynamicUse.MODULE_LAYOUT, package_shape(PROGRAM)) in facts.hints
        if in_program and any(found.symbol == "main" for found, _ in facts.definitions):
            facts.flag(FileFlag.STARTS)
            facts.hint(DynamicUse.MODULE_LAYOUT, [HAS_MAIN])
