import json
import shutil
import signal
from functools import partial

import pytest

from deburr.core.errors import RefusedError
from deburr.fix.journal.journal import Journal
from deburr.fix.merge import Mode, merge
from support.platforms import WAITS_ON_A_FIX, once_gone, python, set_home
from support.processes import kill
from support.projects import CHAIN, CHAIN_REMOVED, wait_for


def test_undo_restores_every_byte_and_the_mode(project):
    project.write(CHAIN)
    tools = project.root / "tools.py"
    tools.write_bytes(b"\xef\xbb\xbf" + tools.read_bytes().replace(b"\n", b"\r\n").rstrip())
    tools.chmod(0o750)
    before, mode = project.files(), tools.stat().st_mode
    project.goal()
    assert tools.read_bytes() == b'\xef\xbb\xbfdef greet(name):\r\n    return f"hello {name}"\r\n'
    project.run("undo")
    assert project.files() == before
    assert tools.stat().st_mode == mode
    assert project.run("undo").stdout == "nothing to undo\n"


def test_undo_goes_back_run_by_run_or_takes_a_name(project):
    before = project.write(CHAIN).files()
    first = project.goal("--max-turns", "1", status=1)["run"]
    between = project.files()
    project.goal()
    assert project.goal()["run"] is None
    project.run("undo")
    assert project.files() == between
    project.run("undo", first)
    assert project.files() == before
    assert "no run" in project.run("undo", "../x", status=2).stderr


def test_undo_keeps_later_edits(project):
    before = project.write(CHAIN).read("main.py")
    project.goal()
    project.append("main.py", "    print('mine')\n")
    project.run("undo")
    assert project.read("main.py") == before + "    print('mine')\n"


def test_undo_names_what_it_can_not_take_back(project):
    project.write(CHAIN).goal()
    project.write("#- main.py\nprint('rewritten')\n")
    assert "main.py" in project.run("undo", status=1).stderr
    assert project.read("main.py") == "print('rewritten')\n"
    assert "def shout" in project.read("tools.py")


def test_take_back_never_overwrites_an_edit_that_touches_ours():
    take_back = partial(merge, mode=Mode.ROLLBACK)
    assert take_back(b"a\nc\nd\n", b"a\nb\nc\nd\n", b"a\nc\nd\ne\n") == (b"a\nb\nc\nd\ne\n", False)
    assert take_back(b"a\nB\nc\n", b"a\nb\nc\n", b"a\nmine\nc\n") == (b"a\nmine\nc\n", True)


def start_and_wait(project):
    run = project.start("goal", "--format", "json", "--check", WAITS_ON_A_FIX)
    wait_for((project.root.parent / "waiting").exists)
    assert "unused" not in project.read("main.py")
    return run


@pytest.mark.posix
def test_a_cancel_rolls_back_what_is_not_verified(project):
    before = project.write(CHAIN).files()
    run = start_and_wait(project)
    run.send_signal(signal.SIGINT)
    assert json.loads(run.communicate()[0])["outcome"] == "cancelled"
    assert (run.returncode, project.files()) == (130, before)


def test_the_next_scan_rolls_back_a_killed_run(project):
    before = project.write(CHAIN).files()
    with start_and_wait(project) as run:
        kill(run)
    assert project.files() != before
    assert "rolled back" in project.run("scan").stderr
    assert project.files() == before


def test_one_run_writes_and_a_scan_meanwhile_merges_nothing(project):
    project.write(CHAIN)
    run = start_and_wait(project)
    state = project.read(".deburr/state.json")
    assert project.symbols() == ["string"]
    assert project.read(".deburr/state.json") == state
    assert project.goal(status=3)["outcome"] == "blocked"
    kill(run)
    run.communicate()


def test_a_save_during_a_failing_check_is_kept(project):
    before = project.write(CHAIN).read("main.py")
    save = r"'mine' in open('main.py').read() or open('main.py', 'ab', 0).write(b'# mine\n')"
    check = once_gone("unused", f"{save}, sys.exit(1)")
    project.goal("--check", check, status=1)
    assert project.read("main.py") == before + "# mine\n"


def test_a_journal_that_came_with_the_repository_is_not_believed(project, tmp_path, monkeypatch):
    project.write(CHAIN).goal()
    [step, _] = sorted(project.root.glob(".deburr/runs/*/0*.json"))
    shutil.copy(step, step.with_name("pending.json"))
    set_home(monkeypatch, tmp_path)
    project.run("scan")
    assert "another user or machine made it" in project.run("undo", status=1).stderr
    assert project.files() == CHAIN_REMOVED


def test_a_refused_fix_that_can_not_be_taken_back_ends_the_run_and_can_be_undone(project):
    before = project.write(CHAIN).files()
    check = python(
        r"print(file=open('../ran', 'a'), flush=True); text = open('main.py', 'rb').read(); "
        r"open('main.py', 'wb', 0).write(text.replace(b'greet\n', b'greet  # mine\n')); "
        "sys.exit(b'unused' not in text)"
    )
    result = project.goal("--check", check, status=3)
    assert (result["outcome"], result["resolved"]) == ("blocked", 0)
    # Before the edit, after it, and once more in case it is flaky.
    assert (project.root.parent / "ran").read_text() == "\n" * 3
    copy = result["reason"].partition("main.py (its earlier text is ")[2].partition(")")[0]
    assert project.read(copy).encode() == before["main.py"]
    assert "main.py" in project.run("undo", status=1).stderr
    project.write(project.read("main.py").replace("  # mine", ""))
    project.run("undo")
    assert project.files() == before


def test_a_file_saved_before_its_fix_is_written_is_not_called_unverified(project):
    before = project.write("#- a.py\none\n#- b.py\nmine\n").files()
    journal = Journal(project.root)
    with pytest.raises(RefusedError, match="changed while"):
        journal.write(
            {"a.py": (before["a.py"], b"two\n"), "b.py": (b"old\n", b"new\n")}, untested=False
        )
    assert (journal.roll_back(), project.files()) == ([], before)


def test_undo_passes_over_what_was_put_back_by_hand(project):
    before = project.write(CHAIN).files()
    project.goal("--max-turns", "1", status=1)
    (project.root / "main.py").write_bytes(before["main.py"] + b"# mine\n")
    project.run("undo")
    assert project.files() == {**before, "main.py": before["main.py"] + b"# mine\n"}


def test_stray_and_damaged_records_stop_neither_a_scan_nor_an_undo(project):
    before = project.write(CHAIN).files()
    folder = project.root / ".deburr/runs" / project.goal()["run"]
    shutil.copy(folder / "0001.json", folder / "0001 copy.json")
    (folder / "pending.json").write_bytes(b"")
    assert "set aside" in project.run("scan").stderr
    project.run("undo")
    assert project.files() == before
