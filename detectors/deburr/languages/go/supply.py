"""The modules that a Go module requires."""

import posixpath
import re
from collections.abc import Iterator

from deburr.languages.go.modules import upwards
from deburr.languages.supply import Requirement, Supply
from deburr.schema.patterns import regex

_REQUIRED = regex(r"^(?:require)?[ \t]+([\w-]+\.[\w./~-]+) v\S+[ \t\r]*$", re.MULTILINE)
_OTHER_BLOCK = regex(r"^(?:exclude|replace|retract) *\([^)]*\)", re.MULTILINE)


class GoSupply(Supply):
    def packages_of(self, module: str) -> Iterator[str]:
        return upwards(module.lstrip("/"))

    def requirements(self) -> Iterator[Requirement]:
        for path, text in self.manifests.items():
            names = _REQUIRED.findall(_OTHER_BLOCK.sub("", text)) if path.endswith("go.mod") else []
            for name in names:
                # A `tool` line names one of its packages.
                if f"{name}/" not in text and f"tool {name}" not in text:
                    yield Requirement(path, name, frozenset({name}), posixpath.dirname(path))
