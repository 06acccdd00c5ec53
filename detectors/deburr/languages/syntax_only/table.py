"""What the shared code must be told about one structural language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from deburr.core.sightings import NameKind
from deburr.core.zone import Zone
from deburr.languages.surface.table import Surface

# Text for the grammar in place of the file's own, with every offset and line kept.
Reading = Callable[[bytes], bytes]


@dataclass(frozen=True, kw_only=True)
class Flow:
    # Those whose children are statements that run in order.
    blocks: frozenset[str]
    # The kinds that may be an exit, and how the text of one starts. A jump is certain. A stop is a
    # call, which a test may stub out.
    exits: frozenset[str]
    jumps: str
    stops: str = r"(?!)"
    # Control can arrive at these, or they take effect wherever they stand.
    landings: frozenset[str] = frozenset()
    # Unreachable code that matches still shapes its function, or is there for a compiler.
    deliberate: str = r"(?!)"
    # A block's last statement is its value.
    last_is_value: bool = False


@dataclass(frozen=True, kw_only=True)
class Locals:
    # The kinds that declare one, and a pattern of a plain one with the groups `name` and `value`.
    kinds: frozenset[str]
    pattern: str
    # The values that can stand as statements, and what must stand before one.
    calls: frozenset[str]
    discard: str = ""
    # A function that matches may read any of its locals without naming it.
    exposed: str = r"(?!)"
    # Holding a value may be the point: it is released when the name goes.
    holds: bool = False
    # Why any local may be needed although nothing names it.
    doubt: str = ""


@dataclass(frozen=True, kw_only=True)
class Table:
    # The grammar, its definitions, and the rules of the detectors that every language has.
    surface: Surface
    # The grammar knows nearly all of the language, so that an error is taken for the file's.
    exact: bool = False
    # They are tried in turn, until one parses.
    readings: tuple[Reading, ...] = (bytes,)
    # The table that suits this text better, where two languages share a suffix.
    sibling: Callable[[bytes], "Table | None"] = lambda data: None
    # What shows that a file is in a language which deburr does not know, under the same suffix.
    foreign: str = r"\A(?!)"
    # How commented code starts that a framework's template offers.
    on_offer: str = r"(?!)"
    # Patterns of paths, tried before the usual ones.
    zones: Mapping[Zone, str] = field(default_factory=dict)

    # Node kinds. A closure is part of the function around it.
    closures: frozenset[str] = frozenset()
    # Those that a caller must give.
    parameters: Callable[[Node], int] = lambda function: 0
    # The head of a function whose parameters are not its own choice.
    overrides: str = r"\boverride\b"
    # A later function of the same name replaces an earlier one.
    redefines: bool = False
    # The kind of name for which projects differ, so that each file sets its own style.
    file_sets_style: NameKind | None = None

    conditionals: frozenset[str]
    # An `else if` that has a kind of its own.
    continuations: frozenset[str] = frozenset()
    # Loops, switches, catch clauses and conditional expressions.
    branches: frozenset[str]
    # Whether a closure is the body of a loop.
    iterates: Callable[[Node], bool] = lambda closure: False
    # Those that may be an "and" or an "or".
    binaries: frozenset[str] = frozenset({"binary_expression"})

    flow: Flow
    locals: Locals | None = None
