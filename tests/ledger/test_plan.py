from datetime import UTC, datetime, timedelta

import pytest

from deburr.editor.saved_files import SavedFiles
from deburr.ledger import history
from deburr.ledger.ledger import read_ledger, write_ledger
from deburr.safety.rules import Safety
from deburr.tracking.scan import open_disk
from deburr.workspace.report import make_report
from support.commands import command, command_json
from support.features import FEATURE
from support.ledgers import TANGLED, edit, ids, report

MESS = f"""#- main.py
import os
import sys

{TANGLED.format(name="route")}
def abandoned():
    return 1

if __name__ == "__main__":
    print(route(1, 2, 3))
"""
CLUSTERS = ["unused-import:.", "dead-code:.", "complexity:."]


def queue(project):
    return [cluster.name for cluster in report(project).queue]


def test_next_shows_the_top_cluster_in_a_workspace_never_scanned(project):
    shown = command(project.write(MESS), "next")
    assert "1 │ import os\n" in shown and "│        ^^\n" in shown
    assert "How to fix it: Remove the name" in shown and "deburr plan done unused-import:." in shown

    found = command_json(project, "next", "--detector", "complexity")
    assert found["cluster"] == "complexity:." and found["how"]
    assert [line["line"] for line in found["findings"][0]["code"]] == list(range(2, 13))
    prompt = command(project, "next", "--format", "prompt")
    assert "2 import sys" in prompt and "Add no suppression" in prompt
    assert "import sys" in command(project, "next", "--format", "brief")


def test_the_command_that_next_suggests_fixes_the_cluster(project):
    found = command_json(project.write(MESS), "next")
    project.run(*found["command"].split()[1:])
    assert "is done; 2 findings left" in command(project, "plan", "done", found["cluster"])


def test_moves_count_clusters_and_last_through_scans(project):
    assert queue(project.write(MESS)) == CLUSTERS
    command(project, "plan", "move", "complexity:.")
    assert queue(project) == [CLUSTERS[n] for n in (2, 0, 1)]
    assert "at place 2" in command(project, "plan", "move", ids(project)["abandoned"], "2")
    assert queue(edit(project, "import os\n", "\n\nimport os\n")) == CLUSTERS[::-1]
    command(project, "plan", "move", "complexity:.", "99")
    assert queue(project) == [CLUSTERS[n] for n in (1, 0, 2)]
    for name in CLUSTERS:
        command(project, "plan", "reset", name)
    assert [item["plan_pos"] for item in command_json(project, "plan")["items"]] == [None] * 4


def test_done_is_refused_until_a_scan_agrees(project):
    found = ids(project.write(MESS))["os"]
    assert "in_progress" in command(project, "plan", "start", found)
    assert "still there" in command(project, "plan", "done", found, status=1)
    edit(project, "import os", "def (:")
    assert "can't be parsed" in command(project, "plan", "done", found, status=1)
    edit(project, "def (:", "import os  # deburr: ignore[unused-import] later")
    command(project, "plan", "done", found, status=1)
    assert report(project).ledger.plan.item(found).status == "in_progress"
    edit(project, "import os  # deburr: ignore[unused-import] later\n", "")
    command(project, "plan", "done", found)
    # The syntax error is the other one that is done.
    assert "3 todo, 0 in_progress, 2 done, 0 blocked" in command(project, "plan")


def test_an_item_stays_blocked_while_its_code_is_unchanged(project):
    found, root = ids(project.write(MESS))["route"], project.root
    blocked = make_report(root, open_disk(root).refresh(), read_ledger(root), {found: "vetoed"})
    write_ledger(root, blocked.ledger)
    assert report(edit(project, "import os\n", "")).ledger.plan.blocked == {found: "vetoed"}
    assert "1 blocked finding" in command(project, "next", "--detector", "complexity")
    assert report(edit(project, '"shipped"', '"sent"')).ledger.plan.blocked == {}
    command(project, "plan", "block", found, "--reason", "waits for the new spec")
    assert "blocked (waits for the new spec)" in command(project, "show", found)
    command(project, "reopen", found)
    assert report(project).ledger.plan.blocked == {}


