"""Handlers for what uses names: identifiers, members, calls, JSX, types and strings."""

import re

from tree_sitter import Node

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, Timing
from deburr.core.source import words_in
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import field, span, text
from deburr.languages.common.scopes import BlockScope
from deburr.languages.common.walker import Handler, Walker
from deburr.languages.javascript import marks
from deburr.languages.javascript.loading import (
    ANY,
    awaited_import,
    inline_import,
    is_guarded,
    loaded_by,
    mocked,
    path_built_by,
    required,
    use_awaited_import,
)
from deburr.languages.javascript.marks import OWN_MODULE
from deburr.languages.javascript.nodes import arguments, callee, chain, dotted, unwrapped
from deburr.languages.javascript.scoping import SCOPING, THIS

_NAME_OR_PATH = re.compile(r"[\w@./~$*{},:#-]{2,200}")
_SCRIPT_FILE = re.compile(r"(?<![\w@./~-])[\w@./~-]{1,200}\.[cm]?[jt]sx?\b")
_BUILT_SCRIPT_PATH = re.compile(r"([\w./-]+)\$\{[\w.]+\}([\w./-]*\.[cm]?[jt]sx?)")
_PAGE_CODE = re.compile(r"""(?:\bon\w+=|javascript:|<script\b|\{\{|\(\w+\)=)[^\n]*|^[\w.]+\(.*""")
_POSITION = re.compile(r"[ijkn]|idx|\w*[iI]ndex|\d+|\w+(?:\.length)? ?[-+] ?\d+|[ijk](?:\+\+|--)")
_GLOBAL_OBJECTS = frozenset({"window", "globalThis", "self", "top", "parent", "opener"})
_MAIN_GUARDS = frozenset({"require.main", "import.meta.main", "module.parent"})


def note_text(facts: FactsBuilder, content: str) -> None:
    """What a string could name: a member, a file, or the functions in a page's handlers."""
    content = content.replace("<rootDir>/", "./")
    if _NAME_OR_PATH.fullmatch(content):
        facts.hints.add((DynamicUse.STRING, content))
    elif len(content) > 3:
        facts.hint(DynamicUse.STRING, _SCRIPT_FILE.findall(content) if "." in content else ())
        code = _PAGE_CODE.findall(content) if "(" in content or "=" in content else ()
        for hint in (DynamicUse.MEMBER, DynamicUse.GLOBAL) if code else ():
            facts.hint(hint, words_in(" ".join(code)))


def _string(walker: Walker, node: Node, scope: BlockScope) -> None:
    note_text(walker.facts, text(node))


def _template(walker: Walker, node: Node, scope: BlockScope) -> None:
    walker.visit(node.named_children, scope)
    written = text(node)[1:-1]
    if built := _BUILT_SCRIPT_PATH.fullmatch(written):
        walker.facts.hint(DynamicUse.LOADED, [f"{built[1]}{ANY}{built[2]}"])
    elif "<" in written and node.parent and text(field(node.parent, "key")) == "template":
        walker.facts.hint(DynamicUse.MEMBER, words_in(written))


def _use_value(walker: Walker, path: list[str], node: Node, scope: BlockScope) -> None:
    walker.use(".".join(path), node, scope)
    walker.facts.marks.add(path[0])
    if path[0] == "exports" or path[:2] == ["module", "exports"]:
        own = inline_import(walker.facts, OWN_MODULE, span(node))
        walker.use(".".join([own, *path[path.index("exports") + 1 :]]), node, scope)
        walker.facts.marks.add(marks.COMMON_JS)


def _identifier(walker: Walker, node: Node, scope: BlockScope) -> None:
    name = text(node)
    if name == "exports":
        _use_value(walker, [name], node, scope)
    # The grammar takes `await (x)` for a call.
    elif name != "await":
        walker.use(name, node, scope)
        walker.facts.marks.add(name)
        if name[:1].isupper():
            walker.facts.hints.add((DynamicUse.WHOLE_VALUE, name))


