"""The entries of JavaScript, TypeScript, Vue and Svelte in the language registry."""

from functools import partial

from deburr.languages.braces.dialect import Dialect
from deburr.languages.braces.extract import count_lines, decode
from deburr.languages.braces.rewrite import Rewriter
from deburr.languages.hooks import Language
from deburr.languages.javascript import conventions, dialects
from deburr.languages.javascript.extract import ScriptExtractor
from deburr.languages.javascript.globals import LANGUAGE
from deburr.languages.javascript.layout import ScriptLayout
from deburr.languages.javascript.manifests import is_manifest
from deburr.languages.javascript.removal import remove
from deburr.languages.javascript.rivals import rivals
from deburr.languages.javascript.supply import ScriptSupply
from deburr.languages.uses import UseFinder

_FIRST_USE = UseFinder(
    rb"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`""", rb"`"
)


def _language(name: str, dialect: Dialect, *suffixes: str) -> Language:
    extractor = partial(ScriptExtractor, dialect)
    rewriter = Rewriter(extractor)
    return Language(
        name=name,
        family="javascript",
        suffixes=suffixes,
        is_manifest=is_manifest,
        builtins=frozenset(LANGUAGE.split()),
        decode=decode,
        extractor=extractor,
        count_lines=count_lines,
        layout=ScriptLayout,
        zone=conventions.zone_of,
        remove=partial(remove, dialect),
        brief=rewriter.brief,
        rewrite=rewriter.rewrite,
        supply=ScriptSupply,
        rivals=rivals,
        first_use=_FIRST_USE,
        import_risk=conventions.import_risk,
    )


SCRIPT_LANGUAGES = (
    _language("javascript", dialects.JAVASCRIPT, ".js", ".jsx", ".mjs", ".cjs"),
    _language("typescript", dialects.TYPESCRIPT, ".ts", ".mts", ".cts"),
    _language("typescript", dialects.TSX, ".tsx"),
    _language("vue", dialects.COMPONENT, ".vue"),
    _language("svelte", dialects.COMPONENT, ".svelte"),
)
