"""Source in, facts out. A top-level statement whose text is unchanged is not read again."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import DynamicUse, FileFacts, FileFlag, Outline, group_hints, opaque_facts
from deburr.core.source import Source
from deburr.languages.common.comments import Comments, read_comments
from deburr.languages.common.dialect import Dialect
from deburr.languages.common.nodes import COMMENTS, first_error
from deburr.languages.common.parsing import Parsed, parse, parse_if_sound
from deburr.languages.common.sheet import Sheet, merged_uses
from deburr.languages.common.text import count_lines
from deburr.languages.surface.reader import Sighter
from deburr.languages.surface.scrubbing import with_sightings

_GENERATED = re.compile(
    rb"(?im)^\s*(?://|/?\*|<!--).*(?:@generated|do not (?:edit|modify)"
    rb"|(?:file|code) (?:was |is )?generated|auto-?generated|automatically generated)"
)
_HEADER_BYTES = 1500
_SWITCHED_OFF = "commented-out code names it"
_QUOTED = re.compile(rb"""["'`]([\w@./~$-]{1,200})["'`]""")


def statements_in(parent: Node, dialect: Dialect) -> Iterator[list[Node]]:
    """Each statement, after the attributes that belong to it."""
    group: list[Node] = []
    for node in parent.named_children:
        if dialect.attaches(node):
            group.append(node)
        elif node.type not in COMMENTS:
            yield [*group, node]
            group = []
    if group:
        yield group


class BraceExtractor(ABC):
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._parsed: Parsed | None = None
        self._sighter = Sighter(dialect.surface)
        # By text: a statement's facts, and the offset at which they were read.
        self._pieces: dict[bytes, tuple[Sheet, int]] = {}

    @abstractmethod
    def read_statement(self, sheet: Sheet, group: list[Node]) -> None:
        """Notes one group of `statements_in`. It must look at nothing outside the group."""

    @abstractmethod
    def read_file(self, sheet: Sheet, source: Source, comments: Comments) -> None:
        """The last pass, for what no single statement can tell."""

    def is_broken(self, source: Source) -> bool:
        sound = parse_if_sound(self.dialect.grammar(), self.dialect.code_of(source), self._parsed)
        self._parsed = sound or self._parsed
        return sound is None

    def __call__(self, source: Source) -> FileFacts:
        code = self.dialect.code_of(source)
        self._parsed = parse(self.dialect.grammar(), code, self._parsed)
        root = self._parsed.tree.root_node
        comments = read_comments(code.parsable, root, self.dialect)
        try:
            sheet = self._statements(root, code)
            self.read_file(sheet, source, comments)
        except RecursionError:
            return opaque_facts(source.words, "nested too deeply")
        sheet.hint(DynamicUse.COMMENTED, comments.switched_off)
        if _is_generated(source.parsable, root):
            sheet.note(FileFlag.GENERATED)
        if not root.has_error:
            facts = _assemble(sheet, comments, source)
            return with_sightings(facts, self._sighter(source, root), source)
        # The error may have swallowed an import.
        sheet.hint(DynamicUse.STRING, (found.decode() for found in _QUOTED.findall(source.data)))
        facts = _assemble(sheet, comments, source)
        line = source.line_of(first_error(root).start_byte) + 1
        outline = replace(facts.outline, words=source.words)
        return replace(facts, outline=outline, problem=f"syntax error at line {line}")

    def _statements(self, root: Node, code: Source) -> Sheet:
        sheet, pieces = Sheet(), {}
        for group in statements_in(root, self.dialect):
            start = group[0].start_byte
            key = code.data[start : group[-1].end_byte]
            known = None if root.has_error else self._pieces.get(key)
            piece, origin = pieces[key] = known or (Sheet(), start)
            if not known:
                self.read_statement(piece, group)
            sheet.take(piece, start - origin)
        if not root.has_error:
            self._pieces = pieces
        return sheet


def _is_generated(data: bytes, root: Node) -> bool:
    """Only the comments before the first statement speak of the file."""
    first = next((node for node in root.named_children if node.type not in COMMENTS), None)
    return bool(_GENERATED.search(data, 0, min(first.start_byte if first else 0, _HEADER_BYTES)))


def _assemble(sheet: Sheet, comments: Comments, source: Source) -> FileFacts:
    def is_kept(offset: int) -> bool:
        return any(span.start <= offset <= span.end for span in comments.kept)

    meant = "a comment says that it is meant"
    outline = Outline(
        tuple(
            replace(found, doubt=meant) if is_kept(place.name.start) and found.private else found
            for found, place in sheet.definitions
        ),
        tuple(
            replace(found, purpose=meant) if is_kept(span.start) and not found.public else found
            for found, span in sheet.imports
        ),
        merged_uses(sheet.uses),
        frozenset(sheet.other_names),
        hints=group_hints(sheet.hints),
    )
    return FileFacts(
        outline,
        tuple(place for _, place in sheet.definitions),
        tuple(span for _, span in sheet.imports),
        tuple(sheet.functions),
        tuple(
            replace(local, doubt=_SWITCHED_OFF) if local.name in comments.switched_off else local
            for local in sheet.unread_locals
            if not is_kept(local.places[0].name.start)
        ),
        tuple(sheet.unreachable),
        tuple(comments.suppressions),
        count_lines(source.data),
    )
