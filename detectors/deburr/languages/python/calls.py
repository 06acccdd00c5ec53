"""Calls that use names without spelling them out: reflection, loaders, outside code."""

from tree_sitter import Node

from deburr.languages.python.nodes import dotted, field, literal, parts, text
from deburr.languages.python.notes import Notes
from deburr.languages.python.scopes import Scope
from deburr.languages.python.strings import affix_hints, affixes
from deburr.syntax.facts import EVERYTHING, Hint, Trait
from deburr.syntax.source import words_in

_LOOKUPS = frozenset({"getattr", "hasattr", "setattr", "delattr", "object", "spy"})
_LISTINGS = frozenset({"dir", "vars", "getmembers", "getmembers_static", "getmodule"})
_NAMESPACES = frozenset({"globals", "locals", "vars", "dir", "eval", "exec"})
_NAME_LOADERS = frozenset(
    {"import_module", "__import__", "import_string", "run_module", "resolve_name", "importorskip"}
)
_FILE_LOADERS = frozenset(
    {
        "spec_from_file_location", "SourceFileLoader", "load_source", "run_path", "iter_modules",
        "walk_packages", "find_modules", "load_extension",
    }
)  # fmt: skip
_TAKE_TYPES = frozenset(
    {
        "cast", "TypeVar", "NewType", "ForwardRef", "NamedTuple", "TypedDict", "TypeAliasType",
        "assert_type", "ParamSpec",
    }
)  # fmt: skip
# These hold or look at an object, and call none of its methods.
_INCURIOUS = frozenset(
    {
        "isinstance", "issubclass", "super", "print", "repr", "str", "len", "cast", "append", "add",
        "extend", "raises", "assertIsInstance", "assertRaises", "getattr", "hasattr",
    }
)  # fmt: skip


def read_call(notes: Notes, scope: Scope, node: Node) -> tuple[list[Node], list[Node]]:
    """Notes what the call implies. Returns the nodes left to read, and those that quote types."""
    function = field(node, "function")
    argument_list = field(node, "arguments")
    if function is None or argument_list is None:
        return node.named_children, []
    callee = dotted(function)
    name = callee.rpartition(".")[2] or text(field(function, "attribute"))
    notes.note_call(scope, callee or f"?.{name}")
    generator = argument_list.type == "generator_expression"
    arguments = [argument_list] if generator else parts(argument_list)

    if name in _LOOKUPS and len(arguments) > 1:
        arguments = _look_up(notes, scope, node, name, arguments)
    elif name in _NAME_LOADERS and arguments:
        _load(notes, arguments[0])
    elif name in _FILE_LOADERS:
        _load_file(notes, node)
    elif name in _NAMESPACES or name in _LISTINGS:
        _list_names(notes, scope, node, callee, arguments)
    elif name in ("startswith", "endswith") and arguments:
        affix = literal(arguments[0]) or ""
        notes.hints.update(affix_hints(*((affix, "") if name == "startswith" else ("", affix))))
    elif name not in _INCURIOUS:
        _hand_over(notes, scope, callee or "?", arguments)

    if callee:
        scope.reads.add(callee)
    unread = arguments if callee else [function, *arguments]
    return unread, arguments if name in _TAKE_TYPES else []


def _look_up(notes: Notes, scope: Scope, call: Node, name: str, given: list[Node]) -> list[Node]:
    subject, member = dotted(given[0]), literal(given[1])
    if member is not None and member.isidentifier() and subject:
        scope.reads.add(f"{subject}.{member}")
        return given[2:]
    if member is None and name == "getattr":
        prefix, suffix = affixes(given[1])
        if (prefix + suffix).strip("_"):
            notes.hints.add((Hint.PREFIX, prefix) if prefix.strip("_") else (Hint.SUFFIX, suffix))
        else:
            called = call.parent is not None and call.parent.type == "call"
            _inspect(notes, scope, given[0], called=called or bool(prefix))
            if prefix and not subject.startswith(("self", "cls")):
                notes.hints.add((Hint.PREFIX, prefix))
    return given


def _inspect(notes: Notes, scope: Scope, subject: Node, *, called: bool) -> None:
    trait = Trait.CALLS_ANY_MEMBER if called else Trait.READS_ANY_MEMBER
    if text(subject) in ("type(self)", "self.__class__"):
        notes.inspected.append((scope, "self", trait))
    else:
        path = dotted(subject) or dotted(field(subject, "function"))
        notes.inspected.append((scope, scope.instances.get(path, path), trait))


def _list_names(notes: Notes, scope: Scope, call: Node, callee: str, given: list[Node]) -> None:
    if callee in ("eval", "exec"):
        code = literal(given[0]) if given else None
        if code is not None:
            scope.reads.update(words_in(code))
            return
        notes.note_trait(Trait.READS_ANY_MEMBER)
        if len(given) == 1:
            scope.outside_comprehensions().reads_all = True
            notes.hints.add((Hint.INSPECTED, EVERYTHING))
    elif given and callee.rpartition(".")[2] in _LISTINGS:
        _inspect(notes, scope, given[0], called=False)
    elif callee == "globals" or (callee in _NAMESPACES and scope.eager):
        notes.hints.add((Hint.INSPECTED, EVERYTHING))
    elif callee in _NAMESPACES:
        scope.outside_comprehensions().reads_all = True


def _load(notes: Notes, name: Node) -> None:
    package = affixes(name)[0].rpartition(".")[0]
    if literal(name) is None and package and not package.startswith("."):
        notes.hints.add((Hint.LOADED_BELOW, package))
    else:
        notes.look_up_module(name)


def _load_file(notes: Notes, call: Node) -> None:
    # A path that is spelled out is a string hint like any other.
    spelled = [literal(part) or "" for argument in parts(call)[1:] for part in parts(argument)]
    if not any(path.endswith(".py") for path in spelled):
        notes.note_trait(Trait.LOADS_ANY_MODULE)


def _hand_over(notes: Notes, scope: Scope, callee: str, arguments: list[Node]) -> None:
    stack = list(arguments)
    while stack:
        value = stack.pop()
        kind = value.type
        if kind == "keyword_argument":
            stack += value.named_children[1:]
        elif kind in ("list", "tuple", "set", "dictionary", "pair"):
            stack += value.named_children
        elif kind in ("identifier", "attribute", "call"):
            hand_over(notes, scope, callee, value)


def hand_over(notes: Notes, scope: Scope, callee: str, value: Node) -> None:
    path = dotted(field(value, "function") or value)
    path = scope.instances.get(path, path)
    name = path.rpartition(".")[2].lstrip("_")
    if name[:1].isupper() and not name.isupper():
        notes.handed.append((scope, callee, path))
