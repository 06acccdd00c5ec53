"""Lua."""

from tree_sitter import Node

from deburr.core.naming import NameKind
from deburr.core.zone import Zone
from deburr.languages.common.nodes import child_of_type, field, node_types, parts, required_in_field
from deburr.languages.spec import (
    CommentSyntax,
    Flow,
    Grammar,
    Idioms,
    Language,
    Locals,
    Naming,
    NodeRoles,
)
from deburr.languages.syntax_only.module_system import standalone_files
from deburr.languages.syntax_only.patterns import SAYS_NOT_IMPLEMENTED
from deburr.languages.syntax_only.redefinitions import redefinitions
from deburr.languages.syntax_only.zones import zone_finder


def _name(function: Node) -> Node | None:
    """A function that is a value goes by what it is assigned to."""
    around = function.parent
    if function.type == "function_declaration" or around is None:
        return field(function, "name")
    if around.type == "expression_list" and around.parent and len(parts(around)) == 1:
        return next(iter(parts(child_of_type(around.parent, "variable_list"))), None)
    key = field(around, "name") if around.type == "field" else None
    return key if key and key.type == "identifier" else None


_ZONES = {Zone.VENDORED: r"(?:^|/)(?:lua_modules|\.luarocks|[Ll]ibs)/"}

LUA = Language(
    name="lua",
    family="lua",
    suffixes=(".lua",),
    grammar=Grammar(
        package="tree_sitter_lua",
        is_complete=True,
    ),
    nodes=NodeRoles(
        functions=node_types("function_declaration function_definition"),
        wrappers=node_types("variable_declaration assignment_statement expression_list field"),
        blocks=node_types("block else_statement"),
        conditionals=node_types("if_statement"),
        else_ifs=node_types("elseif_statement"),
        branches=node_types("for_statement while_statement repeat_statement"),
        calls=node_types("function_call"),
        member_accesses=node_types("dot_index_expression"),
        name_of=_name,
        required_parameters=required_in_field("identifier"),
        query='(function_call name: (identifier) @_name (#eq? @_name "it")) @test',
    ),
    comments=CommentSyntax(
        marker="--",
        doc_comment=r"---|--\[",
        code_line=r"local (?:function )?\w+.*[=(].*|(?:if|for) .*[=(.].* (?:then|do)",
        code_templates=("%s", "%s\nend", "t = {\n%s\n}"),
        shows_usage=True,
    ),
    flow=Flow(
        sequences=node_types("block"),
        # The grammar itself lets nothing follow a `return`.
        exits=node_types("break_statement goto_statement return_statement function_call"),
        jumps=r"(?:break|goto|return)\b",
        stops=r"error\s*[(\"']",
        jump_targets=node_types("label_statement"),
    ),
    idioms=Idioms(
        continues_line=r"\(",
        block_scoped=r"(?:local|return|break|goto)\b",
        importing=r"""(?:local[\w\s,]*=\s*)?require[( ]["'][^"']*["']\)?;?""",
        debugger_words=(r"debug\.debug", "mobdebug"),
        debugger=r"""debug\.debug\(\)|require\W+mobdebug\W+start\(\)""",
        negation="not ",
        as_boolean="not not (%s)",
        private=r"\Alocal function\b",
        not_implemented=r"error" + SAYS_NOT_IMPLEMENTED,
        test_call=r"it\(",
        assertion=r"\b(?:eq|neq|ok|same|equals|error|matches)\(",
    ),
    naming=Naming(
        set_by_file=NameKind.FUNCTION,
        # A global function may be a hook that the host calls.
        imposed=r"\A(?!local\b)",
    ),
    module_system=standalone_files(zone_finder(_ZONES)),
    redefinitions=redefinitions,
    locals=Locals(
        declarations=node_types("variable_declaration"),
        pattern=r"local (?P<name>\w+)(?:\s*=\s*(?P<value>\w.*|[-\"'{].*))?",
        calls=node_types("function_call"),
        reflection=r"getlocal|collectgarbage|\buntil\b",
    ),
)
