"""The facts of one or more top-level statements, while they are being gathered."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.facts import (
    Definition,
    DynamicUse,
    FileFlag,
    FunctionMetrics,
    Import,
    Place,
    Unreachable,
    UnreadLocal,
    Uses,
)
from deburr.core.span import Span


def merged_uses(many: Iterable[Uses]) -> Uses:
    every = list(many)
    return Uses(
        tuple(sorted({path for uses in every for path in uses.paths})),
        tuple(sorted({name for uses in every for name in uses.members})),
        tuple(sorted({name for uses in every for name in uses.own_members})),
        tuple(sorted({key for uses in every for key in uses.imports})),
    )


class Sheet(Struct):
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

    def note(self, trait: FileFlag) -> None:
        self.hints.add((DynamicUse.TRAIT, trait))

    def hint(self, hint: DynamicUse, values: Iterable[str]) -> None:
        self.hints.update((hint, value) for value in values)

    def take(self, other: "Sheet", by: int) -> None:
        """Adds the other's facts, moved by so many bytes."""
        self.definitions += [(found, place.shifted(by)) for found, place in other.definitions]
        self.imports += [(found, span.shifted(by)) for found, span in other.imports]
        self.functions += [replace(f, place=f.place.shifted(by)) for f in other.functions]
        self.unreachable += [replace(u, span=u.span.shifted(by)) for u in other.unreachable]
        self.unread_locals += [
            replace(local, places=tuple(place.shifted(by) for place in local.places))
            for local in other.unread_locals
        ]
        self.uses += other.uses
        self.other_names |= other.other_names
        self.hints |= other.hints
        self.marks |= other.marks
