"""How JavaScript's files, imports and exports work."""

from deburr.core.evidence import Reflection
from deburr.languages.javascript import conventions
from deburr.languages.javascript.dependencies import JavaScriptDependencies
from deburr.languages.javascript.globals import LANGUAGE
from deburr.languages.javascript.manifests import broken_bases, is_manifest, manifest_problem
from deburr.languages.javascript.resolver import JavaScriptResolver
from deburr.languages.module_system import ModuleSystem

_REFLECTION_WORDS = {
    Reflection.OWN_GLOBALS: ("eval",),
    Reflection.OWN_EXPORTS: frozenset({"this"}),
    Reflection.OWN_LOCALS: ("eval",),
    Reflection.MODULES: ("require", "createRequire"),
    Reflection.MEMBERS: (),
}


MODULE_SYSTEM = ModuleSystem(
    is_manifest=is_manifest,
    builtins=frozenset(LANGUAGE.split()),
    layout=JavaScriptResolver,
    zone=conventions.zone_of,
    reflection_words=_REFLECTION_WORDS,
    packages=conventions.PACKAGES,
    manifest_problem=manifest_problem,
    broken_bases=broken_bases,
    private_to_file=True,
    import_risk=conventions.import_risk,
    supply=JavaScriptDependencies,
)
