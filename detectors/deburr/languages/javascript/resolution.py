"""Which files a module specifier means."""

import posixpath
import re
from collections.abc import Iterable

from deburr.languages.javascript.files import Files, stem
from deburr.languages.javascript.manifests import (
    CompilerOptions,
    NpmPackage,
    folders_above,
    joined,
    mapped,
    read_compiler_options,
    read_packages,
    table,
)
from deburr.languages.javascript.marks import OWN_MODULE
from deburr.languages.resolver import Origin, Resolution, WorkspaceFiles

_STANDARD = re.compile(
    r"""(?:node|bun):.* | (?:assert|async_hooks|buffer|child_process|cluster|console|constants
    |crypto|dgram|dns|domain|events|fs|http2?|https|inspector|module|net|os|path|perf_hooks|process
    |punycode|querystring|readline|repl|stream|string_decoder|timers|tls|tty|url|util|v8|vm
    |worker_threads|zlib|diagnostics_channel|trace_events|wasi|sys)(?:/\w+)?""",
    re.VERBOSE,
)
ASSET = re.compile(
    r".*\.(?:s?css|sass|less|styl|json|svg|png|jpe?g|gif|webp|avif|ico|mp[34]|wav|woff2?|ttf|wasm)"
)
_PACKAGE_NAME = re.compile(r"(?:@[^/]*/)?[^/]*")
_NO_OPTIONS = CompilerOptions()


class SpecifierResolver:
    def __init__(self, workspace: WorkspaceFiles) -> None:
        self.files = Files(workspace.files)
        self.packages = read_packages(workspace.manifests)
        self._options = read_compiler_options(workspace.manifests)
        self._named: dict[str, list[NpmPackage]] = {}
        for package in self.packages.values():
            self._named.setdefault(package.name, []).append(package)
        self._known: dict[tuple[str, str], Resolution] = {}

    def package_of(self, path: str) -> NpmPackage:
        found = (self.packages[folder] for folder in folders_above(path) if folder in self.packages)
        return next(found, self.packages[""])

    def options_of(self, path: str) -> CompilerOptions:
        return next(iter(self._options_above(path)), _NO_OPTIONS)

    def _options_above(self, path: str) -> list[CompilerOptions]:
        return [self._options[folder] for folder in folders_above(path) if folder in self._options]

    def resolve(self, importer: str, specifier: str) -> Resolution:
        if specifier == OWN_MODULE:
            return Resolution((importer,), Origin.WORKSPACE)
        key = posixpath.dirname(importer), specifier
        if key not in self._known:
            self._known[key] = self._resolve(
                importer, specifier.rpartition("!")[2].partition("?")[0]
            )
        return self._known[key]

    def _resolve(self, importer: str, specifier: str) -> Resolution:
        package, name = self.package_of(importer), package_name(specifier)
        if specifier.startswith("."):
            found = self.at(joined(posixpath.dirname(importer), specifier))
        else:
            found = self._aliased(importer, specifier) or self._in_workspace(specifier)
        if found:
            return Resolution(tuple(sorted(set(found))), Origin.WORKSPACE)
        if _STANDARD.fullmatch(specifier) or ASSET.fullmatch(specifier):
            return Resolution((), Origin.STANDARD)
        if name in package.dependencies or ":" in specifier:
            return Resolution((), Origin.THIRD_PARTY)
        if guessed := self.guessed(package, specifier):
            return Resolution(tuple(sorted(set(guessed))), Origin.UNCERTAIN)
        own = specifier.startswith((".", "@/", "~", "#", "/"))
        return Resolution((), Origin.WORKSPACE if own else Origin.THIRD_PARTY)

    def at(self, path: str) -> list[str]:
        """What the path means, with the sources of what a build would put there."""
        found = self.files.at(path)
        if path in self.packages:
            return found + self.entries(self.packages[path])
        package = self.package_of(path)
        inner = path.removeprefix(f"{package.folder}/" if package.folder else "")
        return found + self.files.built_into(package.folder, inner, guess=not found)

    def entries(self, package: NpmPackage, subpath: str = ".") -> list[str]:
        targets = list(mapped(package.exports, subpath))
        targets += [*package.mains, "index"] if subpath == "." else [subpath]
        return self.inside(package, targets)

    def inside(self, package: NpmPackage, targets: Iterable[str]) -> list[str]:
        paths = (joined(package.folder, target) for target in targets)
        return [
            file
            for path in paths
            for file in (self.files.at(path) if path in self.packages else self.at(path))
        ]

    def _aliased(self, importer: str, specifier: str) -> list[str]:
        package = self.package_of(importer)
        found = self.inside(package, mapped(table(package.data.get("imports")), specifier))
        for options in self._options_above(importer):
            paths = [joined(at, t) for at, keys in options.aliases for t in mapped(keys, specifier)]
            if package_name(specifier) not in package.dependencies or specifier.count("/"):
                paths += [joined(base, specifier) for base in options.base_folders]
            found = found or [file for path in paths for file in self._aliased_at(path)]
        return found

    def _aliased_at(self, path: str) -> list[str]:
        return self.at(path) if path in self.packages else self.files.at(path)

    def _in_workspace(self, specifier: str) -> list[str]:
        name = package_name(specifier)
        packages = self._named.get(name, ()) if name else ()
        return [
            file for one in packages for file in self.entries(one, f".{specifier[len(name) :]}")
        ]

    def guessed(self, package: NpmPackage, specifier: str) -> list[str]:
        """An alias that no manifest explains could mean any file whose path ends the same way."""
        steps = [step for step in specifier.lstrip("@~$#").split("/") if step.strip(".")]
        for start in range(len(steps)):
            tail = "/".join(steps[start:])
            # A relative path into a folder of data must not come down to "any file".
            if start and specifier.startswith(".") and not tail.strip("*/"):
                break
            if (stem(tail) != "index" or tail == specifier) and (
                found := self.files.ending_in(tail)
            ):
                return [path for path in found if self.package_of(path) is package] or found
        return []


def package_name(specifier: str) -> str:
    match = _PACKAGE_NAME.match(specifier)
    return match[0] if match else ""
