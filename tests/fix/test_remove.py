import subprocess

import pytest

from support.annotated import GUARD
from support.features import FEATURE, TESTED_FEATURE

CLUSTER = "dead-feature:refunds/api.py"
LIVE = {"main.py", "shop/money.py"}
# Passes until the feature has gone.
NEEDS_IT = "test -e refunds/api.py"


def modes(project):
    paths = (path for path in project.root.rglob("*") if ".deburr" not in path.parts)
    return {path: path.stat().st_mode for path in paths}


def test_a_feature_goes_with_its_tests_and_undo_restores_bytes_and_modes(project):
    project.write(TESTED_FEATURE + "    #- tests/test_money.py\n    import shop.money  # noqa\n")
    rules = project.root / "refunds/rules.py"
    rules.write_bytes(b"\xef\xbb\xbf" + rules.read_bytes().replace(b"\n", b"\r\n"))
    rules.chmod(0o750)
    rules.parent.chmod(0o710)
    before = project.files(), modes(project)
    member = next(f for f in project.scan()["findings"] if f["file"] == "shop/receipts.py")
    done = project.run("remove", member["id"], "--yes", "--check", "python main.py")
    assert "removed 5 files (13 lines of code, 1 test file among them)" in done.stdout
    assert set(project.files()) == {*LIVE, "tests/test_money.py"} and not rules.parent.exists()
    assert project.scan()["debt"] == {"lenient": 0, "strict": 0}
    project.run("undo")
    assert (project.files(), modes(project)) == before


@pytest.mark.parametrize(("answer", "status"), [("", 1), ("n\n", 1), ("\n", 1), ("y\n", 0)])
def test_it_lists_the_files_and_asks(project, answer, status):
    before = project.write(FEATURE).files()
    done = subprocess.run(
        ["deburr", "remove", CLUSTER],
        cwd=project.root,
        input=answer,
        capture_output=True,
        text=True,
    )
    assert done.returncode == status and "  shop/receipts.py (2 lines)\n" in done.stdout
    assert set(project.files()) == (set(before) if status else LIVE)


def test_neither_a_dry_run_nor_a_goal_removes_a_tested_feature(project):
    before = project.write(TESTED_FEATURE).files()
    assert "would remove 5 files" in project.run("remove", CLUSTER, "--dry-run", "--yes").stdout
    assert "3 need your decision" in project.goal(status=1)["reason"]
    assert project.files() == before


def test_a_failing_check_puts_everything_back(project):
    before = project.write(FEATURE).files()
    done = project.run("remove", CLUSTER, "--yes", "--check", NEEDS_IT, status=1)
    assert "nothing was removed: check:" in done.stdout and project.files() == before


@pytest.mark.posix
def test_a_crash_puts_everything_back(project):
    before = project.write(FEATURE).files()
    project.run("remove", CLUSTER, "--yes", "--check", f"{NEEDS_IT} || kill -9 $PPID", status=-9)
    assert set(project.files()) == LIVE
    assert "rolled back" in project.run("scan").stderr and project.files() == before


def test_untrusted_checks_block_it(project):
    before = project.write(FEATURE + "    #- deburr.toml\n    checks = ['touch ran']\n").files()
    project.run("remove", CLUSTER, "--yes", status=3)
    assert project.files() == before


def test_a_file_that_changes_after_it_was_listed_stops_the_removal(project):
    before = project.write(FEATURE).files()
    edit = "echo '# mine' >> shop/receipts.py"
    assert "changed" in project.run("remove", CLUSTER, "--yes", "--check", edit, status=1).stdout
    assert set(project.files()) == set(before)


def test_undo_does_not_overwrite_a_new_file_of_the_same_name(project):
    project.write(FEATURE).run("remove", CLUSTER, "--yes")
    project.write("#- shop/receipts.py\nmine = 1\n")
    assert "shop/receipts.py" in project.run("undo", status=1).stderr
    assert set(project.files()) == {*LIVE, "shop/receipts.py"}
    assert project.read("shop/receipts.py") == "mine = 1\n"


def test_what_is_protected_or_declined_stays_with_what_it_needs(project):
    project.write(FEATURE + "    #- deburr.toml\n    protect = ['receipts.py']\n")
    rules = next(f for f in project.scan()["findings"] if f["file"] == "refunds/rules.py")
    project.run("wontfix", rules["id"], "--reason", "for next month")
    before = set(project.files())
    assert "receipts.py is protected" in project.run("remove", CLUSTER, "--yes").stdout
    assert before - set(project.files()) == {"refunds/api.py"}


def test_a_file_stays_while_dead_code_outside_refers_to_it(project):
    project.write(FEATURE).append("main.py", "def old():\n    import refunds.api\n")
    assert "main.py still refers" in project.run("remove", CLUSTER, "--yes", status=1).stderr
    project.goal(status=1)
    project.run("remove", CLUSTER, "--yes")


def test_a_script_is_removed_by_its_path(project):
    project.write(f"print(){GUARD}#- tools/once.py\nprint(){GUARD}")
    project.write("#- deburr.toml\n").run("-C", "tools", "remove", "once.py", "--yes")
    assert set(project.files()) == {"main.py", "deburr.toml"}


def test_the_current_folder_is_left_standing(project):
    project.write(FEATURE + "    #- deburr.toml\n")
    subprocess.run(
        ["deburr", "remove", "api.py", "--yes"], cwd=project.root / "refunds", check=True
    )
    assert list((project.root / "refunds").iterdir()) == []


@pytest.mark.parametrize("target", ["nothing", "main.py", "dead-code:.", "../x", "x" * 5000])
def test_anything_else_is_a_usage_error(project, target):
    project.write(FEATURE).append("main.py", "def old(): ...\n")
    assert project.run("remove", target, "--yes", status=2).stderr.count("\n") == 1
