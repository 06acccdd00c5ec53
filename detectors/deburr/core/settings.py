"""A project's configuration, as `deburr.toml` or `[tool.deburr]` gives it."""

from fnmatch import fnmatchcase
from typing import Annotated, Literal

from msgspec import Meta, Struct

from deburr.core.checks import ProjectChecks
from deburr.core.hooks import Hook
from deburr.core.linters import Linter
from deburr.core.zone import Zone

Positive = Annotated[int, Meta(gt=0)]
Tier = Annotated[int, Meta(ge=1, le=4)]
ProjectKind = Literal["library", "application"]


class Thresholds(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """The most that a function may have of each measure before `complexity` reports it."""

    cyclomatic: Positive = 15
    cognitive: Positive = 20
    nesting: Positive = 5
    lines: Positive = 150
    parameters: Positive = 9


class SomeThresholds(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """Those that are not set are inherited."""

    cyclomatic: Positive | None = None
    cognitive: Positive | None = None
    nesting: Positive | None = None
    lines: Positive | None = None
    parameters: Positive | None = None


class Convention(Struct, frozen=True, forbid_unknown_fields=True):
    """Code that a tool reaches with no reference: files that it loads, names that it reads.

    Both are globs. With no names it reads every public one; with no files, in any file.
    """

    files: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


class Rules(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab", kw_only=True):
    """What can be set for the whole workspace, for one language and for some paths."""

    disable: tuple[str, ...] = ()
    tiers: dict[str, Tier] = {}
    entry_points: tuple[str, ...] = ()
    zones: dict[Zone, tuple[str, ...]] = {}
    # By kind of name: the styles that it may have.
    naming: dict[str, tuple[str, ...]] = {}


class Scope(Rules, frozen=True, kw_only=True):
    """Rules for some of the files, laid over the wider ones."""

    enable: tuple[str, ...] = ()
    thresholds: SomeThresholds = SomeThresholds()


class Override(Scope, frozen=True, kw_only=True):
    paths: Annotated[tuple[str, ...], Meta(min_length=1)]


class Settings(Rules, frozen=True, kw_only=True):
    exclude: tuple[str, ...] = ()
    protect: tuple[str, ...] = ()
    conventions: tuple[Convention, ...] = ()
    # Highest first. Each is a glob, or several.
    layers: tuple[str | Annotated[tuple[str, ...], Meta(min_length=1)], ...] = ()
    kind: ProjectKind | None = None
    # By folder, in which `*` stands for one name.
    projects: dict[str, ProjectKind] = {}
    checks: tuple[Annotated[str, Meta(pattern=r"\S")], ...] = ()
    formatter: str = ""
    project_checks: tuple[ProjectChecks, ...] = ()
    linters: dict[str, Linter] = {}
    hooks: tuple[Hook, ...] = ()
    check_minutes: Annotated[float, Meta(gt=0)] = 10
    thresholds: Thresholds = Thresholds()
    languages: dict[str, Scope] = {}
    overrides: tuple[Override, ...] = ()

    def kind_of(self, folder: str) -> ProjectKind | None:
        """The kind set for the nearest folder at or above this one; of equals, the last."""
        kind, depth = self.kind, 0
        for pattern, candidate in self.projects.items():
            wanted, steps = _steps(pattern), _steps(folder)
            if depth <= len(wanted) <= len(steps) and all(map(fnmatchcase, steps, wanted)):
                kind, depth = candidate, len(wanted)
        return kind


def _steps(folder: str) -> list[str]:
    return [step for step in folder.split("/") if step not in ("", ".")]
