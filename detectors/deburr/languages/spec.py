"""The one description of a language. Each language has a spec, which fills in `Language`.

Patterns are regular expressions, given as strings. One that a spec leaves out matches nothing.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple, Protocol

from tree_sitter import Node

from deburr.core.evidence import Inspector
from deburr.core.facts import DeclaredMember, FileFacts, Import, InvalidSyntax, Redefinition
from deburr.core.naming import NameKind, Style
from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common.encodings import decode_any
from deburr.languages.common.nodes import (
    Branches,
    HandlerParts,
    NodeTypes,
    branches_by_field,
    handler_by_field,
)
from deburr.languages.module_system import ModuleSystem

if TYPE_CHECKING:
    from deburr.languages.common.comments import FileComments
    from deburr.languages.common.parsed_file import ParsedFile
    from deburr.languages.common.regions import Region

NEVER = "(?!)"
_NONE: NodeTypes = frozenset()


@dataclass(frozen=True, kw_only=True, eq=False)
class Grammar:
    # The tree-sitter package, and its function that gives the grammar. It loads on first use.
    package: str
    function: str = "language"
    # Each turns the file's text into text that the grammar accepts, with the same offsets and
    # lines. They are tried in order, until one parses.
    preprocessors: tuple[Callable[[bytes], bytes], ...] = (bytes,)
    # It knows nearly all of the language, so a parse error is the file's fault. Otherwise the
    # functions that it can't parse are left out, and the rest of the file is analysed.
    is_complete: bool = False
    # Code under `#if` is there in some builds only.
    has_conditional_compilation: bool = False
    # Where two languages share a suffix: the other one, if it suits this text better.
    sibling: Callable[[bytes], "Language | None"] = lambda data: None
    # Text that shows a file to be in another language with the same suffix, which is not analysed.
    foreign: str = r"\A(?!)"


@dataclass(frozen=True, kw_only=True, eq=False)
class NodeRoles:
    """The grammar's node types, by the role that they play. Comments and strings need no entry."""

    # Each of these functions has its own metrics. A closure counts towards the function around it.
    functions: NodeTypes
    closures: NodeTypes = _NONE
    types: NodeTypes = _NONE
    # They hold the methods of a type that is declared elsewhere, as Rust's `impl` does.
    extensions: NodeTypes = _NONE
    namespaces: NodeTypes = _NONE
    # Their last child is the definition: `export`, decorators, a template.
    wrappers: NodeTypes = _NONE
    # They stand before a definition, as its siblings.
    attributes: NodeTypes = _NONE
    # Their children are methods, which a model may rewrite one by one.
    method_lists: NodeTypes = _NONE
    # They hold nothing but statements, or one more block. An `else` clause is one.
    blocks: NodeTypes

    # `if`; an `else if` that has a type of its own; and `a ? b : c`.
    conditionals: NodeTypes
    else_ifs: NodeTypes = _NONE
    ternaries: NodeTypes = _NONE
    # `else` opens a block by itself, so an `if` right after it is nested.
    else_opens_block: bool = False
    # Loops, switches and catch clauses.
    branches: NodeTypes
    comprehensions: NodeTypes = _NONE
    # Those whose operator may be "and" or "or".
    binaries: NodeTypes = frozenset({"binary_expression"})

    calls: NodeTypes = frozenset({"call_expression"})
    member_accesses: NodeTypes = _NONE
    imports: NodeTypes = _NONE
    # Data and markup, whose items a request to the model can leave out.
    literals: NodeTypes = _NONE

    name_of: Callable[[Node], Node | None] = lambda node: node.child_by_field_name("name")
    body_of: Callable[[Node], Node | None] = lambda node: node.child_by_field_name("body")
    parameters_of: Callable[[Node], Node | None] = lambda node: node.child_by_field_name(
        "parameters"
    )
    # How many parameters of a function a caller must give.
    required_parameters: Callable[[Node], int] = lambda function: 0
    # The fields of a function that make its signature. By default, all before its body does.
    signature_fields: tuple[str, ...] = ()
    branches_of: Callable[[Node], Branches | None] = branches_by_field
    handler_of: Callable[[Node], HandlerParts | None] = handler_by_field
    # Whether a closure is the body of a loop.
    iterates: Callable[[Node], bool] = lambda closure: False

    # A tree-sitter query for the nodes that their type alone does not single out. Its captures are
    # `@handler` for what handles an error, `@test` for a call that declares a test, and
    # `@variable`, `@constant` and `@function` for the names of definitions that are not members.
    # `@control` adds a node to `branches`.
    query: str = ""

    @property
    def containers(self) -> NodeTypes:
        return self.types | self.extensions | self.namespaces

    @property
    def choices(self) -> NodeTypes:
        return self.conditionals | self.ternaries


