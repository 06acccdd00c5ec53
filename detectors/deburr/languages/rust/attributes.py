"""What attributes say about the items that they mark."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import Kind
from deburr.core.source import words_in
from deburr.languages.common.nodes import parts, text
from deburr.languages.rust import vocabulary as known

DEAD_CODE, UNUSED_IMPORTS = "dead_code", "unused_imports"
UNUSED_VARIABLES, UNREACHABLE_CODE = "unused_variables", "unreachable_code"
LINT_OF_LOCAL = {Kind.VARIABLE: UNUSED_VARIABLES, Kind.FUNCTION: DEAD_CODE}
_LINTS = frozenset({DEAD_CODE, UNUSED_IMPORTS, UNUSED_VARIABLES, UNREACHABLE_CODE})
_PIECES = re.compile(r'"(?:[^"\\]|\\.)*"|//[^\n]*|[^"()\[\]{},/]+|.', re.DOTALL)
_META = re.compile(r"\s*([\w:]*)\s*(.*?)\s*", re.DOTALL)
_ONLY_IN_TESTS = re.compile(r"\((?:all\()?test\b")


class ItemAttributes(Struct, frozen=True):
    """The sum of an item's attributes, or of those of everything around it."""

    entry: bool = False
    test: bool = False
    doubt: str = ""
    allowed: frozenset[str] = frozenset()
    denies_unused: bool = False
    # The files that `#[path]` gives a module.
    paths: tuple[str, ...] = ()

    def within(self, outer: "ItemAttributes") -> "ItemAttributes":
        return replace(
            self,
            test=self.test or outer.test,
            doubt=self.doubt or outer.doubt,
            allowed=self.allowed | outer.allowed,
        )


UNMARKED = ItemAttributes()


def lints_in(names: Iterable[str]) -> frozenset[str]:
    """Those of the lints about unused code that the names stand for."""
    given = {DEAD_CODE if name == "unused_macros" else name for name in names}
    return _LINTS if given & {"unused", "warnings"} else _LINTS & given


def _arguments(parenthesized: str) -> list[str]:
    arguments, depth = [""], 0
    for piece in _PIECES.findall(parenthesized[1:-1]):
        depth += (piece in "([{") - (piece in ")]}")
        if piece == "," and not depth:
            arguments.append("")
        elif not piece.startswith("//"):
            arguments[-1] += piece
    return [argument for argument in arguments if argument.strip()]


def _metas(attribute: str) -> Iterator[tuple[str, str]]:
    """Each name with its arguments. One that applies in some builds counts for all."""
    match = _META.fullmatch(attribute)
    name, arguments = match.groups() if match else ("", "")
    if name in ("cfg_attr", "unsafe"):
        for inner in _arguments(arguments)[name == "cfg_attr" :]:
            yield from _metas(inner)
    else:
        yield name, arguments


def _with(marks: ItemAttributes, path: str, arguments: str) -> ItemAttributes:
    name = path.rpartition("::")[2]
    if name in known.TEST_ATTRIBUTES:
        return replace(marks, entry=True, test=True)
    if path in known.ENTRY_ATTRIBUTES or (path == "cfg" and "doctest" in arguments):
        return replace(marks, entry=True)
    match path:
        case "cfg":
            return replace(marks, test=marks.test or bool(_ONLY_IN_TESTS.match(arguments)))
        case "allow" | "expect":
            return replace(marks, allowed=marks.allowed | lints_in(words_in(arguments)))
        case "deny" | "forbid" if lints_in(words_in(arguments)):
            return replace(marks, denies_unused=True)
        case "path":
            return replace(marks, paths=(*marks.paths, *re.findall(r'"([^"]*)"', arguments)))
        case "derive":
            derived = {one.rpartition("::")[2].strip() for one in _arguments(arguments)}
            if unknown := derived - known.INERT_DERIVES:
                return replace(marks, doubt=f"`derive({min(unknown)})` may make use of it")
    if path in known.INERT_ATTRIBUTES or path.startswith(known.TOOLS):
        return marks
    return replace(marks, doubt=f"the attribute `{path}` may make use of it")


def marks_in(attributes: Iterable[str]) -> ItemAttributes:
    """Each attribute is given without its `#[` and `]`."""
    marks = ItemAttributes()
    for attribute in attributes:
        for path, arguments in _metas(attribute):
            marks = _with(marks, path, arguments)
    return marks


def marks_of(nodes: Iterable[Node]) -> ItemAttributes:
    return marks_in(text(inner) for node in nodes for inner in parts(node))


def inner_attributes(body: Node | None) -> list[Node]:
    return [node for node in parts(body) if node.type == "inner_attribute_item"]
