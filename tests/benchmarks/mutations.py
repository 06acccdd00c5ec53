"""Small mistakes to put into a function. They are made on the text, with no help from the gate."""

from collections import defaultdict

from deburr.core.span import Edit

_OPERATORS = {
    "comparison": {
        "<": "<=",
        "<=": "<",
        ">": ">=",
        ">=": ">",
        "==": "!=",
        "!=": "==",
        "===": "!==",
        "!==": "===",
        "is": "is not",
        "is not": "is",
        "not in": "in",
    },
    "logic": {"and": "or", "or": "and", "&&": "||", "||": "&&", "??": "||"},
    "arithmetic": {"+": "-", "-": "+", "*": "/", "/": "*", "+=": "-=", "-=": "+="},
}
_HAVE_OPERATORS = {
    *("comparison_operator", "boolean_operator", "binary_operator", "binary_expression"),
    *("augmented_assignment", "augmented_assignment_expression"),
}
_DELETABLE = {
    *("expression_statement", "return_statement", "continue_statement", "break_statement"),
    *("raise_statement", "throw_statement"),
}
# A change to a type or a docstring is no change of behaviour.
_TYPES = {"type", "type_annotation", "type_arguments", "type_parameters", "literal_type"}
_TYPE_DECLARATIONS = {"type_alias_declaration", "interface_declaration"}


def mutations_in(file, function):
    """By kind, the edits that could be made."""
    found = defaultdict(list)
    waiting = [file.roles.body_of(function) or function]
    for node in waiting:
        is_docstring = node.type == "expression_statement" and node.children[0].type == "string"
        if node.type not in _TYPES | _TYPE_DECLARATIONS and not is_docstring:
            waiting += node.named_children
            for kind, target, text in _of_node(file, node):
                found[kind].append(Edit(target.start_byte, target.end_byte, text.encode()))
    return found


def _of_node(file, node):
    is_python, written = file.language.name == "python", file.text(node)
    for child in node.children if node.type in _HAVE_OPERATORS else ():
        for kind, replacements in _OPERATORS.items():
            if not child.is_named and child.type in replacements:
                yield kind, child, replacements[child.type]
    if node.type in _DELETABLE:
        yield "deleted statement", node, "pass" if is_python else ";"
    elif node.type in ("if_statement", "elif_clause"):
        test = node.child_by_field_name("condition")
        yield "negation", test, f"not ({file.text(test)})" if is_python else f"(!{file.text(test)})"
    elif node.type in ("await", "await_expression"):
        yield "dropped await", node, written.removeprefix("await")
    elif node.type in ("argument_list", "arguments"):
        yield from _swapped(file, node)
    elif node.type in ("integer", "number") and written.isdigit():
        yield "constant", node, str(int(written) + 1)
    elif node.type in ("true", "false"):
        other = "false" if node.type == "true" else "true"
        yield "constant", node, other.capitalize() if is_python else other
    elif node.type in ("string_content", "string_fragment"):
        yield "string", node, f"x{written}"


def _swapped(file, arguments):
    plain = [
        one
        for one in arguments.named_children
        if not any(word in one.type for word in ("keyword", "splat", "spread", "comment"))
    ]
    if len(plain) > 1 and file.text(plain[0]) != file.text(plain[1]):
        first, second = plain[:2]
        parts = (
            file.between(arguments.start_byte, first.start_byte),
            file.text(second),
            file.between(first.end_byte, second.start_byte),
            file.text(first),
            file.between(second.end_byte, arguments.end_byte),
        )
        yield "swapped arguments", arguments, "".join(parts)
