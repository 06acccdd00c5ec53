"""Go's entry in the language registry."""

from deburr.languages.braces.text import count_lines, decode
from deburr.languages.deferred import TreeHooks, deferred
from deburr.languages.go.modules import is_manifest
from deburr.languages.go.packages import zone_of
from deburr.languages.go.protocols import REGISTERING
from deburr.languages.go.supply import GoSupply
from deburr.languages.hooks import ImportRisk, Language, Layout, Origin, Survey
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


def _layout(survey: Survey) -> Layout:
    from deburr.languages.go.layout import GoLayout

    return GoLayout(survey)


def _tree_hooks() -> TreeHooks:
    from deburr.languages.braces.rewrite import Rewriter
    from deburr.languages.go.extract import GoExtractor
    from deburr.languages.go.removal import remove

    rewriter = Rewriter(GoExtractor)
    return {
        "extractor": GoExtractor,
        "tree": rewriter.tree,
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
    **deferred(_tree_hooks),
)
