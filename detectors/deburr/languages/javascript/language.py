"""The entries of JavaScript, TypeScript, Vue and Svelte in the language registry."""

from functools import partial

from deburr.languages.braces.text import count_lines, decode
from deburr.languages.deferred import TreeHooks, deferred
from deburr.languages.hooks import Language
from deburr.languages.javascript import conventions
from deburr.languages.javascript.globals import LANGUAGE
from deburr.languages.javascript.layout import ScriptLayout
from deburr.languages.javascript.manifests import broken_bases, is_manifest, manifest_problem
from deburr.languages.javascript.rivals import rivals
from deburr.languages.javascript.supply import ScriptSupply
from deburr.languages.uses import UseFinder
from deburr.syntax.evidence import Reflection

_FIRST_USE = UseFinder(
    rb"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`""", rb"`"
)
_REFLECTION_WORDS = {
    Reflection.OWN_GLOBALS: ("eval",),
    Reflection.OWN_EXPORTS: frozenset({"this"}),
    Reflection.OWN_LOCALS: ("eval",),
    Reflection.MODULES: ("require", "createRequire"),
    Reflection.MEMBERS: (),
}


def _tree_hooks(grammar: str) -> TreeHooks:
    from deburr.languages.braces.rewrite import Rewriter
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
        is_manifest=is_manifest,
        builtins=frozenset(LANGUAGE.split()),
        decode=decode,
        count_lines=count_lines,
        layout=ScriptLayout,
        zone=conventions.zone_of,
        supply=ScriptSupply,
        rivals=rivals,
        first_use=_FIRST_USE,
        import_risk=conventions.import_risk,
        reflection_words=_REFLECTION_WORDS,
        packages=conventions.PACKAGES,
        manifest_problem=manifest_problem,
        broken_bases=broken_bases,
        private_to_file=True,
        **deferred(partial(_tree_hooks, grammar)),
    )


SCRIPT_LANGUAGES = (
    _language("javascript", "javascript", ".js", ".jsx", ".mjs", ".cjs"),
    _language("typescript", "typescript", ".ts", ".mts", ".cts"),
    _language("typescript", "tsx", ".tsx"),
    _language("vue", "component", ".vue"),
    _language("svelte", "component", ".svelte"),
)
