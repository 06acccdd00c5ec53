"""Runs a fixed set of findings in real releases through the fixer, the gates and their own checks.

By default the fixer is the model that the user has configured, and that costs money. With
`--honest`, a loopback server gives the honest fixes of `honest/`, of which nine in ten must land.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks import go_subjects, python_subjects, typescript_subjects
from benchmarks.bad_fixes import layer_of
from benchmarks.honest import click, cookiecutter, gojq, json_schema, marshmallow
from benchmarks.subject import Subject
from deburr.goal.goal import Goal, Kept, Outcome, Refused
from deburr.goal.start import run_goal
from deburr.model.client import HOW_TO_SET_UP, Model
from deburr.system.stopping import Stopper
from deburr.tracking.scan import open_disk, scan
from support.model_server import ModelServer, Reply, own_environment

LEAST_KEPT = 0.9
_CLICK = Subject(
    name="click 8.2.1",
    language="python",
    kind="library",
    fetch=partial(python_subjects.fetch_release, "click==8.2.1", ("pytest==8.3.5",)),
    check="../venv/bin/python -m pytest -q -p no:cacheprovider tests",
    sources=(),
    plants=(),
)
SETS = [
    (python_subjects.SUBJECTS[0], cookiecutter.RECIPES),
    (python_subjects.SUBJECTS[1], marshmallow.RECIPES),
    (_CLICK, click.RECIPES),
    (go_subjects.SUBJECTS[0], gojq.RECIPES),
    (typescript_subjects.SUBJECTS[0], json_schema.RECIPES),
]


@dataclass
class Tally:
    findings: int = 0
    kept: int = 0
    refusals: Counter = field(default_factory=Counter)
    tokens: int = 0
    costs: list = field(default_factory=list)

    def describe(self):
        refusals = ", ".join(f"{layer} {count}" for layer, count in self.refusals.most_common())
        cost = "price unknown" if None in self.costs else f"about ${sum(self.costs):.2f}"
        return (
            f"kept {self.kept} of {self.findings} ({self.kept / self.findings:.0%})\n"
            f"refused attempts: {refusals or 'none'}\n{self.tokens:,} tokens, {cost}"
        )


def serve(server, root, recipes):
    """Each fix is given once: what is asked after it gets no code."""
    replies = {recipe: recipe.reply(root) for recipe in recipes}

    def reply(prompt):
        for recipe in replies:
            heading = f"Finding ({recipe.detector}) at {recipe.file}:"
            lines = (line for line in prompt.splitlines() if line.startswith(heading))
            if any(f"`{recipe.symbol}`" in line for line in lines):
                return replies.pop(recipe)
        return Reply("No.")

    server.replies = [reply]


def measure(root, check, recipes, tally, server=None):
    (root / "deburr.toml").touch()
    findings = scan(open_disk(root)).findings
    ids = {recipe: next((f.id for f in findings if recipe.is_for(f)), None) for recipe in recipes}
    assert all(ids.values()), f"no longer found: {[r.symbol for r in recipes if not ids[r]]}"
    if server:
        serve(server, root, recipes)
    events = []
    goal = Goal(findings=tuple(ids.values()), checks=(check,), max_minutes=60)
    result = run_goal(root, goal, Stopper(), events.append)
    if result.outcome in (Outcome.BLOCKED, Outcome.IMPOSSIBLE):
        sys.exit(result.reason)
    for recipe, finding in ids.items():
        own = [e for e in events if isinstance(e, Kept | Refused) and finding in e.findings]
        kept = any(isinstance(event, Kept) for event in own)
        reasons = [e.reason for e in own[: 1 if server else None] if isinstance(e, Refused)]
        tally.findings, tally.kept = tally.findings + 1, tally.kept + kept
        tally.refusals.update(map(layer_of, reasons))
        said = "kept" if kept else f"refused: {''.join(reasons[-1:]) or 'not reached'}"
        print(f"  {recipe.detector} `{recipe.symbol}`{f' ({recipe.kind})' * bool(server)}: {said}")
    tally.tokens += result.tokens
    tally.costs.append(result.cost)


def run_sets(wanted, server=None):
    tally = Tally()
    for subject, recipes in SETS:
        if subject.language in wanted or subject.name.startswith(wanted):
            print(subject.name, flush=True)
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                root = subject.fetch(Path(folder).resolve())
                # Only now: a package manager finds its settings in the user's home.
                with patch.dict(os.environ, own_environment(server.url, folder) if server else {}):
                    measure(root, subject.check, recipes, tally, server)
    if not tally.findings:
        sys.exit(f"name some of: {', '.join(subject.name for subject, _ in SETS)}")
    print(tally.describe())
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--honest", action="store_true")
    parser.add_argument("subjects", nargs="*", default=[""], help="names or languages")
    arguments = parser.parse_args()
    if not arguments.honest:
        if Model.configured(0) is None:
            sys.exit(f"these findings need a model: {HOW_TO_SET_UP}")
        run_sets(tuple(arguments.subjects))
        return 0
    with ModelServer() as server:
        tally = run_sets(tuple(arguments.subjects), server)
    return int(tally.kept < LEAST_KEPT * tally.findings)


if __name__ == "__main__":
    sys.exit(main())
