"""Go's table."""

from collections.abc import Callable

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind, Style
from deburr.languages.common.nodes import field
from deburr.languages.surface.table import Handler, Surface, kinds

_MIXED_CAPS = (Style.CAMEL, Style.PASCAL)
_OPERAND = r"""(?:len\([\w.]+\)|[\w.\[\]"' +*/%-])+"""
_COMPARISON = rf"{_OPERAND}(?:[=!]=|[<>]=?){_OPERAND}"


def _handler(node: Node) -> Handler | None:
    if node.type == "defer_statement":
        return Handler(None, node.next_named_sibling)
    if field(node, "alternative"):
        return None
    return Handler(
        field(node, "consequence"), field(node, "initializer") or node.prev_named_sibling
    )


def go_surface(grammar: Callable[[], Language]) -> Surface:
    return Surface(
        grammar=grammar,
        functions=kinds("function_declaration method_declaration func_literal"),
        types=kinds("type_spec"),
        wrappers=kinds("type_declaration"),
        blocks=kinds("block statement_list"),
        debugger_words=("Breakpoint",),
        debugger=r"runtime\.Breakpoint\(\)",
        doc_comment=r"//(?:go:|\+|line |export |sys|nolint)|//\t",
        code_line=r"""(?:import )?(?:[\w.] )?"[\w./-]+"|(?:defer|go) [\w.]+\(.*|var \w+ \S+""",
        code_frames=("func _() {\n%s\n}\n", "%s\n", "var _ = T{\n%s\n}\n"),
        conditionals=kinds("if_statement"),
        choice_words=("else",),
        # A comparison suits any boolean type, and a variable only its own.
        certain_condition=rf"{_COMPARISON}(?: (?:&&|\|\|) {_COMPARISON})*",
        opposites=(("==", "!="),),
        scoped=r"(?:var|const|type)\b|[\w, ]+:=",
        handlers=kinds("if_statement defer_statement"),
        handler_words=(
            r"!= nil \{\s*(?:\}|return (?:[^\n]*, )?nil\s*\})",
            r"defer func\(\) \{\s*(?:_ = )?recover\(\)\s*\}",
        ),
        handler_of=_handler,
        catches_all=r"if (?:.*; )?(?:err|\w+Err) != nil|if .*recover\(\).*|defer .*",
        returns_error=r"\berror\)?\s*\Z",
        private=r"\Afunc (?:\([^)]*\) )?[a-z]",
        parameter=r"(\w+(?:, \w+)*) .*",
        test=r"\Afunc Test(?!Main\b)\w*\(\w+ \*testing\.T\)",
        assertion=r"\bt\b(?!\.(?:Log|Parallel|Helper|Run|Name|TempDir|Setenv)| \*testing)"
        r"|\bt\.Run\(.*, [\w.]+(?:\(.*\))?\)\n",
        unwritten=r"(?:panic|return .*(?:errors\.New|fmt\.Errorf))"
        r"\(\W(?i:todo|(?:not (?:yet )?|un)implemented|implement me).*",
        styles={
            NameKind.FUNCTION: _MIXED_CAPS,
            NameKind.METHOD: _MIXED_CAPS,
            NameKind.TYPE: _MIXED_CAPS,
            NameKind.CONSTANT: (*_MIXED_CAPS, Style.UPPER),
            NameKind.VARIABLE: (*_MIXED_CAPS, Style.UPPER),
        },
        imposed_names=r"(?:Test|Benchmark|Example|Fuzz|XXX|_C)\w*",
        declarations=(
            (NameKind.CONSTANT, r"const ([a-z]+[A-Z_]\w*) "),
            (NameKind.VARIABLE, r"\n[ \t]++(\w+[A-Z_]\w*)(?:, \w+)? :="),
            (NameKind.VARIABLE, r"var (\w+[A-Z_]\w*) "),
        ),
    )
