"""Changes whose effect the interpreter does not model. Each makes the verdict `unknown`.

A rule reads the changed code of both versions, and yields a reason if the new code has something
that the old code did not.
"""

import builtins
import posixpath
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from deburr.behaviour import ir
from deburr.behaviour.changes import Change
from deburr.behaviour.modules import Definition
from deburr.behaviour.program import External, Program
from deburr.behaviour.python.semantics import KNOWN_DECORATORS, decorator_names
from deburr.core.facts import FileFlag
from deburr.core.source import words_in
from deburr.core.wording import word_set

_DEPEND_ON_FOLDER = word_set("__file__ __dirname __filename __package__ import.meta")
_READ_OWN_SCOPE = word_set("locals vars eval arguments")
_CHANGE_AFTER_LOADING = re.compile(
    r"os\.(?:environ|getenv)|process\.env|window|document|navigator|location|\w+Storage"
)
_STATEFUL_REGEX = re.compile(r"(?s)/.*/\w*[gy]\w*")
_MAKE_CONTAINERS = word_set("dict list set defaultdict OrderedDict deque Counter Map Set WeakMap")
# React passes these around as plain functions.
_NEEDS_NO_RECEIVER = re.compile(r"(?:on|set|handle)[A-Z]\w*")
_COMPARISONS = frozenset({"==", "!=", "is", "is not", "in", "not in", "not"})
_QUERY_METHODS = word_set("filter where having join outerjoin and_ or_ case when")


class _Code:
    """The changed definitions of one version."""

    def __init__(self, program: Program, own: list[Definition], paired: list[Definition]) -> None:
        self.program, self.own, self.definitions = program, own, [*own, *paired]

    @cached_property
    def nodes(self) -> list[tuple[Definition, ir.Node]]:
        return [(one, node) for one in self.definitions for node in ir.walk(one.node)]

    @property
    def constants(self) -> list[Definition]:
        """The top-level variables that only this version has."""
        return [one for one in self.own if not isinstance(one.node, ir.Function | ir.Class)]


def hazards(change: Change) -> Iterator[str]:
    pairs = [pair for pair in change.pairs if pair.has_moved or pair.old.node != pair.new.node]
    old = _Code(change.old, change.removed, [pair.old for pair in pairs])
    new = _Code(change.new, change.added, [pair.new for pair in pairs])
    for feature in _FEATURES:
        yield from sorted(set(feature(new)) - set(feature(old)))
    for rule in _RULES:
        yield from rule(change, old, new)


# Features: each is a hazard if only the new code has it.


def _places(code: _Code) -> Iterator[str]:
    for definition, node in code.nodes:
        folder = posixpath.dirname(definition.path) or "."
        match node:
            case ir.Name(name) if name in _DEPEND_ON_FOLDER:
                yield f"`{name}` is now used in the folder {folder}"
            case ir.Call(ir.Name("import" | "require"), (ir.Constant(str(path)),)) if (
                path[:1] == "."
            ):
                yield f"it now imports {posixpath.normpath(posixpath.join(folder, path))}"
            case ir.Call(ir.Name(name), ()) if name in _READ_OWN_SCOPE:
                yield f"`{name}()` now reads the variables of `{definition.name}`"


def _reads_at_load(code: _Code) -> Iterator[str]:
    for definition in code.constants:
        for node in ir.walk(definition.node, into_functions=False):
            if _may_change(code.program, definition.path, node):
                yield f"`{definition.name}` is now read once, when its file loads"


def _may_change(program: Program, path: str, node: ir.Node) -> bool:
    found = program.referent_of(path, node)
    if isinstance(found, External):
        return bool(_CHANGE_AFTER_LOADING.fullmatch(".".join(found.steps)))
    if isinstance(found, Definition) and found.name in program.module(found.path).reassigned:
        return True
    # Such as a field of `settings = Settings()`.
    owner = program.referent_of(path, node.owner) if isinstance(node, ir.Attribute) else None
    return isinstance(owner, Definition) and isinstance(owner.node, ir.Call)


def _stateful_regexes(code: _Code) -> Iterator[str]:
    tested = {
        node.owner.name
        for _, node in code.nodes
        if isinstance(node, ir.Attribute) and node.name in ("test", "exec")
        if isinstance(node.owner, ir.Name)
    }
    for definition in code.constants:
        for node in ir.walk(definition.node, into_functions=False):
            match node:
                case ir.Operation("literal", (ir.Constant(str(text)),)) if (
                    _STATEFUL_REGEX.fullmatch(text) and definition.name in tested
                ):
                    yield f"the regular expression `{definition.name}` now keeps its position"


