"""Ruby."""

import re
from functools import cache

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind, Style
from deburr.core.zone import Zone
from deburr.languages.common.nodes import field, text
from deburr.languages.surface.table import Branches, Handler, Surface, branches_by_field, kinds
from deburr.languages.syntax_only.nodes import (
    LOOSE_OPERATOR,
    SAYS_UNWRITTEN,
    parts,
)
from deburr.languages.syntax_only.table import Flow, Locals, Table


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


def _branches(choice: Node) -> Branches | None:
    """Out of its place, a loose operator would bind another way."""
    found = branches_by_field(choice)
    return None if found is None or re.search(LOOSE_OPERATOR, text(found.condition)) else found


def _handler(clause: Node) -> Handler:
    tried = [node for node in parts(clause.parent) if node.type not in ("rescue", "else", "ensure")]
    return Handler(field(clause, "body"), tried[0] if len(tried) == 1 else clause.parent)


_SURFACE = Surface(
    grammar=_grammar,
    types=kinds("class module"),
    functions=kinds("method singleton_method"),
    extensions=kinds("singleton_class"),
    blocks=kinds("body_statement block_body do_block block then else do"),
    debugger_words=(r"binding\.", "byebug", "debugger"),
    debugger=r"binding\.(?:pry|irb|break|b|remote_pry)|byebug|debugger",
    line_comment="#",
    block_comments=False,
    doc_comment=r"#(?:!|:|#| ?(?:@|=>|\w+:|-\*-))",
    code_line=r"""require(?:_relative)? ["'].*|def \w.*"""
    r"""|(?:if|unless) .*[=.?].*|[a-z_]+ :\w+(?:, .*)?""",
    conditionals=kinds("if conditional"),
    branches_of=_branches,
    as_boolean="!!(%s)",
    certain_condition=r"[^<>]*",
    scoped="(?!)",
    handlers=kinds("rescue"),
    handler_words=("rescue",),
    handler_of=_handler,
    catches_all=r"rescue(?: (?:::)?(?:StandardError|Exception))?(?: => \w+)?",
    rethrow=r"raise(?: (\w+))?",
    private=r"\Aprivate def\b",
    parameter=r"[*&]*(\w+):?",
    test=r"\Adef test_",
    test_call=r"""(?:it|test|specify|scenario)[ (]["'].* do\b""",
    assertion=r"\b(?:refute|flunk|wont_|is_expected|pending)|_(?:must|wont)\b",
    unwritten=r"raise\b" + SAYS_UNWRITTEN,
    styles={
        NameKind.FUNCTION: (Style.SNAKE,),
        NameKind.METHOD: (Style.SNAKE,),
        NameKind.TYPE: (Style.PASCAL,),
        NameKind.VARIABLE: (Style.SNAKE,),
    },
    inherits=r"<\s*(?!Application[A-Z])[A-Z:]",
    imposed_names=r"(?:visit|on)_\w+",
    declarations=((NameKind.VARIABLE, r"\n +([a-z]+[A-Z]\w*) = "),),
)

TABLE = Table(
    surface=_SURFACE,
    exact=True,
    on_offer=r"#\s*(?:config\.|Rails\.application|ActiveSupport|require .*(?:engine|railtie))",
    zones={
        Zone.GENERATED: r"(?:^|/)db/\w*schema\.rb$",
        Zone.TEST: r"(?:^|/)features/(?:step_definitions|support)/",
    },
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
