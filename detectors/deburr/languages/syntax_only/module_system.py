"""The module system of a language whose imports deburr does not follow."""

from collections.abc import Callable, Iterable

from deburr.core.zone import Zone
from deburr.languages.module_system import ModuleSystem
from deburr.languages.resolver import FileRole, ModuleResolver, Origin, Resolution


class FlatResolver(ModuleResolver):
    """Each file stands alone, and whatever builds it may use any of its names."""

    def resolve(self, importer: str, module: str) -> Resolution:
        return Resolution((), Origin.UNCERTAIN)

    def files(self, module: str) -> tuple[str, ...]:
        return ()

    def module_name(self, path: str) -> str:
        return path.rpartition("/")[2].partition(".")[0]

    def named_by(self, text: str, origin: str) -> Iterable[tuple[str, tuple[str, ...]]]:
        return ()

    def role(self, path: str) -> FileRole:
        return FileRole("", loaded=True, keeps_names=True)


def standalone_files(zone: Callable[[str], Zone | None]) -> ModuleSystem:
    return ModuleSystem(builtins=frozenset(), resolver=lambda workspace: FlatResolver(), zone=zone)
