"""Whether evaluating an expression could do more than give a value."""

import re

from tree_sitter import Node

from deburr.languages.common.nodes import field, text
from deburr.languages.javascript.nodes import (
    FUNCTION_VALUES,
    FUNCTIONS,
    arguments,
    callee,
    chain,
    dotted,
    unwrapped,
)

_ACTING = frozenset(
    {
        *("await_expression", "yield_expression", "update_expression", "decorator"),
        *("assignment_expression", "augmented_assignment_expression", "class_static_block"),
        "throw_statement",
    }
)
# These only build a value, and do not call the functions that they are given.
_BUILDS = re.compile(
    r"""(?:React\.)?(?:forwardRef|memo|lazy|createContext|createRef|use(?:Ref|Callback|Context|Id))
    | use(?:Navigate|Location|Params|Router|Pathname|SearchParams)
    | ref | shallowRef | reactive | computed | defineComponent | \$state | \$derived
    | cva | css | keyframes | gql | styled(?:\.\w+)* | StyleSheet\.create | z(?:\.\w+)+
    | \w+Schema\.(?:extend|partial|omit|pick|merge) | (?:jest|vi)\.fn | (?:express\.)?Router""",
    re.VERBOSE,
)
_CHAINED = re.compile(r"z\.|styled|\w+Schema\.")
# These may call them at once.
_COMPUTES = re.compile(
    r"""(?:React\.)?use(?:State|Memo)
    | Math\.\w+ | Number(?:\.\w+)? | String(?:\.raw)? | Boolean | Symbol(?:\.for)? | Date(?:\.now)?
    | parse(?:Int|Float) | isNaN | encodeURIComponent | Array\.isArray | performance\.now
    | Object\.(?:keys|values|entries) | process\.cwd | fileURLToPath | createRequire
    | (?:path\.)?(?:dirname|basename|extname) | path\.(?:join|resolve)
    | document\.(?:getElement\w+|querySelector(?:All)?)
    | (?:Weak)?(?:Map|Set) | Array | RegExp | \w*Error | Text(?:En|De)coder | Intl\.\w+""",
    re.VERBOSE,
)
_READING_METHODS = re.compile(
    r"trim\w*|to(?:Lower|Upper)Case|toFixed|to(?:ISO|Locale\w*|Date)?String|split|slice|substring"
    r"|(?:starts|ends)With|includes|indexOf|pad(?:Start|End)|get(?:Time|FullYear|Month|Date|Day|Hours)"
)
_WITH_CALLBACK = frozenset({"map", "filter", "find", "findIndex", "some", "every", "reduce"})
# Reading one makes the browser lay the page out, which is how an animation is restarted.
_FORCES_LAYOUT = re.compile(r"(?:offset|client|scroll)(?:Height|Width|Top|Left)")

_CONSTANT = frozenset(
    {
        *("number", "string", "regex", "true", "false", "null", "undefined", "comment"),
        *("string_fragment", "escape_sequence", "property_identifier"),
    }
)
_COMBINING = frozenset(
    {
        *("array", "object", "pair", "template_string", "template_substitution"),
        *("unary_expression", "binary_expression", "ternary_expression"),
    }
)
_HAS_NO_GETTERS = re.compile(
    r"(?:process|import\.meta|Math|Number|Symbol|\w+\.prototype)(?:\.\w+)+$"
)
# A component renders again whenever the value of one of these changes.
_SUBSCRIBES = re.compile(r"(?:React\.)?use(?:Context|Navigate|Location|Router|Pathname|\w*Params)")
_PURE_CALLS = re.compile(
    r"Math\.\w+|Symbol|Date\.now|performance\.now|process\.cwd|Object\.freeze|fileURLToPath"
    r"|path\.(?:join|resolve|dirname)"
)


