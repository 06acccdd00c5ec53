"""Whether a check in which tests failed ran to its end all the same.

Status 0 shows that every step of a command ran, however it is chained. Any other status may hide
steps that were skipped, unless the command is one test runner and nothing else.
"""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from deburr.fixing.junit import Results
from deburr.fixing.suggestions import package_scripts
from deburr.ledger.storage import read_if_there
from deburr.schema.patterns import regex

_LAUNCHER = r"(?:(?:exec|env|npx|bunx|yarn|pnpm(?: exec)?|bundle exec|(?:uv|poetry|pdm) run) )*"
_RUNNER = regex(
    rf"{_LAUNCHER}(?:\S*/)?(?:(?:python[\d.]* (?:-\w )*-m )?pytest|jest|vitest|mocha|rspec|phpunit"
    r"|gotestsum|node (?:\S+ )*--test|cargo nextest run(?= .*--no-fail-fast|$)"
    r"|(?:mvnw?|gradlew?|sbt) (?:(?:-\S+|clean) )*test(?=(?: -\S+)*$)"
    r"|gradlew?(?= .*--continue))(?: |$)"
)
# These run no tests, so they can't be the step that failed.
_PREPARATION = frozenset({"cd", "export", "set", "source", ".", "echo", "printf", "mkdir", "cp"})
_PACKAGE_SCRIPT = regex(r"(?:npm|pnpm|yarn|bun run)(?: run)? (?:-s |--silent )?([\w:-]+)(.*)")
_SHELL_SCRIPT = regex(r"(?:(?:ba)?sh )?(\S+\.sh)")
_ASSIGNMENT = regex(r"\w+=")
_SEPARATORS = frozenset(";&|()\n")
_DEEPEST_WRAPPER = 4

_SAYS_IT_STOPPED = regex(
    r"!+ (?:stopping after \d+ failures|\S*Interrupted: )|not run due to|Cancell?ing due to"
    r"|^Test Suites:(?!.*skipped).* \d+ of \d+ total|^\[INFO\] .*\.\. SKIPPED$",
    re.MULTILINE,
)
_ASKS_TO_STOP = regex(
    r"(?<![\w-])--?(?:bail|fail-?fast|stop-on-\w+)\b(?![= ](?:0|false))"
    r"|(?:jest|mocha) (?:\S+ )*-b\b"
    r"""|\bbail["']?: *(?:true|[1-9])|stopOn(?:Failure|Error|Defect)="true\b"""
    r"|fail_?[fF]ast *= *true"
)
_SCRIPTS = regex(r'"scripts"\s*:\s*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*\}')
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
    "as a check of its own, put `|| true` after the test runner, or fix or skip those tests"
)


def why_incomplete(command: str, folder: Path, results: Results) -> str:
    """With what to do about it. Empty if it ran to its end, or if no test failed."""
    if not results.failed:
        return ""
    steps = list(_steps(command, folder, _DEEPEST_WRAPPER))
    if _SAYS_IT_STOPPED.search(results.output) or _is_told_to_stop(steps, folder):
        return _STOPS
    if results.status == 0:
        return ""
    # Mocha exits with the number of failures, and nextest with 100. Any other status is a crash.
    by_tests = results.status in (1, 100, len(results.failed))
    return "" if by_tests and _is_one_runner(steps, folder) else _UNKNOWN


def _is_told_to_stop(steps: list[str], folder: Path) -> bool:
    """pytest says so when it stops, and reads none of these files."""
    others = [s for s in steps if "pytest" not in s and s.partition(" ")[0] not in _PREPARATION]
    configs = (_text(file) for pattern in _RUNNER_CONFIGS for file in folder.glob(pattern))
    # Of a package's scripts, only those among the steps are run.
    settings = (_SCRIPTS.sub("", text) for text in configs)
    return bool(others) and any(map(_ASKS_TO_STOP.search, [*others, *settings]))


def _is_one_runner(steps: list[str], folder: Path) -> bool:
    *first, last = steps or [""]
    if not all(step.partition(" ")[0] in _PREPARATION for step in first):
        return False
    if re.search(r"\b(?:mvn|gradle)w? (?!.*--continue)", last):
        return bool(_RUNNER.match(last)) and not any(
            sign in _text(folder / name) for name, sign in _MODULES.items()
        )
    return bool(_RUNNER.match(last)) or last.partition(" ")[0] in ("exit", "false")


def _steps(command: str, folder: Path, depth: int) -> Iterator[str]:
    """Its simple commands, with those of the package scripts and shell scripts that it starts."""
    for step in _simple_commands(command):
        if step.startswith("cd "):
            folder /= step.removeprefix("cd ")
        inner = _wrapped(step, folder) if depth else ""
        yield from _steps(inner, folder, depth - 1) if inner else [step]


def _wrapped(step: str, folder: Path) -> str:
    if found := _SHELL_SCRIPT.fullmatch(step):
        return _text(folder / found[1])
    found, scripts = _PACKAGE_SCRIPT.fullmatch(step), package_scripts(folder)
    # An option before `--` is the package manager's, and may run the script in many packages.
    if not found or found[1] not in scripts or not re.match(r" -- |$", found[2]):
        return ""
    before, own, after = (scripts.get(f"{when}{found[1]}", "") for when in ("pre", "", "post"))
    return f"{before}\n{own}{found[2].removeprefix(' --')}\n{after}"


def _simple_commands(command: str) -> Iterator[str]:
    """Without quotes, and without the variables that are set before each."""
    lines = (line for line in command.replace("\\\n", " ").split("\n") if line.strip()[:1] != "#")
    lexer = shlex.shlex("\n".join(lines), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = [*lexer, ";"]
    except ValueError:
        tokens = ["unreadable", ";"]
    words: list[str] = []
    for token in tokens:
        if token and _SEPARATORS.issuperset(token):
            if words:
                yield " ".join(words)
            words = []
        elif words or not _ASSIGNMENT.match(token):
            words.append(token)


def _text(file: Path) -> str:
    return (read_if_there(file) or b"").decode(errors="replace") if os.access(file, os.R_OK) else ""
