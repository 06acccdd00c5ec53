import threading

import pytest
from lsprotocol import types

from support.editor import embedded_editor, eventually
from support.model_server import code
from support.new_file import RULES, prepare_a_new_file
from support.projects import CHAIN, CHAIN_REMOVED, TANGLE, UNTANGLED


async def test_fix_cluster_edits_the_buffers_and_not_the_disk(project):
    before = project.write(CHAIN).files()
    async with embedded_editor(project) as editor:
        editor.open("main.py")
        editor.type("main.py", '"you"', '"me"')
        [diagnostic] = await editor.shows("main.py", "unused")
        await editor.choose("main.py", diagnostic, "Fix cluster: 3 dead-code findings")
        [diagnostic] = await editor.shows("tools.py", "string")
        await editor.choose("tools.py", diagnostic, "Fix cluster")
        await editor.shows("tools.py")
    assert editor.texts["tools.py"].encode() == CHAIN_REMOVED["tools.py"]
    assert editor.texts["main.py"].encode() == CHAIN_REMOVED["main.py"].replace(b"you", b"me")
    assert len(editor.edits) == 2 and project.files() == before


async def test_a_quick_fix_mends_one_finding_even_one_that_needs_a_person(project):
    async with embedded_editor(
        project.write("import os\nimport unheard_of\nimport re\n")
    ) as editor:
        editor.open("main.py")
        _, unsure, _ = await editor.shows("main.py", "os", "unheard_of", "re")
        titles = [action.title for action in await editor.actions("main.py", unsure)]
        assert titles[0].endswith("(unsafe: loading `unheard_of` may have effects)")
        assert not any("cluster" in title for title in titles)
        await editor.choose("main.py", unsure, "Fix unused-import")
    assert editor.texts["main.py"] == "import os\nimport re\n"


async def test_fix_cluster_through_the_model(project, model):
    model.replies = [code("def grade(a): ...\n"), code(UNTANGLED)]
    async with embedded_editor(project.write(TANGLE)) as editor:
        editor.open("main.py")
        [diagnostic] = await editor.shows("main.py", "grade")
        await editor.actions("main.py", diagnostic)
        assert model.requests == []
        await editor.choose("main.py", diagnostic, "Fix cluster")
        await editor.shows("main.py")
    assert editor.texts["main.py"].startswith(UNTANGLED)
    assert "signature" in model.prompt(1)
    [annotation] = editor.edits[0].change_annotations.values()
    assert annotation.needs_confirmation


@pytest.mark.parametrize("deed", ["apply", "discard", "type"])
async def test_the_diff_comes_first_and_only_a_yes_on_unchanged_text_applies_it(
    project, model, deed
):
    def look(params):
        assert params.ask and "+    if a and b" in params.diff and editor.edits == []
        if deed == "type":
            editor.type("main.py", "def ", "# mine\ndef ")
        return None if deed == "discard" else "apply"

    model.replies = [code(UNTANGLED)]
    async with embedded_editor(project.write(TANGLE), dialogs=True) as editor:
        editor.dialogs["deburr/showChanges"] = look
        editor.open("main.py")
        [diagnostic] = await editor.shows("main.py", "grade")
        answer = await editor.choose("main.py", diagnostic, "Fix cluster: 1 complexity finding")
    assert len(editor.edits) == (deed == "apply") and ("error" in answer) == (deed == "type")


@pytest.mark.parametrize("meanwhile", ["nothing", "saved", "unsaved"])
async def test_a_fix_creates_a_file_unless_the_user_has_done_so(project, model, meanwhile):
    def look(params):
        assert "+def is_top" in params.diff
        if meanwhile == "saved":
            project.write("#- grading/rules.py\nMINE = 1\n")
        elif meanwhile == "unsaved":
            editor.open("grading/rules.py", "MINE = 1\n")
        return "apply"

    async with embedded_editor(prepare_a_new_file(project, model), dialogs=True) as editor:
        editor.dialogs["deburr/showChanges"] = look
        editor.open("main.py")
        [diagnostic] = await editor.shows("main.py", "grade")
        answer = await editor.choose("main.py", diagnostic, "Fix cluster")
        if meanwhile == "nothing":
            assert (answer["fixed"], editor.texts["grading/rules.py"]) == (1, RULES)
            await editor.shows("main.py")
            await editor.shows("grading/rules.py")
        else:
            assert "grading/rules.py changed" in answer["error"] and editor.edits == []


async def start_slow_fix(editor, model):
    model.replies = [code(UNTANGLED, held=threading.Event())]
    editor.open("main.py")
    [diagnostic] = await editor.shows("main.py", "grade")
    fixing = editor.command("deburr.fixCluster", diagnostic.data["cluster"])
    await eventually(lambda: model.requests)
    return fixing


async def test_text_typed_while_the_model_works_wins(project, model):
    async with embedded_editor(project.write(TANGLE)) as editor:
        fixing = await start_slow_fix(editor, model)
        editor.type("main.py", "def ", "import os\ndef ")
        await editor.shows("main.py", "os", "grade")
        model.replies[0].held.set()
        await fixing
    assert editor.edits == [] and "main.py changed" in editor.messages[-1]


async def test_a_model_fix_can_be_cancelled(project, model):
    async with embedded_editor(project.write(TANGLE)) as editor:
        fixing = await start_slow_fix(editor, model)
        [token] = editor.client.progress_reports
        editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
        assert (await fixing)["fixed"] == 0
    assert editor.edits == []
