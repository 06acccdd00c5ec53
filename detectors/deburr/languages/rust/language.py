"""Rust's entry in the language registry."""

import re

from deburr.languages.braces.extract import count_lines, decode
from deburr.languages.braces.rewrite import Rewriter
from deburr.languages.hooks import Language
from deburr.languages.rust.extract import RustExtractor
from deburr.languages.rust.imports import import_doubt
from deburr.languages.rust.layout import RustLayout
from deburr.languages.rust.manifests import is_manifest
from deburr.languages.rust.removal import remove
from deburr.languages.rust.vocabulary import PRELUDE
from deburr.schema.zone import Zone

_ZONES = [
    (zone, re.compile(rf"(?:^|/)(?:{pattern})", re.VERBOSE))
    for zone, pattern in [
        (Zone.GENERATED, r"target/(?:[^/]+/)?(?:debug|release|package)/"),
        # The input of a test, whose every line and warning may be compared with a record.
        (
            Zone.EXCLUDED,
            r"""(?:tests?|testsuite)/(?:.*/)?
            (?: ui[^/]* | [^/]*(?:fail|pass) | expand | fixtures? | data | snapshots? | sources? )/
            | test[-_]?data/""",
        ),
        (Zone.TEST, r"(?:tests?|testsuite|benches|fuzz_targets)/ | (?:[^/]*_)?tests?\.rs$"),
        (Zone.EXAMPLE, r"examples/"),
    ]
]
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
    zone=lambda path: next((zone for zone, pattern in _ZONES if pattern.search(path)), None),
    remove=remove,
    brief=_REWRITER.brief,
    rewrite=_REWRITER.rewrite,
    duck_typed=False,
    import_doubt=import_doubt,
)
