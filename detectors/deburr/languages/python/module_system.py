"""How Python's files, imports and exports work."""

import builtins
import re

from deburr.core.facts import FileFlag, Outline
from deburr.languages.module_system import ModuleSystem, Privacy
from deburr.languages.packages import toml_problem
from deburr.languages.python import conventions
from deburr.languages.python.dependencies import PythonDependencies
from deburr.languages.python.manifests import is_manifest
from deburr.languages.python.packages import PACKAGES, REFLECTION_WORDS
from deburr.languages.python.resolver import PythonResolver

# `package.module:name`, as a WSGI or ASGI server is given it.
_APPLICATION = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_]\w*")
_COLLECTED_BY_TESTS = re.compile(
    r"(?i)_*(?:test|setup|teardown|pytest|load_tests)|.*tests?(?:case)?$"
)


def _has_unlisted_members(path: str, outline: Outline) -> bool:
    bound = {
        *(definition.symbol for definition in outline.definitions),
        *(found.key for found in outline.imports),
        *outline.other_names,
    }
    return "__getattr__" in bound or "__path__" in bound or outline.has(FileFlag.LOADS_ANY_MODULE)


def _extends_package(outline: Outline) -> bool:
    return any(path.startswith("__path__") for path in outline.uses.paths)


MODULE_SYSTEM = ModuleSystem(
    resolver=PythonResolver,
    zone=conventions.zone_of,
    dependencies=PythonDependencies,
    registry_readers=frozenset({"metadata", "create_all", "Migrate", "configure_mappers"}),
    router_factories={"fastapi": "APIRouter", "flask": "Blueprint", "quart": "Blueprint"},
    is_manifest=is_manifest,
    manifest_problem=toml_problem,
    package_file="__init__.py",
    build_script="setup.py",
    is_program_name=lambda text: bool(_APPLICATION.fullmatch(text)),
    hosts_import_main_file=True,
    config_is_variables=True,
    builtins=frozenset(dir(builtins)) | {"__file__", "__path__", "__class__"},
    privacy=Privacy.NONE,
    is_special_method=lambda name: name.startswith("__"),
    modules_are_values=True,
    name_attribute="__name__",
    members_attribute="__dict__",
    nested_packages=True,
    shared_search_path=True,
    has_unlisted_members=_has_unlisted_members,
    extends_package=_extends_package,
    imports_are_members=True,
    star_imports_rebind=True,
    imports_load_files=True,
    has_side_effect_imports=False,
    type_imports_are_optional=True,
    import_risk=conventions.import_risk,
    submodules_bound=conventions.submodules_bound,
    reflection_words=REFLECTION_WORDS,
    query_functions=frozenset({"query", "eval", "evaluate", "sql", "from_formula", "read_sql"}),
    packages=PACKAGES,
    outside_base=conventions.outside_base,
    is_collected_by_tests=lambda name: bool(_COLLECTED_BY_TESTS.match(name)),
)
