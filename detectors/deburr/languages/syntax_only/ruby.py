"""Ruby."""

import re

from tree_sitter import Node

from deburr.core.naming import NameKind, Style
from deburr.core.zone import Zone
from deburr.languages.common.nodes import (
    Branches,
    HandlerParts,
    branches_by_field,
    field,
    node_types,
    parts,
    text,
)
from deburr.languages.spec import (
    NEVER,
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
from deburr.languages.syntax_only.patterns import (
    LOOSE_OPERATOR,
    SAYS_NOT_IMPLEMENTED,
)
from deburr.languages.syntax_only.redefinitions import redefinitions
from deburr.languages.syntax_only.zones import zone_finder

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
    found = None if choice.type == "unless" else branches_by_field(choice)
    return None if found is None or re.search(LOOSE_OPERATOR, text(found.condition)) else found


def _handler(clause: Node) -> HandlerParts:
    tried = [node for node in parts(clause.parent) if node.type not in ("rescue", "else", "ensure")]
    return HandlerParts(field(clause, "body"), tried[0] if len(tried) == 1 else clause.parent)


_ZONES = {
    Zone.GENERATED: r"(?:^|/)db/\w*schema\.rb$",
    Zone.TEST: r"(?:^|/)features/(?:step_definitions|support)/",
}

RUBY = Language(
    name="ruby",
    family="ruby",
    suffixes=(".rb", ".rake"),
    grammar=Grammar(
        package="tree_sitter_ruby",
        is_complete=True,
    ),
    nodes=NodeRoles(
        functions=node_types("method singleton_method"),
        closures=node_types("block do_block"),
        types=node_types("class module"),
        extensions=node_types("singleton_class"),
        blocks=node_types("body_statement block_body do_block block then else do"),
        conditionals=node_types("if unless"),
        else_ifs=node_types("elsif"),
        else_opens_block=True,
        ternaries=node_types("conditional"),
        branches=node_types("""
            if_modifier unless_modifier while until while_modifier until_modifier for case
            case_match rescue rescue_modifier
        """),
        binaries=node_types("binary"),
        calls=node_types("call"),
        required_parameters=_parameters,
        branches_of=_branches,
        handler_of=_handler,
        iterates=_iterates,
        query="""
            (rescue) @handler
            (call !receiver method: (identifier) @_name block: (do_block)
              (#any-of? @_name "it" "test" "specify" "scenario")) @test
            ((assignment left: (identifier) @variable) (#match? @variable "^[a-z]+[A-Z]"))
        """,
    ),
    comments=CommentSyntax(
        marker="#",
        doc_comment=r"#(?:!|:|#| ?(?:@|=>|\w+:|-\*-))",
        code_line=r"""require(?:_relative)? ["'].*|def \w.*"""
        r"""|(?:if|unless) .*[=.?].*|[a-z_]+ :\w+(?:, .*)?""",
        template_setting=r"#\s*(?:config\.|Rails\.application|ActiveSupport"
        r"|require .*(?:engine|railtie))",
        shows_usage=True,
    ),
    flow=Flow(
        sequences=node_types("body_statement block_body then else do begin ensure"),
        exits=node_types("return break next redo retry call identifier"),
        jumps=r"(?:return|break|next|redo|retry)\b(?![.?!])",
        stops=r"raise(?: |\(|$)",
        jump_targets=node_types("rescue else ensure"),
        last_is_value=True,
    ),
    idioms=Idioms(
        block_scoped=NEVER,
        importing=r"""require(?:_relative)?[( ]["'][^"']*["']\)?""",
        debugger_words=(r"binding\.", "byebug", "debugger"),
        debugger=r"binding\.(?:pry|irb|break|b|remote_pry)|byebug|debugger",
        as_boolean="!!(%s)",
        boolean_condition=r"[^<>]*",
        catches_all=r"rescue(?: (?:::)?(?:StandardError|Exception))?(?: => \w+)?",
        rethrow=r"raise(?: (\w+))?",
        finalizer="close",
        private=r"\Aprivate def\b",
        parameter=r"[*&]*(\w+):?",
        not_implemented=r"raise\b" + SAYS_NOT_IMPLEMENTED,
        test=r"\Adef test_",
        test_call=r"""(?:it|test|specify|scenario)[ (]["'].* do\b""",
        assertion=r"\b(?:refute|flunk|wont_|is_expected|pending)|_(?:must|wont)\b",
    ),
    naming=Naming(
        styles={
            NameKind.FUNCTION: (Style.SNAKE,),
            NameKind.METHOD: (Style.SNAKE,),
            NameKind.TYPE: (Style.PASCAL,),
            NameKind.VARIABLE: (Style.SNAKE,),
        },
        inherits=r"<\s*(?!Application[A-Z])[A-Z:]",
        imposed_names=r"(?:visit|on)_\w+",
    ),
    module_system=standalone_files(zone_finder(_ZONES)),
    redefinitions=redefinitions,
    locals=Locals(
        declarations=node_types("assignment"),
        pattern=r"(?P<name>[a-z]\w*) = (?P<value>.*)",
        calls=node_types("call"),
        reflection=r"\b(?:binding|\w*eval|local_variables?|GC|WeakRef|Tempfile|super)\b",
    ),
)
