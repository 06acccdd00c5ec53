"""Deletes imports, exports, declarations and statements, and keeps every effect."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common.deletion import Deletion, delete, delete_items, outside
from deburr.languages.common.nodes import ancestors, field, is_comment, node_at, parts, span, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.javascript.effects import has_effects
from deburr.languages.javascript.loading import required
from deburr.languages.javascript.markup import COMPONENTS
from deburr.languages.javascript.nodes import DECLARATIONS, chain, declarators
from deburr.languages.spec import Part, Removal

_LISTS = DECLARATIONS | {
    *("named_imports", "import_clause", "export_clause"),
    *("object_pattern", "array_pattern", "object"),
}
_STATEMENT_LISTS = ("program", "statement_block", "switch_case", "switch_default", "class_body")
_MODULE_SYNTAX = ("import_statement", "export_statement")
_NO_SPACE_IN_BRACES = re.compile(rb"\bimport \{\w")
# Prettier's default width, and the most names that Airbnb's style allows on a line.
_LINE_WIDTH, _MOST_ON_ONE_LINE = 80, 3
_STARTS_A_STATEMENT = re.compile(r"(?!(?:async\s+)?function\b|class\b)[\w$]")


def remove(file: ParsedFile, removals: Sequence[Removal]) -> list[Edit]:
    source, plan = file.source, _Plan(file)
    for removal in removals:
        plan.add(removal)
    edits = plan.edits()
    was_module = [node for node in parts(file.root) if node.type in _MODULE_SYNTAX]
    if was_module and file.language.name not in COMPONENTS and all(map(plan.unmarks, was_module)):
        # With no import and no export, its names would become globals.
        gap = b"" if source.data.endswith((b"\n", b"\r")) else source.newline
        edits.append(Edit(len(source.data), len(source.data), gap + b"export {};" + source.newline))
    return edits


class _Plan:
    def __init__(self, file: ParsedFile) -> None:
        self._file, self._root = file, file.root
        # Statements, each with whether it is a definition; and by list, the items that go.
        self._statements: dict[Node, bool] = {}
        self._items: dict[Node, set[Node]] = {}
        self._definitions: set[Node] = set()
        self._runs: list[Span] = []
        self._unexported: set[Node] = set()

    def add(self, removal: Removal) -> None:
        node = node_at(self._root, removal.span)
        declaration = field(node, "declaration") or node
        if removal.part is Part.STATEMENTS:
            self._runs.append(removal.span)
        elif removal.part is Part.IMPORT and field(_top_statement(node), "declaration"):
            self._unexported.update(_unexported_by(node, _top_statement(node)))
        elif declaration.type in DECLARATIONS:
            self._definitions.add(declaration)
            self._drop(declarators(declaration)[0])
        else:
            self._drop(node, is_definition=removal.part is Part.DEFINITION)

    def _drop(self, node: Node, *, is_definition: bool = False) -> None:
        """Takes out the list item or the statement that the node is in."""
        while node.parent and node.parent.type not in (*_LISTS, *_STATEMENT_LISTS):
            node = node.parent
        around = node.parent
        if around is None or around.type in _STATEMENT_LISTS:
            self._statements[node] = is_definition or self._statements.get(node, False)
            return
        gone = self._items.setdefault(around, set())
        gone.add(node)
        if gone.issuperset(parts(around)) and around.type != "object" and not _acting(around, gone):
            del self._items[around]
            self._drop(around, is_definition=around in self._definitions)

    def unmarks(self, statement: Node) -> bool:
        inner = field(statement, "declaration")
        rewritten = inner is not None and inner in self._items and not self._items_kept(inner)
        return statement in self._statements or statement in self._unexported or rewritten

    def _items_kept(self, around: Node) -> bool:
        return not self._items[around].issuperset(parts(around))

    def edits(self) -> list[Edit]:
        deletions = [
            Deletion(_extent(node), Part.DEFINITION if is_definition else Part.STATEMENTS)
            for node, is_definition in self._statements.items()
        ]
        deletions += [Deletion(run) for run in self._runs]
        gone = [one.span for one in deletions]
        edits = [edit for node in self._statements for edit in self._guard_next(node)]
        edits += [_unexport(node) for node in self._unexported if not self._is_split(node)]
        inner: list[Edit] = []
        for around in sorted(self._items, key=lambda node: node.start_byte - node.end_byte):
            found = self._list_edits(around, self._items[around])
            inner = [*outside(inner, [Span(e.start, e.end) for e in found]), *found]
        return delete(self._file, deletions) + outside({*edits, *inner}, gone)

    def _is_split(self, export: Node) -> bool:
        declaration = field(export, "declaration")
        return declaration is not None and declaration in self._items

    def _list_edits(self, around: Node, gone: set[Node]) -> list[Edit]:
        if around.type in DECLARATIONS and _acting(around, gone):
            return _split_declaration(self._file.source, around, gone)
        if around.type == "array_pattern":
            return _holes(around, gone)
        if not self._items_kept(around):
            return [Edit(*span(around), b"{}")]
        if around.type == "named_imports" and (joined := _on_one_line(self._file, around, gone)):
            return [joined]
        return delete_items(self._file, parts(around), gone)

    def _guard_next(self, statement: Node) -> list[Edit]:
        """Without a semicolon, a line that starts with a bracket would continue the one above."""
        after = statement.next_named_sibling
        while after and is_comment(after):
            after = after.next_named_sibling
        if after is None or text(after)[0] not in "([`+-/" or _extent(statement) != span(statement):
            return []
        return [Edit(after.start_byte, after.start_byte, b";")]


def _top_statement(node: Node) -> Node:
    return [node, *ancestors(node)][-2]


def _unexported_by(name: Node, statement: Node) -> list[Node]:
    """The statement, if its `export` is for this name alone."""
    found = declarators(field(statement, "declaration") or statement)
    return [statement] if [field(one, "name") for one in found] in ([], [name]) else []


def _unexport(statement: Node) -> Edit:
    keyword = next(child for child in statement.children if child.type == "export")
    return Edit(keyword.start_byte, (field(statement, "declaration") or keyword).start_byte)


def _acting(around: Node, gone: set[Node]) -> list[Node]:
    """The declarators that go, and whose values must still be computed."""
    values = {one: field(one, "value") for one in gone if around.type in DECLARATIONS}
    return [one for one, value in values.items() if has_effects(value) and not _loads(one)]


def _loads(declarator: Node) -> bool:
    """A top-level `require` is an import, whose effects the graph has weighed."""
    at_top = declarator.parent == _top_statement(declarator)
    call, members = chain(field(declarator, "value") or declarator)
    return at_top and required(call) is not None and len(members) < 2


def _extent(statement: Node) -> Span:
    """A semicolon that starts a line is there for the statement after it."""
    *body, last = statement.children or [statement]
    guards = last.type == ";" and body and last.start_point[0] > body[-1].end_point[0]
    return Span(statement.start_byte, body[-1].end_byte) if guards else span(statement)


def _on_one_line(file: ParsedFile, names: Node, gone: set[Node]) -> Edit | None:
    """Prettier puts an import on one line if it fits, so its check would fail otherwise."""
    if b"\n" not in file.data[slice(*span(names))] or file.comments(*span(names)):
        return None
    kept = [text(item) for item in parts(names) if item not in gone]
    if len(kept) > _MOST_ON_ONE_LINE or any("\n" in name for name in kept):
        return None
    space = "" if _NO_SPACE_IN_BRACES.search(file.data) else " "
    braces = f"{{{space}{', '.join(kept)}{space}}}".encode()
    after = file.data[names.end_byte : file.line_end(names.end_byte)].rstrip()
    fits = len((file.before(names.start_byte) + braces + after).decode()) <= _LINE_WIDTH
    return Edit(*span(names), braces) if fits else None


def _holes(pattern: Node, gone: set[Node]) -> list[Edit]:
    """The names that stay keep their positions."""
    items = parts(pattern)
    last_kept = [item for item in items if item not in gone][-1]
    edits = [Edit(*span(item)) for item in gone if item.start_byte < last_kept.start_byte]
    if last_kept != items[-1]:
        edits.append(Edit(last_kept.end_byte, items[-1].end_byte))
    return edits


def _split_declaration(source: Source, declaration: Node, gone: set[Node]) -> list[Edit]:
    """One statement for each declarator that stays, and for each value that must be computed."""
    parent, acting = declaration.parent, _acting(declaration, gone)
    statement = parent if parent and parent.type == "export_statement" else declaration
    found, line = declarators(declaration), source.line(source.line_of(statement.start_byte))
    keyword = source.data[statement.start_byte : found[0].start_byte].strip() + b" "
    gap = source.newline + line[: len(line) - len(line.lstrip())]
    edits, start, pending = [], statement.start_byte, b""
    for one in found:
        kept = field(one, "value") if one in acting else None if one in gone else one
        if kept is None:
            continue
        between = [n for n in declaration.children if start <= n.start_byte < kept.start_byte]
        notes = b"".join(source.data[slice(*span(n))] + gap for n in between if is_comment(n))
        plain = kept == one or _STARTS_A_STATEMENT.match(text(kept))
        head = keyword if kept == one else b"" if plain else b"void ("
        edits.append(Edit(start, kept.start_byte, pending + notes + head))
        start, closing = kept.end_byte, b"" if plain else b")"
        pending = closing + b";" + gap
    return [*edits, Edit(start, found[-1].end_byte, closing)]
