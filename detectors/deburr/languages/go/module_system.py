"""How Go's files, imports and exports work."""

from deburr.core.evidence import Reflection
from deburr.core.facts import Import
from deburr.languages.go.dependencies import GoDependencies
from deburr.languages.go.modules import is_manifest
from deburr.languages.go.packages import zone_of
from deburr.languages.go.protocols import INERT, LISTS_METHODS, REFLECTIVE, REGISTERING, TEMPLATES
from deburr.languages.go.resolver import GoResolver
from deburr.languages.module_system import ImportRisk, ModuleSystem, Privacy
from deburr.languages.packages import Packages
from deburr.languages.resolver import Origin

_PREDECLARED = """
    any bool byte comparable complex64 complex128 error float32 float64 rune string
    int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr true false iota nil
    append cap clear close complex copy delete imag len make max min new panic print println
    real recover
"""


def _import_risk(found: Import, origin: Origin) -> ImportRisk:
    registers = origin is not Origin.WORKSPACE and REGISTERING.fullmatch(found.module)
    return ImportRisk.KNOWN_EFFECT if registers else ImportRisk.NONE


def _is_inert(module: str, standard: bool) -> bool:
    return standard or bool(INERT.fullmatch(module))


def _ignores_methods(module: str, standard: bool) -> bool:
    return standard and not (REFLECTIVE.fullmatch(module) or TEMPLATES.fullmatch(module))


MODULE_SYSTEM = ModuleSystem(
    resolver=GoResolver,
    zone=zone_of,
    dependencies=GoDependencies,
    is_manifest=is_manifest,
    builtins=frozenset(_PREDECLARED.split()),
    privacy=Privacy.PACKAGE,
    exports_by_spelling=True,
    hides_from_reflection=lambda method: method.private,
    imports_are_strings=True,
    imports_are_qualifiers=True,
    import_risk=_import_risk,
    reflection_words={Reflection.MEMBERS: LISTS_METHODS},
    packages=Packages(is_inert=_is_inert, ignores_methods=_ignores_methods),
)
