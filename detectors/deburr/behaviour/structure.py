"""What running a function can't show: signatures, class headers, exports and load order."""

from collections.abc import Iterator

from deburr.behaviour import ir
from deburr.behaviour.changes import Change, Pair
from deburr.behaviour.modules import Definition, Module
from deburr.behaviour.program import Program
from deburr.behaviour.python.semantics import KNOWN_DECORATORS, decorator_names
from deburr.languages.common.parsed_file import MODULE

_RECEIVERS = (ir.Name("self"), ir.Name("this"))


def signature_difference(pair: Pair, *, has_keywords: bool) -> str:
    """How a caller that has not changed would notice, or ""."""
    old, new = pair.old.node, pair.new.node
    if not (isinstance(old, ir.Function) and isinstance(new, ir.Function)):
        return ""
    if old.is_async != new.is_async and (has_keywords or new.is_async):
        return f"only the {'new' if new.is_async else 'old'} code is async"
    was, now = ([(one.name, one.passing) for one in function.parameters] for function in (old, new))
    if has_keywords and was != now[: len(was)]:
        before, after = (", ".join(name for name, _ in names) for names in (was, now))
        return f"the old code takes `({before})`; the new code takes `({after})`"
    return ""


def doubt_about(change: Change, pair: Pair) -> str:
    """Why the pair may differ although it runs alike, or ""."""
    old, new = pair.old.node, pair.new.node
    if isinstance(old, ir.Class) or isinstance(new, ir.Class):
        return _of_class(change, pair)
    if pair.old.name == MODULE:
        return _of_statements(change, pair)
    if pair.old.is_static != pair.new.is_static:
        return "it is static in only one version"
    if not (isinstance(old, ir.Function) and isinstance(new, ir.Function)):
        return ""
    return _of_function(pair, old, new)


def _of_function(pair: Pair, old: ir.Function, new: ir.Function) -> str:
    is_registered = not decorator_names(old) <= KNOWN_DECORATORS
    if is_registered and pair.has_moved:
        return "it has moved or has a new name, which may matter to its decorator"
    if is_registered and (old.returns, old.docstring) != (new.returns, new.docstring):
        return "its return type or its docstring has changed, which may matter to its decorator"
    annotations = ([one.annotation for one in function.parameters] for function in (old, new))
    is_read = is_registered or pair.old.short_name == "constructor"
    return (
        "its parameters are declared differently"
        if is_read and next(annotations) != next(annotations)
        else ""
    )


def _of_class(change: Change, pair: Pair) -> str:
    old, new = pair.old.node, pair.new.node
    if not (isinstance(old, ir.Class) and isinstance(new, ir.Class)):
        return "it is a class in only one version"
    was, now = _bases(change.old, pair.old, old), _bases(change.new, pair.new, new)
    # A new mixin must come first, or another base could override the methods that moved to it.
    mixins = {one.key for one in change.added}
    while now and now[0] in mixins:
        del now[0]
    if was != now or old.decorators != new.decorators:
        return "its bases or its decorators have changed"
    return "its fields have changed" if old.fields != new.fields and (was or old.decorators) else ""


def _bases(program: Program, definition: Definition, node: ir.Class) -> list[object]:
    referents = [(base, program.referent_of(definition.path, base)) for base in node.bases]
    return [program.identity(found) if found else base for base, found in referents]


def _of_statements(change: Change, pair: Pair) -> str:
    old, new = (set(list(ir.children(one.node))[:-1]) for one in pair[:2] if one)
    is_new_file = not change.old.module(pair.old.path).statements
    if not is_new_file and any(isinstance(node, ir.Constant) for node in old ^ new):
        return "a directive at its top level has changed"
    before, after = (
        {node for path in change.paths for node, _ in program.module(path).statements}
        for program in (change.old, change.new)
    )
    has_moved = any(
        not isinstance(node, ir.Constant) for node in (old - new) & after | (new - old) & before
    )
    return (
        "top-level code has moved, and deburr does not compare the order of loading"
        if has_moved
        else ""
    )


def has_moved_state(change: Change, pair: Pair) -> bool:
    """Whether the class now keeps some of its state in an object of a new class.

    Its methods then read other places than before, so their traces say nothing.
    """
    if not (pair.old_class and pair.new_class):
        return False
    adds_class = any(isinstance(one.node, ir.Class) for one in change.added)
    return adds_class and bool(
        _fields(change.new, pair.new_class) - _fields(change.old, pair.old_class)
    )


def _fields(program: Program, owner: Definition) -> set[str]:
    members = [
        one for one in program.module(owner.path).definitions.values() if one.owner == owner.name
    ]
    names = {one.short_name for one in members if not isinstance(one.node, ir.Function)}
    for node in (node for member in members for node in ir.walk(member.node)):
        match node:
            case ir.Assign(ir.Attribute(receiver, name)) if receiver in _RECEIVERS:
                names.add(name)
    return names


def doubts_about_file(change: Change, path: str) -> Iterator[str]:
    old, new = change.old.module(path), change.new.module(path)
    names: dict[str, tuple[ir.Node, ir.Node]]
    if old.exports is None or new.exports is None:
        names = {
            name: (ir.Name(name), ir.Name(name)) for name in old.imports if name in new.imports
        }
        yield from _used_too_early(change, path)
    else:
        names = {
            name: (was, new.exports[name])
            for name, was in old.exports.items()
            if name in new.exports
        }
    for name, (old_node, new_node) in names.items():
        was, now = change.old.referent_of(path, old_node), change.new.referent_of(path, new_node)
        if was and now and change.old.identity(was) != change.new.identity(now):
            is_followed = (
                isinstance(was, Definition)
                and was.key in change.old.inlined
                and old.exports is None
            )
            if not is_followed:
                yield f"`{name}` now stands for something else"
    if set(old.stars) - set(new.stars):
        yield "it no longer takes all the names of a module"


def _used_too_early(change: Change, path: str) -> Iterator[str]:
    """A Python function exists only below the line that defines it."""
    module = change.new.module(path)
    added = [one for one in change.added if one.path == path and not one.owner]
    for statement, line in module.statements:
        late = [one.name for one in added if one.line > line]
        for name in sorted(_needed_by(module, statement).intersection(late)) if late else ():
            yield f"`{name}` is defined below the code at line {line}, which may need it"


def _needed_by(module: Module, statement: ir.Node) -> set[str]:
    """The names that it uses, and those that their definitions use in turn."""
    needed, waiting = set[str](), [statement]
    while waiting:
        names = ir.free_names(waiting.pop()) - needed
        needed |= names
        waiting += (
            one.node for one in module.definitions.values() if (one.owner or one.name) in names
        )
    return needed
