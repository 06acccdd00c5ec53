"""The entries of JavaScript, TypeScript, Vue and Svelte in the language registry."""

from functools import partial

from deburr.languages.braces.dialect import Dialect
from deburr.languages.braces.extract import count_lines, decode
from deburr.languages.braces.rewrite import Rewriter
from deburr.languages.hooks import Language
from deburr.languages.javascript import conventions, dialects
from deburr.languages.javascript.extract import ScriptExtractor
from deburr.languages.javascript.layout import ScriptLayout
from deburr.languages.javascript.manifests import is_manifest
from deburr.languages.javascript.removal import remove

_GLOBALS = """
    Array ArrayBuffer Awaited BigInt Blob Boolean Buffer Date Error Event Exclude Extract File
    FormData Function Headers Infinity Intl Iterable JSON Map Math NaN NonNullable Number Object
    Omit Parameters Partial Pick Promise Proxy RangeError Readonly ReadonlyArray Record Reflect
    RegExp Request Required Response ReturnType Set String Symbol TypeError URL URLSearchParams
    Uint8Array WeakMap WeakSet __dirname __filename arguments clearInterval clearTimeout console
    decodeURIComponent document encodeURIComponent exports fetch globalThis import isFinite isNaN
    localStorage module navigator parseFloat parseInt process require setInterval setTimeout
    structuredClone window
"""


def _language(name: str, dialect: Dialect, *suffixes: str) -> Language:
    extractor = partial(ScriptExtractor, dialect)
    rewriter = Rewriter(extractor)
    return Language(
        name=name,
        family="javascript",
        suffixes=suffixes,
        is_manifest=is_manifest,
        builtins=frozenset(_GLOBALS.split()),
        decode=decode,
        extractor=extractor,
        count_lines=count_lines,
        layout=ScriptLayout,
        zone=conventions.zone_of,
        remove=partial(remove, dialect),
        brief=rewriter.brief,
        rewrite=rewriter.rewrite,
        import_risk=conventions.import_risk,
    )


SCRIPT_LANGUAGES = (
    _language("javascript", dialects.JAVASCRIPT, ".js", ".jsx", ".mjs", ".cjs"),
    _language("typescript", dialects.TYPESCRIPT, ".ts", ".mts", ".cts"),
    _language("typescript", dialects.TSX, ".tsx"),
    _language("vue", dialects.COMPONENT, ".vue"),
    _language("svelte", dialects.COMPONENT, ".svelte"),
)
