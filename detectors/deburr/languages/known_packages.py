"""What lockfiles and installed environments say of third-party packages."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from deburr.languages.javascript.manifests import parsed, table
from deburr.languages.python.distributions import normalized

# A package has some command, whose name the lockfile does not give.
ANY_COMMAND = "*"
# The first line of an entry, such as `  '@scope/name@1.0':`.
_YAML_ENTRY = re.compile(r"""(?m)^(?:  )?["']?/?(@?[\w./-]+)@[\w^~*<>=].*:(?: \{\})?$""")
_YAML_KEY = re.compile(r"""(?m)^ +["']?(@?[\w./-]+)["']?:""")
_TOML_REQUIREMENT = re.compile(r"""(?m)\{ name = "([\w.-]+)"|^([\w.-]+) = [{"][>=<*v]""")


class Package(NamedTuple):
    # The packages that it uses if the project declares them: its peers, or its requirements.
    uses: frozenset[str] = frozenset()
    commands: frozenset[str] = frozenset()
    # The names by which it is imported, if those are known.
    modules: frozenset[str] = frozenset()


class KnownPackages(NamedTuple):
    # The lockfile's or the environment's.
    folder: str
    family: str
    by_name: Mapping[str, Package]
    # A fresh install lets the project import all of them, declared or not.
    are_importable: bool = False
    # It lists every package's peers.
    knows_peers: bool = False


def npm_package(name: str, manifest: Mapping[str, Any]) -> Package:
    commands = manifest.get("bin")
    names = [name.rpartition("/")[2]] if isinstance(commands, str) else table(commands)
    return Package(frozenset(table(manifest.get("peerDependencies"))), frozenset(names))


def _npm(folder: str, text: str) -> KnownPackages:
    places = table(table(parsed(text, is_plain=True)).get("packages"))
    names = {
        place: place.rpartition("node_modules/")[2] for place in places if "node_modules/" in place
    }
    # Of several versions, the one nearest to the top comes last.
    ordered = sorted(names, key=len, reverse=True)
    by_name = {names[place]: npm_package(names[place], table(places[place])) for place in ordered}
    return KnownPackages(folder, "javascript", by_name, True, bool(by_name))


def _bun(folder: str, text: str) -> KnownPackages:
    rows = table(table(parsed(text)).get("packages"))
    by_name = {
        name: npm_package(name, next((part for part in row if isinstance(part, dict)), {}))
        for name, row in rows.items()
        if isinstance(row, list)
    }
    return KnownPackages(folder, "javascript", by_name, True, bool(by_name))


def _yaml_entries(text: str) -> dict[str, Package]:
    """The layout of pnpm's and Yarn's files is fixed, and a YAML parser would take seconds."""
    by_name: dict[str, Package] = {}
    _, *parts = _YAML_ENTRY.split(text.replace("\r\n", "\n"))
    for name, body in zip(parts[::2], parts[1::2], strict=True):
        commands = {ANY_COMMAND} if "hasBin: true" in body else set(_keys_under("bin", body))
        known = by_name.get(name, Package())
        peers = known.uses.union(_keys_under("peerDependencies", body))
        by_name[name] = Package(peers, known.commands | commands)
    return by_name


def _keys_under(section: str, body: str) -> Iterator[str]:
    for found in re.finditer(rf"(?m)^( +){section}:((?:\n\1 +.*)*)", body):
        yield from _YAML_KEY.findall(found[2])


def _pnpm(folder: str, text: str) -> KnownPackages:
    by_name = _yaml_entries(text)
    return KnownPackages(folder, "javascript", by_name, knows_peers=bool(by_name))


def _yarn(folder: str, text: str) -> KnownPackages:
    is_classic = "__metadata:" not in text
    return KnownPackages(folder, "javascript", _yaml_entries(text), is_classic, not is_classic)


def _python(folder: str, text: str) -> KnownPackages:
    by_name = {}
    for entry in text.split("[[package]]")[1:]:
        name = re.search(r'(?m)^name = "([\w.-]+)"', entry)
        if name and not re.search(r"(?m)^source = \{ (?:editable|virtual)", entry):
            required = (normalized(a or b) for a, b in _TOML_REQUIREMENT.findall(entry))
            by_name[normalized(name[1])] = Package(frozenset(required))
    return KnownPackages(folder, "python", by_name, are_importable=True)


# By a lockfile's name. Each is given its folder and its text.
LOCKFILE_READERS: dict[str, Callable[[str, str], KnownPackages]] = {
    "package-lock.json": _npm,
    "npm-shrinkwrap.json": _npm,
    "bun.lock": _bun,
    "pnpm-lock.yaml": _pnpm,
    "yarn.lock": _yarn,
    **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock"), _python),
}
