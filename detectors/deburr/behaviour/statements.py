"""How each kind of statement is run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from deburr.behaviour import ir
from deburr.behaviour.calls import assign
from deburr.behaviour.containers import each, identical
from deburr.behaviour.expressions import EXPRESSION_RULES
from deburr.behaviour.machine import Catcher, Machine, Rule
from deburr.behaviour.values import (
    Breaking,
    Continuing,
    Cut,
    Generator,
    Returning,
    Scope,
    Term,
    Thrown,
    Unwind,
    Value,
    is_term,
)

# For a loop whose end depends on outside values. By default they would never end it.
_MOST_ITERATIONS = 12
_CATCH_ALL = ("Exception", "BaseException")


def _block(machine: Machine, node: ir.Block, scope: Scope) -> Value:
    scope, reached, value = (
        scope.inner(node.names, node.constants),
        machine.recorder.trace.reached,
        None,
    )
    machine.spend(0)
    reached.add(id(node))
    for statement in node.body:
        reached.add(id(statement))
        value = machine.run(statement, scope)
    return value


def _if(machine: Machine, node: ir.If, scope: Scope) -> Value:
    is_true = machine.test(machine.run(node.test, scope), node)
    return machine.run(node.then if is_true else node.otherwise, scope)


def _switch(machine: Machine, node: ir.Switch, scope: Scope) -> Value:
    subject = machine.run(node.subject, scope)

    def matches(case: ir.Case) -> bool:
        value = machine.run(case.test, scope) if case.test else None
        machine.inputs.site = id(case)
        return case.test is not None and identical(machine, subject, value)

    default = next((at for at, case in enumerate(node.cases) if case.test is None), len(node.cases))
    start = next((at for at, case in enumerate(node.cases) if matches(case)), default)
    try:
        for case in node.cases[start:]:
            machine.run(case.body, scope)
    except Breaking:
        return


def _iteration(machine: Machine, body: ir.Block, scope: Scope) -> None:
    try:
        machine.run(body, scope)
    except Continuing:
        return


def _loop(
    machine: Machine, run: Callable[[], None], otherwise: ir.Block | None, scope: Scope
) -> None:
    try:
        run()
    except Breaking:
        return
    if otherwise:
        machine.run(otherwise, scope)


def _while(machine: Machine, node: ir.While, scope: Scope) -> Value:
    def run() -> None:
        for done in count():
            offers = machine.inputs.offer_count
            if (done or node.tests_first) and not machine.test(machine.run(node.test, scope), node):
                return
            is_open_ended = (
                isinstance(node.test, ir.Constant) or machine.inputs.offer_count > offers
            )
            if done >= _MOST_ITERATIONS and is_open_ended and not machine.inputs.repeats_items:
                raise Cut
            _iteration(machine, node.body, scope)
            if node.step:
                machine.run(node.step, scope)

    _loop(machine, run, node.otherwise, scope)


def _for(machine: Machine, node: ir.For, scope: Scope) -> Value:
    def visit(item: Value) -> None:
        inner = scope.inner(node.names)
        assign(machine, node.target, item, inner, declares=True)
        _iteration(machine, node.body, inner)

    iterable = machine.run(node.iterable, scope)
    machine.inputs.site = id(node)
    _loop(machine, lambda: each(machine, iterable, visit), node.otherwise, scope)


@contextmanager
def _catching(machine: Machine, catchers: list[Catcher]) -> Iterator[None]:
    depth = len(machine.catchers)
    machine.catchers += catchers
    try:
        yield
    finally:
        del machine.catchers[depth:]


def _try(machine: Machine, node: ir.Try, scope: Scope) -> Value:
    if node.final is None:
        _try_with_handlers(machine, node, scope)
        return
    try:
        with _catching(machine, [Catcher(id(node), None)]):
            _try_with_handlers(machine, node, scope)
    except Unwind:
        machine.run(node.final, scope)
        raise
    machine.run(node.final, scope)


def _try_with_handlers(machine: Machine, node: ir.Try, scope: Scope) -> None:
    handlers = [
        (one, of_class) for one in node.handlers for of_class in _classes(machine, one, scope)
    ]
    try:
        with _catching(machine, [Catcher(id(one), of_class) for one, of_class in handlers]):
            machine.run(node.body, scope)
    except Thrown as thrown:
        handler = next(
            (one for one, of_class in handlers if _catches(machine, thrown, of_class)), None
        )
        if handler is None:
            raise
        _handle(machine, handler, thrown, scope.inner(handler.names))
    else:
        if node.otherwise:
            machine.run(node.otherwise, scope)


def _classes(machine: Machine, handler: ir.Handler, scope: Scope) -> list[Value]:
    """None stands for any ordinary error."""
    named = machine.run(handler.test, scope) if handler.test else None
    classes = map(machine.freeze, named if isinstance(named, tuple) else [named])
    return [None if isinstance(one, Term) and one.path in _CATCH_ALL else one for one in classes]


def _catches(machine: Machine, thrown: Thrown, of_class: Value) -> bool:
    if not machine.is_caught(thrown.value, of_class):
        return False
    if thrown.fault and of_class is not None:
        # The code expects this fault, so the input is a fair one.
        machine.recorder.trace.faults -= 1
    return True


def _handle(machine: Machine, handler: ir.Handler, thrown: Thrown, scope: Scope) -> None:
    if handler.target:
        assign(machine, handler.target, thrown.value, scope, declares=True)
    machine.handling.append(thrown)
    try:
        machine.run(handler.body, scope)
    finally:
        machine.handling.pop()


def _with(machine: Machine, node: ir.With, scope: Scope) -> Value:
    def enter(value: Value) -> None:
        if node.target:
            assign(machine, node.target, value, scope)
        machine.run(node.body, scope)

    manager = machine.run(node.manager, scope)
    if isinstance(manager, Generator):
        _with_generator(manager, enter)
    elif is_term(manager, "call") and manager.arguments[0].path == "contextlib.suppress":
        classes = ir.constant(manager.arguments[2:])
        handler = ir.Handler(classes, None, ir.Block((), ir.Lines()))
        _try_with_handlers(machine, ir.Try(node.body, (handler,)), scope)
    else:
        _with_outside(machine, node, machine.freeze(manager), enter)


def _with_generator(manager: Generator, enter: Callable[[Value], None]) -> None:
    """As with `contextlib.contextmanager`: the generator sees errors, but not a `return`."""
    left_by: list[Unwind] = []

    def body(value: Value) -> None:
        try:
            enter(value)
        except (Returning, Breaking, Continuing) as jump:
            left_by.append(jump)

    manager.feed(body)
    for jump in left_by:
        raise jump


def _with_outside(
    machine: Machine, node: ir.With, manager: Value, enter: Callable[[Value], None]
) -> None:
    machine.emit("await entry" if node.is_async else "enter", manager)
    try:
        enter(machine.inputs.value(machine.terms("entered", manager)))
    except Unwind as cause:
        machine.emit("exit by error" if isinstance(cause, Thrown) else "exit", manager)
        raise
    machine.emit("exit", manager)


def _return(machine: Machine, node: ir.Return, scope: Scope) -> Value:
    raise Returning(machine.run(node.value, scope))


def _raise(machine: Machine, node: ir.Raise, scope: Scope) -> Value:
    if node.value is None:
        raise machine.handling[-1] if machine.handling else machine.fault("has nothing to raise")
    error = machine.run(node.value, scope)
    if node.cause:
        machine.emit("chain", machine.freeze(machine.run(node.cause, scope)))
    raise next((one for one in machine.handling if one.value is error), Thrown(error))


def _jump(machine: Machine, node: ir.Break | ir.Continue, scope: Scope) -> Value:
    raise Breaking if isinstance(node, ir.Break) else Continuing


RULES: dict[type[ir.Node], Rule] = {
    **EXPRESSION_RULES,
    ir.Block: _block,
    ir.If: _if,
    ir.Switch: _switch,
    ir.While: _while,
    ir.For: _for,
    ir.Try: _try,
    ir.With: _with,
    ir.Return: _return,
    ir.Raise: _raise,
    ir.Break: _jump,
    ir.Continue: _jump,
}
