"""`go.mod` and `go.work`: which folder an import path stands for."""

import posixpath
import re
from collections.abc import Iterator, Mapping

_COMMENT = re.compile(r"//.*")
_MODULE = re.compile(r"""^\s*module[\s(]+["`]?([^\s"`)]+)""", re.MULTILINE)
_REPLACED = re.compile(r"""([^\s"(]+)"?(?:[ \t]+v\S+)?[ \t]*=>[ \t]*"?(\.[^\s"]*)""")
# The standard library's own module, whose packages have no common prefix.
_STANDARD = "std"
_TOOLCHAIN = re.compile(r"runtime|internal/(?:runtime|abi|coverage)|testing/internal")


def is_manifest(path: str) -> bool:
    return posixpath.basename(path) in ("go.mod", "go.work")


def upwards(folder: str) -> Iterator[str]:
    """The folder and each one above it, down to ""."""
    yield folder
    while folder:
        folder = posixpath.dirname(folder)
        yield folder


def joined(folder: str, rest: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, rest))
    return "" if path == "." else path


def has_host(import_path: str) -> bool:
    """Only such a path can be fetched. The others are the standard library's, or local."""
    return "." in import_path.partition("/")[0]


class GoModules:
    """Every module of the workspace is taken to see the others, as under a `go.work`."""

    def __init__(self, manifests: Mapping[str, str]) -> None:
        # The path of the module in each folder that has one.
        self.paths: dict[str, str] = {}
        self._folders: dict[str, list[str]] = {}
        for file in sorted(filter(is_manifest, manifests)):
            folder, text = posixpath.dirname(file), _COMMENT.sub("", manifests[file])
            if named := _MODULE.search(text):
                self.paths[folder] = named[1]
                prefix = "" if named[1] == _STANDARD else named[1]
                self._folders.setdefault(prefix, []).append(folder)
            for path, target in _REPLACED.findall(text):
                self._folders.setdefault(path, []).append(joined(folder, target))

    def around(self, folder: str) -> str:
        """The folder of the nearest module, or "" if there is none."""
        return next((above for above in upwards(folder) if above in self.paths), "")

    def is_named_by_compiler(self, folder: str) -> bool:
        """The toolchain emits calls into these packages of the standard library."""
        top = self.around(folder)
        inside = folder[len(top) :].lstrip("/")
        return self.paths.get(top) == _STANDARD and bool(_TOOLCHAIN.match(inside))

    def folders_of(self, import_path: str) -> list[str]:
        """Where the package would be, in each module whose path it starts with."""
        return [
            joined(folder, import_path[len(prefix) :].lstrip("/"))
            for prefix in upwards(import_path.lstrip("/"))
            for folder in self._folders.get(prefix, ())
        ]
