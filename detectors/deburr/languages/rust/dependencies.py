"""The crates that a Rust package depends on."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from deburr.languages.dependencies import Dependencies, Requirement
from deburr.languages.rust.manifests import is_manifest, parsed, table

# These are listed to be linked, or to choose the features that another crate is built with.
_USED_WITHOUT_IMPORT = re.compile(r".*[-_](?:sys|src|hack)|getrandom|openssl|rustls|rustc-std-.*")
# The code that these write during the build may use any dependency.
_GENERATES_CODE = re.compile(r"(?:prost|tonic|capnp|protobuf|slint|lalrpop|progenitor|typify).*")


class RustDependencies(Dependencies):
    def packages_of(self, module: str) -> list[str]:
        return re.findall(r"\w+", module)[:1]

    def requirements(self) -> Iterator[Requirement]:
        for path in filter(is_manifest, self.manifests):
            document = parsed(self.manifests[path])
            elsewhere = repr([document.get("features"), table(document, "package", "metadata")])
            if any(map(_GENERATES_CODE.fullmatch, table(document, "build-dependencies"))):
                continue
            declared = table(document, "dependencies")
            for name in declared:
                # What `serde_derive` writes uses `serde`.
                is_used = name in elsewhere or f"{name}_derive" in declared
                if not is_used and not _USED_WITHOUT_IMPORT.fullmatch(name):
                    names = _library_names(name) | self._renamed_libraries.get(name, frozenset())
                    yield Requirement(path, name, names, posixpath.dirname(path))

    @cached_property
    def _renamed_libraries(self) -> dict[str, frozenset[str]]:
        """By package of the workspace: the name in its `[lib]` table."""
        documents = (parsed(self.manifests[path]) for path in filter(is_manifest, self.manifests))
        return {
            str(table(one, "package").get("name")): frozenset({str(table(one, "lib").get("name"))})
            for one in documents
        }


def _library_names(name: str) -> frozenset[str]:
    bare = re.sub(r"^(?:rust|lib)[-_]?|[-_](?:rs|rust)$", "", name)
    return frozenset(form.replace("-", joint) for form in (name, bare) for joint in ("_", ""))