@dataclass(frozen=True, kw_only=True, eq=False)
class CommentSyntax:
    marker: str = "//"
    # How a comment starts that is for a tool, or for readers of the interface.
    doc_comment: str = r"///|//!|/\*[*!]"
    # Whether a string that opens a body is its documentation.
    has_docstrings: bool = False
    # A comment in the file's header that marks the file as generated, beside the usual ones.
    generated_header: str = NEVER
    # A comment's line that may be switched-off code, whose names a deletion should then spare.
    may_be_code: str = NEVER

    # Other linters' rules that report the same as deburr's. A pragma that names one is respected.
    unused_import_rules: str = ""
    unused_variable_rules: str = ""
    unused_definition_rules: str = ""

    # For `commented-out-code`: a line that is a statement. Calls, assignments and lines that end in
    # `;` or `{` need no pattern.
    code_line: str = NEVER
    # Commented text is code if it parses in the place of `%s` in one of these.
    code_templates: tuple[str, ...] = ("%s",)
    # An import of the standard library, which can't be what switches a feature on.
    standard_import: str = NEVER
    # How a commented-out setting starts that a framework's template offers.
    template_setting: str = NEVER
    # A commented call in the file's header, or right above a function, shows how to use it.
    shows_usage: bool = False


class Exit(NamedTuple):
    """A statement that control never passes."""

    description: str
    # People use it to switch code off, or a test may stub it out.
    doubtful: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Flow:
    """What ends the flow of control. A spec gives either the two functions or the patterns."""

    # The nodes whose children are statements that run in order.
    sequences: NodeTypes

    exit_of: Callable[[Node], Exit | None] | None = None
    # Given an exit and the statements after it: those that could be deleted.
    removable_after: Callable[[Node, list[Node]], list[Node]] | None = None

    # The nodes that may be an exit, and how the text of one starts. A jump is certain. A stop is a
    # call, which a test may stub out.
    exits: NodeTypes = _NONE
    jumps: str = NEVER
    stops: str = NEVER
    # Control can arrive at these from elsewhere, or they take effect wherever they stand.
    jump_targets: NodeTypes = _NONE
    # Unreachable code that still shapes its function, or is there for the compiler.
    deliberate: str = NEVER
    # A block's last statement is its value.
    last_is_value: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Locals:
    """How a language with no binder declares a local variable."""

    declarations: NodeTypes
    # A declaration of one name, with the groups `name` and `value`.
    pattern: str
    # The values that can stand as statements, and what must then stand before one.
    calls: NodeTypes
    discard: str = ""
    # A function that has this may read any of its locals without naming it.
    reflection: str = NEVER
    # A value is released when its name goes out of scope, so holding it may be the point.
    has_destructors: bool = False
    # Why any local may be needed although nothing names it.
    doubt: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Idioms:
    """How the language spells what the detectors look for, and what their fixes write.

    A header is the text of a definition from its attributes up to its body.
    """

    # Statements. What a block must hold if nothing else.
    empty_statement: str = ""
    # How a statement starts that would continue the one above, if that has no semicolon.
    continues_line: str = NEVER
    # A statement that binds a name for its block alone, and so can't be moved out of it.
    block_scoped: str = r"\A"
    # A whole statement that imports something, although its node type is no import's.
    importing: str = NEVER
    # A word or a member's name, for comparing copies.
    word: str = r"[\w\x80-\xff]+\(?|\.[\w\x80-\xff]+"
    # A command is a bare word, and a variable has a `$`.
    is_shell: bool = False

    # Debugger calls: patterns for a word of one, and for the whole statement without its `;`.
    debugger_words: tuple[str, ...] = ()
    debugger: str = NEVER
    # The start of a debugging call that returns its argument, up to the bracket.
    debug_echo: str = NEVER

    # Conditions. What goes before one to negate it, and around one to make it a boolean.
    booleans: tuple[str, str] = ("true", "false")
    negation: str = "!"
    as_boolean: str = "%s"
    # A whole condition that is sure to be a plain boolean, and to mean the same as a value.
    boolean_condition: str = r"[\s\S]*"
    # Pairs of operators, each of which negates the other.
    opposites: tuple[tuple[str, str], ...] = ()

    # Errors. The whole head of a handler that gets every error.
    catches_all: str = NEVER
    # A whole statement that throws the same error again. Group 1, if set, is its name.
    rethrow: str = r"throw(?: (\$?\w+))?"
    # How a handler's head gives the error the name `%s`.
    binds_error: str = r"\A[^{]*(?<![\w.$])(?![A-Z])%s\b"
    # Where errors are values: the header of a function that returns one.
    returns_error: str = NEVER
    # The name of a method that the language calls to release an object. It should not throw.
    finalizer: str = NEVER

    # Functions. The header of a private one, and of one whose parameters an override fixes.
    private: str = NEVER
    overrides: str = r"\boverride\b"
    # A parameter with no default, with its name in group 1.
    parameter: str = r"[^=]*?(\$?\w+)"
    # A whole statement that says that the code is still to be written.
    not_implemented: str = NEVER

    # A statement that serves requests until it is stopped.
    serves: str = NEVER
    # Calls that load a template or a file, with the group `path`. Each starts with fixed text,
    # which is quick to find.
    loads_template: tuple[str, ...] = ()
    loads_file: tuple[str, ...] = ()

    # Tests. The header of a test; and how a call that `@test` captures must start.
    test: str = NEVER
    test_call: str = NEVER
    # What can fail a test, beside words such as assert, expect, should, verify and fail.
    assertion: str = NEVER


