import json
import shutil

import msgspec
import pytest

from deburr.core.errors import DeburrError
from deburr.goal.goal import Goal, Kept
from deburr.goal.history import cancel_runs, past_runs, run_changes, run_diff
from deburr.goal.start import requirements
from deburr.goal.store import goal_stores
from deburr.goal.undo import undo
from support.goals import PYTHON, TWO_IMPORTS, committed, git, run, tangles, untangler
from support.platforms import once_gone, set_home
from support.projects import CHAIN, CHAIN_REMOVED, Project


class Crash(BaseException):
    pass


def test_status_and_cancel_work_from_another_process(project):
    before = project.write(CHAIN).files()
    check = once_gone("unused", "time.sleep(1000)")
    with project.start("goal", "no dead code", "--check", check, "--format", "stream-json") as goal:
        next(line for line in goal.stdout if '"writing"' in line)
        status = project.goal("--status")
        assert (status["state"], status["condition"], status["turns"]) == (
            "running",
            "no dead code",
            1,
        )
        assert "· cancelled ·" in project.run("goal", "--cancel").stdout
        assert json.loads(goal.stdout.readlines()[-1])["outcome"] == "cancelled"
    assert (goal.returncode, project.files(), cancel_runs(project.root)) == (130, before, [])


def test_a_cancelled_run_can_go_on(project):
    def cancel(event):
        if isinstance(event, Kept):
            cancel_runs(project.root)

    assert run(project.write(CHAIN), cancel).outcome == "cancelled"
    assert run(project, resume="latest").outcome == "met" and project.files() == CHAIN_REMOVED


def test_one_writing_run_for_each_tree(project, monkeypatch):
    monkeypatch.setattr("deburr.goal.start.LOCK_WAIT_SECONDS", 0)
    others = []
    run(project.write(TWO_IMPORTS), lambda event: others.append(run(project).outcome))
    assert set(others) == {"blocked"}


def test_what_was_spent_counts_after_a_resume(project, model):
    tangles(project, {"first": "a.m", "second": "b.m"})
    model.replies = [untangler(["first", "second"])]
    first = run(project, checks=(f"{PYTHON} main.py",), max_turns=1, jobs=1).result
    again = run(project, resume="latest").result
    assert (again.outcome, again.turns, again.tokens) == ("bound", 1, first.tokens)
    last = run(project, resume=first.run, max_turns=50, explicit=("max_turns",)).result
    assert (last.outcome, last.turns, last.resolved) == ("met", 2, 2)
    assert (last.tokens, last.run) == (first.tokens * 2, first.run)
    assert len(undo(project.root).restored) == 2


def test_a_resumed_run_keeps_its_config_and_its_goal(project):
    run(project.write(CHAIN), max_turns=1)
    project.write('#- deburr.toml\ndisable = ["unused-import"]\n')
    with pytest.raises(DeburrError, match="keeps its goal"):
        run(project, resume="latest", checks=("true",))
    run(project, resume="latest", max_turns=2)
    assert project.read("tools.py").encode() == CHAIN_REMOVED["tools.py"]


def test_a_record_that_came_with_the_repository_is_not_resumed(project, tmp_path, monkeypatch):
    run(project.write(CHAIN), max_turns=1, checks=("true",))
    set_home(monkeypatch, tmp_path / "another")
    clone = Project(shutil.copytree(project.root, tmp_path.resolve() / "clone"))
    with pytest.raises(DeburrError, match="no run to resume"):
        run(clone, resume="latest")


def test_a_record_that_a_pull_has_altered_is_not_resumed(project):
    run(project.write(CHAIN), max_turns=1, checks=("true mine",))
    [record] = project.root.glob(".deburr/runs/*/run.json")
    own = msgspec.json.encode(goal_stores(project.root)[0].record())
    forged = json.loads(own.replace(b"true mine", b"touch ran"))
    record.write_text(json.dumps(json.loads(record.read_text()) | {"content": forged}))
    with pytest.raises(DeburrError, match="damaged"):
        run(project, resume="latest", max_turns=5)
    assert not (project.root / "ran").exists() and undo(project.root).restored


@pytest.mark.parametrize("place", [{"commit": True}, {"worktree": True}])
def test_a_crash_before_a_commit_loses_none(project, monkeypatch, place):
    def crash(*arguments):
        raise Crash

    committed(project.write(CHAIN))
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr("deburr.goal.turn_recorder.make_commit", crash)
        run(project, **place)
    assert past_runs(project.root)[0].state == "crashed"
    result = run(project, resume="latest").result
    assert (result.outcome, result.turns, result.resolved) == ("met", 2, 4)
    assert len(git(project, "log", "--format=%s", result.branch or "HEAD").splitlines()) == 3


def test_runs_are_listed_with_their_diffs(project):
    first = run(project.write(TWO_IMPORTS)).result.run
    run(project, detectors=("dead-code",))
    runs = json.loads(project.run("runs", "--format", "json").stdout)
    assert [(r["condition"], r["files"], r["undoable"]) for r in runs] == [
        ("no findings of dead-code", [], False),
        ("no findings", ["main.py"], True),
    ]
    assert run_changes(project.root, first) == {"main.py": (TWO_IMPORTS.encode(), b"print(1)\n")}
    undo(project.root)
    assert run_diff(project.root, first) == runs[1]["diff"]
    assert "main.py (undone)\n\n--- a/main.py" in project.run("runs", first).stdout


def test_only_the_latest_runs_that_changed_nothing_are_remembered(project, monkeypatch):
    monkeypatch.setattr("deburr.goal.store._MAX_EMPTY_RUNS", 1)
    first = run(project.write(TWO_IMPORTS)).result.run
    for _ in range(3):
        run(project)
    assert [one.id == first for one in past_runs(project.root)] == [False, False, True]


def test_what_a_goal_needs_is_known_beforehand(project, model):
    root = project.write(CHAIN + "    #- pytest.ini\n").root
    assert requirements(root, Goal()) == (True, [], [], True, ["pytest -q"])
    assert not requirements(root, Goal(no_model=True)).model
    project.write('#- deburr.toml\nchecks = ["touch ran"]\n')
    found = requirements(root, Goal(condition="`make` exits 0"))
    assert (found.model, found.commands, len(found.untrusted)) == (True, ["make", "touch ran"], 1)
    assert not model.small_requests and not (root / "ran").exists()
