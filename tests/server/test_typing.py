"""What the diagnostics do while a person types."""

import threading

from deburr.editor.saved_files import SavedFiles
from support.editor import embedded_editor, eventually
from support.projects import CHAIN, TANGLE


def codes_sent(editor, path):
    return [[d.code for d in p.diagnostics] for p in editor.published if p.uri == editor.uri(path)]


async def type_slowly(editor, path, after, text):
    for character in text:
        editor.type(path, after, after := after + character)
        await eventually(lambda: editor.latest(path) is not None)


async def test_nothing_flickers_in_any_file_while_a_line_is_half_typed(project):
    async with embedded_editor(project.write(CHAIN)) as editor:
        editor.open("main.py")
        await editor.shows("main.py", "unused")
        await editor.shows("tools.py", "shout", "capitals")
        editor.type("main.py", "\n\n\nif", "\n\n\n\nif")
        await eventually(lambda: editor.latest("main.py") is not None)
        editor.published.clear()
        await type_slowly(
            editor, "main.py", '"a")\n\n\n', 'print(len("some words"), sorted([2, 1]))'
        )
        assert {tuple(codes) for codes in codes_sent(editor, "main.py")} == {("dead-code",)}
        assert codes_sent(editor, "tools.py") == []


async def test_a_finding_on_the_half_typed_line_stays_and_can_not_be_fixed_yet(project):
    async with embedded_editor(project.write("import os\nprint()\n")) as editor:
        editor.open("main.py")
        await editor.shows("main.py", "os")
        editor.type("main.py", "import ", "import (")
        [diagnostic] = await editor.shows("main.py", "os")
        assert editor.text_at("main.py", diagnostic.range) == "os"
        answer = await editor.choose("main.py", diagnostic, "Fix cluster")
    assert "syntax error" in answer["error"] and editor.edits == []


async def test_an_unknown_name_shows_once_the_typist_pauses(project):
    async with embedded_editor(project.write("print(1)\n")) as editor:
        editor.open("main.py")
        await editor.shows("main.py")
        editor.type("main.py", "(1", "(1, ")
        await type_slowly(editor, "main.py", "(1, ", "q")
        await editor.finds("main.py", "undefined-name")
    assert codes_sent(editor, "main.py")[-2:] == [[], ["undefined-name"]]


async def test_a_new_definition_waits_for_the_save_and_no_cluster_takes_it(project):
    async with embedded_editor(project.write(CHAIN)) as editor:
        editor.open("main.py")
        editor.type("main.py", "from tools", "import os\nfrom tools")
        editor.type("main.py", "def unused", "def fresh():\n    pass  # TODO\n\n\ndef unused")
        diagnostics = await editor.shows("main.py", "os", "unused")
        [dead] = [diagnostic for diagnostic in diagnostics if diagnostic.code == "dead-code"]
        await editor.choose("main.py", dead, "Fix cluster: 3 dead-code")
        assert "def fresh" in editor.texts["main.py"] and "unused" not in editor.texts["main.py"]
        await editor.shows("main.py", "os")
        editor.save("main.py")
        assert "`fresh`" in (await editor.finds("main.py", "dead-code")).message


async def test_keystrokes_hover_and_actions_do_not_wait_for_a_scan(project, monkeypatch):
    rescan, may_scan = SavedFiles.rescan, threading.Event()
    monkeypatch.setattr(SavedFiles, "rescan", lambda files: may_scan.wait(60) and rescan(files))
    project.write(TANGLE).append("main.py", "\n\ndef _spare():\n    return 1\n")
    async with embedded_editor(project) as editor:
        editor.open("main.py")
        [tangle] = await editor.shows("main.py", "grade")
        assert "Why it matters" in await editor.hover("main.py", tangle.range.start)
        assert await editor.actions("main.py", tangle)
        may_scan.set()
        await editor.shows("main.py", "grade", "_spare")

        may_scan.clear()
        editor.save("main.py")
        editor.type("main.py", "return 1\n", "return 1\n\n\n_spare()\n")
        await editor.shows("main.py", "grade")
        may_scan.set()
