"""Go's entry in the language registry."""

from deburr.languages.common.text import count_lines, decode
from deburr.languages.deferred import TreeHooks, deferred
from deburr.languages.go.module_system import MODULE_SYSTEM
from deburr.languages.spec import Language


def _tree_hooks() -> TreeHooks:
    from deburr.languages.common.rewrite import Rewriter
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
    module_system=MODULE_SYSTEM,
    decode=decode,
    count_lines=count_lines,
    **deferred(_tree_hooks),
)
