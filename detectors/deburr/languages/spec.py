"""What a language tells the rest of deburr."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from msgspec import Struct
from tree_sitter import Node

from deburr.core.evidence import Inspector
from deburr.core.facts import FileFacts, Redefinition
from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.module_system import ModuleSystem


class Extractor(Protocol):
    """Reduces one file to facts. One that is kept for an open document reuses its earlier work."""

    def is_broken(self, source: Source) -> bool:
        """Whether a mere parse shows a syntax error."""

    def __call__(self, source: Source) -> FileFacts: ...


class Part(Enum):
    # An import or an export, by its span in the facts.
    IMPORT = auto()
    # The mark that exports a definition, by the span of its name.
    EXPORT = auto()
    BINDING = auto()
    STATEMENTS = auto()
    DEFINITION = auto()
    # Any text, in any language. `Language.remove` is never given one.
    TEXT = auto()


class Removal(NamedTuple):
    part: Part
    span: Span
    # What takes the place of `Part.TEXT`. With none, the lines that it had to itself go too.
    text: bytes = b""


class Language(Struct, frozen=True, kw_only=True):
    name: str
    # Languages of one family import each other, and share a layout.
    family: str
    suffixes: tuple[str, ...]
    module_system: ModuleSystem
    decode: Callable[[bytes], Source]
    extractor: Callable[[], Extractor]
    # Lines that are neither blank nor only a comment.
    count_lines: Callable[[bytes], int]
    remove: Callable[[Source, Sequence[Removal]], list[Edit]]
    # Puts a model's code in the place of the function at this span.
    rewrite: Callable[[Source, Span, str], list[Edit]] = lambda source, name, code: []
    # The file's root node, parsed on demand.
    tree: Callable[[Source], Node] | None = None
    inspector: Callable[[Source], Inspector]
    line_comment: str = "//"
    # Without one, its files are in no realm: nothing in them is judged alive or dead.
    has_graph: bool = True
    # The compiler's verdict, where it is stricter than the grammar: the error, or "".
    syntax_error: Callable[[Source], str] = lambda source: ""
    rivals: Callable[[Source, FileFacts], Iterable[Redefinition]] = lambda source, facts: ()
    # Where code, and no string or comment, first has this name within the span.
    first_use: Callable[[Source, Span, str], Span | None] = lambda source, span, name: None
