"""What `package.json` and `tsconfig.json` say."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct

from deburr.languages.ignores import IGNORE_FILE, ignore_verdicts

_MANIFEST = re.compile(
    r"(?:.*/)?(?:package|vercel|deno|import_map|[jt]sconfig[^/]*|[^/]*tsconfig)\.jsonc?"
)
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n\r]*|/\*.*?\*/', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:\\.|[^"\\\n])*")|,(?=\s*[}\]])')
# Above the workspace, in a package, or in a folder such as `.nuxt` that a tool writes.
_NOT_OURS = re.compile(r"(?:^|/)(?:\.[^/]+|node_modules)/")
_MAIN_FIELDS = ("main", "module", "browser", "types", "typings", "source", "svelte", "react-native")
_LIBRARY_FIELDS = ("exports", "files", "types", "typings", "publishConfig", "peerDependencies")

Json = dict[str, Any]


def is_manifest(path: str) -> bool:
    return path.endswith((".json", ".jsonc")) and bool(_MANIFEST.fullmatch(path))


def joined(*steps: str) -> str:
    """The workspace's root is ""."""
    path = posixpath.normpath("/".join(step for step in steps if step))
    return "" if path == "." else path


def folders_above(path: str) -> Iterator[str]:
    while path:
        path = path.rpartition("/")[0]
        yield path


def parsed(content: str, *, is_plain: bool = False) -> Json | None:
    """A tool writes plain JSON, which is much quicker to read."""
    try:
        return table(json.loads(content)) if is_plain else _loaded(content)
    except (ValueError, RecursionError):
        return None


def manifest_problem(path: str, content: str) -> str:
    try:
        _loaded(content)
    except (ValueError, RecursionError) as error:
        return str(error)
    return ""


def _loaded(content: str) -> Json:
    """These files may have comments and trailing commas, or be empty."""
    bare = _NOT_JSON.sub(lambda found: found[1] or "\n" * found[0].count("\n"), content)
    value = json.loads(_TRAILING_COMMA.sub(r"\1", bare) if bare.strip() else "{}")
    if not isinstance(value, dict):
        raise ValueError("it holds no object")
    return value


def table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def strings_in(value: object) -> Iterator[str]:
    stack = [value]
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | list):
            stack += item.values() if isinstance(item, dict) else item


def mapped(patterns: Json, specifier: str) -> Iterator[str]:
    """The targets of every key that matches. A `*` in a key carries over."""
    for pattern, targets in patterns.items():
        head, star, tail = (f"{pattern}*" if pattern.endswith("/") else pattern).partition("*")
        if specifier == pattern or (
            star and specifier.startswith(head) and specifier.endswith(tail)
        ):
            middle = specifier[len(head) : len(specifier) - len(tail)]
            for target in strings_in(targets):
                yield target + middle if target.endswith("/") else target.replace("*", middle)


class NpmPackage(Struct, eq=False, dict=True):
    folder: str
    data: Json = {}
    # Its manifest can't be read, so anything in it may be published.
    broken: bool = False
    # Its own, and those of the packages around it.
    dependencies: set[str] = set()

    @property
    def name(self) -> str:
        return str(self.data.get("name", ""))

    @cached_property
    def exports(self) -> Json:
        """By subpath."""
        exports = self.data.get("exports")
        by_subpath = any(key.startswith(".") for key in table(exports))
        if by_subpath:
            return table(exports)
        return {".": exports} if exports else {}

    @cached_property
    def mains(self) -> list[str]:
        return list(strings_in([self.data.get(key) for key in _MAIN_FIELDS]))

    @cached_property
    def published(self) -> bool:
        """`npm init` gives an application a name and a `main` too, but then it is started."""
        if self.data.get("private") or not self.name:
            return self.broken
        started = not table(self.data.get("scripts")).keys().isdisjoint(("start", "dev"))
        return any(key in self.data for key in _LIBRARY_FIELDS) or not started


