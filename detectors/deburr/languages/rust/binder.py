"""Rust's binder."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import EVERYTHING, DynamicUse
from deburr.core.source import words_in
from deburr.languages.common.binder import StatementBinder
from deburr.languages.common.comments import FileComments
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import span
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.rust.attributes import LINT_OF_LOCAL, UNREACHABLE_CODE, marks_of
from deburr.languages.rust.docs import read_docs
from deburr.languages.rust.imports import Site
from deburr.languages.rust.items import read_item
from deburr.languages.rust.purposes import give_purposes
from deburr.languages.rust.shapes import Says, Shape
from deburr.languages.rust.tokens import read_declarations, tokens_in

_STRING = re.compile(r'#"(?:[^"]|"(?!#))*"#|"(?:[^"\\]|\\.)*"', re.DOTALL)
_ESCAPE = re.compile(r"\\[nt]")

_ROOT = re.compile(rb"\b[a-z]\w*(?=::)|(?<=extern crate )\w+")


class RustBinder(StatementBinder):
    def read_statement(self, file: ParsedFile, facts: FactsBuilder, group: list[Node]) -> None:
        site, item = Site(file, facts), group[-1]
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

    def read_file(self, file: ParsedFile, facts: FactsBuilder, comments: FileComments) -> None:
        source = file.source
        facts.hint(DynamicUse.ROOT, map(bytes.decode, set(_ROOT.findall(source.data))))
        read_docs(file, facts, comments.all)
        facts.unread_locals = [
            local for local in facts.unread_locals if not _allows(facts, LINT_OF_LOCAL[local.kind])
        ]
        if _allows(facts, UNREACHABLE_CODE):
            facts.unreachable = []
        if b"OUT_DIR" in source.data and (DynamicUse.INSPECTED, EVERYTHING) not in facts.hints:
            # A build script's strings may become code.
            strings = " ".join(_STRING.findall(source.data.decode()))
            facts.hint(DynamicUse.WORD, words_in(_ESCAPE.sub(" ", strings)))
        give_purposes(facts)
        _keep_exports_for_imports(facts)


def _allows(facts: FactsBuilder, lint: str) -> bool:
    return (DynamicUse.MODULE_LAYOUT, Shape(Says.ALLOWS, lint).encoded()) in facts.hints


def _keep_exports_for_imports(facts: FactsBuilder) -> None:
    """A `use` can pass on only what is as visible as itself."""
    imported = {found.path.rpartition(".")[2] for found, _ in facts.imports}
    facts.definitions = [
        (replace(found, exported=False) if found.symbol in imported else found, place)
        for found, place in facts.definitions
    ]
