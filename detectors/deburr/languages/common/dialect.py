"""What the shared code must be told about one grammar."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Language, Node

from deburr.core.source import Source
from deburr.languages.surface.table import Surface


class Exit(NamedTuple):
    """A statement that control never passes, as a message describes it."""

    description: str
    # People use it to switch code off, or a test may stub it out.
    doubtful: bool = False


@dataclass(frozen=True, kw_only=True)
class Dialect:
    grammar: Callable[[], Language]
    surface: Surface
    # Node kinds. Each function has measures of its own.
    functions: frozenset[str]
    # `if`, with its `else` in the field "alternative".
    conditional: str
    # Loops, catch clauses and conditional expressions; then those that choose among cases.
    branches: frozenset[str]
    switches: frozenset[str]
    # Those whose children are statements that run in order.
    blocks: frozenset[str]
    # Those whose children are methods.
    method_lists: frozenset[str] = frozenset()
    imports: frozenset[str]
    function_name: Callable[[Node], Node | None]
    exit_of: Callable[[Node], Exit | None]
    # Of the statements after an exit, the run that could be deleted.
    removable_after: Callable[[list[Node]], list[Node]]
    # Whether a node belongs to the statement that follows it, as an attribute does.
    attaches: Callable[[Node], bool] = lambda node: False
    # Comments by which another linter was told that an unused name is meant.
    keeps_unused: re.Pattern[str]
    # The part of a file that is code, at the same offsets.
    code_of: Callable[[Source], Source] = lambda source: source

    @cached_property
    def telling(self) -> frozenset[str]:
        """The kinds that bear on a function's measures or its dead ends."""
        measured = self.branches | self.switches | {self.conditional, "binary_expression"}
        return measured | self.functions | self.blocks
