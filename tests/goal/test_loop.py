import json

import pytest

from support.platforms import python
from support.projects import CHAIN, CHAIN_REMOVED, TANGLE


def test_the_loop_follows_a_chain_to_its_end(project):
    result = project.write(CHAIN).goal("--no-model", "--check", "python main.py")
    assert project.files() == CHAIN_REMOVED
    assert (result["outcome"], result["turns"], result["tokens"]) == ("met", 2, 0)
    assert (result["resolved"], result["remaining"]) == (4, 0)


def test_the_stream_ends_with_the_result(project):
    lines = project.write(CHAIN).run("goal", "--format", "stream-json").stdout.splitlines()
    events = [json.loads(line) for line in lines]
    assert [event["event"] for event in events] == ["turn", "writing", "kept"] * 2 + ["result"]
    assert "-def unused():" in events[2]["diff"]


@pytest.mark.parametrize("bound", [("--max-turns", "1"), ("--max-minutes", "0")])
def test_bounds(project, bound):
    result = project.write(CHAIN).goal(*bound, status=1)
    assert result["outcome"] == "bound" and result["remaining"] > 0


def test_the_time_bound_interrupts_a_check(project):
    before = project.write(CHAIN).files()
    result = project.goal("--check", "sleep 1000", "--max-minutes", "0.02", status=1)
    assert (result["outcome"], project.files()) == ("bound", before)


def test_a_check_that_fails_at_the_start_makes_it_impossible(project):
    before = project.write(CHAIN).files()
    result = project.goal("--check", python("print('boom'); sys.exit(4)"), status=1)
    assert (result["outcome"], project.files()) == ("impossible", before)
    assert "exited with 4" in result["reason"] and result["reason"].endswith("boom")


def test_a_failing_batch_is_halved_and_the_innocent_fixes_stay(project):
    project.write("import json\nimport os\nimport re\nimport sys\nprint(1)\n")
    result = project.goal("--check", 'grep -q "import re" main.py', status=1)
    assert project.read("main.py") == "import re\nprint(1)\n"
    assert (result["outcome"], result["resolved"], result["remaining"]) == ("no-progress", 3, 1)
    items = json.loads(project.read(".deburr/plan.json"))["items"]
    assert sorted(item["status"] for item in items) == ["blocked", "done", "done", "done"]


def test_the_reason_says_what_is_left_for_whom(project):
    project.write(TANGLE + "    #- old.py\n    import os\n    def old(): ...\n")
    reason = project.goal("--no-model", status=1)["reason"]
    assert "fixed 1; 1 needs a model" in reason and "1 needs your decision" in reason


@pytest.mark.parametrize(
    ("flags", "left"),
    [
        (["--detector", "unused-import"], ["capitals", "shout", "unused"]),
        (["--max-tier", "1"], ["capitals", "shout", "unused"]),
        (["--path", "main.py"], ["capitals", "shout"]),
        (["--min-score", "10"], ["capitals", "shout", "unused"]),
    ],
)
def test_scope(project, flags, left):
    assert project.write(CHAIN).goal(*flags)["outcome"] == "met"
    assert project.symbols() == left


@pytest.mark.parametrize("flags", [["--protect", "main.py"], ["--path", "tools.py"]])
def test_a_fix_that_needs_a_file_out_of_reach_waits(project, flags):
    before = project.write(CHAIN).files()
    assert "main.py" in project.goal(*flags, status=1)["reason"]
    assert project.files() == before


def test_declined_code_and_what_it_uses_stay(project):
    before = project.write(CHAIN).files()
    [unused] = [found for found in project.scan()["findings"] if found["symbol"] == "unused"]
    project.run("wontfix", unused["id"], "--reason", "needed next week")
    assert project.goal(status=1)["remaining"] == 2
    assert project.files() == before


def test_a_read_only_file_is_left_alone(project):
    before = project.write("import os\nprint(1)\n").files()
    (project.root / "main.py").chmod(0o444)
    assert "read-only" in project.goal(status=1)["reason"]
    assert project.files() == before


def test_a_dry_run_shows_the_whole_chain_and_writes_and_runs_nothing(project):
    before = project.write(CHAIN).files()
    shown = project.run("goal", "--dry-run", "--check", "touch ran").stdout
    assert "-def capitals(text):" in shown and "-import string" in shown and "Would fix 4" in shown
    assert project.files() == before


def test_configured_checks_run_only_as_trusted(project):
    project.write(CHAIN + '    #- deburr.toml\n    checks = ["touch ../ran"]\n')
    ran = project.root.parent / "ran"
    assert "deburr trust" in project.goal(status=3)["reason"]
    assert "touch ../ran" in project.run("trust").stdout
    assert not ran.exists()
    project.goal()
    ran.unlink()
    project.write('#- deburr.toml\nchecks = ["touch ../ran ../more"]\n')
    assert project.goal(status=3)["outcome"] == "blocked"
    assert not ran.exists()


def test_a_check_has_a_time_limit_and_never_sees_the_key(project):
    project.write(CHAIN + "    #- deburr.toml\n    check-minutes = 0.01\n")
    check = python("print(os.getenv('ANTHROPIC_API_KEY'), flush=True); time.sleep(1000)")
    reason = project.goal("--check", check, status=1)["reason"]
    assert "timed out after" in reason and "dummy" not in reason