def has_effects(expression: Node | None) -> bool:
    stack = [expression] if expression else []
    while stack:
        node = stack.pop()
        if node.type in ("call_expression", "new_expression"):
            evaluated = _evaluated_by(node)
            if evaluated is None:
                return True
            stack += evaluated
        elif _acts(node):
            return True
        elif not _runs_later(node):
            stack += node.named_children
    return False


def _runs_later(node: Node) -> bool:
    if node.type in ("field_definition", "public_field_definition"):
        return not any(child.type in ("static", "decorator") for child in node.children)
    return node.type in FUNCTIONS


def _acts(node: Node) -> bool:
    if node.type == "spread_element":
        # It may drain an iterator.
        inner, parent = node.named_children[0], node.parent
        constant = inner.type == "array" or text(inner).isupper()
        return not constant and parent is not None and parent.type in ("array", "arguments")
    if node.type == "property_identifier":
        return bool(_FORCES_LAYOUT.fullmatch(text(node)))
    return node.type in _ACTING or (
        node.type == "unary_expression" and node.children[0].type == "delete"
    )


def _evaluated_by(call: Node) -> list[Node] | None:
    """What a harmless call evaluates; None for any other call."""
    target, given = callee(call), arguments(call)
    name, (receiver, methods) = dotted(target), chain(target)
    if _BUILDS.fullmatch(name) or _continues_builder(receiver):
        return [target, *given] if "parse" not in "".join(methods).lower() else None
    if name == "Object.freeze":
        return given if given and given[0].type in ("object", "array") else None
    bodies = [body for one in given if one.type in FUNCTION_VALUES if (body := field(one, "body"))]
    method = methods[-1] if methods else ""
    harmless = _COMPUTES.fullmatch(name) or _READING_METHODS.fullmatch(method)
    if harmless or (method in _WITH_CALLBACK and bodies):
        return [target, *given, *bodies]
    return None


def _continues_builder(receiver: Node) -> bool:
    """As in `z.string().min(1)` and `styled(Link)` with its template."""
    while receiver.type == "call_expression" and callee(receiver) != receiver:
        if _BUILDS.fullmatch(name := dotted(callee(receiver))) and _CHAINED.match(name):
            return True
        receiver, _ = chain(callee(receiver))
    return False


def makes_new_value(value: Node) -> bool:
    """Whether nothing else holds the value, so that changing it is seen only through its name."""
    if value.type == "call_expression":
        return bool(_BUILDS.fullmatch(dotted(callee(value))))
    return value.type in FUNCTION_VALUES or value.type in ("object", "array", "class")


def is_pure(value: Node, *, reads_names: bool, reads_members: bool = False) -> bool:
    """Whether it has only forms that are known neither to throw, nor to subscribe, nor to act."""
    stack = [value]
    while stack:
        operands = _pure_operands(unwrapped(stack.pop()), reads_names, reads_members)
        if operands is None:
            return False
        stack += operands
    return True


def _pure_operands(node: Node, reads_names: bool, reads_members: bool) -> list[Node] | None:
    """None for a form that is not on the allow-list."""
    if node.type in _CONSTANT or node.type in FUNCTIONS:
        return []
    if node.type in ("identifier", "shorthand_property_identifier", "this"):
        return [] if reads_names else None
    if node.type == "member_expression":
        return [] if reads_members and _HAS_NO_GETTERS.match(text(node)) else None
    if node.type in ("call_expression", "new_expression"):
        return _operands_of_pure_call(node) if reads_names else None
    return node.named_children if node.type in _COMBINING and not _acts(node) else None


def _operands_of_pure_call(call: Node) -> list[Node] | None:
    target, given = callee(call), arguments(call)
    name, (receiver, methods) = dotted(target), chain(target)
    if call.type == "new_expression":
        return given if name in ("Map", "Set", "WeakMap", "WeakSet") else None
    if _BUILDS.fullmatch(name) or _PURE_CALLS.fullmatch(name):
        return None if _SUBSCRIBES.fullmatch(name) else given
    builds = _continues_builder(receiver) and "parse" not in "".join(methods).lower()
    return [receiver, *given] if builds else None
