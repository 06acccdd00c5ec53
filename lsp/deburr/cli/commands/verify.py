"""`deburr verify`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

import msgspec

from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_check_option, add_format_option
from deburr.cli.runs import gate_line, stop_on_signals
from deburr.cli.terminal import abridged, printable_lines
from deburr.core.verdict import Verdict, overall
from deburr.core.wording import counted
from deburr.fix.gates import GATES
from deburr.fix.verify import VerifyRequest, VerifyResult, verify
from deburr.system.stopping import CancelledError, Stopper
from deburr.workspace.config import find_root

DESCRIPTION = """\
Runs the gates and your checks on the uncommitted changes, whoever made them.
It calls no model and edits no file.

For each changed function it says whether the behaviour is the `same`, `differs`
or is `unknown`. In the JSON, `behaviour` lists `{"file", "symbol", "verdict",
"example"}`.

It exits 0 if they pass, 1 if not, and 3 if the checks are untrusted.
"""
EXAMPLES = """\
deburr verify --check "pytest -q"
deburr verify --since origin/main --new-behaviour
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", default="HEAD", metavar="REF", help="compare with this git ref; default: HEAD")
    add("--new-behaviour", action="store_true", help="the change is meant to alter behaviour")
    add_check_option(parser)
    add_format_option(parser)


def run(arguments: Namespace) -> int:
    request = VerifyRequest(
        since=arguments.since,
        checks=tuple(arguments.checks or ()),
        new_behaviour=arguments.new_behaviour,
    )
    try:
        result = verify(find_root(arguments.folder), request, stop_on_signals(Stopper()))
    except CancelledError:
        raise KeyboardInterrupt from None
    if arguments.format == "json":
        print(json.dumps({"passed": result.passed, **msgspec.to_builtins(result)}))
    else:
        print(printable_lines("\n".join(_lines(result, request))))
    if result.blocked:
        return ExitStatus.BLOCKED
    return ExitStatus.OK if result.passed else ExitStatus.FAILED


def _lines(result: VerifyResult, request: VerifyRequest) -> Iterator[str]:
    if result.files:
        changed = f"{counted(len(result.files), 'file')} changed since {request.since}"
        yield f"{changed}: {abridged(result.files)}"
        yield f"fixes {counted(len(result.mended), 'finding')}"
        for name in GATES:
            reasons = result.gates.get(name)
            yield f"  {name:<12}not reached" if reasons is None else gate_line(name, reasons)
        yield from _verdict_lines(result)
    else:
        yield f"nothing has changed since {request.since}"
    yield from _check_lines(result)
    if result.files:
        has_evidence = result.checks or overall(result.behaviour) is Verdict.SAME
        passed = "verified" if has_evidence else "passed the gates, and is untested"
        yield passed if result.passed else "not verified"
    if (result.gates.get("honesty") or result.gates.get("behaviour")) and not request.new_behaviour:
        yield "If the change is meant to alter behaviour, pass --new-behaviour."


def _check_lines(result: VerifyResult) -> Iterator[str]:
    if result.checks:
        yield gate_line("checks", (result.failure,) if result.failure else ())
        yield from (
            f"  {check} is flaky: it passed when it was run again" for check in result.flaky
        )
    elif result.passed:
        is_same = overall(result.behaviour) is Verdict.SAME
        advice = "" if is_same else ", so behaviour is untested; pass --check CMD"
        yield f"  checks      none covers these files{advice}"
    else:
        yield f"  checks      {result.blocked or 'not reached'}"


def _verdict_lines(result: VerifyResult) -> Iterator[str]:
    """The gate's line has given the examples of those that it refuses."""
    refused = " ".join(result.gates.get("behaviour", ()))
    for one in result.behaviour:
        detail = f": {one.example}" if one.example and one.example not in refused else ""
        yield f"    {one.verdict:<10}{one.file}: {one.symbol}{detail}"
