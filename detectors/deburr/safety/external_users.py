"""Users that a search of the repository can't find: unread files, packages and hosts."""

import re
from functools import cached_property

from deburr.core.caching import cache_method
from deburr.core.evidence import Reflection
from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, Import
from deburr.core.zone import Zone
from deburr.graph.module import Module
from deburr.languages.module_system import UnusedWarnings
from deburr.languages.registry import manifest_problems
from deburr.languages.resolver import Origin
from deburr.safety.corpus import Corpus, first

_NAMED_AS_CONFIG = re.compile(r"(?i)config/[^/]+|[^/]*(?:conf(?:ig)?|file|rc)\.\w+")


class ExternalUsers:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.why_module_is_missing = cache_method(self._why_module_is_missing)
        self.why_names_are_read = cache_method(self._why_names_are_read)
        self.why_methods_are_called = cache_method(self._why_methods_are_called)
        self.build_denies = cache_method(self._build_denies)
        self.unpickler = cache_method(self._unpickler)

    @cached_property
    def why_unread(self) -> str:
        """A file that might use any name which other files can see."""
        facts = self._corpus.facts
        unread = {p: facts[p].problem for p in facts if facts[p].outline.has(FileFlag.UNREADABLE)}
        unread |= {**self._corpus.repository.unread, **self._manifest_problems}
        return first(f"{path} might use it ({unread[path]})" for path in sorted(unread))

    def _build_denies(self, warnings: UnusedWarnings) -> bool:
        """Whether CI, a script or a config file passes the flag that makes warnings errors."""
        scripts = (file for file in self._corpus.source_files if file.path.endswith(".sh"))
        files = (*scripts, *self._corpus.other_files)
        return any(warnings.deny_flag.search(file.source.data) for file in files)

    @cached_property
    def _manifest_problems(self) -> dict[str, str]:
        return manifest_problems(self._corpus.manifests)

    def why_settings_are_unknown(self, module: Module) -> str:
        """A compiler's options decide which imports the compiled code needs."""
        return first(
            f"{path} might need it ({problem})"
            for path, problem in self._manifest_problems.items()
            if module.system.manifest_affects_imports and module.system.is_manifest(path)
        )

    def _why_module_is_missing(self, family: str) -> str:
        for module in self._corpus.modules.values():
            if (
                module.language.family == family
                and module.zone is Zone.PRODUCTION
                and not module.system.imports_are_paths
            ):
                for found, target in self._corpus.imports(module):
                    is_generated = module.system.is_generated_types(found.module)
                    lost = not (target.loads or found.path or found.optional or is_generated)
                    if lost and self._is_of_the_project(found, target.origin):
                        return f"`{found.module}`, which {module.path} imports, is missing"
        return ""

    def _is_of_the_project(self, found: Import, origin: Origin) -> bool:
        if origin is Origin.STANDARD:
            return False
        if origin is Origin.THIRD_PARTY:
            folder = f"{found.module.partition('.')[0]}/"
            rules = (text for path, text in self._corpus.manifests.items() if "gitignore" in path)
            return any(line.strip().lstrip("/") == folder for t in rules for line in t.splitlines())
        stem = found.module.strip(".").replace(".", "/").rpartition("/")[2]
        is_built = any(f"/{stem}." in f"/{file.path}" for file in self._corpus.other_files)
        is_asset = "/" in found.module and "." in found.module.rpartition("/")[2][:-3]
        return bool(stem) and not is_built and not is_asset

    def _why_names_are_read(self, module: Module) -> str:
        """Why a package or a host may look into this module."""
        if module.role.keeps_names:
            return "a framework loads its file, and may read its names"
        if module.system.tools_import_files:
            return self._why_tool_loads(module)
        if Reflection.CALLER_GLOBALS not in module.system.reflection_words:
            return ""
        if unknown := self.unknown_imports(module):
            return f"its module uses `{unknown[0].module}`, which may read its caller's names"
        free = self._corpus.links[module.path].dangling - module.outline.hinted(
            DynamicUse.IMPLICIT_NAME
        )
        return first(
            f"its module uses the undefined name `{name}`, so a host may run it"
            for name in sorted(free)
            if name.isidentifier()
        )

    def _why_tool_loads(self, module: Module) -> str:
        """A file that the project imports may also be a tool's config, or a file router's page."""
        if _NAMED_AS_CONFIG.fullmatch(module.path.removeprefix(module.role.project).lstrip("/")):
            return "a tool may load its file as config"
        if not module.role.read_names:
            return ""
        folder = module.path.rpartition("/")[0]
        for path, other in self._corpus.modules.items():
            beside = path.rpartition("/")[0] == folder and other.zone is Zone.PRODUCTION
            if beside and not self._corpus.importers(path):
                return f"nothing imports {path}, so a framework may load the files of that folder"
        return ""

    def unknown_imports(self, module: Module) -> list[Import]:
        """The imports of outside packages that may read their caller's names."""
        ignores_caller = module.system.packages.ignores_caller
        return [
            found
            for found, target in self._corpus.imports(module)
            if not target.loads and not found.module.startswith(".")
            if (found.member == EVERYTHING and target.origin is not Origin.STANDARD)
            or not ignores_caller(found.module, target.origin is Origin.STANDARD)
        ]

    def _unpickler(self, family: str) -> str:
        return first(
            module.path
            for module in self._corpus.modules.values()
            if module.language.family == family and module.zone is Zone.PRODUCTION
            if module.outline.has(FileFlag.UNPICKLES)
        )

    def _why_methods_are_called(self, family: str) -> str:
        """For an object that escapes, any package that may call methods is enough."""
        return first(
            f"`{found.module}` could call it, if it is given the object"
            for module in self._corpus.modules.values()
            if module.language.family == family and module.zone is not Zone.TEST
            for found, target in self._corpus.imports(module)
            if not target.loads and not found.path
            if not module.system.packages.ignores_methods(
                found.module, target.origin is Origin.STANDARD
            )
        )
