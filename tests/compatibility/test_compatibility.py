"""What the user documentation has promised keeps working, and stored data keeps opening.

`offered.txt` lists the commands, options, config keys and JSON fields that the user documentation
showed at commit d233519. Anything undocumented may change. Each `format-N.json` holds a workspace
and the user's state folder as that format wrote them, and must never be regenerated.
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
