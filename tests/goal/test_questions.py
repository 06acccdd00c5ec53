"""Unsafe fixes are asked about in groups, and only a person answers."""

import json
import os
import subprocess

import pytest

from deburr.goal.undo import undo
from support.goals import committed, git

GUARD = 'if __name__ == "__main__":\n'
SCRIPTS = (
    f"#- main.py\nfrom util import used\n\n{GUARD}    used()\n"
    "#- util.py\ndef used():\n    return 1\n\n\ndef for_scripts():\n    return 2\n"
    f"#- fix_dates.py\nfrom util import for_scripts\n\n{GUARD}    for_scripts()\n"
    f"#- fix_names.py\n{GUARD}    print(1)\n"
    "#- main.py.bak\nold\n"
)


def questions(project):
    return {one["id"]: one for one in json.loads(project.run("decide", "--format=json").stdout)}


@pytest.fixture
def scripts(project):
    return committed(project.write(SCRIPTS))


def test_questions_come_largest_first_with_evidence_and_a_preview(scripts):
    before, asked = scripts.files(), questions(scripts)
    assert list(asked) == ["scripts", "backups"] and scripts.files() == before
    assert asked["scripts"]["question"].startswith("Remove 2 unreferenced scripts?")
    assert "-    print(1)" in asked["scripts"]["preview"]
    assert all(one["reason"] for one in asked["scripts"]["findings"])


def test_a_goal_asks_nothing_without_a_terminal(scripts):
    before = scripts.files()
    assert "Remove" not in scripts.run("goal", status=1).stdout and scripts.files() == before


def test_a_yes_applies_the_group_and_the_goal_goes_on(scripts):
    before = scripts.files()
    scripts.run("decide", "--yes", "scripts", "--yes", "backups", "--commit")
    assert sorted(scripts.files()) == ["main.py", "util.py"]
    assert "for_scripts" not in scripts.read("util.py")
    assert "Remove 2 unreferenced scripts" in git(scripts, "log", "--format=%s")
    answers = json.loads(scripts.read(".deburr/decisions.json"))["answers"]
    assert [(one["id"], one["allowed"]) for one in answers] == [
        ("scripts", True),
        ("backups", True),
    ]
    undo(scripts.root)
    assert scripts.files() == before


def test_clutter_is_shown_in_full_and_a_stale_yes_is_refused(scripts):
    seen = questions(scripts.write("#- util.py.bak\nnever committed\n"))["backups"]
    assert "-never committed" in seen["preview"] and list(seen["warnings"]) == ["util.py.bak"]
    scripts.write("#- new.py.bak\nnewer\n")
    scripts.run("decide", "--yes", f"backups@{seen['version']}", status=2)
    assert "new.py.bak" in scripts.files()


def test_a_yes_allows_nothing_later(scripts):
    scripts.run("decide", "--yes", "scripts")
    scripts.write(f"#- new_tool.py\n{GUARD}    print(2)\n").goal(status=1)
    assert "new_tool.py" in scripts.files()


def test_a_check_can_refuse_part_of_a_yes(scripts):
    scripts.run("decide", "--yes", "scripts", "--check", "test -f fix_names.py")
    assert "fix_names.py" in scripts.files() and "fix_dates.py" not in scripts.files()
    assert "scripts" not in questions(scripts)


def test_a_no_is_recorded_and_not_asked_again(scripts):
    scripts.run("decide", "--no", "scripts", status=2)
    scripts.run("decide", "--no", "scripts", "--reason", "cron runs them")
    assert list(questions(scripts)) == ["backups"] and "fix_names.py" in scripts.files()


def test_the_most_specific_reason_decides_the_question(project):
    store = "class Store:\n    def flush_all(self): ...\n    def purge(self): ...\n"
    project.write(f"#- main.py\nimport somelib\n{store}{GUARD}    print(somelib, Store())\n")
    asked = questions(project.write("#- query.sql\nselect purge from jobs\n"))
    symbols = {key: [one["symbol"] for one in asked[key]["findings"]] for key in asked}
    assert symbols == {"dead-code": ["Store.flush_all"], "named-code": ["Store.purge"]}


def test_it_asks_which_twin_stays(project):
    body = "def total(rows):\n    return sum(row.price * row.count for row in rows)\n"
    project.write(f"#- main.py\nimport cart\n{GUARD}    cart.total([])\n#- cart.py\n{body}")
    committed(project.write(f"#- cart_old.py\n{body}#- README.md\nSee cart_old.py.\n"))
    [finding] = questions(project)["twins"]["findings"]
    assert finding["file"] == "cart_old.py" and "production uses `cart.py`" in finding["reason"]


@pytest.mark.posix
def test_on_a_terminal_a_goal_ends_with_the_questions_and_stays_one_run(scripts):
    before, (ours, theirs) = scripts.files(), os.openpty()
    os.write(ours, b"p\ny\ns\n")
    with subprocess.Popen(
        ["deburr", "goal"], cwd=scripts.root, stdin=theirs, stdout=theirs
    ) as goal:
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError, match="Input/output"):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert goal.returncode == 1 and b"-    print(1)" in shown and b"1 backup copy?" in shown
    assert sorted(scripts.files()) == ["main.py", "main.py.bak", "util.py"]
    assert len(json.loads(scripts.run("runs", "--format=json").stdout)) == 1
    undo(scripts.root)
    assert scripts.files() == before


def test_a_script_with_options_is_a_tool(scripts):
    scripts.write(f"#- fix_names.py\nimport argparse\n\n{GUARD}    argparse.ArgumentParser()\n")
    assert [one["file"] for one in questions(scripts)["scripts"]["findings"]] == ["fix_dates.py"]


def test_a_goal_does_not_point_to_a_question_about_a_protected_file(project):
    project.write(
        f"#- main.py\nimport plugins\n\n{GUARD}    print(1)\n"
        '#- deburr.toml\nprotect = ["main.py"]\n'
    )
    said = project.run("goal", "no unused imports", status=1).stdout
    assert "1 needs a manual fix" in said and "deburr decide" not in said
    assert not questions(project)


def test_a_dead_file_goes_with_the_star_import_of_it_only_after_a_yes(project):
    committed(
        project.write(
            f"#- main.py\nimport kit{GUARD}    kit.used()\n#- kit/__init__.py\n"
            "from .live import *\nfrom .old import *\n#- kit/live.py\ndef used(): ...\n"
            "#- kit/old.py\ndef spare(): ...\n"
        )
    )
    project.goal(status=1)
    assert "kit/old.py" in project.files()
    project.run("decide", "--yes", "dead-code")
    assert "kit/old.py" not in project.files()
    assert project.read("kit/__init__.py") == "from .live import *\n"
