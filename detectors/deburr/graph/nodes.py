"""The graph's nodes are strings, which keep their hash.

A file is its path. A top-level name is one node however often it is bound, and so is a method.
A member key stands for "some code reads an attribute of this name".
"""

from array import array
from collections.abc import Callable, Iterable
from zlib import crc32

from deburr.core.facts import EVERYTHING

_SEPARATOR = "\0"
# Beside EVERYTHING, which leads to all of a file's names, this leads to those that it exports.
SURFACE = "*surface"
BUNDLES = frozenset({EVERYTHING, SURFACE})


def name_node(path: str, name: str) -> str:
    return f"{path}{_SEPARATOR}{name}"


# A method of the string's is called with no frame of Python's.
member_key: Callable[[str], str] = _SEPARATOR.__add__


def split(node: str) -> tuple[str, str]:
    """The path and the name. A file has no name, and a member key no path."""
    path, _, name = node.partition(_SEPARATOR)
    return path, name


def hashed(nodes: Iterable[str]) -> bytes:
    """Four bytes for each, where a false match does no harm."""
    return array("I", map(crc32, map(str.encode, nodes))).tobytes()


def hashes_in(packed: bytes) -> Iterable[int]:
    return memoryview(packed).cast("I")


def files_of(nodes: Iterable[str]) -> set[str]:
    return {node.partition(_SEPARATOR)[0] for node in nodes} - {""}
