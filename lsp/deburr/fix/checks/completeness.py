"""Decides whether a check with failing tests still ran to its end.

A failing test runner can skip the steps after it, and `|| true` or a pipe can hide that.
"""

import re
from pathlib import Path

from deburr.fix.checks.junit import CheckResults
from deburr.fix.checks.script_steps import ScriptStep, steps_of, text_of

_LAUNCHER = r"(?:(?:exec|env|npx|bunx|yarn|pnpm(?: exec)?|bundle exec|(?:uv|poetry|pdm) run) )*"
_RUNNER = re.compile(
    rf"{_LAUNCHER}(?:\S*/)?(?:(?:py(?:thon)?[\d.]* (?:-\w )*-m )?pytest|jest|vitest|mocha|rspec"
    r"|phpunit|gotestsum|node (?:\S+ )*--test|cargo nextest run(?= .*--no-fail-fast|$)"
    r"|(?:mvnw?|gradlew?|sbt) (?:(?:-\S+|clean) )*test(?=(?: -\S+)*$)"
    r"|gradlew?(?= .*--continue))(?: |$)"
)
# These run no tests, so they can't be the step that failed.
_PREPARATION = frozenset({"cd", "export", "set", "source", ".", "echo", "printf", "mkdir", "cp"})
# These run steps that deburr can't see, and stop at the first that fails.
_TASK_RUNNER = re.compile(
    rf"{_LAUNCHER}(?:\S*/)?(?:g?make|just|task|rake|tox|nox|invoke|hatch|turbo|nx|lerna|composer"
    r"|run-s|npm-run-all|npm|pnpm|yarn|(?:ba)?sh|mvnw?|gradlew?)(?: |$)"
)

_SAYS_IT_STOPPED = re.compile(
    r"!+ (?:stopping after \d+ failures|\S*Interrupted: )|not run due to|Cancell?ing due to"
    r"|^Test Suites:(?!.*skipped).* \d+ of \d+ total|^\[INFO\] .*\.\. SKIPPED$",
    re.MULTILINE,
)
_ASKS_TO_STOP = re.compile(
    r"(?<![\w-])--?(?:bail|fail-?fast|stop-on-\w+)\b(?![= ](?:0|false))"
    r"|(?:jest|mocha) (?:\S+ )*-b\b"
    r"""|\bbail["']?: *(?:true|[1-9])|stopOn(?:Failure|Error|Defect)="true\b"""
    r"|fail_?[fF]ast *= *true"
)
_ASKS_PYTEST_TO_STOP = re.compile(r"pytest.* (?:-[qvsl]*x|--exitfirst|--maxfail|--sw|--stepwise)")
_SCRIPTS = re.compile(r'"scripts"\s*:\s*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*\}')
_RUNNER_CONFIGS = (
    *("package.json", "jest.config.*", "vite*.config.*", ".mocharc*", ".rspec", "phpunit.xml*"),
    "build.gradle*",
)
# Maven and Gradle build no further module after one that fails.
_MODULES = {"pom.xml": "<modules>", "settings.gradle": "include", "settings.gradle.kts": "include"}

_STOPS = (
    "the runner stops at the first failing tests, so the rest never run; turn that off "
    "(`-x`, `--bail`, `--fail-fast`), or fix or skip those tests"
)
_UNKNOWN = (
    "tests already fail, so deburr can't tell whether the rest of the command ran; give each step "
    "as a check of its own, put `|| true` right after the test runner itself, or fix or skip "
    "those tests"
)
_UNFINISHED = "pytest ended before it had run all the tests that it collected"


def why_incomplete(command: str, folder: Path, results: CheckResults) -> str:
    """Why the check may not have run to its end, with advice. "" if it did."""
    if not results.failed:
        return _UNFINISHED if results.pytest_stopped else ""
    steps = list(steps_of(command, folder))
    if results.pytest_stopped or _SAYS_IT_STOPPED.search(results.output):
        return _STOPS
    commands = [step.command for step in steps]
    if _is_told_to_stop(commands, folder, results):
        return _STOPS
    if results.status == 0:
        return _UNKNOWN if _may_hide_skipped_steps(steps, folder, results) else ""
    # Mocha exits with the number of failures, and nextest with 100. Any other status is a crash.
    by_tests = results.status in (1, 100, len(results.failed))
    *first, last = commands or [""]
    is_alone = all(map(_is_preparation, first))
    is_runner = _is_runner(last, folder) or last.partition(" ")[0] in ("exit", "false")
    return "" if by_tests and is_alone and is_runner else _UNKNOWN


def _is_told_to_stop(commands: list[str], folder: Path, results: CheckResults) -> bool:
    if not results.pytest_kept_going and any(map(_ASKS_PYTEST_TO_STOP.search, commands)):
        return True
    # pytest reads none of these files.
    others = [one for one in commands if "pytest" not in one and not _is_preparation(one)]
    configs = (text_of(file) for pattern in _RUNNER_CONFIGS for file in folder.glob(pattern))
    # Of a package's scripts, only those among the steps are run.
    settings = (_SCRIPTS.sub("", text) for text in configs)
    return bool(others) and any(map(_ASKS_TO_STOP.search, [*others, *settings]))


def _may_hide_skipped_steps(steps: list[ScriptStep], folder: Path, results: CheckResults) -> bool:
    """For exit status 0, which proves that all steps ran only if any failure stops the script."""
    if all(step.guards_next for step in steps[:-1]):
        return False
    steps = [*steps[:-1], steps[-1]._replace(guards_next=False)]
    runners = [step for step in steps if _is_runner(step.command, folder)]
    if results.pytest_kept_going:
        return any(step.guards_next for step in runners if "pytest" not in step.command)
    if runners:
        return any(step.guards_next for step in runners)
    unknown = (s for s in steps[:-1] if s.command != "true" and not _is_preparation(s.command))
    return any(step.guards_next or _TASK_RUNNER.match(step.command) for step in unknown)


def _is_runner(command: str, folder: Path) -> bool:
    if re.search(r"\b(?:mvn|gradle)w? (?!.*--continue)", command):
        return bool(_RUNNER.match(command)) and not any(
            sign in text_of(folder / name) for name, sign in _MODULES.items()
        )
    return bool(_RUNNER.match(command))


def _is_preparation(command: str) -> bool:
    return command.partition(" ")[0] in _PREPARATION
