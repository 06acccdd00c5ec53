"""The editor makes no edit that its user did not mean."""

import asyncio
import signal
import subprocess

import pytest
from lsprotocol import types

from support.editor import embedded_editor, eventually
from support.platforms import once_gone
from support.projects import CHAIN

WORKING = "import os\nimport re\n\n\ndef main():\n    print(os.sep)\n    print(re.A)\n\n\nmain()\n"


async def fix_on_save(editor, path):
    """Each call also lets the server catch up with the typing."""
    await editor.command("deburr.queue")
    start = types.Position(0, 0)
    anywhere = types.Diagnostic(types.Range(start, start), "")
    for action in await editor.actions(path, anywhere, ["source.fixAll"]):
        editor.apply(action.edit)
    editor.save(path)
    return editor.texts[path]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import re\n", "import re\nimport json\n"),
        ("    print(re.A)\n", "    import sys\n    print(re.A)\n    total = 1\n"),
        ("    print(os.sep)\n", "    return\n    print(os.sep)\n"),
    ],
)
async def test_a_save_keeps_what_was_just_typed(project, old, new):
    async with embedded_editor(project.write(WORKING)) as editor:
        editor.open("main.py")
        editor.type("main.py", old, new)
        for _ in range(2):
            assert await fix_on_save(editor, "main.py") == WORKING.replace(old, new)


async def test_a_save_removes_an_import_that_has_lost_its_use_but_not_when_it_is_typed_again(
    project,
):
    async with embedded_editor(project.write(WORKING)) as editor:
        editor.open("main.py")
        editor.type("main.py", "import re\n", "import json\nimport re\n")
        editor.type("main.py", "re.A", "re.A, json")
        assert "import json" in await fix_on_save(editor, "main.py")
        editor.type("main.py", "re.A, json", "re.A")
        assert await fix_on_save(editor, "main.py") == WORKING
        await editor.shows("main.py")
        editor.type("main.py", "import re\n", "import json\nimport re\n")
        assert "import json" in await fix_on_save(editor, "main.py")


@pytest.mark.parametrize(
    "edits",
    [
        [("    pass", "    import json\n    pass")],
        [
            ("    import json\n    print(json)", "    print(1)"),
            ("    pass", "    import json\n    pass"),
        ],
        [
            (
                "    print(json)\n",
                "    print(json)\n\n    class C:\n        import json\n\n    print(C)\n",
            )
        ],
    ],
)
async def test_a_save_keeps_a_new_import_that_another_scope_has_had(project, edits):
    text = "def a():\n    import json\n    print(json)\n\n\ndef b():\n    pass\n\n\na()\nb()\n"
    async with embedded_editor(project.write(text)) as editor:
        editor.open("main.py")
        for old, new in edits:
            editor.type("main.py", old, new)
        typed = editor.texts["main.py"]
        assert await fix_on_save(editor, "main.py") == typed


async def test_a_save_removes_a_local_import_that_has_lost_its_use(project):
    text = "def a():\n    import json\n    print(json)\n\n\na()\n"
    async with embedded_editor(project.write(text)) as editor:
        editor.open("main.py")
        editor.type("main.py", "print(json)", "print(1)")
        assert await fix_on_save(editor, "main.py") == "def a():\n    print(1)\n\n\na()\n"


async def test_a_save_tells_the_old_names_of_an_import_from_the_new(project):
    text = 'import { join } from "node:path";\n\nconsole.log(1);\n'
    async with embedded_editor(project.write(f"#- main.ts\n{text}")) as editor:
        editor.open("main.ts")
        editor.type("main.ts", "join", "join, sep")
        assert await fix_on_save(editor, "main.ts") == text.replace("join", "sep")


LATIN = "# coding: latin-1\nimport os\n\nprint('é')\n"


@pytest.mark.parametrize("raw", [LATIN.encode("latin-1"), b"import os\r\rprint(1)\r"])
async def test_a_cluster_leaves_out_an_unopened_file_that_an_editor_would_misread(project, raw):
    project.write("import os\nimport old\n\nprint(old)\n")
    (project.root / "old.py").write_bytes(raw)
    async with embedded_editor(project) as editor:
        editor.open("main.py")
        [diagnostic] = await editor.shows("main.py", "os")
        answer = await editor.choose("main.py", diagnostic, "Fix cluster")
    assert editor.texts == {"main.py": "import old\n\nprint(old)\n"}
    assert "old.py" in answer["refused"][0] and "run a goal" in editor.messages[-1]


@pytest.mark.parametrize(("opened_as", "fixed"), [("latin-1", 1), ("utf-8", 0)])
async def test_an_open_latin_1_file_is_fixed_if_the_editor_has_read_it_so(
    project, opened_as, fixed
):
    (project.root / "main.py").write_bytes(raw := LATIN.encode("latin-1"))
    async with embedded_editor(project) as editor:
        editor.open("main.py", raw.decode(opened_as, "replace"))
        [diagnostic] = await editor.shows("main.py", "os")
        answer = await editor.choose("main.py", diagnostic, "Fix unused-import")
    assert answer["fixed"] == len(editor.edits) == fixed


SCRIPT = 'import fs from "node:fs";\nconsole.log("é");\n'


