"""How JavaScript and TypeScript files form packages. A module is the path of its file."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from deburr.core.caching import cache_method
from deburr.core.facts import Definition, Import, Outline, Timing, export_key, is_export_key
from deburr.languages.frameworks import Conventions, file_globs
from deburr.languages.javascript.conventions import ANY_PACKAGE, APPLICATIONS, HOSTED_NAMES, TOOLS
from deburr.languages.javascript.files import SUFFIX, stem
from deburr.languages.javascript.manifests import NpmPackage, joined, strings_in, table
from deburr.languages.javascript.marks import DEFAULT, GLOBAL, NAMED_IN_DECLARATIONS
from deburr.languages.javascript.resolution import SpecifierResolver
from deburr.languages.resolver import FileRole, ModuleResolver, Resolution, WorkspaceFiles

_MAIN = re.compile(r"(?:(?:src|server|backend|bin)/)?(?:index|main|server|app|cli|www)")
_HOSTED_FOLDER = re.compile(r"(?:^|/)(?:routes|pages|api|functions|lambdas?|handlers)/")
_SERVED = re.compile(r"(?:^|/)(?:public|static|assets|www|js)/")
# The globs of these tools cover the whole project, and keep none of it in use.
_CHECKERS = re.compile(
    r"[jt]sconfig|lint|prettier|tailwind|jest|vite|biome|knip|package\.json|turbo|nodemon|nyc|c8rc"
    r"|sonar|\.github/|\.vscode/|cov|uno|deno\.|nx\.|project\.json|angular\.json|typedoc|spell"
)
_KEEPS_IMPORTS = ("verbatimModuleSyntax", "preserveValueImports", "importsNotUsedAsValues")
_WRITES_DECLARATIONS = ("declaration", "composite", "emitDeclarationOnly")
_GENERATED_COMPONENT = re.compile(
    r"(?:^|/)(?:components/(?:ui|shadcn)/[a-z][^/]*(?:/[^/]+)?|hooks/use-toast\.ts)$"
)
_GENERATOR_DEPENDENCIES = frozenset(
    {"class-variance-authority", "@radix-ui/react-slot", "radix-ui", "reka-ui", "bits-ui"}
)
_DEEP_IMPORT = "its package has no `exports`, so others may import any of its files"


class JavaScriptResolver(ModuleResolver):
    def __init__(self, workspace: WorkspaceFiles) -> None:
        self._workspace, self._modules = workspace, SpecifierResolver(workspace)
        self._conventions = cache(_conventions_of)
        self._entries = cache_method(self._entries_of)
        self._roles = cache_method(self._role_of)

    def resolve(self, importer: str, module: str) -> Resolution:
        return self._modules.resolve(importer, module)

    def files(self, module: str) -> tuple[str, ...]:
        return (module,)

    def module_name(self, path: str) -> str:
        return stem(path).removesuffix("/index").rpartition("/")[2]

    def member_key(self, name: str) -> str:
        return export_key(name)

    def star_takes(self, key: str) -> bool:
        return is_export_key(key) and key != export_key(DEFAULT)

    def named_by(self, text: str, origin: str) -> Iterable[tuple[str, tuple[str, ...]]]:
        if "/" not in text and "." not in text:
            return ()
        path, _, name = text.partition(":")
        names = (name,) if name.isidentifier() else ()
        found = [*self._named(path, origin), *self._in_named_folder(path, origin)]
        return [(file, names) for file in dict.fromkeys(found)]

    def _in_named_folder(self, text: str, origin: str) -> list[str]:
        """A library that is given a folder, of models or migrations, loads what is in it."""
        if "/" not in text or text.rstrip("/").endswith(("src", ".")) or _CHECKERS.search(origin):
            return []
        own = posixpath.dirname(origin)
        starts = [own] if text[0] == "/" else [own, self._modules.package_of(origin).folder]
        folders = {joined(start, text.lstrip("/")) for start in starts} - {own, ""}
        return [
            file for folder in sorted(folders) for file in self._modules.files.directly_in(folder)
        ]

    def _globbed(self, text: str, origin: str) -> list[str]:
        narrow = re.sub(r"\b(?:src|lib|app|[cm]?[jt]sx?|vue)\b|\W", "", text)
        wanted = narrow and SUFFIX.search(text.rstrip("}").replace(",", "."))
        tail = re.sub(r"^[./]*(?:dist/|build/)?", "", text)
        files = self._modules.files
        return files.ending_in(tail) if wanted and not _CHECKERS.search(origin) else []

    def _named(self, text: str, origin: str) -> list[str]:
        modules, package = self._modules, self._modules.package_of(origin)
        if "*" in text:
            return self._globbed(text, origin)
        has_suffix = SUFFIX.search(text)
        if not has_suffix and (text.startswith("/") or not text.strip("./")):
            return []
        for folder in (posixpath.dirname(origin), package.folder):
            # A hosting config names an export after its file: `src/orders.create`.
            for name in (text, text.rpartition(".")[0] if "/" in text or "handler" in text else ""):
                if name.strip("./") and (found := modules.at(joined(folder, name.lstrip("/")))):
                    return found
        if has_suffix:
            return modules.guessed(package, text)
        return list(modules.resolve(origin, text).modules) if text[0] in "@~" else []

    def declared_entries(self) -> Iterator[str]:
        for package in self._modules.packages.values():
            yield from self._entries(package)

    def _entries_of(self, package: NpmPackage) -> frozenset[str]:
        targets = [*strings_in([package.exports, package.data.get("bin")]), *package.mains]
        if package.published and not (package.exports or package.mains):
            targets.append("index")
        return frozenset(self._modules.inside(package, targets))

    def _is_library(self, package: NpmPackage, path: str) -> bool:
        kind = self._workspace.settings.kind_of(posixpath.dirname(path))
        return kind == "library" if kind else package.published

    def _is_public(self, package: NpmPackage, path: str) -> bool:
        entries = self._entries(package)
        if path in entries or package.broken:
            return True
        if not entries:
            # What its build offers is not known.
            return bool(package.exports or package.mains or not package.published)
        listed = tuple(strings_in(package.data.get("files")))
        open_to_all = listed and not package.exports and "bin" not in package.data
        return bool(open_to_all) and file_globs(listed).match_file(_inner(package, path))

    def role(self, path: str) -> FileRole:
        return self._roles(path)

    def _role_of(self, path: str) -> FileRole:
        package = self._modules.package_of(path)
        inner, (applications, tools) = _inner(package, path), self._conventions(package)
        options, library = self._modules.options_of(path), self._is_library(package, path)
        role = applications.applied(FileRole(package.folder), inner)
        if _is_named_after_a_tool(package, inner):
            role = role._replace(loaded=True, keeps_names=True)
        typed = path.endswith(("ts", "tsx"))
        hosted = _HOSTED_FOLDER.search(inner)
        return tools.applied(role, inner)._replace(
            read_names=HOSTED_NAMES if hosted else (),
            main=role.loaded or bool(_MAIN.fullmatch(stem(inner))),
            shipped=library and bool(self._entries(package) or self._is_public(package, path)),
            public=library and self._is_public(package, path),
            from_kit=bool(_GENERATED_COMPONENT.search(path))
            and not _GENERATOR_DEPENDENCIES.isdisjoint(package.dependencies),
            rejects_unused=typed and bool(options.options.get("noUnusedLocals")),
            elides_imports=typed and options.options.keys().isdisjoint(_KEEPS_IMPORTS),
            may_keep_imports=options.partial,
        )

    def refined(self, path: str, outline: Outline) -> Outline:
        package, role = self._modules.package_of(path), self.role(path)
        options = self._modules.options_of(path).options
        factories = {str(options.get(key)) for key in ("jsxFactory", "jsxFragmentFactory")}
        keep_all = path.endswith(".d.ts")
        declares = role.may_keep_imports or not options.keys().isdisjoint(_WRITES_DECLARATIONS)
        is_module = package.data.get("type") == "module" and not _SERVED.search(path)
        allows_deep_imports = role.shipped and not package.exports and "bin" not in package.data
        exported = {found.path for found in outline.imports if found.public}

        def definition(found: Definition) -> Definition:
            if keep_all:
                return replace(found, implicit=True)
            if (
                allows_deep_imports
                and not found.owner
                and (found.symbol in exported or not found.private)
            ):
                return replace(found, hold=_DEEP_IMPORT)
            return replace(found, hold="") if is_module and found.hold == GLOBAL else found

        def imported(found: Import) -> Import:
            if (found.public and (keep_all or allows_deep_imports)) or found.name in factories:
                return replace(found, purpose="it is there for code that is not in the workspace")
            if found.purpose == NAMED_IN_DECLARATIONS and not declares:
                return replace(found, purpose="")
            dropped = role.elides_imports and found.timing is Timing.CONDITIONAL and not found.local
            return replace(found, timing=Timing.NEVER) if dropped else found

        offered = tuple(found.key for found in outline.imports if found.public and keep_all)
        return replace(
            outline,
            definitions=tuple(map(definition, outline.definitions)),
            imports=tuple(map(imported, outline.imports)),
            uses=replace(outline.uses, imports=outline.uses.imports + offered),
        )


def _inner(package: NpmPackage, path: str) -> str:
    return path[len(package.folder) :].lstrip("/")


def _is_named_after_a_tool(package: NpmPackage, inner: str) -> bool:
    """As `vercel.ts` is, beside a manifest with `@vercel/config` among its tools."""
    name = inner.partition(".")[0]
    tools = table(package.data.get("devDependencies")) if "/" not in inner else ()
    return any(name == tool.lstrip("@").partition("/")[0] != "types" for tool in tools)


def _conventions_of(package: NpmPackage) -> tuple[Conventions, Conventions]:
    # With no manifest to name the framework, Next's file names are distinctive enough.
    declared = package.dependencies if package.data else {*package.dependencies, "next"}
    keys = declared | {ANY_PACKAGE}
    applications, tools = (
        Conventions(convention for key, convention in table.items() if key in keys)
        for table in (APPLICATIONS, TOOLS)
    )
    return applications, tools
