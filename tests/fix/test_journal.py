import subprocess

import pytest

from deburr.core.errors import RefusedError
from deburr.fix.journal import atomic_swap
from deburr.fix.journal.journal import Journal, recover
from support.platforms import posix, require_git

LINES = b"".join(b"line%d = %d\n" % (number, number) for number in range(12))


def written(project, changes):
    """A journal with a pending step. Each value is a file's new text, or None to delete it."""
    journal, files = Journal(project.root), project.files()
    journal.write({path: (files.get(path), new) for path, new in changes.items()}, untested=False)
    return journal


def without(*numbers):
    return b"".join(line for n, line in enumerate(LINES.splitlines(True)) if n not in numbers)


@pytest.fixture
def file(project):
    (project.root / "a.py").write_bytes(LINES)
    return project.root / "a.py"


def test_a_new_file_goes_with_the_folders_that_were_made_for_it(project):
    (project.root / "empty").mkdir()
    journal = written(project, {"empty/made/new.py": b"x = 1\n"})
    journal.keep()
    assert list(journal.changes()) == [{"empty/made/new.py": (None, b"x = 1\n")}]
    assert journal.undo({}) == (["empty/made/new.py"], [])
    assert list((project.root / "empty").iterdir()) == []


def test_a_new_file_replaces_none_and_stays_once_it_is_edited(project, file):
    with pytest.raises(RefusedError, match="changed"):
        Journal(project.root).write({"a.py": (None, b"x = 1\n")}, untested=False)
    journal = written(project, {"new.py": b"x = 1\n"})
    project.append("new.py", "mine = 2\n")
    assert journal.roll_back() == ["new.py (it is new)"]
    assert project.files() == {"a.py": LINES, "new.py": b"x = 1\nmine = 2\n"}


@pytest.mark.parametrize("path", [".git/hooks/x.py", "../x.py", ".deburr/x.py", posix("link/x.py")])
def test_nothing_is_written_outside_the_source(project, path):
    if path.startswith("link/"):
        (project.root / "link").symlink_to(project.root.parent)
    with pytest.raises(RefusedError, match="scope"):
        written(project, {path: b""})


def test_a_rollback_takes_the_hunks_that_apply_and_names_the_rest(project, file):
    journal = written(project, {"a.py": without(1, 9)})
    file.write_bytes(without(1, 9).replace(b"= 10", b"= 'mine'"))
    [left] = journal.roll_back()
    assert left.startswith("a.py (its earlier text is ")
    assert file.read_bytes() == without(9).replace(b"= 10", b"= 'mine'")


def test_a_step_is_not_kept_after_an_editor_saved_the_old_text_over_a_part(project, file):
    (project.root / "b.py").write_bytes(LINES)
    journal = written(project, {"a.py": without(1), "b.py": without(1)})
    file.write_bytes(LINES.replace(b"= 2", b"= 'mine'"))
    with pytest.raises(RefusedError, match="saved over"):
        journal.keep()
    assert journal.roll_back() == []
    assert project.files() == {"a.py": LINES.replace(b"= 2", b"= 'mine'"), "b.py": LINES}


@pytest.mark.parametrize("new", [without(1), None])
@pytest.mark.parametrize("by_rename", [False, True])
def test_a_save_between_the_last_look_and_the_write_wins(
    project, file, monkeypatch, new, by_rename
):
    def look_then_save(path):
        monkeypatch.setattr(atomic_swap, "read_if_there", look)
        seen = look(path)
        if by_rename:
            file.unlink()
        file.write_bytes(b"mine\n")
        return seen

    look = atomic_swap.read_if_there
    monkeypatch.setattr(atomic_swap, "read_if_there", look_then_save)
    with pytest.raises(RefusedError, match="changed while"):
        written(project, {"a.py": new})
    assert project.files() == {"a.py": b"mine\n"}


def test_a_formatter_joins_the_step_and_a_save_does_not(project, file):
    (project.root / "b.py").write_bytes(LINES)
    journal = written(project, {"a.py": without(1), "b.py": without(1)})
    file.write_bytes(without(1).replace(b" = ", b"="))
    project.append("b.py", "mine = 1\n")
    journal.amend()
    assert journal.roll_back() == []
    assert project.files() == {"a.py": LINES, "b.py": LINES + b"mine = 1\n"}


def test_a_rollback_puts_nothing_into_another_branch(project, file):
    def git(command):
        require_git()
        identity = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *identity, *command.split()], cwd=project.root, check=True)

    git("init -q -b other")
    file.write_bytes(without(1) + b"other = 1\n")
    git("add a.py")
    git("commit -q -m other")
    other = project.files()
    git("checkout -q -b work")
    file.write_bytes(LINES)
    project.write("#- gone.py\nx = 1\n")
    git("add a.py gone.py")
    git("commit -q -m work")
    journal = written(project, {"a.py": without(1), "gone.py": None})
    git("checkout -q -f other")
    with pytest.raises(RefusedError, match="switched"):
        journal.keep()
    journal.roll_back()
    assert project.files() == other


def test_undo_restores_what_does_not_need_the_file_that_is_in_the_way(project):
    before = project.write("""
        #- lib.py
        def helper():
            return 1
        keep = 1
        #- user.py
        from lib import helper
        keep = 2
        #- apart.py
        import os
        keep = 3
    """).files()
    journal = written(project, {path: text[-9:] for path, text in before.items()})
    journal.keep()
    project.write("#- lib.py\nkeep = 'mine'\n")
    assert journal.undo({}) == (["apart.py"], ["lib.py", "user.py"])
    project.write("#- lib.py\nkeep = 1\n")
    assert (journal.undo({}), project.files()) == ((["lib.py", "user.py"], []), before)


def test_a_record_that_a_pull_has_altered_is_not_believed(project, file, caplog):
    (project.root / "b.py").write_bytes(without(1))
    pending = written(project, {"a.py": without(1)}).folder.path / "pending.json"
    pending.write_text(pending.read_text().replace("a.py", "b.py"))
    recover(project.root)
    assert "modified after deburr wrote it" in caplog.text
    assert project.files()["b.py"] == without(1)
