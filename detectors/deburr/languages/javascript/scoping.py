"""Handlers for what binds names: functions, blocks, declarations and patterns."""

from functools import partial

from tree_sitter import Node

from deburr.core.facts import Kind
from deburr.languages.common.nodes import ancestors, field, has_token, parts, place, text
from deburr.languages.common.scopes import BlockScope, LocalBinding
from deburr.languages.common.walker import Handler, Walker
from deburr.languages.javascript.effects import has_effects
from deburr.languages.javascript.loading import (
    awaited_import,
    destructured_names,
    use_awaited_import,
)
from deburr.languages.javascript.nodes import (
    DECLARATIONS,
    FUNCTION_VALUES,
    FUNCTIONS,
    constructor_of,
    declarators,
    key_name,
    pattern_parts,
)

# Bound wherever `this` is not an object of the top-level class that is being read.
THIS = "this"
_STATEMENT_LISTS = ("statement_block", "switch_case", "switch_default")
_READS = ("member_expression", "subscript_expression")


def _bind_pattern(
    walker: Walker, pattern: Node | None, scope: BlockScope, home: BlockScope
) -> list[Node]:
    """Binds the names in `home`, and returns them."""
    names = []
    for node, binds in pattern_parts(pattern):
        if node.type in ("shorthand_property_identifier_pattern", "property_identifier"):
            walker.members.add(text(node))
        if binds:
            names.append(node)
        else:
            walker.visit([node], scope)
    for name in names:
        if home is walker.top:
            # A `var` of the module, which other statements share.
            walker.facts.other_names.add(text(name))
            walker.use(text(name), name, scope)
        else:
            walker.bind(LocalBinding(text(name), of_class=_class_of(name)), home)
    return names


def _class_of(name: Node) -> str:
    """By a parameter's annotation, or by what a constant is made with."""
    holder = name.parent
    if holder and holder.type == "required_parameter":
        annotation = text(field(holder, "type")).lstrip(": ")
        return annotation if annotation[:1].isupper() and annotation.isidentifier() else ""
    return constructor_of(holder) if holder and holder.type == "variable_declarator" else ""


def _function(walker: Walker, node: Node, scope: BlockScope) -> None:
    outer, name = scope.parent or scope, field(node, "name")
    parameters = field(node, "parameters") or field(node, "parameter")
    _bind_pattern(walker, parameters, scope, scope)
    walker.visit([part for part in parts(node) if part not in (name, parameters)], scope)
    is_own_method = (
        node.type == "method_definition" and outer is walker.top and "." in walker.symbol
    )
    if node.type != "arrow_function" and not is_own_method:
        walker.bind(LocalBinding(THIS), scope)
    if node.type == "method_definition":
        walker.visit([name], outer)
    elif name and node.type in FUNCTION_VALUES:
        walker.bind(LocalBinding(text(name)), scope)
    elif name and outer is not walker.top:
        walker.bind(
            LocalBinding(text(name), if_unread=partial(_watch_function, node=node, name=name)),
            outer,
        )


def _watch_function(binding: LocalBinding, node: Node, name: Node) -> None:
    block, above = node.parent, node.prev_named_sibling
    # In a block, old code can call it from outside that block.
    plain = block and block.parent and block.parent.type in FUNCTIONS
    overloaded = above and above.type == "function_signature"
    if plain and not overloaded:
        binding.place, binding.kind = place(node, name), Kind.FUNCTION


def _signature(walker: Walker, node: Node, scope: BlockScope) -> None:
    """A class that must match the type needs a method of this name."""
    inner, name, parameters = scope.inner(), field(node, "name"), field(node, "parameters")
    walker.members.add(key_name(name))
    _bind_pattern(walker, parameters, inner, inner)
    declared = name if key_name(name) else None
    walker.visit([part for part in parts(node) if part not in (declared, parameters)], inner)