def _built_class_names(code: _Code) -> Iterator[str]:
    """Tailwind generates only the classes that the source spells out."""
    for _, node in code.nodes:
        if isinstance(node, ir.Entry) and node.key == ir.constant("className"):
            texts = (one for one in ir.walk(node.value) if getattr(one, "operator", "") == "text")
            for part in (part for text in texts for part in list(ir.children(text))[:-1]):
                if start := re.search(r"[\w:-]+-$", str(getattr(part, "value", ""))):
                    yield f"a class name that starts `{start[0]}` is now put together from parts"


def _query_operators(code: _Code) -> Iterator[str]:
    """A query builder overloads some operators, and can't overload the others."""
    for _, node in code.nodes:
        if isinstance(node, ir.Call) and getattr(node.callee, "name", "") in _QUERY_METHODS:
            for argument in node.arguments:
                if isinstance(argument, ir.Operation) and argument.operator in _COMPARISONS:
                    yield f"a query now gets the result of `{argument.operator}`"


def _unbound_annotations(code: _Code) -> Iterator[str]:
    """Python evaluates them when it defines the function."""
    for definition in code.definitions:
        module, function = code.program.module(definition.path), definition.node
        if not (module.evaluates_annotations and isinstance(function, ir.Function)):
            continue
        written = " ".join([function.returns, *(one.annotation for one in function.parameters)])
        for name in words_in(re.sub(r"""(["']).*?\1|\.\w+|\b\d+""", " ", written)):
            found = module.definitions.get(name)
            is_late = found and (found.line > definition.line or found.name == definition.owner)
            is_bound = found or name in module.imports or hasattr(builtins, name) or module.stars
            if is_late or not (is_bound or name in module.reassigned):
                yield f"the annotation `{name}` is not defined yet when {definition.path} loads"


_FEATURES: tuple[Callable[[_Code], Iterator[str]], ...] = (
    _places,
    _reads_at_load,
    _stateful_regexes,
    _built_class_names,
    _query_operators,
    _unbound_annotations,
)


# Rules that compare the versions.


def _detached_methods(change: Change, old: _Code, new: _Code) -> Iterator[str]:
    """In JavaScript, a method that is passed as a value loses its `this`."""
    if any(change.new.module(path).exports is None for path in change.paths):
        return
    (called, passed_before), (_, passed) = _member_uses(old), _member_uses(new)
    called |= {one.short_name for one in new.own if getattr(one.node, "binds_this", False)}
    for name in sorted((passed - passed_before) & called):
        if not _NEEDS_NO_RECEIVER.fullmatch(name) or name in {one.short_name for one in new.own}:
            yield f"`{name}` is now passed as a value, which changes its `this` or its arguments"


def _member_uses(code: _Code) -> tuple[set[str], set[str]]:
    """The methods that are called, and those that are used as values. `parseInt` counts too."""
    calls = [node.callee for _, node in code.nodes if isinstance(node, ir.Call)]
    calls = [one.value if isinstance(one, ir.IfPresent) else one for one in calls]
    owners = [node.owner for _, node in code.nodes if isinstance(node, ir.Attribute)]
    members = [
        node
        for _, node in code.nodes
        if isinstance(node, ir.Attribute) or node == ir.Name("parseInt")
        if isinstance(node, ir.Attribute | ir.Name)
    ]
    callees, receivers = set(map(id, calls)), set(map(id, owners))
    return (
        {one.name for one in members if id(one) in callees},
        {one.name for one in members if id(one) not in callees | receivers},
    )


def _overridden_methods(change: Change, old: _Code, new: _Code) -> Iterator[str]:
    renamed = [pair for pair in change.pairs if pair.old.short_name != pair.new.short_name]
    for code, methods in (
        (old, [*old.own, *(pair.old for pair in renamed)]),
        (new, [*new.own, *(pair.new for pair in renamed)]),
    ):
        for method in (one for one in methods if one.owner and isinstance(one.node, ir.Function)):
            if relative := code.program.relative_with(method):
                yield f"the related class `{relative}` has its own `{method.short_name}`"
    for pair in renamed:
        if pair.old.owner and _looks_up_members(change.old, pair.old):
            yield f"its class looks up members by name, and `{pair.old.short_name}` is renamed"
        if getattr(pair.old.node, "bases", ()):
            yield f"`{pair.old.name}` has a new name, which may matter to its base class"


def _looks_up_members(program: Program, method: Definition) -> bool:
    members = program.module(method.path).definitions.values()
    for node in (n for one in members if one.owner == method.owner for n in ir.walk(one.node)):
        match node:
            case ir.Call(ir.Name("getattr"), (ir.Name("self"), *_)) | ir.Index(ir.Name("this")):
                return True
    return False


