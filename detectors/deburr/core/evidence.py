"""What a file's syntax tree can tell the safety rules. It is worked out on demand, never stored."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple, Protocol

from deburr.core.span import Span


class Context(Enum):
    """Where a word stands."""

    # A comment or a docstring that no tool reads.
    PROSE = auto()
    STRING = auto()
    # In an import statement, which the file's facts describe better.
    IMPORT = auto()
    # After a dot.
    MEMBER = auto()
    # A keyword argument, or the key in an object literal.
    LABEL = auto()
    DECLARATION = auto()
    # Any other place, such as a component's markup.
    NAME = auto()


class Mention(NamedTuple):
    start: int
    context: Context
    # For a member: the text before the dot. For a string: its content.
    text: str = ""
    # For a local name: the scope that declares it.
    scope: Span | None = None


class Reflection(Enum):
    """A way to reach names without spelling them out."""

    OWN_GLOBALS = auto()
    OWN_EXPORTS = auto()
    OWN_LOCALS = auto()
    CALLER_GLOBALS = auto()
    CALLER_LOCALS = auto()
    MODULES = auto()
    MEMBERS = auto()
    SUBCLASSES = auto()


class Lookup(NamedTuple):
    """One use of reflection, with the fixed start and end of the names that it can reach."""

    start: int
    prefix: str = ""
    suffix: str = ""
    # It reaches only the module that the program was started with.
    only_started: bool = False

    def may_reach(self, name: str) -> bool:
        return name.startswith(self.prefix) and name.endswith(self.suffix)


class Binding(NamedTuple):
    """What it takes to drop an unread local."""

    # Why that may change what the code does, or hide a bug.
    risk: str = ""
    # The function whose result it holds. Dropping the name frees that result sooner.
    holds_result_of: str = ""
    # The function whose call stays as a statement.
    leaves_call_of: str = ""


class Holder(NamedTuple):
    """A variable, a field or a function, through which code can get a value."""

    name: str
    # For a member: its class.
    owner: str = ""
    # For a local name: the scope that declares it.
    scope: Span | None = None


class Inspector(Protocol):
    def mentions(self, name: str) -> list[Mention]: ...

    def lookups(self, kind: Reflection) -> list[Lookup]: ...

    def binding(self, name: Span) -> Binding: ...

    def holders(self, use: int) -> list[Holder] | None:
        """Where the value of the name at this offset is stored. None if it may go anywhere."""

    def own_object_uses(self, class_definition: Span) -> list[int] | None:
        """Where a class refers to its own object. None if other code may be given that too."""

    def why_impure(self, definition: Span) -> str:
        """Why evaluating a definition may matter, or ""."""

    def returns_plain_data(self, functions: Iterable[Span]) -> bool: ...

    def calls_for_effect(self, function: str) -> bool:
        """Whether a statement calls it and discards the result."""

    def has_effect(self, function: Span) -> bool:
        """Whether it has a statement that is a call, or that assigns to a field."""

    def header(self) -> str:
        """The comments above the file's first statement."""
