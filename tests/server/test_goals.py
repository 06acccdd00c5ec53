import asyncio
import json

import psutil
import pytest
from lsprotocol import types

from deburr.workspace.unsaved import unsaved_files
from support.editor import embedded_editor, eventually, open_editor
from support.model_server import code
from support.platforms import WAITS_ON_A_FIX, python
from support.processes import processes, serving
from support.projects import CHAIN, CHAIN_REMOVED, TANGLE, UNTANGLED

SLOW_CHECK = f"""\
    #- deburr.toml
    checks = [{json.dumps(WAITS_ON_A_FIX)}]
"""


async def test_a_goal_asks_nothing_shows_progress_and_offers_review_and_undo(project):
    before = project.write(CHAIN).files()
    async with embedded_editor(project, dialogs=True, announceStatus=True) as editor:
        editor.open("main.py")
        await editor.shows("tools.py", "shout", "capitals")
        editor.answer = "Review changes"
        result = await editor.command("deburr.runGoal")
        assert (result["outcome"], project.files()) == ("met", CHAIN_REMOVED)
        [reports] = editor.client.progress_reports.values()
        assert (reports[0].kind, reports[-1].kind) == ("begin", "end")
        assert "turn 1, 3 left, 0 tokens" in [report.message for report in reports[1:-1]]
        activities = [sent.folders[0].activity for sent in editor.heard["deburr/status"]]
        assert "turn 1, 3 left, 0 tokens" in activities and activities[-1] == ""

        [review] = await eventually(lambda: editor.heard["deburr/showChanges"])
        assert {file.path: file.after.encode() for file in review.files} == CHAIN_REMOVED
        assert "fixed 4" in editor.offers[0] and editor.questions == []
        [run] = await editor.command("deburr.runs")
        assert (run["id"], run["undoable"]) == (result["run"], True)
        # The open buffer has not been reloaded, which is not the same as being unsaved.
        await editor.command("deburr.undoGoal")
    assert project.files() == before


async def start_slow_goal(editor):
    editor.answer = "Trust and run"
    running = editor.command("deburr.runGoal")
    await eventually((editor.project.root.parent / "waiting").exists)
    return running


async def test_diagnostics_flow_during_a_goal_and_a_cancel_rolls_back(project):
    before = project.write(CHAIN + SLOW_CHECK).files()
    async with embedded_editor(project) as editor:
        running = await start_slow_goal(editor)
        editor.open("new.py", "import os\nprint()\n")
        await editor.shows("new.py", "os")
        assert "already running" in (await editor.command("deburr.runGoal"))["error"]
        [token] = editor.client.progress_reports
        editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
        assert (await running)["outcome"] == "cancelled"
        assert project.files() == before
        await editor.shows("tools.py", "shout", "capitals")


@pytest.mark.parametrize("killed", [False, True])
async def test_an_editor_that_closes_or_dies_leaves_no_process_and_no_edit(project, killed):
    before = project.write(CHAIN + SLOW_CHECK).files()
    async with open_editor(project) as editor:
        editor.open("new.py", "print()\n")
        running = await start_slow_goal(editor)
        assert "new.py" in unsaved_files(project.root)
        if killed:
            max(map(psutil.Process, serving()), key=lambda one: len(one.parents())).kill()
            await eventually(lambda: editor.client.stopped)
    await asyncio.gather(running, return_exceptions=True)
    await eventually(lambda: not processes())
    assert project.files() == before and unsaved_files(project.root) == {}


async def test_a_goal_keeps_to_its_scope_and_leaves_what_is_unsaved_alone(project):
    project.write(CHAIN).append("main.py", "    import extra\n    extra.run()\n")
    project.write(
        "#- extra.py\nimport os\ndef run(): ...\n#- tests/test_a.py\nimport os\nprint()\n"
    )
    async with embedded_editor(project) as editor:
        editor.open("extra.py")
        editor.type("extra.py", "...", "\n    import tools\n    tools.capitals('a')")
        await editor.shows("tools.py", "shout")
        await editor.command("deburr.runGoal", {"within": editor.uri("tests")})
        assert "os" not in project.read("tests/test_a.py") and "shout" in project.read("tools.py")
        assert "unsaved" in (await asyncio.to_thread(project.goal, status=1))["reason"]
        outside = await editor.command("deburr.runGoal", {"within": project.root.parent.as_uri()})
        assert "is not part of" in outside["error"]
    assert "import os" in project.read("extra.py")
    assert "def capitals" in project.read("tools.py") and "shout" not in project.read("tools.py")