def test_show_gives_the_workings(project):
    project.write("print(1)\n#- tests/test_it.py\nimport os\n")
    shown = command(project, "show", ids(project)["os"])
    assert "Impact: 0.05 = severity 0.10 (" in shown and "times 0.5 for a test" in shown
    assert "number 1 in the queue" in shown


def test_people_read_bugs_first_and_then_the_largest_removable_feature(project):
    project.write(FEATURE).write("#- small.py\ndef alone():\n    return 1\n")
    project.append("main.py", "import os, re, sys\nprint(never_defined)\n")
    assert command_json(project, "next")["cluster"] == "undefined-name:."
    for shown in (command(project, "scan"), command(project, "status")):
        marks = ("never_defined", "refunds/api.py", "small.py", "is imported and never")
        assert sorted(marks, key=shown.index) == list(marks)
    command(project, "plan", "move", "unused-import:.")
    assert command_json(project, "next")["cluster"] == "unused-import:."
    assert command_json(project, "next", "--bugs")["cluster"] == "undefined-name:."


def test_status_accounts_for_all_the_debt(project):
    found = ids(project.write(MESS).write("#- web/app.js\nimport fs from 'fs';\nconsole.log(1);\n"))
    command(project, "wontfix", found["abandoned"], "--reason", "soon")
    project.write('#- deburr.toml\ndisable = ["complexity"]\n')
    status = command_json(project, "status")
    lenient, strict = status["debt"]["lenient"], status["debt"]["strict"]
    assert [part["name"].partition(":")[0] for part in status["gap"]] == ["stale", "wontfix"]
    assert sum(part["strict"] for part in status["gap"]) == pytest.approx(strict - lenient)
    for table in ("languages", "tiers", "folders", "detectors"):
        assert len(status[table]) > 1
        assert sum(share["strict"] for share in status[table]) == pytest.approx(strict)
    debts = [point["totals"]["debt"] for point in status["trend"]]
    assert len(debts) == 3 and {debt["strict"] for debt in debts} == {strict}
    assert "strict debt +0.0 since" in command(project, "status")


def test_old_snapshots_are_thinned_and_the_first_stays(project):
    folder, start = project.root / ".deburr", datetime(2025, 1, 1, tzinfo=UTC)
    folder.mkdir()
    (folder / "score-snapshot-20240101T000000.000000Z.json").write_text("{damaged")
    for number in range(0, 400, 2):
        totals = history.Totals(
            history.StoredPair(50, 50), history.StoredPair(number, number), 1, 1
        )
        history.record(folder, totals, start + timedelta(days=number))
    days = [int(point.totals.debt.strict) for point in history.read_history(project.root)]
    assert days[-30:] == list(range(340, 400, 2)) and len(days) < 85
    assert len(list(folder.glob("score-snapshot-2024*"))) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("plan done", "needs an id"),
        ("plan list abcd", "takes no id"),
        ("plan move nothing:here", "no cluster"),
        ("plan move complexity:. 0", "at least 1"),
        ("plan start complexity:. 2", "only `plan move`"),
        ("plan block complexity:.", "needs a reason"),
        ("show 0", "no finding"),
        ("next --path nowhere", "no such file"),
        ("next --detector complexty", "did you mean"),
        ("review ..", "outside the workspace"),
    ],
)
def test_bad_input_is_named(project, arguments, cause):
    assert cause in command(project.write(MESS), *arguments.split(), status=2)


def test_a_rescan_in_the_editor_runs_no_safety_rule(project, monkeypatch):
    project.write('#- main.py\nimport os\n\nif __name__ == "__main__":\n    print(1)\n')
    asked = []
    monkeypatch.setattr(Safety, "why_unsafe", lambda self, removals: asked.append(removals) or "")
    view = SavedFiles(project.root).rescan().view
    assert not asked
    assert [one.applicability for one in view.assessed("main.py")] == ["safe"] and asked
