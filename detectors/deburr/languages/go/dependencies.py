"""The modules that a Go module requires."""

import posixpath
import re
from collections.abc import Iterator

from deburr.languages.dependencies import Dependencies, Requirement
from deburr.languages.go.modules import upwards

_REQUIRED = re.compile(r"^(?:require)?[ \t]+([\w-]+\.[\w./~-]+) v\S+[ \t\r]*$", re.MULTILINE)
_OTHER_BLOCK = re.compile(r"^(?:exclude|replace|retract) *\([^)]*\)", re.MULTILINE)


class GoDependencies(Dependencies):
    def packages_of(self, module: str) -> Iterator[str]:
        return upwards(module.lstrip("/"))

    def requirements(self) -> Iterator[Requirement]:
        for path, text in self.manifests.items():
            names = _REQUIRED.findall(_OTHER_BLOCK.sub("", text)) if path.endswith("go.mod") else []
            for name in names:
                # A `tool` line names one of its packages.
                if f"{name}/" not in text and f"tool {name}" not in text:
                    yield Requirement(path, name, frozenset({name}), posixpath.dirname(path))
