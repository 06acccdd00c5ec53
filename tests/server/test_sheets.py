"""A run's summary and the questions, and what their buttons do."""

import asyncio

import pytest

from deburr.goal import undo
from support.editor import embedded_editor, eventually
from support.features import TESTED_FEATURE
from support.model_server import Reply
from support.projects import SWALLOWS
from support.scenario import WHOLE_JOB

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"


def sections(sheet):
    for section in sheet.sections:
        yield section
        yield from sections(section)


def section(sheet, title):
    return next(one for one in sections(sheet) if title in one.title)


def plain(value):
    return value._asdict() if hasattr(value, "_asdict") else value


async def press(editor, holder, title):
    [button] = [one for one in holder.buttons if one.title.startswith(title)]
    return await editor.command(button.command, *map(plain, button.arguments))


@pytest.fixture
async def editor(project, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    async with embedded_editor(project.write(WHOLE_JOB), dialogs=True, sheets=True) as editor:
        editor.answer = "Run without it"
        yield editor


async def test_each_change_has_its_finding_evidence_and_place_and_can_be_dropped(editor, project):
    project.write(f'#- keys.py\ndef _old():\n    return "{SECRET}"\n\n\nprint()\n')
    project.append("main.py", "    import keys\n    print(keys)\n")
    before = project.files()
    await editor.command("deburr.runGoal")
    summary = await editor.sheet("Fixed 3 findings")
    spare = section(summary, "`spare`")
    assert spare.diff == '-def spare():\n-    return "kept on purpose"'
    assert spare.paragraphs[0].startswith("Verified by the safety rules, since ")
    assert (spare.note, spare.place.uri) == ("dead-code", editor.uri("main.py"))
    assert "-def _old" in str(summary) and SECRET not in str(summary)

    await press(editor, section(summary, "main.py"), "Drop all")
    assert project.files()["main.py"] == before["main.py"] and "_old" not in project.read("keys.py")
    summary = await editor.sheet("Fixed 3 findings")
    assert section(summary, "Dropped").note == "2 fixes"
    assert "no change left" in (await press(editor, spare, "Drop"))["error"]
    aside = await editor.command("deburr.setAside")
    assert {one["symbol"] for one in aside} == {"json", "spare"}
    await press(editor, section(summary, "`spare`"), "Reopen")
    assert [one["symbol"] for one in await editor.command("deburr.setAside")] == ["json"]

    await press(editor, summary, "Undo")
    assert (await editor.sheet("Undone")).buttons == [] and project.files() == before
    assert [run["undone"] for run in await editor.command("deburr.runs")] == [True]


async def test_a_drop_that_would_lose_a_later_edit_is_refused(editor, project):
    await editor.command("deburr.runGoal", {"condition": "clean up the main.py file"})
    summary = await editor.sheet("Fixed")
    editor.open("main.py")
    editor.type("main.py", "def main", "# mine\ndef main")
    assert "unsaved" in (await press(editor, section(summary, "`spare`"), "Drop"))["error"]
    assert "spare" not in project.read("main.py")


async def test_a_yes_does_no_more_than_was_shown_and_a_no_needs_a_reason(editor, project):
    await editor.command("deburr.showQuestions")
    questions = await editor.sheet("2 questions")
    comments, dependency = (section(questions, words) for words in ("commented", "dependency"))
    await press(editor, comments, "Preview")
    assert "-    # print(total)" in editor.heard["deburr/showChanges"][0].diff

    project.append("store.py", "\n\n# old = save([])\n# print(old)\n")
    assert "has changed" in (await press(editor, comments, "Yes"))["error"]
    assert "compute" in project.read("main.py")

    editor.dialogs["deburr/input"] = lambda params: " "
    assert await press(editor, dependency, "No") == {"declined": 0}
    assert "type a few words" in editor.messages[-1]
    editor.dialogs["deburr/input"] = lambda params: "the host needs it"
    assert await press(editor, dependency, "No") == {"declined": 1}
    await press(editor, section(await editor.sheet("1 question"), "commented"), "Yes")
    assert "compute" not in project.read("main.py") and "old" not in project.read("store.py")
    assert project.read("requirements.txt") == "flask\n"


async def test_tests_that_fail_before_any_edit_can_be_chosen_again(editor, project):
    project.write("#- tests/conftest.py\nraise SystemExit(4)\n")
    editor.answer = "Run with this check"
    await editor.command("deburr.runGoal")
    summary = await editor.sheet("Nothing was changed")
    assert "a check fails before any edit" in summary.paragraphs[0]
    await press(editor, summary, "Ask again")
    editor.answer = "Run without it"
    assert (await editor.command("deburr.runGoal", {"maxTurns": 1}))["outcome"] == "bound"
    await press(editor, await editor.sheet("Fixed 1 finding"), "Continue")
    await editor.sheet("Fixed 2 findings")
    assert len(editor.questions) == 2


async def test_a_yes_does_not_run_a_check_that_was_withdrawn(editor, project):
    project.write("#- tests/conftest.py\nraise SystemExit(4)\n")
    editor.answer = "Run with this check"
    await editor.command("deburr.runGoal")
    summary = await editor.sheet("Nothing was changed")
    await press(editor, summary, "Ask again")
    editor.answer = "Run without it"
    await press(editor, section(summary, "commented"), "Yes")
    assert "compute" not in project.read("main.py")


async def test_drops_that_are_pressed_together_all_happen(editor, project, monkeypatch):
    monkeypatch.setattr(undo, "LOCK_WAIT_SECONDS", 0)
    project.append("store.py", "import os\n")
    before = project.files()
    await editor.command("deburr.runGoal")
    summary = await editor.sheet("Fixed")
    files = section(summary, "Changes").sections
    await asyncio.gather(*(press(editor, file, "Drop all") for file in files))
    assert len(files) == 2 and project.files() == before
    await editor.sheet("Partly undone")


async def test_a_line_is_not_shown_as_changed_because_of_the_gap_above_it(editor, project):
    project.write("#- ids.py\nimport os\n\nfrom uuid import UUID\n\nprint(UUID)\n")
    project.append("main.py", "    import ids\n    print(ids)\n")
    await editor.command("deburr.runGoal")
    changes = section(await editor.sheet("Fixed"), "ids.py").sections
    assert [change.diff for change in changes] == ["-import os"]


async def test_a_run_whose_undo_was_stopped_by_a_later_edit_says_so(editor, project):
    project.append("store.py", "import os\n")
    await editor.command("deburr.runGoal")
    project.write("#- main.py\nprint('mine')\n")
    await press(editor, await editor.sheet("Fixed"), "Undo")
    assert "undo again" in editor.messages[-1]
    await editor.sheet("Partly undone")
    assert [run["partly_undone"] for run in await editor.command("deburr.runs")] == [True]


async def test_every_failure_of_a_cluster_is_shown_and_the_users_own_comes_first(project, model):
    project.write("#- main.py\nimport a, b\n\nprint(a.read, b.read)\n")
    project.write(f"#- a.py\n{SWALLOWS}#- b.py\n{SWALLOWS.replace('save(1)', 'load()')}")
    spent = Reply("Your credit balance is too low", status=400, error="invalid_request_error")
    model.replies = [Reply("no idea")] * 3 + [spent]
    async with embedded_editor(project, dialogs=True, sheets=True) as editor:
        [cluster] = await editor.command("deburr.queue")
        assert (cluster["bug"], cluster["fixer"], cluster["size"]) == (True, "Claude", 2)
        await editor.command("deburr.fixCluster", cluster["name"])
        credit, reply = (await editor.sheet("Not fixed")).paragraphs
    assert "credit" in credit and "`read`" in reply


async def test_a_manifest_has_a_hover_and_actions(editor):
    found = await editor.finds("requirements.txt", "unused-dependency")
    assert "Why it matters" in await editor.hover("requirements.txt", found.range.start)
    titles = [action.title.split()[0] for action in await editor.actions("requirements.txt", found)]
    assert titles == ["Decide", "Explain", "Won't"]
    editor.dialogs["deburr/input"] = lambda params: "the host needs it"
    await editor.choose("requirements.txt", found, "Won't fix")
    await eventually(lambda: editor.latest("requirements.txt") == [])


async def test_a_restored_file_of_a_dead_feature_is_not_offered_for_removal_again(project):
    async with embedded_editor(project.write(TESTED_FEATURE), dialogs=True, sheets=True) as editor:
        editor.answer = "Run without it"
        await editor.command("deburr.showQuestions")
        await press(editor, section(await editor.sheet("question"), "Remove"), "Yes")
        rules = section(await editor.sheet("deleted"), "refunds/rules.py")
        assert "your decision" in rules.sections[0].paragraphs[0]
        await press(editor, rules, "Restore file")
        assert "refunds/rules.py" in project.files() and "refunds/api.py" not in project.files()
        assert not await editor.command("deburr.queue")
