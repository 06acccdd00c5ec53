"""How Rust's files, imports and exports work."""

import re

from deburr.languages.module_system import ModuleSystem, Privacy, UnusedWarnings
from deburr.languages.packages import toml_problem
from deburr.languages.rust.dependencies import RustDependencies
from deburr.languages.rust.manifests import is_manifest
from deburr.languages.rust.purposes import implicit_use
from deburr.languages.rust.resolver import RustResolver
from deburr.languages.rust.vocabulary import PRELUDE
from deburr.languages.rust.zones import zone_of

_DENIES_WARNINGS = re.compile(rb"""(?:-D|--deny)[ =",']*(?:warnings|unused|dead.code)""")
_FIELD_OR_VARIANT = re.compile(r"\.([a-z_]\w*)\b(?!\(|::)|::([A-Z]\w*)")


def _fields_and_variants(code: str) -> set[str]:
    return {field or variant for field, variant in _FIELD_OR_VARIANT.findall(code)}


MODULE_SYSTEM = ModuleSystem(
    resolver=RustResolver,
    zone=zone_of,
    dependencies=RustDependencies,
    is_manifest=is_manifest,
    manifest_problem=toml_problem,
    manifest_affects_imports=True,
    builtins=PRELUDE,
    privacy=Privacy.MODULE_TREE,
    self_keyword="self",
    parent_keyword="super",
    root_keyword="crate",
    imports_are_paths=True,
    implicit_use=implicit_use,
    unused_warnings=UnusedWarnings(_DENIES_WARNINGS, _fields_and_variants),
    has_reflection=False,
    has_macros=True,
)
