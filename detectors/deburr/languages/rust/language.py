"""Rust's entry in the language registry."""

from deburr.languages.braces.extract import count_lines, decode
from deburr.languages.braces.rewrite import Rewriter
from deburr.languages.hooks import Language
from deburr.languages.rust.extract import RustExtractor
from deburr.languages.rust.layout import RustLayout
from deburr.languages.rust.manifests import is_manifest
from deburr.languages.rust.purposes import import_doubt
from deburr.languages.rust.removal import remove
from deburr.languages.rust.supply import RustSupply
from deburr.languages.rust.vocabulary import PRELUDE
from deburr.languages.rust.zones import zone_of

_REWRITER = Rewriter(RustExtractor)

RUST = Language(
    name="rust",
    family="rust",
    suffixes=(".rs",),
    is_manifest=is_manifest,
    builtins=PRELUDE,
    decode=decode,
    extractor=RustExtractor,
    count_lines=count_lines,
    layout=RustLayout,
    supply=RustSupply,
    zone=zone_of,
    remove=remove,
    brief=_REWRITER.brief,
    rewrite=_REWRITER.rewrite,
    duck_typed=False,
    import_doubt=import_doubt,
)
