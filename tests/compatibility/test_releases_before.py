"""What a release offered keeps working, and what it stored keeps opening.

`offered.txt` only ever grows. Each `format-N.json` holds the files of a workspace and of the user's
state folder, as the first release with that format left them, and is never made anew.
"""

import json
from pathlib import Path

import pytest

from deburr.system.storage import user_folder
from support.surface import offered, printed

FOLDER = Path(__file__).parent


@pytest.fixture(params=sorted(FOLDER.glob("format-*.json")), ids=lambda path: path.stem)
def stored(request, project):
    record = json.loads(request.param.read_text())
    for path, text in record["workspace"].items():
        (project.root / path).parent.mkdir(parents=True, exist_ok=True)
        (project.root / path).write_text(text)
    for run, mark in record["runs"].items():
        (user_folder("runs") / run).write_bytes(bytes.fromhex(mark))
    return record


def test_nothing_that_was_offered_is_gone(project, stored):
    listed = set((FOLDER / "offered.txt").read_text().splitlines())
    today = offered() | printed(project)
    assert sorted(listed - today) == []
    assert sorted(today - listed) == [], "add these lines to offered.txt"


def test_the_ledger_opens_whole(project, stored):
    done = project.run("scan", "--all", "--format", "json")
    assert done.stderr == ""
    found = {f["id"]: f["status"] for f in json.loads(done.stdout)["findings"]}
    assert stored["statuses"].items() <= found.items()
    assert {"open", "resolved", "stale", "wontfix"} == set(stored["statuses"].values())
    assert project.scan()["findings"][0]["id"] == stored["first"]
    trend = json.loads(project.run("status", "--format", "json").stdout)["trend"]
    assert len(trend) >= sum("score-snapshot" in path for path in stored["workspace"]) > 1


def test_a_run_can_be_read_and_undone(project, stored):
    assert "-import os" in project.run("runs", "--diff").stdout
    project.run("undo")
    assert project.read("main.py") == stored["before"]
