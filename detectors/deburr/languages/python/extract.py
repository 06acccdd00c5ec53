"""Python source in, facts out."""

from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from deburr.languages.python import conventions
from deburr.languages.python.comments import Comments, read_comments
from deburr.languages.python.drafts import Draft, Names, finish, merge_uses
from deburr.languages.python.nodes import grammar
from deburr.languages.python.toplevel import PieceCache, TopLevel
from deburr.schema.span import Span
from deburr.syntax.facts import (
    Definition,
    FileFacts,
    Hint,
    Import,
    Kind,
    Outline,
    Place,
    Trait,
    UnreadLocal,
    group_hints,
    opaque_facts,
)
from deburr.syntax.parsing import Parsed, parse
from deburr.syntax.source import Source


class PythonExtractor:
    def __init__(self) -> None:
        self._parsed: Parsed | None = None
        self._pieces: PieceCache = {}

    def __call__(self, source: Source) -> FileFacts:
        self._parsed = parse(grammar(), source, self._parsed)
        root = self._parsed.tree.root_node
        top = TopLevel(self._pieces)
        try:
            top.read(root)
        except RecursionError:
            return opaque_facts(source.words, "nested too deeply")
        self._pieces = top.pieces
        # An error can swallow the guard, and the project would lose its entry point in mid-word.
        top.has_main_guard |= root.has_error and "__main__" in source.words
        facts = _assemble(top, read_comments(source.parsable, root), source)
        if not root.has_error:
            return facts
        outline = replace(facts.outline, words=source.words)
        line = source.line_of(_first_error(root).start_byte) + 1
        return replace(facts, outline=outline, problem=f"syntax error at line {line}")


def _first_error(node: Node) -> Node:
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return node


def _assemble(top: TopLevel, comments: Comments, source: Source) -> FileFacts:
    imported = {
        found.name: f"{found.module}.{found.member}" if found.member else found.bound_module
        for found, _, _ in top.imports
    }
    names = Names(imported, {draft.symbol for draft in top.drafts} - imported.keys())
    definitions = list(_definitions(top.drafts, names))
    imports = list(_imports(top, comments))
    statements = top.on_import + top.as_program
    hints = comments.hints.union(
        *(piece.hints for piece, _ in top.placed),
        ((Hint.TRAIT, trait) for trait in _traits(top, names)),
    )
    outline = Outline(
        tuple(definition for definition, _ in definitions),
        tuple(found for found, _ in imports),
        merge_uses(statements, paths=comments.type_paths),
        frozenset().union(
            *(piece.binds for piece in statements), *(piece.globals for piece, _ in top.placed)
        ),
        None if top.exports is None else frozenset(top.exports),
        group_hints(hints),
    )
    return FileFacts(
        outline,
        tuple(place for _, place in definitions),
        tuple(span for _, span in imports),
        tuple(
            replace(function, place=function.place.shifted(origin))
            for piece, origin in top.placed
            for function in piece.functions
        ),
        tuple(_unread_locals(top, comments)),
        (
            *top.unreachable,
            *(
                replace(found, span=found.span.shifted(origin))
                for piece, origin in top.placed
                for found in piece.unreachable
            ),
        ),
        tuple(comments.suppressions),
        count_lines(source.data),
    )


def count_lines(data: bytes) -> int:
    return sum(line.lstrip()[:1] not in (b"", b"#") for line in data.splitlines())


def _definitions(drafts: list[Draft], names: Names) -> Iterator[tuple[Definition, Place]]:
    for draft in drafts:
        siblings = frozenset(method.name for method in draft.methods)
        for member in (draft, *draft.methods):
            yield finish(member, names, siblings), member.place


def _imports(top: TopLevel, comments: Comments) -> Iterator[tuple[Import, Span]]:
    local = [
        (found, span.shifted(origin), statement.shifted(origin))
        for piece, origin in top.placed
        for found, span, statement in piece.imports
    ]
    for found, span, statement in top.imports + local:
        first_byte = Span(statement.start, statement.start)
        if any(kept.contains(span) or kept.contains(first_byte) for kept in comments.kept_imports):
            found = replace(found, purpose="a comment says that it is meant")
        yield found, span


def _unread_locals(top: TopLevel, comments: Comments) -> Iterator[UnreadLocal]:
    for piece, origin in top.placed:
        for local in piece.unread_locals:
            places = tuple(place.shifted(origin) for place in local.places)
            if not any(kept.contains(places[0].name) for kept in comments.kept_variables):
                yield replace(local, places=places)


def _traits(top: TopLevel, names: Names) -> Iterator[Trait]:
    variables = [draft.pieces[0] for draft in top.drafts if draft.kind is Kind.VARIABLE]
    made = names.impure_calls(variables + top.on_import)
    if top.has_main_guard or any(map(conventions.APPLICATIONS.fullmatch, made)):
        yield Trait.STARTS
    calls = [names.qualify(call) for call in top.bare_calls]
    if not all(map(conventions.SET_UP_CALL.fullmatch, calls)):
        yield Trait.RUNS
    if any(draft.symbol == "lambda_handler" for draft in top.drafts):
        yield Trait.STARTS
    if (
        made
        or not top.written.isdisjoint(names.imported)
        or any(names.acts_on_load(draft) or _joins_family(draft, names) for draft in top.drafts)
    ):
        yield Trait.HAS_EFFECTS


def _joins_family(draft: Draft, names: Names) -> bool:
    """Whether a base from another file may learn of this class."""
    bases = [names.qualify(base) for base in draft.bases]
    return any(
        conventions.outside_base(base).registers for base in bases if base[0] != "?" or base == "?"
    )
