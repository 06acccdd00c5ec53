"""What a Python project's manifests say: whether it is published, and what starts it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

_MANIFEST = re.compile(
    r"pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements[\w.-]*\.txt|vercel\.json"
)
# These list dependencies, and do not make their folder a project.
_LIST = re.compile(
    r"(?:^|/)(?:requirements/[^/]+\.(?:txt|in)|[\w.-]*requirements[\w.-]*\.(?:txt|in)|environment\.ya?ml)$"
)
_ENTRY = re.compile(r"""=\s*["']?([A-Za-z_][\w.]*:[A-Za-z_][\w.]*)""")
_NAME = re.compile(r"""\bname\s*=\s*["']?([\w.-]+)""")


class PythonProject(Struct):
    folder: str
    name: str = ""
    # It has metadata, and a way to build: either makes it publishable, unless it is private.
    described: bool = False
    built: bool = False
    private: bool = False
    entries: list[str] = []
    text: str = ""

    def requires(self, name: str) -> bool:
        """Whether a distribution of this name is among its dependencies."""
        spelled = re.escape(name).replace("_", "[-_.]")
        listed = rf"""^{spelled}\s*(?:$|[<>=~!\[;#])|["']{spelled}\s*[<>=~!\[;]"""
        own = re.fullmatch(spelled, self.name, re.IGNORECASE)
        return not own and bool(re.search(listed, self.text, re.IGNORECASE | re.MULTILINE))


def is_manifest(path: str) -> bool:
    return _makes_project(path) or (path.endswith(("txt", "in", "ml")) and bool(_LIST.search(path)))


def _makes_project(path: str) -> bool:
    return bool(_MANIFEST.fullmatch(path.rpartition("/")[2]))


def read_projects(manifests: Mapping[str, str]) -> dict[str, PythonProject]:
    projects = {"": PythonProject("")}
    for path, text in sorted(manifests.items()):
        if not _makes_project(path):
            continue
        folder, _, name = path.rpartition("/")
        project = projects.setdefault(folder, PythonProject(folder))
        project.text += f"{text}\n"
        project.private |= "Private ::" in text
        if name == "pyproject.toml":
            _read_pyproject(project, text)
        elif name.startswith("setup.") and re.search(r"setup\(|^\[metadata\]", text, re.MULTILINE):
            project.built = project.described = True
            project.name = project.name or "".join(_NAME.findall(text)[:1])
            project.entries += _ENTRY.findall(text)
    return projects


def _read_pyproject(project: PythonProject, text: str) -> None:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        # It may be half typed. Treating it as a library reports the least as dead.
        project.built = project.described = True
        project.entries += _ENTRY.findall(text)
        return
    metadata, poetry = table(document, "project"), table(document, "tool", "poetry")
    project.name = str(metadata.get("name") or poetry.get("name") or "")
    project.described = bool(metadata or poetry)
    project.built = "build-system" in document
    project.private |= poetry.get("package-mode") is False
    project.private |= table(document, "tool", "uv").get("package") is False
    for key in ("scripts", "gui-scripts", "entry-points", "plugins"):
        project.entries += _strings([metadata.get(key), poetry.get(key)])


def table(document: dict[str, Any], *keys: str) -> dict[str, Any]:
    for key in keys:
        value = document.get(key)
        document = value if isinstance(value, dict) else {}
    return document


def _strings(values: list[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value.partition("[")[0].replace(" ", "")
        elif isinstance(value, dict):
            yield from _strings(list(value.values()))