def read_packages(manifests: Mapping[str, str]) -> dict[str, NpmPackage]:
    packages = {"": NpmPackage("")}
    for path, content in manifests.items():
        folder, _, name = path.rpartition("/")
        if name == "package.json":
            data = parsed(content)
            packages[folder] = NpmPackage(folder, data or {}, broken=data is None)
    for folder, package in sorted(packages.items()):
        for key, value in package.data.items():
            if key.lower().endswith("dependencies"):
                package.dependencies.update(table(value))
        if joined(folder, "vercel.json") in manifests:
            package.dependencies.add("vercel")
        if outer := next((packages[f] for f in folders_above(folder) if f in packages), None):
            package.dependencies |= outer.dependencies
    return packages


class CompilerOptions(Struct):
    """Those of all the configs in one folder, each with the configs that it extends."""

    # Each table of `paths`, with the folder that its targets count from.
    aliases: list[tuple[str, Json]] = []
    base_folders: list[str] = []
    options: Json = {}
    # A config that it extends is outside the workspace, and may set anything.
    partial: bool = False


def read_compiler_options(manifests: Mapping[str, str]) -> dict[str, CompilerOptions]:
    configs = _configs(manifests)
    by_folder: dict[str, CompilerOptions] = {}
    for path in filter(_is_config, configs):
        found = by_folder.setdefault(posixpath.dirname(path), CompilerOptions())
        chain = _extends_chain(path, configs)
        found.partial |= any(step not in configs for step in chain)
        levels = [
            (posixpath.dirname(step), table(configs[step].get("compilerOptions")))
            for step in chain
            if step in configs
        ]
        bases = [
            joined(at, str(options["baseUrl"])) for at, options in levels if "baseUrl" in options
        ]
        found.base_folders += bases[:1]
        for at, options in levels:
            found.aliases.append((bases[0] if bases else at, table(options.get("paths"))))
            found.options |= {key: value for key, value in options.items() if value}
        found.aliases.append((levels[0][0], table(configs[path].get("imports"))))
    return by_folder


def broken_bases(manifests: Mapping[str, str]) -> dict[str, str]:
    """The configs that extend a file of the project's own which can't be read, and why."""
    configs, problems = _configs(manifests), {}
    for path in sorted(filter(_is_config, configs)):
        # A base that is itself a config is checked separately.
        for step in (s for s in _extends_chain(path, configs) if s == path or not _is_config(s)):
            for name, base in _bases(step, configs).items():
                if name.startswith(("./", "../")) and (problem := _problem_of(base, manifests)):
                    problems[path] = f"it extends {base}, which {problem}"
    return problems


def _problem_of(base: str, manifests: Mapping[str, str]) -> str:
    if base in manifests:
        problem = "" if is_manifest(base) else manifest_problem(base, manifests[base])
        return problem and f"does not parse: {problem}"
    if _NOT_OURS.search(base) or _is_ignored(base, manifests):
        return ""
    # A file of another name is among the manifests only if it has them.
    return "is missing" if is_manifest(base) else "is missing or has no `compilerOptions`"


def _is_ignored(path: str, manifests: Mapping[str, str]) -> bool:
    return any(
        ignore_verdicts(text)(posixpath.relpath(path, folder or "."))
        for folder in folders_above(path)
        if (text := manifests.get(joined(folder, IGNORE_FILE)))
    )


def _configs(manifests: Mapping[str, str]) -> dict[str, Json]:
    """A config can extend a file of any name."""
    return {path: parsed(text) or {} for path, text in manifests.items() if ".json" in path}


def _is_config(path: str) -> bool:
    return is_manifest(path) and not path.endswith(("package.json", "vercel.json"))


def _extends_chain(path: str, configs: Mapping[str, Json]) -> list[str]:
    chain = [path]
    for step in chain:
        chain += [base for base in _bases(step, configs).values() if base not in chain]
    return chain


def _bases(path: str, configs: Mapping[str, Json]) -> dict[str, str]:
    """The files that it extends, by the names that it gives them."""
    names, folder = strings_in(configs.get(path, {}).get("extends")), posixpath.dirname(path)
    return {
        name: joined(folder, name if name.endswith((".json", ".jsonc")) else f"{name}.json")
        for name in names
    }
