"""Python source in, facts out."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from deburr.core.facts import (
    Definition,
    FileFacts,
    FileFlag,
    FunctionMetrics,
    Import,
    Kind,
    Outline,
    Place,
    Unreachable,
    UnreadLocal,
    group_hints,
    opaque_facts,
)
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.nodes import first_error
from deburr.languages.common.parsing import Parsed, parse, parse_if_sound
from deburr.languages.python import conventions
from deburr.languages.python.comments import Comments, read_comments
from deburr.languages.python.drafts import Draft, Names, finish, merge_uses
from deburr.languages.python.exports import marked
from deburr.languages.python.nodes import grammar
from deburr.languages.python.text import count_lines
from deburr.languages.python.toplevel import PieceCache, TopLevel
from deburr.languages.python.traits import file_hints
from deburr.languages.python.unread import KEEPS_ALIVE
from deburr.languages.surface.python import PYTHON_SURFACE
from deburr.languages.surface.reader import Sighter
from deburr.languages.surface.scrubbing import with_sightings


class PythonExtractor:
    def __init__(self) -> None:
        self._parsed: Parsed | None = None
        self._pieces: PieceCache = {}
        self._sighter = Sighter(PYTHON_SURFACE)

    def is_broken(self, source: Source) -> bool:
        sound = parse_if_sound(grammar(), source, self._parsed)
        self._parsed = sound or self._parsed
        return sound is None

    def __call__(self, source: Source) -> FileFacts:
        self._parsed = parse(grammar(), source, self._parsed)
        root = self._parsed.tree.root_node
        top = TopLevel(source.parsable, self._pieces)
        try:
            top.read(root)
        except RecursionError:
            return opaque_facts(source.words, "nested too deeply")
        self._pieces = top.pieces
        # An error can swallow the guard, and the project would lose its entry point in mid-word.
        top.has_main_guard |= root.has_error and "__main__" in source.words
        facts = _assemble(top, read_comments(source.parsable, root), source)
        if not root.has_error:
            return with_sightings(facts, self._sighter(source, root), source)
        outline = replace(facts.outline, words=source.words)
        line = source.line_of(first_error(root).start_byte) + 1
        return replace(facts, outline=outline, problem=f"syntax error at line {line}")


def _assemble(top: TopLevel, comments: Comments, source: Source) -> FileFacts:
    imported = {
        found.name: f"{found.module}.{found.member}" if found.member else found.bound_module
        for found, _, _ in top.imports
    }
    names = Names(imported, top.drafts)
    definitions = list(_definitions(top.drafts, names))
    imports = list(_imports(top, comments))
    statements = top.on_import + top.as_program
    bound = [piece.binds for piece in statements] + [piece.globals for piece, _ in top.placed]
    outline = Outline(
        tuple(definition for definition, _ in definitions),
        tuple(found for found, _ in imports),
        merge_uses(statements, paths=comments.type_paths),
        frozenset().union(*bound),
        None if top.exports is None else frozenset(top.exports),
        group_hints(comments.hints.union(file_hints(top, names))),
    )
    return FileFacts(
        _refined(outline, top),
        tuple(place for _, place in definitions),
        tuple(span for _, span in imports),
        tuple(_functions(top)),
        tuple(_unread_locals(top, comments, source)),
        tuple(_unreachable(top)),
        tuple(comments.suppressions),
        count_lines(source.data),
    )


def _refined(outline: Outline, top: TopLevel) -> Outline:
    if outline.has(FileFlag.UNPICKLES) and (top.has_main_guard or outline.has(FileFlag.RUNS)):
        outline = _kept_for_pickles(outline)
    if outline.exports and top.lists_exports and not _reads_exports(top):
        outline = marked(outline, outline.exports.__contains__)
    return outline


def _kept_for_pickles(outline: Outline) -> Outline:
    """A pickle that a script wrote names things in `__main__`, and the reader must have them."""
    reason = "stored objects that the script loads may refer to it"

    def definition(found: Definition) -> Definition:
        named = found.kind is Kind.FUNCTION and not found.private
        return replace(found, hold=reason) if named else found

    def imported(found: Import) -> Import:
        standard = found.module.partition(".")[0] in conventions.STANDARD_MODULES
        named = found.member and not (standard or found.local)
        return replace(found, purpose=found.purpose or reason) if named else found

    definitions, imports = map(definition, outline.definitions), map(imported, outline.imports)
    return replace(outline, definitions=tuple(definitions), imports=tuple(imports))


def _reads_exports(top: TopLevel) -> bool:
    pieces = (piece for piece, _ in top.placed if "__all__" not in piece.binds)
    return any(path.startswith("__all__") for piece in pieces for path in piece.uses.paths)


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
        for kept in comments.kept_imports:
            if kept.contains(span) or kept.start <= statement.start <= kept.end:
                found = replace(found, purpose="a comment says that it is meant")
        yield found, span


def _functions(top: TopLevel) -> Iterator[FunctionMetrics]:
    for piece, origin in top.placed:
        for found in piece.functions:
            yield replace(found, place=found.place.shifted(origin))


def _unreachable(top: TopLevel) -> Iterator[Unreachable]:
    yield from top.unreachable
    for piece, origin in top.placed:
        for found in piece.unreachable:
            yield replace(found, span=found.span.shifted(origin))


def _unread_locals(top: TopLevel, comments: Comments, source: Source) -> Iterator[UnreadLocal]:
    for piece, origin in top.placed:
        for local in piece.unread_locals:
            places = tuple(place.shifted(origin) for place in local.places)
            if not any(kept.contains(places[0].name) for kept in comments.kept_variables):
                lasting = _from_own_factory(local, top, source)
                yield replace(local, places=places, doubt=local.doubt or KEEPS_ALIVE * lasting)


def _from_own_factory(local: UnreadLocal, top: TopLevel, source: Source) -> bool:
    called = {callee.rpartition(".")[2] for callee in local.callees}
    own = (member for draft in top.drafts for member in (draft, *draft.methods))
    return any(
        conventions.MAKES_RESOURCES.search(source.data, *draft.place.whole)
        or re.search(rb"weakref|__del__", source.data)
        for draft in own
        if draft.name in called
    )
