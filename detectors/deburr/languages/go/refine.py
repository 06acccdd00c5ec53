"""Completes a file's outline with what the resolver knows of its imports and its package."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from deburr.core.facts import EVERYTHING, Definition, DynamicUse, Import, Outline, Uses
from deburr.languages.go.dynamic_uses import UNKNOWN_CALLEE
from deburr.languages.go.nodes import is_exported
from deburr.languages.go.protocols import REFLECTIVE
from deburr.languages.resolver import Origin

_OUTSIDE_INTERFACE = "it may serve an interface of a package outside the workspace"


class ImportedPackage(NamedTuple):
    """Where an import leads, and what that package calls itself, if its source is at hand."""

    origin: Origin
    name: str


class PackageContext(NamedTuple):
    imports: Sequence[ImportedPackage]
    # A generator or the compiler reads the file, so that anything in it may matter.
    read_by_tool: bool
    # Only the workspace can import its package.
    exports_matter: bool


def refine(outline: Outline, context: PackageContext) -> Outline:
    imports = tuple(map(_named, outline.imports, context.imports))
    outside = {
        found.name
        for found, (origin, _) in zip(imports, context.imports, strict=True)
        if origin is Origin.THIRD_PARTY or REFLECTIVE.fullmatch(found.module)
    }
    names = {found.name for found in imports}
    adapters = {found.symbol for found in outline.definitions if _refers_to(found.bases, outside)}
    # A type that embeds a standard one may override some of its methods.
    standard = {
        found.name
        for found, (origin, _) in zip(imports, context.imports, strict=True)
        if origin is Origin.STANDARD and found.module != "sync"
    }
    adapters |= {
        d.symbol for d in outline.definitions if not d.owner and _refers_to(d.bases, standard)
    }
    own = {found.symbol for found in outline.definitions}

    def refined(found: Definition) -> Definition:
        adapts = found.owner and not found.private and {found.symbol, found.owner} & adapters
        needs_dot_import = EVERYTHING in names and any(_foreign_names(found.uses, own))
        return replace(
            found,
            uses=_without_keys(found.uses, names),
            bases=(),
            implicit=found.implicit or context.read_by_tool,
            exported=found.exported and context.exports_matter and not context.read_by_tool,
            doubt=found.doubt or (_OUTSIDE_INTERFACE if adapts else ""),
            hold="a dot import may have no other use" if needs_dot_import else found.hold,
        )

    return replace(
        outline,
        imports=imports,
        definitions=tuple(map(refined, outline.definitions)),
        uses=_without_keys(outline.uses, names),
        hints=outline.hints | {DynamicUse.PASSED_OUT: _passed_outside(outline, outside)},
    )


def _named(found: Import, target: ImportedPackage) -> Import:
    if found.name_assumed and target.name:
        return replace(found, name=target.name, key=target.name, name_assumed=False)
    return replace(found, name_assumed=False) if target.origin is Origin.STANDARD else found


def _refers_to(paths: Sequence[str], packages: set[str]) -> bool:
    return any(path.partition(".")[0] in packages for path in paths)


def _foreign_names(uses: Uses, own: set[str]) -> Iterator[str]:
    roots = (path.partition(".")[0] for path in uses.paths)
    return (root for root in roots if is_exported(root) and root not in own)


def _without_keys(uses: Uses, packages: set[str]) -> Uses:
    """A package is always followed by a dot. Alone, its name is a field's: `T{time: now}`."""
    if packages.isdisjoint(uses.paths):
        return uses
    return replace(uses, paths=tuple(path for path in uses.paths if path not in packages))


def _passed_outside(outline: Outline, outside: set[str]) -> frozenset[str]:
    callees = {*outside, UNKNOWN_CALLEE} if outside else outside
    pairs = (pair.split(" ") for pair in outline.hinted(DynamicUse.PASSED_OUT))
    values = (value for callee, value in pairs if _refers_to([callee], callees))
    return frozenset(f"{UNKNOWN_CALLEE} {value}" for value in values)
