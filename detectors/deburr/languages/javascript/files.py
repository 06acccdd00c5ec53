"""Finds the source files that a path could mean, as Node, TypeScript and the bundlers do."""

import re
from collections.abc import Iterable
from fnmatch import translate

from deburr.languages.frameworks import expanded
from deburr.languages.javascript.manifests import joined

SUFFIX = re.compile(r"(?:\.d)?\.(?:[cm]?[jt]s|[jt]sx|vue|svelte)$")
_PLATFORM = re.compile(r"\.(?:ios|android|native|web|windows|macos)$")
_BUILD_FLAVOUR = re.compile(r"(?:\.(?:min|esm?|cjs|umd|bundle|modern|module|dev|prod\w*))+$")
_OUTPUT = re.compile(
    r"\.?(?:dist|build|lib|out|output|es|esm|cjs|umd|types?|typings|bin)(?:[-_].*)?"
)
_SOURCE_FOLDERS = ("src", "source", "lib", "")


def stem(path: str) -> str:
    return SUFFIX.sub("", path)


class Files:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = sorted(paths)
        # Case is ignored, as it is on the machines where much of this code is written.
        self._by_stem: dict[str, list[str]] = {}
        self._by_name: dict[str, list[str]] = {}
        self._by_folder: dict[str, list[str]] = {}
        for path in self._paths:
            self._by_folder.setdefault(path.rpartition("/")[0], []).append(path)
            name = stem(path).lower()
            for key in dict.fromkeys((name, _PLATFORM.sub("", name))):
                self._by_stem.setdefault(key, []).append(path)
        for name in self._by_stem:
            for key in dict.fromkeys((name, name.removesuffix("/index"))):
                self._by_name.setdefault(key.rpartition("/")[2], []).append(key)

    def at(self, path: str) -> list[str]:
        """The file, under any suffix, or else the folder's index."""
        if "*" in path:
            return self.matching(path)
        bare = stem(path)
        names = (path, bare, joined(path, "index"))
        found = [self._by_stem.get(name.lower(), []) for name in dict.fromkeys(names)]
        if path.endswith((".vue", ".svelte")):
            return [
                file for some in found for file in some if file.lower().startswith(path.lower())
            ]
        # `./Card` is `Card/index.js`, even if there is a `card.js`.
        exact = (some for some in found if any(file.startswith(bare) for file in some))
        return next(exact, next(filter(None, found), []))

    def matching(self, glob: str) -> list[str]:
        """A `*` also matches across folders, and any source suffix will do."""
        choices = (stem(choice.replace("**/", "*")) for choice in expanded(glob))
        pattern = re.compile("|".join(translate(c.replace("[", "[[]")) for c in choices))
        return [path for path in self._paths if pattern.match(path) or pattern.match(stem(path))]

    def directly_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    def ending_in(self, tail: str) -> list[str]:
        if "*" in tail:
            return self.matching(f"*{tail}")
        return [
            path
            for end in dict.fromkeys((tail.lower(), stem(tail).lower()))
            for name in self._by_name.get(end.rpartition("/")[2], ())
            if f"/{name}".endswith(f"/{end}")
            for path in self.at(name)
        ]

    def built_into(self, package: str, output: str, *, guess: bool) -> list[str]:
        """The sources of a file, by its path from the package's folder, that a build writes."""
        steps = _BUILD_FLAVOUR.sub("", stem(output)).split("/")
        if not _OUTPUT.fullmatch(steps[0]):
            return self.at(joined(package, "src", *steps)) if guess else []
        # A folder such as `lib` holds sources as often as it holds output.
        if not (guess or steps[0] in ("dist", "build", "out")):
            return self.at(joined(package, "src", *steps[1:]))
        for start in range(1, len(steps) + 1):
            for folder in _SOURCE_FOLDERS:
                path = joined(package, folder, *steps[start:])
                built = joined(package, steps[0])
                if found := [file for file in self.at(path) if not file.startswith(f"{built}/")]:
                    return found
        return []