def _assigned_property(walker: Walker, node: Node, scope: BlockScope) -> None:
    """As in `({ name } = value)`."""
    walker.members.add(text(node))
    _identifier(walker, node, scope)


def _property(walker: Walker, node: Node, scope: BlockScope) -> None:
    walker.members.add(text(field(node, "key")))
    walker.visit(node.named_children, scope)


def _member(walker: Walker, node: Node, scope: BlockScope) -> None:
    root, names = chain(node)
    if root.type == "this":
        walker.facts.marks.add(marks.read_off_this(names[0]))
        if "." not in walker.symbol:
            walker.facts.marks.add(marks.read_off_module(names[0]))
        if not scope.lookup(THIS, 0):
            walker.own_members.add(names.pop(0))
    elif root.type in ("identifier", "meta_property"):
        path = [text(root), *names]
        _use_value(walker, path, root, scope)
        if path[0] in _GLOBAL_OBJECTS:
            walker.facts.hint(DynamicUse.GLOBAL, names)
        if names[-1][:1].isupper():
            walker.facts.hints.add((DynamicUse.WHOLE_VALUE, names[-1]))
        if names == ["prototype"]:
            walker.facts.hint(DynamicUse.INSPECTED, path[:1])
        if ".".join(path) in _MAIN_GUARDS:
            walker.facts.flag(FileFlag.STARTS)
            walker.facts.flag(FileFlag.SCRIPT)
        # The graph knows which of these are members, and of what.
        return
    elif module := required(root):
        walker.use(".".join([_load(walker, module, root, scope), *names]), root, scope)
    elif module := awaited_import(root):
        use_awaited_import(walker, module, [".".join(names)], root, scope)
    else:
        walker.visit([root], scope)
    walker.members.update(names)


def _own_class(walker: Walker, node: Node, scope: BlockScope) -> str:
    is_own = unwrapped(node).type == "this" and not scope.lookup(THIS, 0)
    return walker.symbol.partition(".")[0] if is_own else ""


def _is_computed(subscript: Node) -> bool:
    index = field(subscript, "index")
    return index is not None and index.type != "string" and not _POSITION.fullmatch(text(index))


def _subscript(walker: Walker, node: Node, scope: BlockScope) -> None:
    walker.visit(node.named_children, scope)
    target = field(node, "object")
    if target is None or not _is_computed(node):
        walker.members.add(text(field(node, "index")).strip("\"'"))
        return
    if own := _own_class(walker, target, scope):
        walker.facts.hint(DynamicUse.INSPECTED, [own])
        return
    walker.facts.flag(FileFlag.READS_ANY_MEMBER)
    if (owner := dotted(unwrapped(target)))[:1].isupper():
        walker.facts.hint(DynamicUse.INSPECTED, [owner])


def _load(walker: Walker, module: str, call: Node, scope: BlockScope) -> str:
    at_once = scope.function is None and required(call) is not None
    if at_once and scope is walker.top:
        walker.facts.marks.add(marks.LOADS_AS_COMMON_JS)
    timing = Timing.CONDITIONAL if at_once else Timing.LATER
    return inline_import(walker.facts, module, span(call), timing, optional=is_guarded(call))


def _call(walker: Walker, node: Node, scope: BlockScope) -> None:
    target, given = callee(node), arguments(node)
    name = "import" if target.type == "import" else dotted(target)
    if module := mocked(node, name):
        walker.import_keys.add(inline_import(walker.facts, module, span(node)))
        walker.visit([target, *given[1:]], scope)
        return
    modules = loaded_by(node, name)
    for module in modules:
        if not module.startswith(ANY):
            walker.use(_load(walker, module, node, scope), node, scope)
        elif not module.endswith(".json"):
            walker.facts.flag(FileFlag.LOADS_ANY_MODULE)
    if modules and given[0].type == "string":
        walker.visit([target, *given[1:]], scope)
        return
    walker.visit(node.named_children, scope)
    if built := path_built_by(node, name):
        note_text(walker.facts, built)
    if name == "eval":
        scope.expose()
        walker.facts.hint(DynamicUse.INSPECTED, [EVERYTHING])
    if not name and unwrapped(target).type == "subscript_expression":
        _note_computed_call(walker, unwrapped(target), scope)
    _hand_over(walker, name, given, scope)


