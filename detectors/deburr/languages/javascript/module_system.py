"""How JavaScript's files, imports and exports work."""

import re

from deburr.core.evidence import Reflection
from deburr.core.facts import FileFlag, Outline
from deburr.languages.javascript import conventions
from deburr.languages.javascript.dependencies import JavaScriptDependencies
from deburr.languages.javascript.globals import LANGUAGE
from deburr.languages.javascript.manifests import broken_bases, is_manifest, manifest_problem
from deburr.languages.javascript.resolver import JavaScriptResolver
from deburr.languages.module_system import ModuleSystem, Privacy

_REFLECTION_WORDS = {
    Reflection.OWN_GLOBALS: ("eval",),
    Reflection.OWN_EXPORTS: frozenset({"this"}),
    Reflection.OWN_LOCALS: ("eval",),
    Reflection.MODULES: ("require", "createRequire"),
    Reflection.MEMBERS: (),
}
# SvelteKit's and React Router's.
_ROUTE_TYPES = re.compile(r"[./]+(?:\$types(?:\.js)?|\+types(?:/.*)?)")


def _has_unlisted_members(path: str, outline: Outline) -> bool:
    """True of a component, a declaration file, a plain script and a file with no known export."""
    is_plain_code = path.endswith(("js", "ts", "sx")) and not path.endswith(".d.ts")
    has_exports = any(found.public for found in outline.imports) or any(
        not definition.private for definition in outline.definitions
    )
    return not is_plain_code or not has_exports or outline.has(FileFlag.SHARES_NAMES)


MODULE_SYSTEM = ModuleSystem(
    resolver=JavaScriptResolver,
    zone=conventions.zone_of,
    dependencies=JavaScriptDependencies,
    is_manifest=is_manifest,
    manifest_problem=manifest_problem,
    broken_bases=broken_bases,
    manifest_affects_imports=True,
    tools_import_files=True,
    builtins=frozenset(LANGUAGE.split()),
    privacy=Privacy.FILE,
    default_export="default",
    hides_from_reflection=lambda method: method.name.startswith("#"),
    private_sigil="#",
    modules_are_values=True,
    modules_may_be_objects=True,
    has_unlisted_members=_has_unlisted_members,
    imports_load_files=True,
    imports_are_strings=True,
    is_generated_types=lambda module: bool(_ROUTE_TYPES.fullmatch(module)),
    implicit_use_setting=re.compile(rb"(?i)jsx\w*(?:factory|fragment|inject)|pragma"),
    import_risk=conventions.import_risk,
    reflection_words=_REFLECTION_WORDS,
    packages=conventions.PACKAGES,
    router_factories={"express": "Router"},
    test_functions=("describe", "it", "test", "suite", "assert"),
)