def _declaration(walker: Walker, node: Node, scope: BlockScope) -> None:
    home = scope.outermost_of_function() if node.type == "variable_declaration" else scope
    for declarator in declarators(node):
        pattern = field(declarator, "name")
        value = field(declarator, "value")
        if value and (module := awaited_import(value)) and (taken := destructured_names(pattern)):
            use_awaited_import(walker, module, taken, value, scope)
            walker.visit([field(declarator, "type")], scope)
        else:
            walker.visit([part for part in parts(declarator) if part != pattern], scope)
        names = _bind_pattern(walker, pattern, scope, home)
        for name in names if scope.function else ():
            watch = partial(_watch, name=name, declarator=declarator, statement=node)
            home.bindings[text(name)][-1].if_unread = watch


def _is_removable(name: Node) -> bool:
    """Whether its pattern would mean the same without it."""
    if text(name).startswith("_"):
        return False
    for around in ancestors(name):
        if around.type == "variable_declarator":
            return text(field(around, "type")).lstrip(": ") != "never"
        has_rest = any(part.type == "rest_pattern" for part in around.named_children)
        if has_rest or (around.type == "object_pattern" and has_effects(around)):
            return False
        if around.type == "array_pattern" and has_effects(around):
            return False
    return False


def _watch(binding: LocalBinding, name: Node, declarator: Node, statement: Node) -> None:
    if not (statement.parent and statement.parent.type in _STATEMENT_LISTS and _is_removable(name)):
        return
    value, alone = field(declarator, "value"), len(declarators(statement)) == 1
    binding.place = place(statement if alone else declarator, name)
    if value is None:
        return
    if value.type in FUNCTION_VALUES and name == field(declarator, "name"):
        binding.kind = Kind.FUNCTION
    elif field(declarator, "type") or value.type == "satisfies_expression":
        binding.doubt = "it may be there to check a type"
    elif (value.type in _READS or name.parent != declarator) and _may_probe(statement):
        binding.doubt = "reading the value may be the point"


def _may_probe(statement: Node) -> bool:
    block = statement.parent
    tried = block and block.parent and block.parent.type == "try_statement"
    siblings = parts(block)
    return siblings[-1] == statement or bool(tried and len(siblings) <= 2)


def _block(walker: Walker, node: Node, scope: BlockScope) -> None:
    walker.visit(node.named_children, scope.inner())


def _for_in(walker: Walker, node: Node, scope: BlockScope) -> None:
    inner, left = scope.inner(), field(node, "left")
    declares = field(node, "kind") is not None and not has_token(node, "var")
    if declares:
        _bind_pattern(walker, left, inner, inner)
    walker.visit([None if declares else left, field(node, "body")], inner)
    walker.visit([field(node, "right"), field(node, "value")], scope)


def _catch(walker: Walker, node: Node, scope: BlockScope) -> None:
    inner, parameter = scope.inner(), field(node, "parameter")
    _bind_pattern(walker, parameter, inner, inner)
    walker.visit([part for part in parts(node) if part != parameter], inner)


def _class(walker: Walker, node: Node, scope: BlockScope) -> None:
    inner, name = scope.inner(), field(node, "name")
    walker.bind(LocalBinding(THIS), inner)
    if name and (node.type == "class" or scope is not walker.top):
        walker.bind(LocalBinding(text(name)), inner if node.type == "class" else scope)
    walker.visit([part for part in parts(node) if part != name], inner)


def _with(walker: Walker, node: Node, scope: BlockScope) -> None:
    scope.expose()
    walker.visit(node.named_children, scope)


SCOPING: dict[str, Handler] = {
    **dict.fromkeys(FUNCTIONS, _function),
    **dict.fromkeys(DECLARATIONS, _declaration),
    **dict.fromkeys(("statement_block", "switch_body", "for_statement"), _block),
    **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), _class),
    **dict.fromkeys(
        (
            *("function_type", "constructor_type", "call_signature", "construct_signature"),
            *("function_signature", "method_signature", "abstract_method_signature"),
            "property_signature",
        ),
        _signature,
    ),
    "for_in_statement": _for_in,
    "catch_clause": _catch,
    "with_statement": _with,
}
