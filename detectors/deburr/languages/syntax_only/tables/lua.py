"""Lua."""

from functools import cache

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind
from deburr.core.zone import Zone
from deburr.languages.common.nodes import field
from deburr.languages.surface.table import Surface, kinds
from deburr.languages.syntax_only.nodes import (
    SAYS_UNWRITTEN,
    child_of_kind,
    parts,
    required_in_field,
)
from deburr.languages.syntax_only.table import Flow, Locals, Table


@cache
def _grammar() -> Language:
    import tree_sitter_lua

    return Language(tree_sitter_lua.language())


def _name(function: Node) -> Node | None:
    """A function that is a value goes by what it is assigned to."""
    around = function.parent
    if function.type == "function_declaration" or around is None:
        return field(function, "name")
    if around.type == "expression_list" and around.parent and len(parts(around)) == 1:
        return next(iter(parts(child_of_kind(around.parent, "variable_list"))), None)
    key = field(around, "name") if around.type == "field" else None
    return key if key and key.type == "identifier" else None


_SURFACE = Surface(
    grammar=_grammar,
    functions=kinds("function_declaration function_definition"),
    wrappers=kinds("variable_declaration assignment_statement expression_list field"),
    name_of=_name,
    blocks=kinds("block else_statement"),
    debugger_words=(r"debug\.debug", "mobdebug"),
    debugger=r"""debug\.debug\(\)|require\W+mobdebug\W+start\(\)""",
    line_comment="--",
    block_comments=False,
    doc_comment=r"---|--\[",
    code_line=r"local (?:function )?\w+.*[=(].*|(?:if|for) .*[=(.].* (?:then|do)",
    code_frames=("%s", "%s\nend", "t = {\n%s\n}"),
    conditionals=kinds("if_statement"),
    choice_words=("else",),
    continues=r"\(",
    negation="not ",
    as_boolean="not not (%s)",
    scoped=r"(?:local|return|break|goto)\b",
    private=r"\Alocal function\b",
    test_call=r"it\(",
    assertion=r"\b(?:eq|neq|ok|same|equals|error|matches)\(",
    unwritten=r"error" + SAYS_UNWRITTEN,
    # A global function may be a hook that the host calls.
    imposed=r"\A(?!local\b)",
)

TABLE = Table(
    surface=_SURFACE,
    file_sets_style=NameKind.FUNCTION,
    exact=True,
    zones={Zone.VENDORED: r"(?:^|/)(?:lua_modules|\.luarocks|[Ll]ibs)/"},
    parameters=required_in_field("identifier"),
    redefines=True,
    conditionals=kinds("if_statement"),
    continuations=kinds("elseif_statement"),
    branches=kinds("for_statement while_statement repeat_statement"),
    flow=Flow(
        blocks=kinds("block"),
        # The grammar itself lets nothing follow a `return`.
        exits=kinds("break_statement goto_statement return_statement function_call"),
        jumps=r"(?:break|goto|return)\b",
        stops=r"error\s*[(\"']",
        landings=kinds("label_statement"),
    ),
    locals=Locals(
        kinds=kinds("variable_declaration"),
        pattern=r"local (?P<name>\w+)(?:\s*=\s*(?P<value>\w.*|[-\"'{].*))?",
        calls=kinds("function_call"),
        exposed=r"getlocal|collectgarbage|\buntil\b",
    ),
)
