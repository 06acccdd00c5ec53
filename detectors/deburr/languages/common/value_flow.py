"""Follows a value from the name that gives it to where it is stored. An unknown place is an escape.

A class or a function stands for what it gives too, so a call passes the value on.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from tree_sitter import Node

from deburr.core.evidence import Holder
from deburr.languages.common.nodes import ancestors, field, place_of, span, text

# Through these members, code gets at all the others.
_REFLECTIVE_MEMBERS = ("__", "prototype", "constructor", "bind", "call", "apply")


class ValueFlow(ABC):
    # Places, as `place_of` gives them. Here the enclosing expression may have the value too.
    PASSES_ON: ClassVar[frozenset[str]]
    # Here the value goes no further.
    ENDS: ClassVar[frozenset[str]]
    # For the place of a value that is stored: the field of the target.
    STORES: ClassVar[dict[str, str]]
    RETURNS: ClassVar[frozenset[str]]
    # Node types.
    MEMBER: ClassVar[str]
    CLASSES: ClassVar[frozenset[str]]
    FUNCTIONS: ClassVar[frozenset[str]]
    # What a method calls its own object or class.
    OWN_OBJECT: ClassVar[frozenset[str]]

    def __init__(self, variable: Callable[[Node], Holder]) -> None:
        """`variable` gives the variable that an identifier stands for."""
        self._variable = variable

    def holders(self, node: Node) -> list[Holder] | None:
        if node.parent and node.parent.type == self.MEMBER and node != node.parent.children[0]:
            node = node.parent
        while node.parent and self.passes_on(node):
            node = node.parent
        place, parent = place_of(node), node.parent or node
        if place == f"{self.MEMBER}.object":
            return None if text(parent.children[-1]).startswith(_REFLECTIVE_MEMBERS) else []
        if place in self.STORES:
            return self.stored(parent, field(parent, self.STORES[place]))
        if place in self.RETURNS:
            function = next((up for up in ancestors(node) if up.type in self.FUNCTIONS), None)
            return self.returned(function) if function else None
        return [] if self.ends(node) else None

    def passes_on(self, node: Node) -> bool:
        return place_of(node) in self.PASSES_ON

    def ends(self, node: Node) -> bool:
        return place_of(node) in self.ENDS

    def stored(self, statement: Node, target: Node | None) -> list[Holder] | None:
        if "assignment" in statement.type and place_of(statement) != "expression_statement":
            return None
        if target and target.type == self.MEMBER:
            owner = self.class_around(target)
            is_own = text(field(target, "object")) in (*self.OWN_OBJECT, owner)
            return [Holder(text(target.children[-1]), owner)] if owner and is_own else None
        if target is None or "identifier" not in target.type:
            return None
        return self.named(target)

    def named(self, name: Node) -> list[Holder] | None:
        """A variable or a function, or a member if it stands directly in a class."""
        outer = (up for up in ancestors(name) if up.type in self.CLASSES | self.FUNCTIONS)
        around = next((up for up in outer if field(up, "name") != name), None)
        if around is None or around.type in self.FUNCTIONS:
            return [self._variable(name)]
        owner = self.class_around(name)
        return [Holder(text(name), owner)] if owner else None

    def returned(self, function: Node) -> list[Holder] | None:
        name = field(function, "name")
        return self.named(name) if name and not self.is_decorated(function) else None

    def class_around(self, node: Node) -> str:
        """Its name, or "" unless it is a class of the top level."""
        outer = [up for up in ancestors(node) if up.type in self.CLASSES | self.FUNCTIONS]
        classes = [up for up in outer if up.type in self.CLASSES]
        return text(field(classes[0], "name")) if classes and classes == outer[-1:] else ""

    def own_object_uses(self, definition: Node) -> list[int] | None:
        """None if code outside the class may be given its objects, as a base or a decorator is."""
        uses, waiting = [], [definition]
        while waiting:
            node = waiting.pop()
            is_definition = node.type in self.CLASSES | self.FUNCTIONS
            if self.shares_own_object(node) or (is_definition and self.is_decorated(node)):
                return None
            if not node.child_count and text(node) in self.OWN_OBJECT and "string" not in node.type:
                uses.append(span(node).start)
            waiting += node.named_children
        return uses

    @abstractmethod
    def is_decorated(self, definition: Node) -> bool:
        """By anything that is not known to keep it and its results to itself."""

    @abstractmethod
    def shares_own_object(self, node: Node) -> bool:
        """For a node of a class: whether it lets the object be used under an unknown name."""
