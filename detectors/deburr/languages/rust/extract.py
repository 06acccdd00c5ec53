"""Reduces a Rust file to its facts."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import EVERYTHING, DynamicUse
from deburr.core.source import Source, words_in
from deburr.languages.common.comments import Comments
from deburr.languages.common.extract import BraceExtractor
from deburr.languages.common.nodes import span
from deburr.languages.common.sheet import Sheet
from deburr.languages.rust.attributes import LINT_OF_LOCAL, UNREACHABLE_CODE, marks_of
from deburr.languages.rust.dialect import RUST_DIALECT
from deburr.languages.rust.docs import read_docs
from deburr.languages.rust.imports import Site
from deburr.languages.rust.items import read_item
from deburr.languages.rust.purposes import give_purposes
from deburr.languages.rust.shapes import Says, Shape
from deburr.languages.rust.tokens import read_declarations, tokens_in

_STRING = re.compile(r'#"(?:[^"]|"(?!#))*"#|"(?:[^"\\]|\\.)*"', re.DOTALL)
_ESCAPE = re.compile(r"\\[nt]")

_ROOT = re.compile(rb"\b[a-z]\w*(?=::)|(?<=extern crate )\w+")


class RustExtractor(BraceExtractor):
    def __init__(self) -> None:
        super().__init__(RUST_DIALECT)

    def read_statement(self, sheet: Sheet, group: list[Node]) -> None:
        site, item = Site(sheet), group[-1]
        read_item(site, group)
        if item.type == "inner_attribute_item":
            marks = marks_of([item])
            for lint in marks.allowed:
                site.tell(Says.ALLOWS, lint)
            if marks.denies_unused:
                site.tell(Says.DENIES_UNUSED)
        if item.has_error:
            # Other files are found through what the error may have swallowed.
            read_declarations(site, tokens_in(item), span(item))

    def read_file(self, sheet: Sheet, source: Source, comments: Comments) -> None:
        sheet.hint(DynamicUse.ROOT, map(bytes.decode, set(_ROOT.findall(source.data))))
        read_docs(sheet, comments.nodes)
        sheet.unread_locals = [
            local for local in sheet.unread_locals if not _allows(sheet, LINT_OF_LOCAL[local.kind])
        ]
        if _allows(sheet, UNREACHABLE_CODE):
            sheet.unreachable = []
        if b"OUT_DIR" in source.data and (DynamicUse.INSPECTED, EVERYTHING) not in sheet.hints:
            # A build script's strings may become code.
            strings = " ".join(_STRING.findall(source.data.decode()))
            sheet.hint(DynamicUse.WORD, words_in(_ESCAPE.sub(" ", strings)))
        give_purposes(sheet)
        _keep_exports_for_imports(sheet)


def _allows(sheet: Sheet, lint: str) -> bool:
    return (DynamicUse.SHAPES_LAYOUT, Shape(Says.ALLOWS, lint).encoded()) in sheet.hints


def _keep_exports_for_imports(sheet: Sheet) -> None:
    """A `use` can pass on only what is as visible as itself."""
    imported = {found.path.rpartition(".")[2] for found, _ in sheet.imports}
    sheet.definitions = [
        (replace(found, exported=False) if found.symbol in imported else found, place)
        for found, place in sheet.definitions
    ]
