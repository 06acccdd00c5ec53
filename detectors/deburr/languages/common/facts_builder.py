"""The facts of one or more top-level statements, while a binder gathers them."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.facts import (
    Definition,
    DynamicUse,
    FileFacts,
    FileFlag,
    FunctionMetrics,
    Import,
    Outline,
    Place,
    Unreachable,
    UnreadLocal,
    Uses,
    group_hints,
)
from deburr.core.span import Span
from deburr.languages.common.comments import FileComments
from deburr.languages.spec import CommentSyntax

WAIVED = "a comment says that it is meant"


def merged_uses(many: Iterable[Uses]) -> Uses:
    every = list(many)
    return Uses(
        tuple(sorted({path for uses in every for path in uses.paths})),
        tuple(sorted({name for uses in every for name in uses.members})),
        tuple(sorted({name for uses in every for name in uses.own_members})),
        tuple(sorted({key for uses in every for key in uses.imports})),
    )


class FactsBuilder(Struct):
    definitions: list[tuple[Definition, Place]] = []
    imports: list[tuple[Import, Span]] = []
    # What is in use whenever the file is.
    uses: list[Uses] = []
    other_names: set[str] = set()
    hints: set[tuple[DynamicUse, str]] = set()
    functions: list[FunctionMetrics] = []
    unread_locals: list[UnreadLocal] = []
    unreachable: list[Unreachable] = []
    # What a language's statements tell its own last pass over the file.
    marks: set[str] = set()

    def flag(self, flag: FileFlag) -> None:
        self.hints.add((DynamicUse.FLAG, flag))

    def hint(self, hint: DynamicUse, values: Iterable[str]) -> None:
        self.hints.update((hint, value) for value in values)

    def extend(self, other: "FactsBuilder", by: int) -> None:
        """Adds the other's facts, moved by so many bytes."""
        self.definitions += [(found, place.shifted(by)) for found, place in other.definitions]
        self.imports += [(found, span.shifted(by)) for found, span in other.imports]
        self.functions += [function.shifted(by) for function in other.functions]
        self.unreachable += [block.shifted(by) for block in other.unreachable]
        self.unread_locals += [local.shifted(by) for local in other.unread_locals]
        self.uses += other.uses
        self.other_names |= other.other_names
        self.hints |= other.hints
        self.marks |= other.marks

    def build(self, syntax: CommentSyntax, comments: FileComments) -> FileFacts:
        def definition(found: Definition, at: Place) -> Definition:
            waived = found.private and comments.waive(syntax.unused_definition_rules, at.name.start)
            return replace(found, doubt=WAIVED) if waived else found

        def imported(found: Import, at: Span) -> Import:
            waived = not found.public and comments.waive(syntax.unused_import_rules, at.start)
            return replace(found, purpose=WAIVED) if waived else found

        outline = Outline(
            tuple(definition(*pair) for pair in self.definitions),
            tuple(imported(*pair) for pair in self.imports),
            merged_uses(self.uses),
            frozenset(self.other_names),
            hints=group_hints(self.hints),
        )
        unread = (
            local
            for local in self.unread_locals
            if not comments.waive(syntax.unused_variable_rules, local.places[0].name.start)
        )
        return FileFacts(
            outline,
            tuple(place for _, place in self.definitions),
            tuple(span for _, span in self.imports),
            tuple(self.functions),
            tuple(unread),
            tuple(self.unreachable),
        )