def _split_state(change: Change, old: _Code, new: _Code) -> Iterator[str]:
    was, now = (
        Counter(
            one.name
            for path in change.paths
            for one in program.module(path).definitions.values()
            if not one.owner and _holds_state(program, one)
        )
        for program in (change.old, change.new)
    )
    for name in sorted(was):
        imported = change.new.files_loaded_by(change.paths) - set(change.paths)
        is_merged = not now[name] and any(
            name in change.new.module(p).definitions for p in imported
        )
        if is_merged or now[name] not in (0, was[name]):
            yield f"the variable `{name}` is now shared by other code than before"
    for path in change.paths:
        before, after = change.old.module(path), change.new.module(path)
        for name in sorted(after.imports.keys() - before.imports.keys()):
            found = change.new.resolve(path, name)
            is_variable = isinstance(found, Definition) and (
                found.name in change.new.module(found.path).reassigned
            )
            if is_variable and after.exports is None:
                yield f"{path} imports the variable `{name}`, and won't see its later values"


def _holds_state(program: Program, variable: Definition) -> bool:
    match variable.node:
        case ir.Mapping(()) | ir.Sequence(()) | ir.Operation("list", (ir.Sequence(()),)):
            return True
        case ir.Call(callee, given):
            is_filled = bool(given) and isinstance(given[0], ir.Sequence | ir.Operation)
            return not is_filled and not _MAKE_CONTAINERS.isdisjoint(ir.free_names(callee))
    return variable.name in program.module(variable.path).reassigned


def _loading(change: Change, old: _Code, new: _Code) -> Iterator[str]:
    was, now = (
        {one.module for path in change.paths for one in program.module(path).imports.values()}
        for program in (change.old, change.new)
    )
    lazy = {node.module for _, node in old.nodes if isinstance(node, ir.Import)}
    for module in sorted((now - was) & lazy):
        if module.partition(".")[0] not in sys.stdlib_module_names:
            yield f"`{module}` is now imported when its file loads, and not only when it is needed"
    lost = change.old.files_loaded_by(change.paths) - change.new.files_loaded_by(change.paths)
    for path in sorted(lost - set(change.paths)):
        if change.old.has_flag(path, FileFlag.HAS_EFFECTS):
            yield f"it no longer imports {path}, which does something when it loads"


def _registration_order(change: Change, old: _Code, new: _Code) -> Iterator[str]:
    """Routes, for example, are matched in the order in which they were declared."""
    registered = [
        pair
        for pair in change.pairs
        if isinstance(pair.old.node, ir.Function) and not pair.has_moved
        if not decorator_names(pair.old.node) <= KNOWN_DECORATORS
    ]
    was = sorted(registered, key=lambda pair: (pair.old.path, pair.old.line))
    now = sorted(registered, key=lambda pair: (pair.new.path, pair.new.line))
    if was != now:
        yield "its decorated functions are now in another order"


def _captured_variables(change: Change, old: _Code, new: _Code) -> Iterator[str]:
    """A callback sees a later assignment to a variable, but not to a copy that it was passed."""
    runs_later = {
        one.name
        for one in new.own
        if isinstance(one.node, ir.Function)
        if one.node.is_async or any(isinstance(n, ir.Function) for n in ir.walk(one.node.body))
    }
    for definition, node in new.nodes:
        if not (isinstance(node, ir.Call) and getattr(node.callee, "name", "") in runs_later):
            continue
        passed = {one.name for one in node.arguments if isinstance(one, ir.Name)}
        for function in (n for n in ir.walk(definition.node) if isinstance(n, ir.Function)):
            owns_call = any(n is node for n in ir.walk(function.body))
            assigned = ir.assigned_names(function.body) & ir.free_names(function)
            for name in sorted(passed & assigned) if not owns_call else ():
                yield f"`{name}` is now passed by value, though a callback assigns it later"


def _updates_in_place(change: Change, old: _Code, new: _Code) -> Iterator[str]:
    """In Python, `a += b` changes the caller's list, and `a = a + b` does not."""
    for pair in change.pairs:
        function = pair.new.node
        if isinstance(function, ir.Function) and change.new.module(pair.new.path).exports is None:
            given = {ir.Name(one.name) for one in function.parameters}
            was, now = (
                {node.target for node in ir.walk(one.node) if isinstance(node, ir.Update)}
                for one in (pair.old, pair.new)
            )
            for target in (now - was) & given:
                yield f"the argument `{ir.names_in(target)[0]}` may now be changed in place"


def _scoped_styles(change: Change, old: _Code, new: _Code) -> Iterator[str]:
    has_styles = any(
        isinstance(node, ir.Element)
        and node.tag == ir.constant("style")
        and ir.Entry(ir.constant("jsx"), ir.constant(True)) in node.properties.entries
        for _, node in old.nodes
    )
    if has_styles and any(getattr(one.node, "has_jsx", False) for one in new.own):
        yield "`<style jsx>` applies only to the markup of its own component"


_RULES = (
    _detached_methods,
    _overridden_methods,
    _split_state,
    _loading,
    _registration_order,
    _captured_variables,
    _updates_in_place,
    _scoped_styles,
)