@dataclass(frozen=True, kw_only=True, eq=False)
class Naming:
    styles: Mapping[NameKind, tuple[Style, ...]] = field(default_factory=dict)
    # The kind of name for which projects differ, so that each file sets its own style.
    set_by_file: NameKind | None = None
    # The convention is only a custom, and some projects have another.
    varies_by_project: bool = False
    # The header of a definition whose name or signature is not its author's choice.
    imposed: str = r"\b[oO]verride\b|\bextern\b|\bnative\b"
    # The header of a type whose methods may be overrides that nothing marks.
    inherits: str = NEVER
    # Names that an API or a tool asks for.
    imposed_names: str = NEVER
    # Whether the author was free to choose a name that the query captured.
    is_chosen: Callable[[Node], bool] = lambda name: True
    # Captured names that are neither in a function nor at the margin may be fields, and are spared.
    spares_fields: bool = False


class Binder(Protocol):
    """Resolves the names of one file. One that is kept for an open document reuses its work."""

    def __call__(self, file: "ParsedFile", comments: "FileComments") -> FileFacts: ...


class Part(Enum):
    # An import or an export, by its span in the facts.
    IMPORT = auto()
    # The keyword that exports a definition, by the span of the definition's name.
    EXPORT = auto()
    BINDING = auto()
    STATEMENTS = auto()
    DEFINITION = auto()
    # Any text, in any language. `Language.remove` is never given one.
    TEXT = auto()
    # The whole file, and a dependency by the span of its name in a manifest. Nor is it given these.
    FILE = auto()
    DEPENDENCY = auto()


class Removal(NamedTuple):
    part: Part
    span: Span
    # What replaces a `Part.TEXT`. If that is nothing, lines that it leaves empty go too.
    text: bytes = b""


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    name: str
    # Languages of one family import each other, and share a module system.
    family: str
    suffixes: tuple[str, ...]
    decode: Callable[[bytes], Source] = decode_any
    grammar: Grammar
    nodes: NodeRoles
    comments: CommentSyntax
    flow: Flow
    idioms: Idioms
    naming: Naming = Naming()
    module_system: ModuleSystem
    # Finds what a deletion must not leave, each with a description.
    residue: Callable[["ParsedFile"], Iterable[tuple[str, "Node"]]] | None = None
    # The definitions of a file that another of the same name keeps from running.
    redefinitions: Callable[["Language", Source, FileFacts], Iterable[Redefinition]] = (
        lambda language, source, facts: ()
    )

    # The enum members and fields that a region declares.
    members: Callable[["Region"], Iterable[DeclaredMember]] = lambda region: ()

    # A syntax-only language may give this, and leaves out all that follows it.
    locals: Locals | None = None

    binder: Callable[[], Binder] | None = None
    inspector: Callable[["ParsedFile"], Inspector] | None = None
    remove: Callable[["ParsedFile", Sequence[Removal]], list[Edit]] | None = None
    # Puts a model's code in the place of the function whose name is at this span.
    rewrite: Callable[["ParsedFile", Span, str], list[Edit]] | None = None
    # The same import from this module, as a file with this text would write it.
    import_statement: Callable[[Import, str, Source], str] | None = None
    # The compiler's error, where it is stricter than the grammar, or "".
    syntax_error: Callable[[Source], str] = lambda source: ""
    # An error that no version of the language accepts. By default, only brackets are checked.
    invalid_syntax: Callable[["ParsedFile"], InvalidSyntax | None] | None = None

    @property
    def has_graph(self) -> bool:
        """Whether its imports are followed. If not, nothing in its files is called dead."""
        return self.binder is not None
