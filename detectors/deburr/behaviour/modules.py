"""A file as a front end lowers it, and what the front ends share."""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from deburr.behaviour import ir

# A definition's file and name.
Key = tuple[str, str]

_ESCAPE = re.compile(r"\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\\": "\\", "'": "'", '"': '"', "`": "`"}


@dataclass(eq=False)
class Definition:
    """A top-level function, class or variable, or a member of a class as `Class.member`."""

    path: str
    name: str
    node: ir.Node
    line: int
    # It can be used above the line that defines it.
    is_hoisted: bool = False
    is_private: bool = False
    is_static: bool = False

    @property
    def key(self) -> Key:
        return self.path, self.name

    @property
    def owner(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass
class Module:
    path: str
    definitions: dict[str, Definition] = field(default_factory=dict)
    imports: dict[str, ir.Import] = field(default_factory=dict)
    # By exported name. None if every top-level name is exported.
    exports: dict[str, ir.Name | ir.Import] | None = None
    # The modules all of whose names it imports or exports.
    stars: list[str] = field(default_factory=list)
    # The other top-level statements, each with its line.
    statements: list[tuple[ir.Node, int]] = field(default_factory=list)
    # The top-level variables that are assigned in more than one place.
    reassigned: set[str] = field(default_factory=set)
    evaluates_annotations: bool = False

    def define(self, definition: Definition) -> None:
        """An earlier definition of the name, such as a property's getter, stays under another."""
        if earlier := self.definitions.pop(definition.name, None):
            while earlier.name in self.definitions or earlier.name == definition.name:
                earlier.name += "'"
            self.definitions[earlier.name] = earlier
        self.definitions[definition.name] = definition


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def block_of(at: Node, *body: ir.Node) -> ir.Block:
    """A block that is all on this node's line."""
    return ir.Block(body, ir.Lines([line_of(at)] * (len(body) + 1)))


def operation(operator: str, *operands: ir.Node) -> ir.Operation:
    return ir.Operation(operator, operands)


def unescaped(text: str) -> str:
    """A rare escape is left as it is written, which is as good for comparing."""

    def character(match: re.Match[str]) -> str:
        code = match[1] or match[2]
        return chr(int(code, 16)) if code else _ESCAPED.get(match[3], match[0])

    return _ESCAPE.sub(character, text.replace("\r\n", "\n"))
