"""Lexical scopes, and the names that they bind."""

from collections.abc import Callable

from msgspec import Struct

from deburr.core.facts import Kind, Place


class FunctionScope(Struct, eq=False):
    symbol: str
    # It is a closure outside any function, such as a route or a test.
    is_closure: bool = False


class LocalBinding(Struct, eq=False):
    name: str
    # The offset from which the name means this binding.
    visible_from: int = 0
    # Set for a binding that is worth a finding if nothing reads it.
    place: Place | None = None
    kind: Kind = Kind.VARIABLE
    doubt: str = ""
    read: bool = False
    # The class of its value, where its annotation or its constructor gives that.
    of_class: str = ""
    # It may set `place`, `kind` and `doubt`, where those are costly and seldom needed.
    if_unread: "Callable[[LocalBinding], None] | None" = None


class BlockScope(Struct, eq=False):
    parent: "BlockScope | None" = None
    function: FunctionScope | None = None
    bindings: dict[str, list[LocalBinding]] = {}
    # Code in it can read any name without spelling it.
    open: bool = False

    def inner(self) -> "BlockScope":
        return BlockScope(self, self.function)

    def outermost_of_function(self) -> "BlockScope":
        scope = self
        while scope.parent and scope.parent.function is self.function:
            scope = scope.parent
        return scope

    def expose(self) -> None:
        scope: BlockScope | None = self
        while scope:
            scope.open, scope = True, scope.parent

    def lookup(self, name: str, offset: int) -> list[LocalBinding]:
        """What the name means at this offset: several bindings, where they share one variable."""
        scope: BlockScope | None = self
        while scope:
            if name in scope.bindings:
                bindings = scope.bindings[name]
                if len(bindings) == 1 and bindings[0].visible_from <= offset:
                    return bindings
                visible = [binding for binding in bindings if binding.visible_from <= offset]
                if visible:
                    latest = max(binding.visible_from for binding in visible)
                    return [binding for binding in visible if binding.visible_from == latest]
            scope = scope.parent
        return []
