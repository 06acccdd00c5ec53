"""Go's entry in the language registry."""

from deburr.languages.braces.text import count_lines, decode
from deburr.languages.deferred import TreeHooks, deferred
from deburr.languages.go.modules import is_manifest
from deburr.languages.go.packages import zone_of
from deburr.languages.go.protocols import INERT, LISTS_METHODS, REFLECTIVE, REGISTERING, TEMPLATES
from deburr.languages.go.supply import GoSupply
from deburr.languages.hooks import ImportRisk, Language, Layout, Origin, Survey
from deburr.languages.packages import Packages
from deburr.syntax.evidence import Reflection
from deburr.syntax.facts import Import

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


def _layout(survey: Survey) -> Layout:
    from deburr.languages.go.layout import GoLayout

    return GoLayout(survey)


def _tree_hooks() -> TreeHooks:
    from deburr.languages.braces.rewrite import Rewriter
    from deburr.languages.go.extract import GoExtractor
    from deburr.languages.go.inspector import GoInspector
    from deburr.languages.go.removal import remove

    rewriter = Rewriter(GoExtractor)
    return {
        "extractor": GoExtractor,
        "tree": rewriter.tree,
        "inspector": lambda source: GoInspector(source, rewriter.tree(source)),
        "remove": remove,
        "rewrite": rewriter.rewrite,
    }


GO = Language(
    name="go",
    family="go",
    suffixes=(".go",),
    is_manifest=is_manifest,
    builtins=frozenset(_PREDECLARED.split()),
    decode=decode,
    count_lines=count_lines,
    layout=_layout,
    supply=GoSupply,
    zone=zone_of,
    exports_by_spelling=True,
    import_risk=_import_risk,
    reflection_words={Reflection.MEMBERS: LISTS_METHODS},
    packages=Packages(is_inert=_is_inert, ignores_methods=_ignores_methods),
    **deferred(_tree_hooks),
)
