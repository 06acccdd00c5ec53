"""The intermediate representation (IR) that each language's syntax tree is lowered to.

Statements and expressions are all nodes. Two nodes are equal if they have the same code, whatever
its formatting, comments and position.
"""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import astuple


class Node(Struct, frozen=True):
    pass


class Lines(tuple[int, ...]):
    """Line numbers, which take no part in comparing nodes."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lines)

    def __hash__(self) -> int:
        return 0


class Block(Node, frozen=True):
    """Statements, or the one expression of a branch. Its value is that of the last one."""

    body: tuple[Node, ...]
    # The block's own line, and then that of each statement.
    lines: Lines
    # The names that are local to it, and those of them that can't be assigned again.
    names: tuple[str, ...] = ()
    constants: frozenset[str] = frozenset()


class Unsupported(Node, frozen=True):
    construct: str
    code: str


# Expressions.


class Constant(Node, frozen=True):
    value: object
    # In Python, `0 == False`.
    type_name: str


def constant(value: object) -> Constant:
    return Constant(value, type(value).__name__)


class Name(Node, frozen=True):
    name: str


class Import(Node, frozen=True):
    module: str
    # Empty for the module itself.
    member: str = ""


class Attribute(Node, frozen=True):
    owner: Node
    name: str


class Index(Node, frozen=True):
    owner: Node
    key: Node


class OptionalChain(Node, frozen=True):
    """`a?.b.c`. An `IfPresent` inside it skips the rest of it."""

    chain: Node


class IfPresent(Node, frozen=True):
    value: Node


class Operation(Node, frozen=True):
    operator: str
    operands: tuple[Node, ...]


class Logical(Node, frozen=True):
    # "and", "or" or "??".
    operator: str
    test: Node
    right: Block


class Spread(Node, frozen=True):
    value: Node


class Sequence(Node, frozen=True):
    items: tuple[Node, ...]


class Entry(Node, frozen=True):
    key: Node
    value: Node


class Mapping(Node, frozen=True):
    entries: tuple[Entry | Spread, ...]


class Call(Node, frozen=True):
    callee: Node
    arguments: tuple[Node, ...]
    keywords: Mapping | None = None
    # Its result is discarded.
    for_effect: bool = False
    # The variable that first holds its result, which tells one React state from another.
    variable: str = ""


class Element(Node, frozen=True):
    """JSX. Its children are the property `children`."""

    tag: Node
    properties: Mapping


class Comprehension(Node, frozen=True):
    """A loop that runs when it is iterated over, and yields its items."""

    loop: Node


class Await(Node, frozen=True):
    value: Node


class Yield(Node, frozen=True):
    value: Node
    each: bool = False


class Passing(StrEnum):
    POSITION = "position"
    KEYWORD = "keyword"
    OTHER_POSITIONS = "other positions"
    OTHER_KEYWORDS = "other keywords"


class Parameter(Node, frozen=True):
    target: Node
    passing: Passing = Passing.POSITION
    # Evaluated where the function is defined. A JavaScript default is a `Default` target.
    default: Node | None = None
    annotation: str = ""
    is_positional_only: bool = False

    @property
    def name(self) -> str:
        target = self.target.target if isinstance(self.target, Default) else self.target
        return target.name if isinstance(target, Name) else ""


class Function(Node, frozen=True):
    parameters: tuple[Parameter, ...]
    body: Block
    names: tuple[str, ...]
    decorators: tuple[Node, ...] = ()
    is_async: bool = False
    is_generator: bool = False
    binds_this: bool = False
    has_jsx: bool = False
    # In Python, where a decorator may read them. Only a decorated function has its docstring here.
    returns: str = ""
    docstring: str = ""


class Class(Node, frozen=True):
    """Only its header. Its members are definitions of their own."""

    bases: tuple[Node, ...]
    decorators: tuple[Node, ...] = ()
    # The annotated fields, each with its type.
    fields: tuple[tuple[str, str], ...] = ()


# Assignment. A target is a name, an attribute, an index, a `Sequence`, a `Mapping` or a `Default`.


class Assign(Node, frozen=True):
    target: Node
    value: Node
    declares: bool = False


class Update(Node, frozen=True):
    """`x += 1`, or `x++`."""

    target: Node
    operator: str
    value: Node
    gives_old_value: bool = False


class Default(Node, frozen=True):
    target: Node
    value: Node


class Delete(Node, frozen=True):
    target: Node


# Control flow.


class If(Node, frozen=True):
    test: Node
    then: Block
    otherwise: Block


class Case(Node, frozen=True):
    test: Node | None
    body: Block


class Switch(Node, frozen=True):
    subject: Node
    cases: tuple[Case, ...]


class While(Node, frozen=True):
    test: Node
    body: Block
    step: Node | None = None
    otherwise: Block | None = None
    tests_first: bool = True


class For(Node, frozen=True):
    target: Node
    iterable: Node
    body: Block
    otherwise: Block | None = None
    names: tuple[str, ...] = ()


class Handler(Node, frozen=True):
    # The classes that it catches, or None for all.
    test: Node | None
    target: Node | None
    body: Block
    names: tuple[str, ...] = ()


class Try(Node, frozen=True):
    body: Block
    handlers: tuple[Handler, ...]
    otherwise: Block | None = None
    final: Block | None = None


class With(Node, frozen=True):
    manager: Node
    target: Node | None
    body: Block
    is_async: bool = False


class Return(Node, frozen=True):
    value: Node


class Raise(Node, frozen=True):
    # None raises the current exception again.
    value: Node | None
    cause: Node | None = None


class Break(Node, frozen=True):
    pass


class Continue(Node, frozen=True):
    pass


def children(node: Node) -> Iterator[Node]:
    for value in astuple(node):
        if isinstance(value, Node):
            yield value
        elif type(value) is tuple:
            yield from (item for item in value if isinstance(item, Node))


def walk(node: Node, *, into_functions: bool = True) -> Iterator[Node]:
    """The node and all that are inside it."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if into_functions or not isinstance(node, Function):
            waiting += children(node)


def free_names(node: Node) -> set[str]:
    if isinstance(node, Name):
        return {node.name}
    names = set().union(*map(free_names, children(node)))
    return names.difference(getattr(node, "names", ()))


def names_in(target: Node | None) -> list[str]:
    """The variables that an assignment to this target binds."""
    match target:
        case Name(name):
            return [name]
        case Sequence(parts) | Mapping(parts):
            return [name for part in parts for name in names_in(part)]
        case Spread(inner) | Entry(_, inner) | Default(inner):
            return names_in(inner)
    return []


def assigned_names(node: Node, *, into_functions: bool = False) -> set[str]:
    """The variables that this code assigns without declaring them."""
    names: set[str] = set()
    for part in walk(node, into_functions=into_functions):
        declares = getattr(part, "declares", False) or getattr(part, "names", ())
        if isinstance(part, Assign | Update | For | With | Handler) and not declares:
            names.update(names_in(part.target))
    return names
