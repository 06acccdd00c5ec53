"""The nodes of the graph. They are strings, because a string caches its hash.

They are interned, since many files name the same ones.

- A file's node is its path.
- A top-level name or a method has one node, however often it is bound.
- A member key stands for "some code reads an attribute with this name".
"""

from array import array
from collections.abc import Iterable
from sys import intern
from zlib import crc32

from deburr.core.facts import EVERYTHING

_SEPARATOR = "\0"
# Each file has two nodes that stand for groups: EVERYTHING leads to all of its names, and EXPORTS
# to those that it exports.
EXPORTS = "*exports"
GROUP_NODES = frozenset({EVERYTHING, EXPORTS})


def name_node(path: str, name: str) -> str:
    return intern(f"{path}{_SEPARATOR}{name}")


def member_key(name: str) -> str:
    return intern(_SEPARATOR + name)


def split(node: str) -> tuple[str, str]:
    """The path and the name. A file has no name, and a member key no path."""
    path, _, name = node.partition(_SEPARATOR)
    return path, name


def hashed(nodes: Iterable[str]) -> bytes:
    """A compact set, four bytes for each node. Use it only where a false match is harmless."""
    return array("I", map(crc32, map(str.encode, nodes))).tobytes()


def hashes_in(packed: bytes) -> Iterable[int]:
    return memoryview(packed).cast("I")


def files_of(nodes: Iterable[str]) -> set[str]:
    return {node.partition(_SEPARATOR)[0] for node in nodes} - {""}


def names_by_file(nodes: Iterable[str]) -> dict[str, set[str]]:
    """Without the groups and the member keys. A file's own name is ""."""
    names: dict[str, set[str]] = {}
    for node in nodes:
        path, _, name = node.partition(_SEPARATOR)
        if path and name not in GROUP_NODES:
            names.setdefault(path, set()).add(name)
    return names
