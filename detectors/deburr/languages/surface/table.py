"""What the shared readers must be told about one language.

Patterns are strings, so that a language which is not in use costs nothing at start-up. One that is
left out matches nothing, and its detector is quiet. A kind with "comment" in its name is a comment,
and one with "string", "heredoc" or "_str_" is a string.
"""

from collections.abc import Callable, Mapping
from operator import methodcaller
from typing import NamedTuple

from msgspec import Struct
from tree_sitter import Language, Node

from deburr.core.sightings import NameKind, Style

NOTHING = "(?!)"
Kinds = frozenset[str]


def kinds(names: str) -> Kinds:
    return frozenset(names.split())


def code_in(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if "comment" not in child.type] if node else []


def in_field(name: str) -> Callable[[Node], Node | None]:
    return methodcaller("child_by_field_name", name)


_NAME, _BODY, _PARAMETERS = map(in_field, ("name", "body", "parameters"))


class Branches(NamedTuple):
    """Each branch is a block, an `else` clause, a statement or an expression."""

    condition: Node
    then: Node
    otherwise: Node | None


def branches_by_field(node: Node) -> Branches | None:
    condition, then = map(node.child_by_field_name, ("condition", "consequence"))
    if condition is None or then is None or node.child_by_field_name("initializer"):
        return None
    return Branches(condition, then, node.child_by_field_name("alternative"))


class Handler(NamedTuple):
    """What stands before `body` is its head. `tried` is the code whose errors it gets."""

    body: Node | None
    tried: Node | None


def handler_by_field(node: Node) -> Handler | None:
    last = code_in(node)[-1:]
    body = node.child_by_field_name("body") or (last[0] if last else None)
    return Handler(body, node.parent.child_by_field_name("body") if node.parent else None)


class Surface(Struct, frozen=True, kw_only=True, eq=False):
    grammar: Callable[[], Language]

    # Structure. The members of types, extensions and namespaces are read one by one.
    functions: Kinds
    types: Kinds = frozenset()
    # They hold the methods of a type that is named elsewhere.
    extensions: Kinds = frozenset()
    namespaces: Kinds = frozenset()
    # Their last child is the definition: `export`, decorators, a template.
    wrappers: Kinds = frozenset()
    # They stand before a definition, as its siblings.
    attributes: Kinds = frozenset()
    # They hold nothing but statements, or one more of these. An `else` clause is among them.
    blocks: Kinds
    name_of: Callable[[Node], Node | None] = _NAME
    body_of: Callable[[Node], Node | None] = _BODY
    # What a block must hold if nothing else.
    filler: str = ""
    # How a statement starts that would continue the one above, if that has no semicolon.
    continues: str = NOTHING
    # Or else its `Language.remove` sees to that, when it is given `Part.STATEMENTS`.
    removes_statements: bool = False

    # debug-leftover: words to search for, and a whole statement that has one, less its `;`.
    debugger_words: tuple[str, ...] = ()
    debugger: str = NOTHING
    # Or else the start of a call that gives back its argument, up to the bracket.
    debug_echo: str = NOTHING

    # commented-out-code
    line_comment: str = "//"
    block_comments: bool = True
    # How a comment starts that is for a tool or for readers of the interface.
    doc_comment: str = r"///|//!|/\*[*!]"
    # A line that is a statement. Calls, assignments and lines that end in `;` or `{` are known.
    code_line: str = NOTHING
    # An import that can't be what switches a feature on, since it is of the standard library.
    standard_import: str = NOTHING
    # Commented text is code if it parses in the place of `%s` in one of these.
    code_frames: tuple[str, ...] = ("%s",)

    # redundant-logic: `if` in all its forms, and patterns for a token that is part of one.
    conditionals: Kinds = frozenset()
    choice_words: tuple[str, ...] = ("else", r"\?\s")
    branches_of: Callable[[Node], Branches | None] = branches_by_field
    truth: tuple[str, str] = ("true", "false")
    # What goes before a condition to negate it, and around one to make it a boolean.
    # With no `negation` there is no mechanical fix.
    negation: str = "!"
    as_boolean: str = "%s"
    # A whole condition that is sure to be a plain boolean, and to mean the same as a value.
    certain_condition: str = r"[\s\S]*"
    # Pairs of operators, each of which negates the other.
    opposites: tuple[tuple[str, str], ...] = ()
    # A statement that binds a name in its block alone, and so can't be moved out of it.
    scoped: str = r"\A"

    # swallowed-error, and a handler that only rethrows. A word is a pattern for a token of one.
    handlers: Kinds = frozenset()
    handler_words: tuple[str, ...] = ("catch",)
    handler_of: Callable[[Node], Handler | None] = handler_by_field
    # The whole head of a handler that gets every error.
    catches_all: str = NOTHING
    # A whole statement that throws the same error again. Group 1, if set, is its name.
    rethrow: str = r"throw(?: (\$?\w+))?"
    # How a head gives the error the name `%s`: neither a type's name nor a part of the error.
    binds_error: str = r"\A[^{]*(?<![\w.$])(?![A-Z])%s\b"
    # Errors are values, and a function that returns none of them has succeeded: its signature.
    returns_error: str = ""

    # The next patterns are searched in a head: a definition from its attributes up to its body.
    # needless-wrapper: the head of a private function, and each parameter's name in group 1.
    private: str = NOTHING
    parameters_of: Callable[[Node], Node | None] = _PARAMETERS
    parameter: str = r"[^=]*?(\$?\w+)"
    # hollow-test: the head of a test; or how a call starts whose last argument is one.
    test: str = NOTHING
    test_call: str = ""
    # What can fail a test, beside words such as assert, expect, should, verify and fail.
    assertion: str = NOTHING
    # placeholder: a whole statement that says that the code is still to be written.
    unwritten: str = NOTHING

    # naming
    styles: Mapping[NameKind, tuple[Style, ...]] = {}
    # The head of a definition whose name or signature is not its author's choice.
    imposed: str = r"\b[oO]verride\b|\bextern\b|\bnative\b"
    # The head of a type whose methods may be overrides that nothing marks.
    inherits: str = NOTHING
    # Names that an API or a tool asks for.
    imposed_names: str = NOTHING
    # Names that are no members, such as locals: patterns with the name in group 1. For speed, each
    # starts with fixed text. `chosen` can spare one by its node.
    declarations: tuple[tuple[NameKind, str], ...] = ()
    chosen: Callable[[Node], bool] = lambda name: True
    # Those that are neither in a function nor at the margin are spared: they may be fields.
    locals_only: bool = False
