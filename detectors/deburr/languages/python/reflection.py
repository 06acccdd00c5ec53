"""Finds reflection by the words that it needs.

An alias has to spell the word once, in a place that is no plain call. Such a place counts as a
lookup of any name, so no alias can hide one.
"""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from deburr.core.evidence import Context, Lookup, Reflection
from deburr.languages.common.inspector import TreeInspector
from deburr.languages.common.nodes import ancestors, field, place_of
from deburr.languages.python.nodes import IMPORTS, literal, parts, text
from deburr.languages.python.packages import REFLECTION_WORDS
from deburr.languages.python.strings import affixes

_BUILT_IN = frozenset({"globals", "locals", "vars", "dir", "eval", "exec"})


def lookups(inspector: TreeInspector, kind: Reflection) -> Iterator[Lookup]:
    for node in inspector.in_code(*REFLECTION_WORDS.get(kind, ())):
        if _may_be_the_real_one(inspector, node) and (found := _READERS[kind](node)):
            yield found


def _may_be_the_real_one(inspector: TreeInspector, node: Node) -> bool:
    place, word = place_of(node), text(node)
    if any(outer.type in IMPORTS for outer in ancestors(node)):
        return word == "__main__" or any(up.type == "aliased_import" for up in ancestors(node))
    if place == "keyword_argument.name":
        return word == "metaclass"
    if word not in _BUILT_IN:
        return word == "__init_subclass__" or place not in inspector.DECLARATIONS
    if place == "attribute.attribute":
        return b"builtins" in inspector.source.data
    # `dir` and `vars` are common names for variables.
    declared = any(one.context is Context.DECLARATION for one in inspector.mentions(word))
    return _arguments(node) is not None or not declared


def _whole(node: Node) -> Node:
    """For the last name of `a.b`, the whole path."""
    return node.parent if node.parent and place_of(node) == "attribute.attribute" else node


def _arguments(node: Node) -> list[Node] | None:
    """None unless it is called where it stands."""
    callee = _whole(node)
    if callee.parent is None or place_of(callee) != "call.function":
        return None
    return parts(field(callee.parent, "arguments"))


def _key(mapping: Node) -> Node | None:
    """The one key that is read from a mapping."""
    around = mapping.parent
    if around and place_of(mapping) == "subscript.value":
        return field(around, "subscript")
    method = field(around, "attribute") if around else None
    given = _arguments(method) if method and text(method) == "get" else None
    return given[0] if given else None


def _by_key(node: Node, key: Node | None) -> Lookup | None:
    """A literal key needs no rule: the search for mentions finds it."""
    if key is None:
        return Lookup(node.start_byte)
    return Lookup(node.start_byte, *affixes(key)) if literal(key) is None else None


def _namespace(node: Node) -> Lookup | None:
    """`globals()`, `eval(code)` and their like, where they see the code around them."""
    given = _arguments(node)
    if given is None:
        return Lookup(node.start_byte)
    if text(node) in ("eval", "exec"):
        here = len(given) == 1 or any(text(argument) == "None" for argument in given)
        return Lookup(node.start_byte) if here and literal(given[0]) is None else None
    return None if given else _by_key(node, _key(_whole(node).parent or node))


def _own_globals(node: Node) -> Lookup | None:
    word = text(node)
    if word == "getmodule":
        return Lookup(node.start_byte)
    if word == "__name__":
        around = node.parent.parent if place_of(node) == "argument_list" and node.parent else None
        taker = text(around or node.parent).partition("__name__")[0]
        finds = taker.endswith(("modules[", "modules.get(", "import_module(", "__import__("))
        return Lookup(node.start_byte) if finds else None
    in_function = any(outer.type == "function_definition" for outer in ancestors(node))
    if in_function and word in ("locals", "vars", "dir"):
        return None
    return _namespace(node)


def _frame(node: Node) -> Lookup | None:
    return _by_key(node, _key(_whole(node)))


def _modules(node: Node) -> Lookup | None:
    word, given = text(node), _arguments(node)
    if word == "modules":
        tested = place_of(_whole(node)) == "comparison_operator"
        if text(_whole(node)) != "sys.modules" or tested:
            return None
        key = _key(_whole(node))
    elif word in ("import_module", "__import__", "run_module", "import_string"):
        key = given[0] if given else None
    else:
        spelled = given and any(text(argument).endswith(('.py"', ".py'")) for argument in given)
        return None if spelled else Lookup(node.start_byte)
    if key and literal(key) == "__main__":
        return Lookup(node.start_byte, only_started=True)
    found = None if text(key) == "__name__" else _by_key(node, key)
    return found and Lookup(found.start, found.prefix)


def _members(node: Node) -> Lookup | None:
    word, given = text(node), _arguments(node)
    if given is None or word.startswith("getmembers"):
        return _by_key(node, _key(_whole(node)))
    if word in ("dir", "vars"):
        return Lookup(node.start_byte) if given else None
    keys = given[1:2] if word.startswith(("getattr", "hasattr")) else given
    if word in ("methodcaller", "eval", "exec"):
        keys = given[:1]
    found = (_by_key(node, key) for key in keys) if keys else [Lookup(node.start_byte)]
    return next(filter(None, found), None)


def _subclasses(node: Node) -> Lookup | None:
    plain = text(node) == "metaclass" and text(node.parent).endswith("ABCMeta")
    return None if plain else Lookup(node.start_byte)


_READERS: dict[Reflection, Callable[[Node], Lookup | None]] = {
    Reflection.OWN_GLOBALS: _own_globals,
    Reflection.OWN_LOCALS: _namespace,
    Reflection.CALLER_GLOBALS: _frame,
    Reflection.CALLER_LOCALS: _frame,
    Reflection.MODULES: _modules,
    Reflection.MEMBERS: _members,
    Reflection.SUBCLASSES: _subclasses,
}
