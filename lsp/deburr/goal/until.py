"""`--until` commands, and whether an edit has brought them closer to passing."""

import re
from collections import Counter
from collections.abc import Sequence

from deburr.core.errors import RefusedError
from deburr.core.stop import Stop
from deburr.fix.checks.completeness import why_incomplete
from deburr.fix.checks.junit import CheckResults, run_tests, without_parameters
from deburr.fix.checks.shell import Shell
from deburr.goal.goal import Checking, Emit
from deburr.system.shell_syntax import NOT_RUNNABLE
from deburr.workspace.redaction import redacted

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FAILED_TEST = re.compile(
    r"(?:FAIL(?:ED)?|ERROR|--- FAIL|not ok(?: \d+)?|[✕✖✗\xd7●]):?\s+(?:- )?(?!\()(.+?)(?: - .*)?"
    r"|test (\S+) \.\.\. FAILED"
)
_DIAGNOSTIC = re.compile(r"\S\.\w+(?::\d+|\(\d+,\d+\))|^\d+:\d+\s+error|^error(\[\w+\])?:")
_ASIDE = re.compile(r": (note|warning):|\d+ (previous )?(error|problem|warning)|^at |failing tests")
# These differ from run to run, or move with every edit.
_NOISE = re.compile(r"(?<=\w):\d+|\(\d+,\d+\)|^\d+:\d+|line \d+|0x[\da-f]+|\(?\d[\d.]* ?m?s\b\)?")
_UNEXPLAINED = "the command fails"
_KEPT_OUTPUT = 12_000
_MAX_NAMED = 5


def failures_of(results: CheckResults) -> Counter[str]:
    """The failing tests; failing that, the diagnostics; failing that, the command as a whole."""
    if results.status == 0:
        return Counter()
    if results.status is None:
        return Counter(["the command runs out of time"])
    lines = [line.strip()[:500] for line in _COLOUR.sub("", results.output).splitlines()]
    lines = [line for line in lines if not _ASIDE.search(line)]
    tests = [found[1] or found[2] for line in lines if (found := _FAILED_TEST.fullmatch(line))]
    printed = tests or [line for line in lines if _DIAGNOSTIC.search(line)]
    steady = [" ".join(_NOISE.sub("", line).split()) for line in printed]
    return Counter(list(results.failed) or steady or [_UNEXPLAINED])


def why_worse(before: CheckResults, now: CheckResults) -> str:
    if lost := before.passed - now.after(before).passed:
        return f"these passed, and no longer do: {_named(lost)}"
    new = failures_of(now) - failures_of(before)
    gone = before.failed.keys() - now.failed.keys()
    gained = now.after(before).passed.total() - before.passed.total()
    # A module that did not load, or a stop at the first failure, had kept some tests from running.
    if gone and gained:
        new -= Counter(name for name in now.failed if without_parameters(name) not in before.passed)
    if new:
        return f"new failures: {_named(new)}"
    if gained < len(gone):
        return "failing tests were skipped or did not run, which is not passing"
    return ""


def _named(failures: Counter[str]) -> str:
    return "; ".join(list(failures)[:_MAX_NAMED])


class UntilCommands:
    def __init__(self, shell: Shell, commands: Sequence[str], stop: Stop, emit: Emit) -> None:
        self.shell = shell
        self.commands = commands
        self._stop = stop
        self._emit = emit
        # Results by code hash: for the current code, and for the last edit that was tried.
        self._known: dict[str, dict[str, CheckResults]] = {}

    def results(self, state: str) -> dict[str, CheckResults]:
        """`state` is the hash of the code on disk."""
        found = self._known.pop(state, None) or self._run()
        self._known = {**dict(list(self._known.items())[-1:]), state: found}
        return found

    def _run(self) -> dict[str, CheckResults]:
        if self.commands:
            self._emit(Checking(tuple(self.commands)))
        return {command: run_tests(self.shell, command, self._stop) for command in self.commands}

    def failing(self, state: str) -> dict[str, CheckResults]:
        return {command: ran for command, ran in self.results(state).items() if ran.status != 0}

    @property
    def ran_to_the_end(self) -> bool:
        """Whether every command ran to its end on the last edit that was tried."""
        latest = next(reversed(self._known.values()), {})
        return bool(latest) and all(
            (ran.status == 0 or ran.failed) and not why_incomplete(command, self.shell.folder, ran)
            for command, ran in latest.items()
        )

    def why_unrunnable(self, state: str) -> str:
        found = self.failing(state).items()
        return next((describe_result(*one) for one in found if one[1].status in NOT_RUNNABLE), "")

    def enforce(self, before: dict[str, CheckResults], state: str, *, must_shrink: bool) -> None:
        """Refuses the written edit if it adds a failure or, with `must_shrink`, removes none."""
        now = self.results(state)
        for command, results in now.items():
            if reason := why_worse(before[command], results):
                raise RefusedError(f"until: {reason}\n{describe_result(command, results)}")
        failing = {command: failures_of(ran) for command, ran in before.items() if ran.status != 0}
        if must_shrink and failing and all(failing[c] <= failures_of(now[c]) for c in failing):
            raise RefusedError("until: the failures did not shrink")


def describe_result(command: str, results: CheckResults) -> str:
    how = "ran out of time" if results.status is None else f"exited with {results.status}"
    output = _COLOUR.sub("", results.output)
    if len(output) > _KEPT_OUTPUT:
        output = f"{output[: _KEPT_OUTPUT // 2]}\n[...]\n{output[-_KEPT_OUTPUT // 2 :]}"
    return f"`{redacted(command)}` {how}\n{output}".strip()
