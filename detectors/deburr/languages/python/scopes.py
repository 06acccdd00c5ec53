"""Python's scopes, as the walk over one statement fills them."""

from enum import Enum, auto

from msgspec import Struct
from tree_sitter import Node

from deburr.core.facts import Import, Kind


class ScopeKind(Enum):
    # The module or top-level class that the statement stands in.
    OUTER = auto()
    FUNCTION = auto()
    CLASS = auto()
    COMPREHENSION = auto()


class Candidate(Struct):
    """A binding that would be a finding if nothing read its name."""

    kind: Kind
    name: Node
    whole: Node


class PythonScope(Struct, eq=False):
    kind: ScopeKind
    parent: "PythonScope | None"
    symbol: str
    # Its code runs as the file loads.
    eager: bool
    node: Node | None = None
    # The parameter that holds the object, in a method of a top-level class.
    receiver: str = ""
    bound: set[str] = set()
    reads: set[str] = set()
    globals: set[str] = set()
    nonlocals: set[str] = set()
    # For each name that is read above its first binding: where that binding ends.
    read_before_binding: dict[str, int] = {}
    # Those that an `except` clause binds.
    error_names: set[str] = set()
    # For each name that is bound once: the class that its annotation or its constructor gives.
    classes: dict[str, str] = {}
    candidates: dict[str, list[Candidate]] = {}
    imports: list[tuple[Import, Node]] = []
    # Local names that were assigned a call, with the callee's path.
    instances: dict[str, str] = {}
    # Filled once the walk is over: the bound names that something reads.
    used: set[str] = set()
    # It calls `locals()` or the like, which reads every name.
    reads_all: bool = False

    def holder(self, name: str) -> "PythonScope | None":
        """The function or comprehension whose variable this name is; None for the file's.

        A class body may read a name before it binds it, so a class never hides an outer name.
        """
        scope: PythonScope | None = self
        while scope is not None and scope.kind is not ScopeKind.OUTER:
            if name in scope.globals and (scope is self or scope.kind is not ScopeKind.CLASS):
                return None
            if name in scope.bound and scope.kind is not ScopeKind.CLASS:
                return scope
            scope = scope.parent
        return None

    def bind(self, name: str, of_class: str = "") -> None:
        if name in self.bound:
            self.classes.pop(name, None)
        elif of_class[:1].isupper() and of_class.isidentifier():
            self.classes[name] = of_class
        self.bound.add(name)

    def is_outermost_function(self) -> bool:
        """Then every name that is not its own is the file's."""
        inside = self.parent is None or self.parent.kind is not ScopeKind.OUTER
        return self.kind is ScopeKind.FUNCTION and not inside

    def own_names(self) -> set[str]:
        """Those of which it is plainly the holder."""
        return self.bound - self.globals if self.kind is ScopeKind.FUNCTION else set()

    def outside_comprehensions(self) -> "PythonScope":
        scope = self
        while scope.kind is ScopeKind.COMPREHENSION and scope.parent is not None:
            scope = scope.parent
        return scope
