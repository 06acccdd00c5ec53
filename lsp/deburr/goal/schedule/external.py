"""Formats a goal for an external scheduler: a GitHub workflow or a crontab line."""

import json
import math
import re
import shlex
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from msgspec.structs import fields

from deburr.core.errors import DeburrError
from deburr.goal.goal import Goal

_OPTIONS = {"paths": "--path", "detectors": "--detector", "checks": "--check"}
_BOUNDS = ("max_turns", "max_minutes", "max_tokens")
_NO_OPTIONS = ("condition", "explicit", "terms", "resume", "findings")
_SET_UP_MINUTES = 15
_STEP_INDENT = "\n" + " " * 10
_NO_SOURCE = '"${DEBURR_SOURCE:?set this repository variable to the git URL or wheel of deburr}"'
# These shellcheck rules warn about quoted text: `$`, `~`, a final backslash, curly quotes.
_QUOTED_TEXT = "# shellcheck disable=SC2016,SC2088,SC1003,SC1112"


class _Workflow(Template):
    delimiter = "@"


def goal_words(goal: Goal) -> Iterator[str]:
    """The arguments of `deburr goal` that ask for this goal, with its bounds spelled out."""
    # Passing a default as an option would override a higher limit in the condition.
    bounds = () if any(map(str.isdigit, goal.condition)) else _BOUNDS
    for name in (field.name for field in fields(Goal) if field.name not in _NO_OPTIONS):
        if goal.states(name) or name in bounds:
            value = getattr(goal, name)
            option = _OPTIONS.get(name, f"--{name.replace('_', '-')}")
            values = value if isinstance(value, tuple) else [value]
            for each in values:
                yield from _option_words(option, each)
    if goal.condition:
        if goal.condition.startswith("-"):
            yield "--"
        yield " ".join(goal.condition.split())


def _option_words(option: str, value: object) -> list[str]:
    if isinstance(value, bool):
        return [option] if value else []
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return [f"{option}={text}"] if text.startswith("-") else [option, text]


def workflow(
    cron: str, goal: Goal, command: Sequence[str], source: str, set_up: Sequence[str]
) -> str:
    """`command` is deburr with its own options. `set_up` is shell code, which the user gave."""
    install = _for_actions(["pipx", "install", source]) if source else f"pipx install {_NO_SOURCE}"
    if any("${{" in line for line in set_up):
        raise DeburrError("--setup can't hold `${{`, which GitHub would fill in")
    return _Workflow((files(__package__) / "nightly.yml").read_text()).substitute(
        cron=json.dumps(cron),
        timeout=math.ceil(min(goal.max_minutes + _SET_UP_MINUTES, 360)),
        install=_STEP_INDENT.join([install, *map(_one_line, set_up)]),
        goal=_for_actions([*command, "goal", "--format", "json", *goal_words(goal)]),
        report=_for_actions([*command, "runs", "--format", "markdown"]),
    )


def crontab(cron: str, goal: Goal, command: Sequence[str], search_path: str, log: Path) -> str:
    words = shlex.join(["env", f"PATH={search_path}", *command, "goal", *goal_words(goal)])
    line = _one_line(f"{words} >> {shlex.quote(str(log))} 2>&1")
    if re.search(r"\\[\\%]", line):
        raise DeburrError(
            "cron implementations disagree on `\\\\` and `\\%`; put that command into a script"
        )
    # In a crontab a bare percent sign ends the command.
    escaped = line.replace("%", r"\%")
    return (
        "# Add this with `crontab -e`. For fixes by the model, set ANTHROPIC_API_KEY above it.\n"
        f"{cron} {escaped}\n"
    )


def _for_actions(words: Sequence[str]) -> str:
    # GitHub fills in `${{ }}` before the shell sees a quote. Only a quoted word can hold it.
    line = _one_line(shlex.join(words)).replace("${{", "$''{{")
    return f"{_QUOTED_TEXT}{_STEP_INDENT}{line}" if re.search(r"[$`~\\]|[^ -~]", line) else line


def _one_line(text: str) -> str:
    if not text.replace("\t", " ").isprintable():
        raise DeburrError(f"a line break or control character can't be scheduled: {text!r}")
    return text
