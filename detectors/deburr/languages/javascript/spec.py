"""The entries of JavaScript, TypeScript, Vue and Svelte in the language registry."""

from functools import partial

from deburr.languages.common.text import count_lines, decode
from deburr.languages.deferred import TreeHooks, deferred
from deburr.languages.javascript.module_system import MODULE_SYSTEM
from deburr.languages.javascript.rivals import rivals
from deburr.languages.spec import Language
from deburr.languages.uses import UseFinder

_FIRST_USE = UseFinder(
    rb"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`""", rb"`"
)


def _tree_hooks(grammar: str) -> TreeHooks:
    from deburr.languages.common.rewrite import Rewriter
    from deburr.languages.javascript import dialects
    from deburr.languages.javascript.extract import ScriptExtractor
    from deburr.languages.javascript.inspector import ScriptInspector
    from deburr.languages.javascript.removal import remove

    dialect = {
        "javascript": dialects.JAVASCRIPT,
        "typescript": dialects.TYPESCRIPT,
        "tsx": dialects.TSX,
        "component": dialects.COMPONENT,
    }[grammar]
    extractor = partial(ScriptExtractor, dialect)
    rewriter = Rewriter(extractor)
    return {
        "extractor": extractor,
        "tree": rewriter.tree,
        "inspector": lambda source: ScriptInspector(source, rewriter.tree(source)),
        "remove": partial(remove, dialect),
        "rewrite": rewriter.rewrite,
    }


def _language(name: str, grammar: str, *suffixes: str) -> Language:
    return Language(
        name=name,
        family="javascript",
        suffixes=suffixes,
        module_system=MODULE_SYSTEM,
        decode=decode,
        count_lines=count_lines,
        rivals=rivals,
        first_use=_FIRST_USE,
        **deferred(partial(_tree_hooks, grammar)),
    )


SCRIPT_LANGUAGES = (
    _language("javascript", "javascript", ".js", ".jsx", ".mjs", ".cjs"),
    _language("typescript", "typescript", ".ts", ".mts", ".cts"),
    _language("typescript", "tsx", ".tsx"),
    _language("vue", "component", ".vue"),
    _language("svelte", "component", ".svelte"),
)
