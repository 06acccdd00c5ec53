"""Ruby."""

import re
from functools import cache

from tree_sitter import Language, Node

from deburr.languages.structural.nodes import parts
from deburr.languages.structural.table import Flow, Locals, Table, kinds
from deburr.schema.zone import Zone
from deburr.syntax.nodes import field


@cache
def _grammar() -> Language:
    import tree_sitter_ruby

    return Language(tree_sitter_ruby.language())


_LOOPS = re.compile(
    rb"each\w*|\w+_each|(?:flat_|filter_)?map!?|times|loop|upto|downto|step|inject|reduce|select|reject"
)


def _iterates(block: Node) -> bool:
    """A block on one line reads as an expression."""
    method = field(block.parent, "method") if block.parent else None
    is_long = block.end_point[0] > block.start_point[0]
    return is_long and method is not None and bool(_LOOPS.fullmatch(method.text or b""))


def _parameters(method: Node) -> int:
    """Keywords name themselves at each call."""
    return sum(node.type == "identifier" for node in parts(field(method, "parameters")))


TABLE = Table(
    grammar=_grammar,
    exact=True,
    zones={
        Zone.GENERATED: r"(?:^|/)db/\w*schema\.rb$",
        Zone.TEST: r"(?:^|/)features/(?:step_definitions|support)/",
    },
    classes=kinds("class module"),
    functions=kinds("method singleton_method"),
    closures=kinds("block do_block"),
    parameters=_parameters,
    redefines=True,
    conditionals=kinds("if unless"),
    continuations=kinds("elsif"),
    branches=kinds(
        """if_modifier unless_modifier while until while_modifier until_modifier for case case_match
        rescue rescue_modifier conditional"""
    ),
    iterates=_iterates,
    binaries=kinds("binary"),
    flow=Flow(
        blocks=kinds("body_statement block_body then else do begin ensure"),
        exits=kinds("return break next redo retry call identifier"),
        jumps=r"(?:return|break|next|redo|retry)\b(?![.?!])",
        stops=r"raise(?: |\(|$)",
        landings=kinds("rescue else ensure"),
        last_is_value=True,
    ),
    locals=Locals(
        kinds=kinds("assignment"),
        pattern=r"(?P<name>[a-z]\w*) = (?P<value>.*)",
        calls=kinds("call"),
        exposed=r"\b(?:binding|\w*eval|local_variables?|GC|WeakRef|Tempfile|super)\b",
    ),
)
