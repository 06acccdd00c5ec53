import asyncio

import pytest
from lsprotocol import types

from support.editor import embedded_editor, eventually, open_editor
from support.projects import CHAIN, CHAIN_REMOVED

SLOW_CHECK = """\
    #- deburr.toml
    checks = ["grep -q unused main.py || { touch ../waiting; sleep 100; }"]
"""


async def test_a_goal_runs_to_its_end_with_progress_and_is_undone(project):
    before = project.write(CHAIN).files()
    async with embedded_editor(project) as editor:
        editor.open("main.py")
        await editor.shows("tools.py", "shout", "capitals")
        result = await editor.command("deburr.runGoal")
        assert (result["outcome"], project.files()) == ("met", CHAIN_REMOVED)
        [reports] = editor.client.progress_reports.values()
        assert [report.kind for report in reports] == ["begin", "report", "report", "end"]
        assert reports[1].message.startswith("turn 1, 3 left")
        assert "fixed 4" in editor.messages[-1] and editor.questions == []
        # The open buffer has not been reloaded, which is not the same as being unsaved.
        await editor.command("deburr.undoGoal")
    assert project.files() == before


async def start_slow_goal(editor):
    editor.answer = "Trust and run"
    running = editor.command("deburr.runGoal")
    await eventually((editor.project.root.parent / "waiting").exists)
    return running


@pytest.mark.parametrize("by_command", [True, False])
async def test_diagnostics_flow_during_a_goal_and_a_cancel_rolls_back(project, by_command):
    before = project.write(CHAIN + SLOW_CHECK).files()
    async with embedded_editor(project) as editor:
        running = await start_slow_goal(editor)
        editor.open("new.py", "import os\nprint()\n")
        await editor.shows("new.py", "os")
        assert "already running" in (await editor.command("deburr.runGoal"))["error"]
        if by_command:
            await editor.command("deburr.cancelGoal")
        else:
            [token] = editor.client.progress_reports
            cancel = types.WorkDoneProgressCancelParams(token)
            editor.client.window_work_done_progress_cancel(cancel)
        assert (await running)["outcome"] == "cancelled"
        assert project.files() == before
        await editor.shows("tools.py", "shout", "capitals")


async def test_closing_the_editor_ends_the_goal_and_rolls_back(project):
    before = project.write(CHAIN + SLOW_CHECK).files()
    async with open_editor(project) as editor:
        running = await start_slow_goal(editor)
    await asyncio.gather(running, return_exceptions=True)
    await eventually(lambda: project.files() == before)


async def test_a_check_that_the_user_does_not_trust_is_not_run(project):
    before = project.write(CHAIN + SLOW_CHECK).files()
    async with embedded_editor(project) as editor:
        assert (await editor.command("deburr.runGoal"))["outcome"] == "blocked"
    assert "touch ../waiting" in editor.questions[0] and project.files() == before


async def test_every_writer_leaves_unsaved_files_and_what_they_use_alone(project):
    project.write(CHAIN).append("main.py", "    import extra\n    extra.run()\n")
    project.write("#- extra.py\nimport os\ndef run(): ...\n")
    async with embedded_editor(project) as editor:
        editor.open("extra.py")
        editor.type("extra.py", "...", "\n    import tools\n    tools.capitals('a')")
        await editor.shows("tools.py", "shout")
        assert "unsaved" in (await editor.command("deburr.runGoal"))["reason"]
        assert "unsaved" in (await asyncio.to_thread(project.goal, status=1))["reason"]
        assert "import os" in project.read("extra.py")
        assert "def capitals" in project.read("tools.py") and "shout" not in project.read(
            "tools.py"
        )
    assert project.goal()["outcome"] == "met"
