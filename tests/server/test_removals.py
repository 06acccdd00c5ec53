import pytest

from support.editor import embedded_editor
from support.features import TESTED_FEATURE

HEAD = "refunds/api.py"


async def remove(editor):
    [diagnostic] = await editor.shows(HEAD, "api.py")
    return await editor.choose(HEAD, diagnostic, "Remove dead feature: 4 files and 1 test file")


async def test_the_action_lists_the_files_asks_removes_and_is_undone(project):
    project.write(TESTED_FEATURE)
    file = project.root / HEAD
    text = file.read_text()
    file.write_bytes(text.replace("\n", "\r\n").encode())
    before = project.files()
    async with embedded_editor(project, sheets=True) as editor:
        editor.open(HEAD, text)
        assert (await remove(editor))["outcome"] == "cancelled" and project.files() == before
        editor.answer = "Remove"
        assert (await remove(editor))["outcome"] == "met"
        gone = before.keys() - project.files().keys()
        assert len(gone) == 5 and all(path in editor.questions[-1] for path in gone)
        await editor.shows("refunds/rules.py")
        await editor.sheet("Changed 5 files")
        await editor.command("deburr.undoGoal")
        await editor.sheet("Undone")
    assert project.files() == before


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [("refunds/rules.py", "> 0", "> 1"), ("main.py", "(2))", "(2))  # todo: call rules")],
)
async def test_unsaved_changes_in_a_member_or_about_one_stop_it(project, path, old, new):
    before = project.write(TESTED_FEATURE).files()
    async with embedded_editor(project) as editor:
        editor.answer = "Remove"
        editor.open(HEAD)
        editor.open(path)
        editor.type(path, old, new)
        assert "unsaved" in (await remove(editor))["error"]
    assert project.files() == before and editor.questions == []
