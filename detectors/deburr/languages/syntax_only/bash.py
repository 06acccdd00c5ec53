"""Bash."""

import re

from deburr.core.naming import NameKind
from deburr.languages.common.nodes import (
    node_types,
)
from deburr.languages.spec import (
    CommentSyntax,
    Flow,
    Grammar,
    Idioms,
    Language,
    Naming,
    NodeRoles,
)
from deburr.languages.syntax_only.module_system import standalone_files
from deburr.languages.syntax_only.redefinitions import redefinitions
from deburr.languages.syntax_only.zones import zone_finder

_EXPANSION = re.compile(rb"\$\{\w+[:#%/^,](?:[^{}\n]|\$\{[^{}\n]*\})*\}")


def _plain_expansions(data: bytes) -> bytes:
    """The grammar knows only some of their operators."""
    return _EXPANSION.sub(lambda found: b"${%s}" % (b"v" * (len(found[0]) - 3)), data)


BASH = Language(
    name="bash",
    family="bash",
    suffixes=(".sh", ".bash"),
    grammar=Grammar(
        package="tree_sitter_bash",
        preprocessors=(bytes, _plain_expansions),
    ),
    nodes=NodeRoles(
        functions=node_types("function_definition"),
        blocks=node_types("compound_statement do_group else_clause"),
        conditionals=node_types("if_statement"),
        else_ifs=node_types("elif_clause"),
        else_opens_block=True,
        branches=node_types("for_statement c_style_for_statement while_statement case_statement"),
        binaries=node_types("list binary_expression"),
        calls=node_types("command"),
    ),
    comments=CommentSyntax(
        marker="#",
        doc_comment=r"#[!#]|# ?shellcheck",
        code_line=r"local \w+=.*|if \[.*; then|for \w+ in .*; do|\w+=\$\(.*\)",
        code_templates=("%s\n",),
        shows_usage=True,
    ),
    flow=Flow(
        # Not the top level: what follows its `exit` may be notes, or an archive.
        sequences=node_types(
            "compound_statement do_group if_statement elif_clause else_clause case_item"
        ),
        exits=node_types("command"),
        jumps=r"return(?:\s|$)",
        # Outside a loop the first two do nothing.
        stops=r"(?:break|continue|exit)(?:\s|$)",
        jump_targets=node_types("elif_clause else_clause"),
    ),
    idioms=Idioms(
        word=r"[$][{]?\w+|\w+=|[\w.-]+",
        is_shell=True,
    ),
    naming=Naming(
        set_by_file=NameKind.FUNCTION,
    ),
    module_system=standalone_files(zone_finder({})),
    redefinitions=redefinitions,
)
