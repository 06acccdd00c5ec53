"""Reads npm's lockfile, in versions 2 and 3, and takes dependencies out of it."""

import json
import posixpath
import re
from collections.abc import Collection, Iterator
from copy import deepcopy
from typing import Any

from deburr.languages.javascript.manifests import table

_NAMES = ("package-lock.json", "npm-shrinkwrap.json")
_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_INSTALLED = "node_modules/"


class NpmLock:
    def __init__(self, path: str, text: str, data: dict[str, Any]) -> None:
        self._folder, self._text, self._data = posixpath.dirname(path), text, data

    @staticmethod
    def read(path: str, raw: bytes) -> "NpmLock | None":
        """None for any other lockfile, and for one outside the workspace."""
        if posixpath.basename(path) not in _NAMES or path.startswith("../"):
            return None
        try:
            data = json.loads(text := raw.decode())
        except (ValueError, RecursionError):
            return None
        packages = table(table(data).get("packages"))
        is_valid = "" in packages and all(isinstance(one, dict) for one in packages.values())
        return NpmLock(path, text, data) if is_valid else None

    def with_peer(self, name: str) -> str:
        """A package that has this one as a peer, or ""."""
        for place, package in self._data["packages"].items():
            if name in table(package.get("peerDependencies")):
                return str(place.rpartition(_INSTALLED)[2])
        return ""

    def peers(self) -> set[str]:
        packages = self._data["packages"].values()
        return {name for package in packages for name in table(package.get("peerDependencies"))}

    def installed_only_for(self, manifest: str, name: str) -> set[str]:
        lost = self._data["packages"].keys() - self._without(manifest, [name])["packages"].keys()
        return {place.removeprefix(_INSTALLED) for place in lost}

    def without(self, manifest: str, names: Collection[str]) -> bytes:
        """With the same indentation and line ends."""
        indent = re.search(r'\n([ \t]+)"', self._text)
        data = self._without(manifest, names)
        text = json.dumps(data, indent=indent[1] if indent else None, ensure_ascii=False)
        text += "\n" * self._text.endswith("\n")
        return (text.replace("\n", "\r\n") if "\r\n" in self._text else text).encode()

    def _without(self, manifest: str, names: Collection[str]) -> dict[str, Any]:
        data = deepcopy(self._data)
        packages = data["packages"]
        own = packages.get(posixpath.dirname(manifest).removeprefix(self._folder).strip("/"), {})
        needed = _reachable(packages)
        for section in own.keys() & _SECTIONS[:2]:
            own[section] = {name: v for name, v in table(own[section]).items() if name not in names}
            if not own[section]:
                del own[section]
        for place in needed - _reachable(packages):
            del packages[place]
            _drop_from_old_tree(data, place)
        return data


def _reachable(packages: dict[str, Any]) -> set[str]:
    waiting = [place for place in packages if _INSTALLED not in place]
    reached = set(waiting)
    for place in waiting:
        for name in (name for section in _SECTIONS for name in table(packages[place].get(section))):
            found = next((one for one in _candidates(place, name) if one in packages), None)
            if found is not None and found not in reached:
                reached.add(found)
                waiting.append(found)
    return reached


def _candidates(place: str, name: str) -> Iterator[str]:
    """Where Node looks for a package, the nearest place first."""
    while place:
        yield f"{place}/{_INSTALLED}{name}"
        place = posixpath.dirname(place)
    yield f"{_INSTALLED}{name}"


def _drop_from_old_tree(data: dict[str, Any], place: str) -> None:
    """Version 2 repeats the packages as a tree, for older versions of npm."""
    *parents, name = place.removeprefix(_INSTALLED).split(f"/{_INSTALLED}")
    for parent in parents:
        data = table(table(data.get("dependencies")).get(parent))
    table(data.get("dependencies")).pop(name, None)
