"""The crates that a Rust package depends on."""

import posixpath
import re
from collections.abc import Iterator

from deburr.languages.dependencies import Dependencies, Requirement
from deburr.languages.rust.manifests import is_manifest, parsed, table

# These are listed to be linked, or to choose the features that another crate is built with.
_USED_WITHOUT_IMPORT = re.compile(r".*[-_](?:sys|src|hack)|getrandom|openssl|rustls|rustc-std-.*")


class RustDependencies(Dependencies):
    def packages_of(self, module: str) -> list[str]:
        return re.findall(r"\w+", module)[:1]

    def requirements(self) -> Iterator[Requirement]:
        for path in filter(is_manifest, self.manifests):
            document = parsed(self.manifests[path])
            elsewhere = repr([document.get("features"), table(document, "package", "metadata")])
            for name in table(document, "dependencies"):
                if name not in elsewhere and not _USED_WITHOUT_IMPORT.fullmatch(name):
                    yield Requirement(path, name, _library_names(name), posixpath.dirname(path))


def _library_names(name: str) -> frozenset[str]:
    bare = re.sub(r"^(?:rust|lib)[-_]?|[-_](?:rs|rust)$", "", name)
    return frozenset(form.replace("-", joint) for form in (name, bare) for joint in ("_", ""))
