"""Rust's entry in the language registry."""

from deburr.languages.common.text import count_lines, decode
from deburr.languages.deferred import TreeHooks, deferred
from deburr.languages.rust.module_system import MODULE_SYSTEM
from deburr.languages.spec import Language


def _tree_hooks() -> TreeHooks:
    from deburr.languages.common.rewrite import Rewriter
    from deburr.languages.rust.extract import RustExtractor
    from deburr.languages.rust.inspector import RustInspector
    from deburr.languages.rust.removal import remove

    rewriter = Rewriter(RustExtractor)
    return {
        "extractor": RustExtractor,
        "tree": rewriter.tree,
        "inspector": lambda source: RustInspector(source, rewriter.tree(source)),
        "remove": remove,
        "rewrite": rewriter.rewrite,
    }


RUST = Language(
    name="rust",
    family="rust",
    suffixes=(".rs",),
    module_system=MODULE_SYSTEM,
    decode=decode,
    count_lines=count_lines,
    **deferred(_tree_hooks),
)
