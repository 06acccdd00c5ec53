"""Rust's entry in the language registry."""

from deburr.languages.braces.text import count_lines, decode
from deburr.languages.deferred import TreeHooks, deferred
from deburr.languages.hooks import Language, Layout, Survey
from deburr.languages.packages import toml_problem
from deburr.languages.rust.manifests import is_manifest
from deburr.languages.rust.purposes import import_doubt
from deburr.languages.rust.supply import RustSupply
from deburr.languages.rust.vocabulary import PRELUDE
from deburr.languages.rust.zones import zone_of


def _layout(survey: Survey) -> Layout:
    from deburr.languages.rust.layout import RustLayout

    return RustLayout(survey)


def _tree_hooks() -> TreeHooks:
    from deburr.languages.braces.rewrite import Rewriter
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
    is_manifest=is_manifest,
    builtins=PRELUDE,
    decode=decode,
    count_lines=count_lines,
    layout=_layout,
    supply=RustSupply,
    zone=zone_of,
    manifest_problem=toml_problem,
    duck_typed=False,
    warns_of_unused=True,
    import_doubt=import_doubt,
    **deferred(_tree_hooks),
)
