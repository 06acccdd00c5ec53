"""A project's configuration, as `deburr.toml` or `[tool.deburr]` gives it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Positive = Annotated[int, Meta(gt=0)]


class Thresholds(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """The most that a function may have of each measure before `complexity` reports it."""

    cyclomatic: Positive = 15
    cognitive: Positive = 20
    nesting: Positive = 5
    lines: Positive = 150


class Convention(Struct, frozen=True, forbid_unknown_fields=True):
    """Code that a tool reaches with no reference: files that it loads, names that it reads.

    Both are globs. With no names it reads every public one; with no files, in any file.
    """

    files: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


class Settings(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    exclude: tuple[str, ...] = ()
    protect: tuple[str, ...] = ()
    disable: tuple[str, ...] = ()
    entry_points: tuple[str, ...] = ()
    conventions: tuple[Convention, ...] = ()
    kind: Literal["library", "application"] | None = None
    checks: tuple[Annotated[str, Meta(pattern=r"\S")], ...] = ()
    check_minutes: Annotated[float, Meta(gt=0)] = 10
    thresholds: Thresholds = Thresholds()