def _hand_over(walker: Walker, name: str, given: list[Node], scope: BlockScope) -> None:
    for argument in given:
        handed = dotted(callee(argument) if argument.type == "new_expression" else argument)
        handed = handed or _own_class(walker, argument, scope)
        if handed[:1].isupper() and not name.endswith((".bind", ".call", ".apply")):
            walker.facts.hint(DynamicUse.PASSED_OUT, [f"{name or '?'} {handed}"])


def _note_computed_call(walker: Walker, subscript: Node, scope: BlockScope) -> None:
    target = field(subscript, "object")
    if target and _is_computed(subscript) and not _own_class(walker, target, scope):
        walker.facts.flag(FileFlag.CALLS_ANY_MEMBER)


def _type_name(walker: Walker, node: Node, scope: BlockScope) -> None:
    """Types have names of their own, which a variable does not hide."""
    walker.use("".join(text(node).split()), node, walker.top)


def _type_query(walker: Walker, node: Node, scope: BlockScope) -> None:
    """`typeof name` in a type needs the name, and not its value."""
    root, names = chain(node.named_children[-1])
    if root.type == "identifier":
        walker.use(".".join([text(root), *names]), root, scope)
        walker.members.update(names)
        walker.facts.hint(DynamicUse.WHOLE_VALUE, [text(root), *names][-1:])
    else:
        walker.visit(node.named_children, scope)


def _template_type(walker: Walker, node: Node, scope: BlockScope) -> None:
    """`${Colour}` is the union of all the values of an enum."""
    walker.facts.hint(DynamicUse.WHOLE_VALUE, words_in(text(node)))
    walker.visit(node.named_children, scope)


def _decorator(walker: Walker, node: Node, scope: BlockScope) -> None:
    """One on a method or a parameter does not see the parameters."""
    holder = node.parent.type if node.parent else ""
    is_inside = holder == "method_definition" or holder.endswith("_parameter")
    walker.visit(node.named_children, (scope.parent or scope) if is_inside else scope)


def _element(walker: Walker, node: Node, scope: BlockScope) -> None:
    walker.facts.marks.add(marks.JSX)
    name = field(node, "name")
    built_in = name is not None and name.type == "identifier" and text(name)[0].islower()
    if name is not None and not built_in:
        walker.facts.hints.add((DynamicUse.TAG, text(name).partition(".")[0]))
    walker.visit([part for part in node.named_children if not (built_in and part == name)], scope)


def _tuple_type(walker: Walker, node: Node, scope: BlockScope) -> None:
    """In `[id: string]`, `id` is only a label."""
    for member in node.named_children:
        is_labelled = member.type in ("required_parameter", "optional_parameter")
        walker.visit(member.named_children[1:] if is_labelled else [member], scope)


def _index_signature(walker: Walker, node: Node, scope: BlockScope) -> None:
    """In `[key: string]: number`, `key` is only a label."""
    walker.visit([part for part in node.named_children if part != field(node, "name")], scope)


def _skip(walker: Walker, node: Node, scope: BlockScope) -> None:
    pass


HANDLERS: dict[str, Handler] = {
    **SCOPING,
    "identifier": _identifier,
    "shorthand_property_identifier": _identifier,
    "shorthand_property_identifier_pattern": _assigned_property,
    "pair_pattern": _property,
    "member_expression": _member,
    "subscript_expression": _subscript,
    "call_expression": _call,
    "new_expression": _call,
    "string_fragment": _string,
    "template_string": _template,
    "type_identifier": _type_name,
    "nested_type_identifier": _type_name,
    "type_query": _type_query,
    "template_type": _template_type,
    "index_signature": _index_signature,
    "tuple_type": _tuple_type,
    "decorator": _decorator,
    "jsx_opening_element": _element,
    "jsx_self_closing_element": _element,
    "jsx_closing_element": _skip,
}
