"""The structural languages' entries in the registry. All that takes time waits for a first file."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from deburr.core.evidence import Inspector
from deburr.core.facts import FileFacts, Redefinition
from deburr.core.source import Source
from deburr.core.span import Edit
from deburr.core.zone import Zone
from deburr.languages.spec import Extractor, Language, Removal
from deburr.languages.syntax_only import text
from deburr.languages.syntax_only.module_system import standalone_files

if TYPE_CHECKING:
    from deburr.languages.syntax_only.table import Table


class _Entry(NamedTuple):
    name: str
    suffixes: str
    marker: str = "//"
    family: str = ""

    @property
    def table(self) -> "Table":
        table: Table = import_module(f"deburr.languages.syntax_only.tables.{self.name}").TABLE
        return table

    def extractor(self) -> Extractor:
        from deburr.languages.syntax_only.extract import StructuralExtractor

        return StructuralExtractor(self.table, self.suffixes.split()[0], self.marker)

    def zone(self, path: str) -> Zone | None:
        from deburr.languages.syntax_only.zones import zone_of

        return zone_of(self.table.zones, path)

    def tree(self, source: Source) -> Node:
        from deburr.languages.syntax_only.reading import whole_tree

        return whole_tree(self.table, source)

    def inspector(self, source: Source) -> Inspector:
        from deburr.languages.common.inspector import TreeInspector

        return TreeInspector(source, self.tree(source))

    def rivals(self, source: Source, facts: FileFacts) -> Iterable[Redefinition]:
        from deburr.languages.syntax_only.rivals import rivals

        return rivals(self.table, source, facts)

    def remove(self, source: Source, removals: Sequence[Removal]) -> list[Edit]:
        from deburr.languages.syntax_only.removal import remove

        return remove(self.table, self.marker, source, removals)


STRUCTURAL_LANGUAGES = tuple(
    Language(
        name=entry.name,
        family=entry.family or entry.name,
        suffixes=tuple(entry.suffixes.split()),
        module_system=standalone_files(entry.zone),
        decode=text.decode,
        extractor=entry.extractor,
        count_lines=partial(text.count_lines, entry.marker),
        remove=entry.remove,
        tree=entry.tree,
        inspector=entry.inspector,
        rivals=entry.rivals,
        line_comment=entry.marker,
        has_graph=False,
    )
    for entry in (
        _Entry("java", ".java"),
        _Entry("kotlin", ".kt .kts"),
        _Entry("csharp", ".cs"),
        _Entry("c", ".c .h"),
        _Entry("cpp", ".cpp .cc .cxx .hpp .hh .hxx", family="c"),
        _Entry("ruby", ".rb .rake", "#"),
        _Entry("php", ".php"),
        _Entry("swift", ".swift"),
        _Entry("scala", ".scala .sc"),
        _Entry("lua", ".lua", "--"),
        _Entry("bash", ".sh .bash", "#"),
    )
)
