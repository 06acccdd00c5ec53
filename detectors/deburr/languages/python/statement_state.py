"""What the walk over one statement writes down."""

import re
from collections.abc import Collection

from msgspec import Struct
from tree_sitter import Node

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, FunctionMetrics, Unreachable
from deburr.core.source import words_in
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.python.nodes import PythonCode, is_path, literal, text
from deburr.languages.python.scopes import PythonScope, ScopeKind
from deburr.languages.python.strings import affix_hints, quoted_types

# Stands among the calls for a subscript, which may raise or fill in a missing key.
LOOKUP = "[]"
# And for a comprehension, a splat or a join, which run through what they are given.
ITERATION = "*"
_HOLDS_VALUES = re.compile(r"Annotated\[|Literal\[|\(")


class StatementState(Struct):
    file: ParsedFile
    code: PythonCode
    scopes: list[PythonScope] = []
    members: set[str] = set()
    hints: set[tuple[DynamicUse, str]] = set()
    # Paths that wait for the scopes to be complete: (scope, callee, class) for a class that is
    # handed to a call, and (scope, path, trait if it stays unknown) for a run-time lookup.
    handed: list[tuple[PythonScope, str, str]] = []
    inspected: list[tuple[PythonScope, str, FileFlag | None]] = []
    # The calls that are made as the file loads; "?" is one with no path.
    eager_calls: set[str] = set()
    # The paths whose attributes or items are set as the file loads.
    eager_writes: set[str] = set()
    # The variables that hold the path of a file that is loaded as a module.
    loaded_paths: list[tuple[PythonScope, str]] = []
    builds_private_name: bool = False
    functions: list[FunctionMetrics] = []
    unreachable: list[Unreachable] = []

    def text(self, node: Node) -> str:
        return self.code[node.start_byte : node.end_byte]

    def path(self, node: Node) -> str:
        """As `dotted` gives it."""
        kind = node.type
        if kind != "identifier" and kind != "attribute":
            return ""
        written = self.code[node.start_byte : node.end_byte]
        return written if kind == "identifier" or is_path(written) else ""

    def open(self, kind: ScopeKind, parent: PythonScope | None, symbol: str) -> PythonScope:
        eager = parent is None or (parent.eager and kind is not ScopeKind.FUNCTION)
        scope = PythonScope(kind, parent, symbol, eager)
        self.scopes.append(scope)
        return scope

    def note_call(self, scope: PythonScope, callee: str) -> None:
        if scope.eager:
            self.eager_calls.add(callee)

    def note_built_name(self, prefix: str, suffix: str) -> None:
        self.hints.update(affix_hints(prefix, suffix))
        self.builds_private_name |= prefix == "_"

    def excuse(self, node: Node | None) -> None:
        """No name in it is undefined: it binds them, or expects them to be missing."""
        if node is not None:
            self.hints.update((DynamicUse.IMPLICIT_NAME, word) for word in words_in(text(node)))

    def read_quoted_types(self, scope: PythonScope, node: Node, *, is_type: bool = True) -> None:
        """A string among types may be a value or prose instead."""
        paths = quoted_types(node)
        if paths and (not is_type or _HOLDS_VALUES.search(text(node))):
            self.may_read(scope, paths)
        else:
            scope.reads.update(paths)

    def may_read(self, scope: PythonScope, paths: Collection[str]) -> None:
        """The paths count as uses, but their names need not be defined."""
        scope.reads.update(paths)
        self.hints.update((DynamicUse.IMPLICIT_NAME, path.partition(".")[0]) for path in paths)

    def flag(self, flag: FileFlag) -> None:
        self.hints.add((DynamicUse.FLAG, flag))

    def look_up_module(self, name: Node) -> None:
        if text(name) == "__name__":
            self.hints.add((DynamicUse.INSPECTED, EVERYTHING))
        elif module := literal(name):
            # The dot says that it may be in any package: the import path is not known.
            self.hints.add((DynamicUse.LOADED, f".{module}"))
        else:
            self.flag(FileFlag.LOADS_ANY_MODULE)
