"""Bash."""

import re
from functools import cache

from tree_sitter import Language

from deburr.core.sightings import NameKind
from deburr.languages.surface.table import Surface, kinds
from deburr.languages.syntax_only.table import Flow, Table


@cache
def _grammar() -> Language:
    import tree_sitter_bash

    return Language(tree_sitter_bash.language())


_EXPANSION = re.compile(rb"\$\{\w+[:#%/^,](?:[^{}\n]|\$\{[^{}\n]*\})*\}")


def _plain_expansions(data: bytes) -> bytes:
    """The grammar knows only some of their operators."""
    return _EXPANSION.sub(lambda found: b"${%s}" % (b"v" * (len(found[0]) - 3)), data)


_SURFACE = Surface(
    grammar=_grammar,
    functions=kinds("function_definition"),
    blocks=kinds("compound_statement do_group else_clause"),
    filler=":",
    line_comment="#",
    block_comments=False,
    doc_comment=r"#[!#]|# ?shellcheck",
    code_line=r"local \w+=.*|if \[.*; then|for \w+ in .*; do|\w+=\$\(.*\)",
    code_frames=("%s\n",),
)

TABLE = Table(
    surface=_SURFACE,
    file_sets_style=NameKind.FUNCTION,
    readings=(bytes, _plain_expansions),
    redefines=True,
    conditionals=kinds("if_statement"),
    continuations=kinds("elif_clause"),
    branches=kinds("for_statement c_style_for_statement while_statement case_statement"),
    binaries=kinds("list binary_expression"),
    flow=Flow(
        # Not the top level: what follows its `exit` may be notes, or an archive.
        blocks=kinds("compound_statement do_group if_statement elif_clause else_clause case_item"),
        exits=kinds("command"),
        jumps=r"return(?:\s|$)",
        # Outside a loop the first two do nothing.
        stops=r"(?:break|continue|exit)(?:\s|$)",
        landings=kinds("elif_clause else_clause"),
    ),
)
