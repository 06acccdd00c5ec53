"""Adds to a file's outline what depends on its place in a crate."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from deburr.core.facts import Definition, DynamicUse, Import, Outline, Uses
from deburr.languages.rust.attributes import DEAD_CODE, UNUSED_IMPORTS
from deburr.languages.rust.imports import MEANT
from deburr.languages.rust.items import ALLOWED_AROUND
from deburr.languages.rust.nodes import BANG, EXTERN
from deburr.languages.rust.vocabulary import PLAIN_MACROS

_FROM_ROOT = f"{EXTERN}."
_ANCHORS = {"std", "self", "super", "crate"}


class Placement(NamedTuple):
    # No `mod` that can be seen leads to it.
    undeclared: bool
    included: bool
    allowed: frozenset[str]
    uses_from_root: bool
    # Those that the workspace defines.
    macros: Collection[str]


def refine(outline: Outline, placement: Placement) -> Outline:
    hints = outline.hints
    if placement.included:
        # Its names are those of the file that includes it.
        every = (outline.uses, *(definition.uses for definition in outline.definitions))
        paths = [*(p for uses in every for p in uses.paths), *(i.path for i in outline.imports)]
        words = {step for path in paths for step in path.split(".")}
        hints = {**hints, DynamicUse.WORD: outline.hinted(DynamicUse.WORD) | words}
    purpose = _purpose_of_all(outline, placement)
    return replace(
        outline,
        definitions=tuple(_definition(found, placement) for found in outline.definitions),
        imports=tuple(_import(found, placement, purpose) for found in outline.imports),
        uses=_uses(outline.uses, placement),
        hints=hints,
    )


def _absolute(path: str, placement: Placement) -> str:
    """`path` starts at a crate's name, or in the first edition at a name of the crate's root."""
    is_anchored = path.partition(".")[0] in _ANCHORS
    return f"crate.{path}" if placement.uses_from_root and not is_anchored else path


def _path(path: str, placement: Placement) -> str:
    return _absolute(path.removeprefix(_FROM_ROOT), placement) if path[:1] == ":" else path


def _uses(uses: Uses, placement: Placement) -> Uses:
    return replace(uses, paths=tuple(_path(path, placement) for path in uses.paths))


def _definition(found: Definition, placement: Placement) -> Definition:
    unseen = "no `mod` declares its file, so a macro may" if placement.undeclared else ""
    return replace(
        found,
        uses=_uses(found.uses, placement),
        doubt=found.doubt or unseen,
        hold=ALLOWED_AROUND if DEAD_CODE in placement.allowed else found.hold,
        exported=found.exported and not placement.included,
    )


def _import(found: Import, placement: Placement, purpose: str) -> Import:
    path = found.path and _absolute(found.path.removeprefix(_FROM_ROOT), placement)
    return replace(found, path=path, purpose=found.purpose or purpose)


def _purpose_of_all(outline: Outline, placement: Placement) -> str:
    """Why no import of the file can be called unused, or ""."""
    if UNUSED_IMPORTS in placement.allowed:
        return MEANT
    if placement.included or placement.undeclared:
        return "its file is no module of its own"
    called = {path.rpartition(".")[2] for path in outline.uses.paths if BANG in path}
    unknown = sorted(name for name in called - PLAIN_MACROS if name not in placement.macros)
    return f"the items that `{unknown[0]}!` makes may need it" if unknown else ""
