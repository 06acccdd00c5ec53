"""The structural languages' entries in the registry. All that takes time waits for a first file."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from deburr.languages.hooks import Extractor, Language, Layout, Origin, Removal, Resolution, Role
from deburr.languages.structural import text
from deburr.schema.span import Edit
from deburr.schema.zone import Zone
from deburr.syntax.evidence import Inspector
from deburr.syntax.facts import FileFacts, Rivals
from deburr.syntax.source import Source

if TYPE_CHECKING:
    from deburr.languages.structural.table import Table


class FlatLayout(Layout):
    """Each file stands alone, and whatever builds it may use any of its names."""

    def resolve(self, importer: str, module: str) -> Resolution:
        return Resolution((), Origin.UNCERTAIN)

    def files(self, module: str) -> tuple[str, ...]:
        return ()

    def module_name(self, path: str) -> str:
        return path.rpartition("/")[2].partition(".")[0]

    def named_by(self, text: str, origin: str) -> Iterable[tuple[str, tuple[str, ...]]]:
        return ()

    def role(self, path: str) -> Role:
        return Role("", loaded=True, keeps_names=True)


class _Entry(NamedTuple):
    name: str
    suffixes: str
    marker: str = "//"
    family: str = ""

    @property
    def table(self) -> "Table":
        table: Table = import_module(f"deburr.languages.structural.tables.{self.name}").TABLE
        return table

    def extractor(self) -> Extractor:
        from deburr.languages.structural.extract import StructuralExtractor

        return StructuralExtractor(self.table, self.suffixes.split()[0], self.marker)

    def zone(self, path: str) -> Zone | None:
        from deburr.languages.structural.zones import zone_of

        return zone_of(self.table.zones, path)

    def tree(self, source: Source) -> Node:
        from deburr.languages.structural.reading import whole_tree

        return whole_tree(self.table, source)

    def inspector(self, source: Source) -> Inspector:
        from deburr.languages.inspector import TreeInspector

        return TreeInspector(source, self.tree(source))

    def rivals(self, source: Source, facts: FileFacts) -> Iterable[Rivals]:
        from deburr.languages.structural.rivals import rivals

        return rivals(self.table, source, facts)

    def remove(self, source: Source, removals: Sequence[Removal]) -> list[Edit]:
        from deburr.languages.structural.removal import remove

        return remove(self.table, self.marker, source, removals)


STRUCTURAL_LANGUAGES = tuple(
    Language(
        name=entry.name,
        family=entry.family or entry.name,
        suffixes=tuple(entry.suffixes.split()),
        builtins=frozenset(),
        decode=text.decode,
        extractor=entry.extractor,
        count_lines=partial(text.count_lines, entry.marker),
        layout=lambda survey: FlatLayout(),
        zone=entry.zone,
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
