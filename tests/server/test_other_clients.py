"""Clients that lack a capability, as Helix and Emacs do."""

import pytest

from deburr.server.uris import file_of
from support.editor import embedded_editor, eventually
from support.model_server import code
from support.new_file import prepare_a_new_file
from support.projects import CHAIN, CHAIN_REMOVED, TANGLE, UNTANGLED

EDITS = "workspace.workspace_edit"
NO_PREVIEW = [f"{EDITS}.change_annotation_support"]


async def fix(editor):
    editor.open("main.py")
    [diagnostic] = await editor.shows("main.py", "grade")
    return diagnostic, await editor.choose("main.py", diagnostic, "Fix cluster")


@pytest.mark.parametrize("answer", ["Apply", "Discard", None])
async def test_a_models_edit_is_applied_only_after_its_diff_and_a_yes(project, model, answer):
    model.replies = [code(UNTANGLED)]
    async with embedded_editor(project.write(TANGLE), lacks=NO_PREVIEW) as editor:
        editor.answer = answer
        await fix(editor)
    [shown] = editor.client.shown_documents
    assert "+    if a and b" in file_of(shown.uri).read_text()
    assert len(editor.edits) == (answer == "Apply")


async def test_a_question_that_cannot_be_shown_is_answered_by_a_code_action(project, model):
    model.replies = [code(UNTANGLED)]
    lacks = [*NO_PREVIEW, "window.show_document"]
    async with embedded_editor(project.write(TANGLE), lacks=lacks) as editor:
        editor.can_ask = False
        diagnostic, _ = await fix(editor)
        await eventually(lambda: editor.messages)
        assert "code action" in editor.messages[-1] and "Read it first, in" in editor.messages[-1]
        assert "one of: Apply, Discard" in (await editor.command("deburr.reply", "yes"))["error"]
        assert editor.edits == []
        await editor.choose("main.py", diagnostic, "Apply")
        await editor.shows("main.py")
        assert "no longer open" in (await editor.command("deburr.reply", "Apply"))["error"]


async def test_an_editor_that_cannot_create_a_file_gets_no_part_of_the_edit(project, model):
    lacks = [f"{EDITS}.resource_operations"]
    async with embedded_editor(prepare_a_new_file(project, model), lacks=lacks) as editor:
        _, answer = await fix(editor)
    assert "can't create or delete grading/rules.py" in answer["error"] and editor.edits == []


async def test_a_goal_answers_at_once_and_says_how_it_ended(project):
    async with embedded_editor(project.write(CHAIN), answerAtOnce=True) as editor:
        editor.can_ask = False
        assert await editor.command("deburr.runGoal") is None
        await eventually(lambda: editor.messages)
        assert "fixed 4" in editor.messages[-1] and "deburr.undoGoal" in editor.messages[-1]
        assert project.files() == CHAIN_REMOVED and editor.client.progress_reports
        await editor.command("deburr.showSummary")
        [shown] = await eventually(lambda: editor.client.shown_documents)
    assert "- Undo the run: `deburr.undoGoal " in file_of(shown.uri).read_text()


async def test_outside_edits_are_noticed_although_the_editor_offers_to_watch(project):
    async with embedded_editor(project.write(CHAIN), watchesDisk=False) as editor:
        await editor.shows("tools.py", "shout", "capitals")
        project.append("tools.py", "import os\n")
        assert "`os`" in (await editor.finds("tools.py", "unused-import")).message


async def test_a_hover_is_plain_text_where_markdown_is_not_understood(project):
    async with embedded_editor(project.write(TANGLE), lacks=["text_document.hover"]) as editor:
        editor.open("main.py")
        [diagnostic] = await editor.shows("main.py", "grade")
        assert (await editor.hover("main.py", diagnostic.range.start)).startswith("complexity · T3")
