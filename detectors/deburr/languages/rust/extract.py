"""Reduces a Rust file to its facts."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from deburr.languages.braces.comments import Comments
from deburr.languages.braces.extract import BraceExtractor
from deburr.languages.braces.sheet import Sheet
from deburr.languages.rust.attributes import LINT_OF_LOCAL, UNREACHABLE_CODE, marks_of
from deburr.languages.rust.dialect import RUST_DIALECT
from deburr.languages.rust.docs import read_docs
from deburr.languages.rust.imports import Site
from deburr.languages.rust.items import read_item
from deburr.languages.rust.purposes import give_purposes
from deburr.languages.rust.shapes import Says, Shape
from deburr.languages.rust.tokens import read_declarations, tokens_in
from deburr.schema.patterns import regex
from deburr.syntax.facts import EVERYTHING, Hint
from deburr.syntax.nodes import span
from deburr.syntax.source import Source, words_in

_STRING = regex(r'#"(?:[^"]|"(?!#))*"#|"(?:[^"\\]|\\.)*"', re.DOTALL)
_ESCAPE = regex(r"\\[nt]")

_ROOT = regex(rb"\b[a-z]\w*(?=::)|(?<=extern crate )\w+")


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
        sheet.hint(Hint.ROOT, map(bytes.decode, set(_ROOT.findall(source.data))))
        read_docs(sheet, comments.nodes)
        sheet.unread_locals = [
            local for local in sheet.unread_locals if not _allows(sheet, LINT_OF_LOCAL[local.kind])
        ]
        if _allows(sheet, UNREACHABLE_CODE):
            sheet.unreachable = []
        if b"OUT_DIR" in source.data and (Hint.INSPECTED, EVERYTHING) not in sheet.hints:
            # A build script's strings may become code.
            strings = " ".join(_STRING.findall(source.data.decode()))
            sheet.hint(Hint.WORD, words_in(_ESCAPE.sub(" ", strings)))
        give_purposes(sheet)
        _keep_exports_for_imports(sheet)


def _allows(sheet: Sheet, lint: str) -> bool:
    return (Hint.SHAPES_LAYOUT, Shape(Says.ALLOWS, lint).encoded()) in sheet.hints


def _keep_exports_for_imports(sheet: Sheet) -> None:
    """A `use` can pass on only what is as visible as itself."""
    imported = {found.path.rpartition(".")[2] for found, _ in sheet.imports}
    sheet.definitions = [
        (replace(found, exported=False) if found.symbol in imported else found, place)
        for found, place in sheet.definitions
    ]
