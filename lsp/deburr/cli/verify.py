"""`deburr verify`: the gates and the checks, for a change from any agent or person."""

import json
from argparse import Namespace
from collections.abc import Iterator

import msgspec

from deburr.cli.runs import stop_on_signals
from deburr.cli.text import abridged, plain_lines
from deburr.core.wording import counted
from deburr.fix.gates import GATES
from deburr.fix.stopping import CancelledError, Stopper
from deburr.fix.verify import Question, Verified, verify
from deburr.workspace.config import find_root

_BLOCKED = 3


def run(arguments: Namespace) -> int:
    question = Question(
        since=arguments.since,
        checks=tuple(arguments.checks or ()),
        new_behaviour=arguments.new_behaviour,
    )
    try:
        result = verify(find_root(arguments.folder), question, stop_on_signals(Stopper()))
    except CancelledError:
        raise KeyboardInterrupt from None
    if arguments.format == "json":
        print(json.dumps({"passed": result.passed, **msgspec.to_builtins(result)}))
    else:
        print(plain_lines("\n".join(_lines(result, question))))
    return _BLOCKED if result.blocked else int(not result.passed)


def gate_line(name: str, reasons: tuple[str, ...]) -> str:
    margin = "\n" + " " * 23
    said = f"refused: {margin.join(reasons)}" if reasons else "passed"
    return f"  {name:<12}{said}"


def _lines(result: Verified, question: Question) -> Iterator[str]:
    if result.files:
        changed = f"{counted(len(result.files), 'file')} changed since {question.since}"
        yield f"{changed}: {abridged(result.files)}"
        yield f"mends {counted(len(result.mended), 'finding')}"
        for name in GATES:
            reasons = result.gates.get(name)
            yield f"  {name:<12}not reached" if reasons is None else gate_line(name, reasons)
    else:
        yield f"nothing has changed since {question.since}"
    if result.checks:
        yield gate_line("checks", (result.failure,) * bool(result.failure))
        yield from (
            f"  {check} is flaky: it passed when it was run again" for check in result.flaky
        )
    elif result.passed:
        yield "  checks      none covers these files, so behaviour is untested; pass --check CMD"
    else:
        yield f"  checks      {result.blocked or 'not reached'}"
    if result.files:
        yield "verified" if result.passed else "not verified"
    if result.gates.get("honesty") and not question.new_behaviour:
        yield "If the change is meant to alter behaviour, pass --new-behaviour."