async def test_a_trusted_save_hook_objects_and_an_untrusted_one_does_not_run(project):
    command = python("print(file=open('../ran', 'a'), flush=True); sys.exit('no')")
    hook = f'[[hooks]]\nevent = "save"\ntype = "command"\ncommand = {json.dumps(command)}\n'
    project.write(f"#- main.py\nprint()\n#- deburr.toml\n{hook}")
    async with embedded_editor(project) as editor:
        editor.open("main.py")
        await editor.command("deburr.queue")
        editor.save("main.py")
        editor.answer = "Trust and run"
        assert await editor.command("deburr.trust") == {"trusted": True}
        editor.save("main.py")
        await eventually(lambda: "main.py" in editor.messages[-1])
    assert "../ran" in editor.questions[0] and (project.root.parent / "ran").read_text() == "\n"


async def test_a_loop_is_scheduled_listed_run_and_cancelled(project):
    async with embedded_editor(project.write(CHAIN)) as editor:
        started = await editor.command("deburr.startLoop", "15m")
        await eventually(lambda: editor.offers)
        assert project.files() == CHAIN_REMOVED and editor.questions == []
        [loop] = await editor.command("deburr.loops")
        assert (loop["id"], loop["running"]) == (started["task"], True)
        await editor.command("deburr.cancelLoop", loop["id"])
        await eventually(lambda: "has ended" in editor.messages[-1])
        assert not await editor.command("deburr.loops")
        assert "whenever" in (await editor.command("deburr.startLoop", "whenever"))["error"]


async def test_a_loop_that_a_closed_editor_paused_is_resumed(project):
    async with open_editor(project.write(CHAIN)) as editor:
        assert "no paused" in (await editor.command("deburr.resumeLoops"))["error"]
        started = await editor.command("deburr.startLoop", "15m")
        await eventually(lambda: editor.offers)
    await eventually(lambda: not processes())
    async with embedded_editor(project) as editor:
        assert [loop["running"] for loop in await editor.command("deburr.loops")] == [False]
        await eventually(lambda: "1 loop paused (everything · no model)" in str(editor.messages))
        assert (await editor.command("deburr.resumeLoops"))["task"] == started["task"]
        assert [loop["running"] for loop in await editor.command("deburr.loops")] == [True]
        await editor.command("deburr.cancelLoop", started["task"])
        await eventually(lambda: "has ended" in editor.messages[-1])


async def test_a_loop_over_everything_uses_the_model_once_the_user_agrees(project, model):
    model.replies = [code(UNTANGLED)]
    async with embedded_editor(project.write(TANGLE)) as editor:
        editor.answer = "Use Claude untested"
        started = await editor.command("deburr.startLoop", "every 15 min", {})
        await eventually(lambda: editor.offers)
        assert UNTANGLED in project.read("main.py") and "estimate" in editor.questions[0]
        assert [loop["scope"] for loop in await editor.command("deburr.loops")] == ["everything"]
        await editor.command("deburr.cancelLoop", started["task"])
        await eventually(lambda: "has ended" in editor.messages[-1])


async def test_cancelling_a_round_keeps_the_schedule(project):
    before = project.write(CHAIN + SLOW_CHECK).files()
    async with embedded_editor(project) as editor:
        editor.answer = "Trust and run"
        await editor.command("deburr.startLoop", "7d", {"within": editor.uri("main.py")})
        await eventually((project.root.parent / "waiting").exists)
        await editor.command("deburr.cancelGoal")
        await eventually(lambda: "keeps its schedule" in editor.messages[-1])
        [loop] = await editor.command("deburr.loops")
        assert (loop["scope"], loop["running"], project.files()) == ("main.py", True, before)
        await editor.command("deburr.cancelLoop", loop["id"])
        await eventually(lambda: "has ended" in editor.messages[-1])
