"""Whether working out a value could do anything besides."""

import re

from tree_sitter import Node

from deburr.languages.common.nodes import descendants, field, parts, text
from deburr.languages.go.nodes import dotted

_PURE_CALLEE = re.compile(
    r"""make | new | len | cap | min | max | complex | real | imag
    | u?int(8|16|32|64|ptr)? | float(32|64) | string | byte | rune | bool | any | error
    | x?errors\.(New|Errorf|Join) | fmt\.(Errorf|Sprint\w*) | regexp\.(MustCompile\w*|QuoteMeta)
    | (strings|bytes|strconv|math|path|unicode)\.\w+ | filepath\.(Join|Dir|Base|Clean|FromSlash)
    | time\.(Duration|Date|Unix|Now) | reflect\.Type(Of|For) | big\.New\w+ | unsafe\.\w+
    | os\.(Getenv|FileMode) | context\.(Background|TODO) | sync\.Once\w+""",
    re.VERBOSE,
)
_NOT_RUN = frozenset({"func_literal"})


def has_effects(node: Node | None) -> bool:
    return node is not None and any(map(_acts, descendants(node, _NOT_RUN)))


def _acts(node: Node) -> bool:
    if node.type == "call_expression":
        return not _PURE_CALLEE.fullmatch(dotted(field(node, "function")))
    # The grammar reads `register[T](x)` as a conversion.
    if node.type == "type_conversion_expression":
        return parts(node)[0].type == "generic_type"
    return node.type == "unary_expression" and text(field(node, "operator")) == "<-"
