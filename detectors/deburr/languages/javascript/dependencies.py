"""What a JavaScript or TypeScript package gets from outside its own source."""

import json
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from deburr.core.facts import Import
from deburr.languages.dependencies import Dependencies, MissingImport, Requirement
from deburr.languages.javascript.files import SUFFIX
from deburr.languages.javascript.globals import is_global
from deburr.languages.javascript.manifests import (
    NpmPackage,
    folders_above,
    joined,
    mapped,
    read_compiler_options,
    read_packages,
    table,
)
from deburr.languages.javascript.resolution import ASSET, package_name
from deburr.languages.known_packages import ANY_COMMAND

_AUTO_IMPORTS = re.compile(r"nuxt.*|nitro.*|.*auto-import.*|wxt|webdriverio|@wdio/.*|.*cucumber.*")
_GENERATED = re.compile(
    r"(?i)generated|\bgen\b|\b(?:dist|build|out|pkg|target|node_modules|vendor)/|[$+]types|/\.\w"
    r"|local|secret|aws-exports|amplify|\*|[?!]"
)
_OTHER_SUFFIX = re.compile(
    r"\.(?:mdx?|astro|html?|g(?:raph)?ql|ya?ml|txt|node|glsl|pdf|csv|sql|\w?otf|webm|ogg"
    r"|toml|xml|hbs|ejs|glb|gltf|hdr|coffee|po|ftl|properties|ini|proto|wgsl|vert|frag|sol|py|sh)$"
)
_NPM_NAME = re.compile(r"(?:@[a-z\d][\w.-]*/)?[a-z\d][a-z\d._-]*")
# A host or a framework provides these.
_HOSTED = re.compile(
    r"vscode|electron|k6|meteor|atom|bun|aws-sdk|@aws-sdk/.*|aws-lambda|server-only|client-only"
    r"|@(?:theme|site|generated|docusaurus|env|jest|expo|vue|ember|glimmer)(?:/.*)?|styled-jsx|h3|estree"
)
# Peers of other packages, plug-ins, drivers and tools.
_USED_WITHOUT_IMPORT = re.compile(r"""
    (tailwind|post|uno|lightning)css | sass(-embedded)? | node-sass | less | stylus | styled-jsx
  | @(tailwindcss|iconify-json|unocss)/.* | postcss-.* | cssnano | .*polyfill.*
  | .*(plugin|preset|loader|config|lint|prettier|babel|webpack|cli$|adapter|driver).*
  | .*(jest|runtime|swc).* | @tiptap/.* | nativewind | @react-native/.* | @react-navigation/native
  | react-native(-(web|windows|macos|screens|safe-area-context|gesture-handler|reanimated|svg))?
  | @react-native-firebase/.* | react-native-.*(splash|flipper|code-push).*
  | react-native-(worklets|dotenv|url-polyfill) | expo(-(router|dev-\w+|updates|splash-screen))?
  | expo-(system-ui|build-properties|insights|modules-\w+|constants|linking|font|asset)
  | @(types|emotion|angular|capacitor\w*|nestjs|testing-library|swc|popperjs|opentelemetry)/.*
  | react(-dom|-is|-scripts|-refresh)? | vue | svelte | next | typescript | tslib | core-js | rxjs
  | zone\.js | reflect-metadata | class-(transformer|validator) | pg(-hstore)? | mysql2?
  | (better-)?sqlite3 | tedious | sharp | graphql | prisma | @prisma/client | autoprefixer
  | critters | encoding | bufferutil | pino-pretty | utf-8-validate | ejs | pug | hbs | buffer
  | process | util | events | prop-types | jquery | esbuild | terser
""", re.VERBOSE)  # fmt: skip
# The code that these frameworks generate imports the package.
_LOADED_BY = {
    "vue-router": ("nuxt", "vitepress", "unplugin-vue-router"),
    "pinia": ("@pinia/nuxt",),
    "isbot": ("@react-router/dev", "@remix-run/dev"),
    "@mdx-js/react": ("@docusaurus/core", "@next/mdx"),
    "prism-react-renderer": ("@docusaurus/core",),
}
_NATIVE_MODULE = re.compile(r"native|\bexpo\b")
_RUNS_ON_DENO = re.compile(r"(?:^|/)(?:supabase/functions|netlify/edge-functions)/")
# For a project with no lockfile: each is a peer of the packages whose names match.
_PEER_OF = {
    "date-fns": "day-picker|date-?picker|date-fns-|date-range",
    "dayjs": "date-?picker|antd",
    "moment": "date-?picker|moment-|calendar",
    "chart.js": "chartjs",
    "three": "three[/-]",
    "leaflet": "leaflet",
    "zod": r"^ai$|ai-sdk|zod|t3-oss|modelcontextprotocol",
    "nodemailer": "next-auth|mailer",
    "passport": "passport",
    "@fastify/static": "@nestjs/",
    "@stripe/stripe-js": "react-stripe",
    "@supabase/supabase-js": "@supabase/",
}


