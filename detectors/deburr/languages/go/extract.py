"""Reduces a Go file to facts."""

from collections.abc import Callable

from tree_sitter import Node

from deburr.core.facts import DynamicUse, FileFlag, Uses
from deburr.core.source import Source
from deburr.languages.common.comments import Comments
from deburr.languages.common.extract import BraceExtractor
from deburr.languages.common.nodes import parts, text
from deburr.languages.common.sheet import Sheet
from deburr.languages.go import declarations
from deburr.languages.go.dialect import DIALECT, NEW_OF_A_VALUE
from deburr.languages.go.directives import read_directives
from deburr.languages.go.imports import read_imports, settle_names
from deburr.languages.go.reader import Reader
from deburr.languages.go.shapes import HAS_MAIN, PROGRAM, package_shape
from deburr.languages.go.signs import note_templates


def _read_package(sheet: Sheet, clause: Node) -> None:
    sheet.hint(DynamicUse.SHAPES_LAYOUT, [package_shape(text(name)) for name in parts(clause)])


def _read_stray(sheet: Sheet, node: Node) -> None:
    sheet.uses.append(Reader(sheet).read(node))


_READERS: dict[str, Callable[[Sheet, Node], None]] = {
    "package_clause": _read_package,
    "import_declaration": read_imports,
    "function_declaration": declarations.read_function,
    "method_declaration": declarations.read_method,
    "type_declaration": declarations.read_types,
    "var_declaration": declarations.read_values,
    "const_declaration": declarations.read_values,
}


class GoExtractor(BraceExtractor):
    def __init__(self) -> None:
        super().__init__(DIALECT)

    def read_statement(self, sheet: Sheet, group: list[Node]) -> None:
        for node in group:
            _READERS.get(node.type, _read_stray)(sheet, node)

    def read_file(self, sheet: Sheet, source: Source, comments: Comments) -> None:
        if NEW_OF_A_VALUE.search(source.data):
            # The parser was shown another word, and the package may have a `new` of its own.
            sheet.uses.append(Uses(("new",)))
        settle_names(sheet)
        note_templates(sheet)
        read_directives(sheet, source, comments.nodes)
        in_program = (DynamicUse.SHAPES_LAYOUT, package_shape(PROGRAM)) in sheet.hints
        if in_program and any(found.symbol == "main" for found, _ in sheet.definitions):
            sheet.note(FileFlag.STARTS)
            sheet.hint(DynamicUse.SHAPES_LAYOUT, [HAS_MAIN])
