"""How Python's files, imports and exports work."""

import builtins

from deburr.languages.module_system import ModuleSystem
from deburr.languages.packages import toml_problem
from deburr.languages.python import conventions
from deburr.languages.python.dependencies import PythonDependencies
from deburr.languages.python.manifests import is_manifest
from deburr.languages.python.packages import PACKAGES, REFLECTION_WORDS
from deburr.languages.python.resolver import PythonResolver

MODULE_SYSTEM = ModuleSystem(
    is_manifest=is_manifest,
    builtins=frozenset(dir(builtins)) | {"__file__", "__path__", "__class__"},
    layout=PythonResolver,
    zone=conventions.zone_of,
    reflection_words=REFLECTION_WORDS,
    packages=PACKAGES,
    manifest_problem=toml_problem,
    explicit_exports=False,
    import_risk=conventions.import_risk,
    submodules_bound=conventions.submodules_bound,
    outside_base=conventions.outside_base,
    supply=PythonDependencies,
)