@pytest.mark.parametrize(("path", "text"), [("main.py", LATIN), ("main.js", SCRIPT)])
@pytest.mark.parametrize("title", ["Fix unused-import", "Ignore unused-import"])
async def test_no_action_edits_a_misread_file(project, path, text, title):
    (project.root / path).write_bytes(raw := text.encode("latin-1"))
    async with embedded_editor(project) as editor:
        editor.open(path, raw.decode(errors="replace"))
        await editor.choose(path, await editor.finds(path, "unused-import"), title)
        await eventually(lambda: editor.messages)
        assert f"the editor has misread {path}" in editor.messages[-1]
        assert await fix_on_save(editor, path) == raw.decode(errors="replace")


async def test_a_replacement_character_that_the_file_holds_is_no_misreading(project):
    text = SCRIPT.replace("é", "\ufffd")
    async with embedded_editor(project.write(f"#- main.js\n{text}")) as editor:
        editor.open("main.js")
        diagnostic = await editor.finds("main.js", "unused-import")
        await editor.choose("main.js", diagnostic, "Ignore unused-import")
    assert editor.texts["main.js"] == f"// deburr: ignore[unused-import]\n{text}"


async def test_ignore_here_stands_above_a_continued_line(project):
    text = "from os import sep, \\\n    name, \\\n    linesep\n\nprint(len(sep + linesep))\n"
    async with embedded_editor(project.write(text)) as editor:
        editor.open("main.py")
        [diagnostic] = await editor.shows("main.py", "name")
        await editor.choose("main.py", diagnostic, "Ignore unused-import")
        await editor.shows("main.py")
    assert editor.texts["main.py"] == f"# deburr: ignore[unused-import]\n{text}"


@pytest.mark.parametrize("answer", ["Undo", "Cancel", None])
@pytest.mark.parametrize("idle_goal", [{}, {"dryRun": True}])
async def test_undo_names_an_earlier_run_and_asks(project, idle_goal, answer):
    before = project.write(CHAIN).files()
    async with embedded_editor(project) as editor:
        await editor.command("deburr.runGoal", {"condition": "no dead code", "noModel": True})
        await editor.command("deburr.runGoal", idle_goal)
        await eventually(lambda: editor.offers)
        editor.answer = answer
        await editor.command("deburr.undoGoal")
    [question] = editor.questions
    assert "earlier run" in question and "(no dead code; 2 files)" in question
    assert (project.files() == before) == (answer == "Undo")


def test_the_command_names_an_earlier_run_too(project):
    before = project.write(CHAIN).files()
    project.goal("no dead code")
    project.goal()
    assert "(no dead code; 2 files)" in project.run("undo").stderr and project.files() == before


async def test_a_goal_in_words_is_shown_before_it_writes(project):
    async with embedded_editor(project.write(CHAIN)) as editor:
        await editor.command("deburr.runGoal", {"condition": "in tools.py, no unused imports"})
    assert editor.messages[0].startswith("deburr: goal: no findings of unused-import in tools.py")


# It passes on the old code. On the new, it waits for the file `answer`, and then fails.
CHECK = once_gone(
    "json",
    "open('../waiting', 'w').close(), "
    "[time.sleep(0.05) for _ in iter(lambda: os.path.exists('../answer'), True)], sys.exit(1)",
)
UNTIDY = "import json\nimport os\n\nprint(os.sep)\nprint(1)\nprint(2)\nprint(3)\n"


async def reload_and_type(editor, old, new):
    await eventually((editor.project.root.parent / "waiting").exists)
    await editor.command("deburr.queue")
    editor.type("main.py", "import json\n", "")
    await editor.shows("main.py")
    editor.type("main.py", old, new)
    await editor.command("deburr.queue")


@pytest.mark.parametrize("ending", ["cancel", "failure"])
async def test_a_rollback_reaches_a_buffer_that_was_typed_in(project, ending):
    async with embedded_editor(project.write(UNTIDY)) as editor:
        editor.open("main.py")
        running = editor.command("deburr.runGoal", {"checks": [CHECK]})
        await reload_and_type(editor, "print(3)", "print(4)")
        if ending == "cancel":
            await editor.command("deburr.cancelGoal")
        else:
            (project.root.parent / "answer").write_text("1")
        await running
        await eventually(lambda: any("taken out of your unsaved" in m for m in editor.messages))
    assert (editor.texts["main.py"], project.read("main.py")) == (UNTIDY.replace("3", "4"), UNTIDY)


async def test_typing_in_the_way_of_a_rollback_is_kept_with_a_warning(project):
    async with embedded_editor(project.write(UNTIDY)) as editor:
        editor.open("main.py")
        running = editor.command("deburr.runGoal", {"checks": [CHECK]})
        await reload_and_type(editor, "import os", "import os, sys")
        await editor.command("deburr.cancelGoal")
        await running
        await eventually(lambda: any("still holds an unverified" in m for m in editor.messages))
    assert editor.edits == []


@pytest.mark.posix
async def test_a_goal_in_a_terminal_warns_of_such_a_buffer(project):
    async with embedded_editor(project.write(UNTIDY)) as editor:
        editor.open("main.py")
        command = ["deburr", "goal", "--no-model", "--check", CHECK]
        with subprocess.Popen(command, cwd=project.root, stderr=subprocess.PIPE) as goal:
            try:
                await reload_and_type(editor, "print(3)", "print(4)")
            finally:
                goal.send_signal(signal.SIGINT)
            _, said = await asyncio.to_thread(goal.communicate)
    assert b"may still hold the edit that was rolled back: main.py" in said