class JavaScriptDependencies(Dependencies):
    pages_share_names = True

    @cached_property
    def _packages(self) -> dict[str, NpmPackage]:
        return read_packages(self.manifests)

    @cached_property
    def _aliases(self) -> dict[str, list[tuple[str, dict[str, object]]]]:
        return {at: found.aliases for at, found in read_compiler_options(self.manifests).items()}

    @cached_property
    def _auto_imports(self) -> set[str]:
        packages = self._packages.values()
        return {p.folder for p in packages if any(map(_AUTO_IMPORTS.fullmatch, p.dependencies))}

    def _package(self, path: str) -> NpmPackage:
        return next(self._packages[at] for at in folders_above(path) if at in self._packages)

    def is_global(self, path: str, name: str) -> bool:
        # The grammar takes the type argument of a tagged template for a comparison.
        if name in ("number", "string", "boolean", "bigint") and path.endswith((".ts", ".tsx")):
            return True
        return is_global(name) or self._package(path).folder in self._auto_imports

    def may_be_global(self, name: str) -> bool:
        return not name[0].islower()

    def may_have_program(self, launcher: str, program: str) -> bool:
        # Next's standalone build writes this file.
        is_server = program.rpartition("/")[2] == "server.js"
        packages = self._package(launcher), self._package(program.removeprefix("./"))
        is_built = is_server and any("next" in package.dependencies for package in packages)
        return is_built or super().may_have_program(launcher, program)

    def declares(self, path: str, package: str) -> bool:
        return package in self._package(path).dependencies or not _NPM_NAME.fullmatch(package)

    def with_unknown_peers(self, manifest: str) -> list[str]:
        declared = table(self._package(manifest).data.get("dependencies"))
        return [name for name in declared if name not in ("react", "react-dom")]

    def packages_of(self, module: str) -> list[str]:
        return [package_name(module.removeprefix("npm:"))]

    def find_missing(self, path: str, found: Import, *, parent: bool) -> MissingImport | None:
        module = found.module
        package, name = self._package(path), package_name(module)
        places = self._places(path, module)
        # Where an alias leads nowhere, the compiler looks for a package.
        if places and name not in package.dependencies:
            return self._missing_file(module, places)
        if not package.dependencies or package.broken or not _NPM_NAME.fullmatch(name):
            return None
        typed = f"@types/{name.lstrip('@').replace('/', '__')}"
        own = any(other.name == name for other in self._packages.values())
        if own or {name, typed} & package.dependencies or _HOSTED.fullmatch(name):
            return None
        return MissingImport(name, certain=self._is_surely_absent(path, name))

    def _is_surely_absent(self, path: str, name: str) -> bool:
        locks = [one for one in self.known_for(path, "javascript") if one.are_importable]
        if _RUNS_ON_DENO.search(path) or any(name in one.by_name for one in locks):
            return False
        # A part of a declared package, or of its family, is installed with it.
        is_related = _family(name) in map(_family, self._package(path).dependencies)
        return bool(locks) or not is_related or _family(name) in ("react", "radix")

    def _missing_file(self, module: str, places: list[str]) -> MissingImport | None:
        # An import map leads to packages and URLs too.
        is_remote = any(":" in place for place in places)
        if is_remote or _GENERATED.search(module) or _OTHER_SUFFIX.search(module):
            return None
        for folder in filter(None, map(self.ignored_by_accident, places)):
            # A build may write to `lib/` beside its manifest.
            if posixpath.dirname(folder[:-1]) not in self._packages or module.startswith("@/"):
                return MissingImport(ignored_folder=folder)
        return None if any(map(self._may_exist_elsewhere, places)) else MissingImport()

    def _places(self, importer: str, module: str) -> list[str]:
        """Where the module would be, if it is one of the project's own."""
        if module.startswith("."):
            return [joined(posixpath.dirname(importer), module)]
        return [
            joined(base, target)
            for folder in folders_above(importer)
            for base, keys in self._aliases.get(folder, ())
            for target in mapped({key: to for key, to in keys.items() if key != "*"}, module)
        ]

    def _may_exist_elsewhere(self, path: str) -> bool:
        stem = SUFFIX.sub("", path)
        forms = (f"{one}.{end}" for one in (stem, f"{stem}/index") for end in ("js", "ts", "tsx"))
        outside = path.startswith("../") or _GENERATED.search(path.rpartition("src/")[2])
        return bool(outside) or self.has_file(path) or any(map(self.is_ignored, forms))

    def may_be_generated(self, path: str, found: Import) -> bool:
        """A bundler decides what `./logo.svg` or `./worker?raw` exports."""
        return bool(ASSET.fullmatch(found.module) or re.search(r"[?!]", found.module))

    def requirements(self) -> Iterator[Requirement]:
        for package in self._packages.values():
            rest = {key: v for key, v in package.data.items() if "dependencies" not in key.lower()}
            words = set(re.findall(r"[@\w./-]+", json.dumps(rest)))
            commands = " ".join(map(str, table(package.data.get("scripts")).values()))
            manifest = joined(package.folder, "package.json")
            needed = self._needed_by_others(package, manifest, commands)
            for name in table(package.data.get("dependencies")):
                named = name in map(package_name, words) or name.rpartition("/")[2] in commands
                if not (named or name in needed or _USED_WITHOUT_IMPORT.fullmatch(name)):
                    yield Requirement(manifest, name, frozenset({name}), package.folder)

    def _needed_by_others(self, package: NpmPackage, manifest: str, commands: str) -> set[str]:
        """The dependencies that are peers or parts of others, or whose commands a script runs."""
        known, declared = self.known_for(manifest, "javascript"), package.dependencies
        run = set(re.findall(r"[\w.-]+", commands))
        needed = {name for name in declared if _is_loaded_by_framework(name, declared, run)}
        for name, facts in ((n, one.by_name.get(n)) for one in known for n in declared):
            needed |= facts.uses if facts else set()
            if facts and not facts.commands.isdisjoint({*run, ANY_COMMAND}):
                needed.add(name)
        if not any(one.knows_peers for one in known):
            needed.update(name for name in declared if _may_be_peer(name, declared))
        return needed


def _is_loaded_by_framework(name: str, declared: set[str], commands: set[str]) -> bool:
    scope = name.partition("/")[0] if name.startswith("@") else ""
    if scope and (scope[1:] in commands or f"{scope}/nuxt" in declared):
        return True
    return not declared.isdisjoint(_LOADED_BY.get(name, ()))


def _may_be_peer(name: str, declared: set[str]) -> bool:
    """`react-quill` needs `quill`, and `socket.io-client` needs nothing of `socket.io`."""
    pattern = _PEER_OF.get(name, rf"[-/]{re.escape(name)}\b|^@{re.escape(name)}/")
    others = (one for one in declared if one != name and not one.startswith("@types/"))
    # Native modules often have each other as peers.
    return bool(_NATIVE_MODULE.search(name)) or any(re.search(pattern, other) for other in others)


def _family(name: str) -> str:
    return re.split("[/-]", name.lstrip("@"))[0]
