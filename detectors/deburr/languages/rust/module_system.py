"""How Rust's files, imports and exports work."""

from deburr.languages.module_system import ModuleSystem
from deburr.languages.packages import toml_problem
from deburr.languages.rust.dependencies import RustDependencies
from deburr.languages.rust.manifests import is_manifest
from deburr.languages.rust.purposes import import_doubt
from deburr.languages.rust.resolver import RustResolver
from deburr.languages.rust.vocabulary import PRELUDE
from deburr.languages.rust.zones import zone_of

MODULE_SYSTEM = ModuleSystem(
    is_manifest=is_manifest,
    builtins=PRELUDE,
    layout=RustResolver,
    zone=zone_of,
    manifest_problem=toml_problem,
    duck_typed=False,
    warns_of_unused=True,
    import_doubt=import_doubt,
    supply=RustDependencies,
)
