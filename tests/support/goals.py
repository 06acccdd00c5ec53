"""Goals run in the test's own process, and projects for them to work on."""

import subprocess
import sys
from typing import NamedTuple

from deburr.goal.goal import Goal, Result
from deburr.goal.start import run_goal
from deburr.system.stopping import Stopper
from deburr.workspace import trust
from deburr.workspace.config import read_settings
from support.model_server import code
from support.platforms import require_git

PYTHON = f"{sys.executable} -S"
TWO_IMPORTS = "import os\nimport re\n\nprint(1)\n"


class Ran(NamedTuple):
    result: Result
    events: list

    @property
    def outcome(self):
        return self.result.outcome

    @property
    def reason(self):
        return self.result.reason

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


def run(project, on_event=lambda event: None, **options):
    """Trusts the config first."""
    trust.grant(project.root, trust.configured(read_settings(project.root)))
    events = []

    def emit(event):
        events.append(event)
        on_event(event)

    return Ran(run_goal(project.root, Goal(**options), Stopper(), emit), events)


def git(project, *words):
    require_git()
    identity = ("-c", "user.name=Ann", "-c", "user.email=ann@example.org")
    done = subprocess.run(["git", *identity, *words], cwd=project.root, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def committed(project):
    git(project, "init", "-q")
    git(project, "add", "-A")
    git(project, "commit", "-qm", "Start")
    return project


def tangled(name):
    conditions = ("a", "b", "c", "a > b", "b > c", "c > 1")
    nest = "".join(f"{'    ' * depth}if {text}:\n" for depth, text in enumerate(conditions, 1))
    return f'def {name}(a, b, c):\n{nest}{"    " * 7}return "top"\n    return "plain"\n'


def untangled(name, comparison="a > b > c > 1"):
    body = f'    if a and b and c and {comparison}:\n        return "top"\n    return "plain"\n'
    return f"def {name}(a, b, c):\n{body}"


def tangles(project, places):
    """`places` has each function's module, such as `a.m`. Running main.py checks them all."""
    files = {}
    for name, module in places.items():
        files.setdefault(f"{module.replace('.', '/')}.py", []).append(tangled(name))
    imports = "".join(f"from {module} import {name}\n" for name, module in places.items())
    tests = "".join(f'    assert {name}(4, 3, 2) == "top", "{name}"\n' for name in places)
    files["main.py"] = [f'{imports}\nif __name__ == "__main__":\n{tests}']
    return project.write("".join(f"#- {p}\n" + "\n\n".join(parts) for p, parts in files.items()))


def untangler(names, wrong=()):
    """A fixer that mends whichever of these functions it is asked about."""

    def reply(prompt):
        name = min(
            (name for name in names if f"`{name}`" in prompt), key=lambda n: prompt.index(f"`{n}`")
        )
        return code(untangled(name, "a < b > c > 1") if name in wrong else untangled(name))

    return reply
