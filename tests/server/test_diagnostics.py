import pytest
from lsprotocol import types

from support.editor import embedded_editor, eventually
from support.projects import CHAIN


async def test_findings_are_published_for_open_and_unopened_files(project):
    async with embedded_editor(project.write(CHAIN)) as editor:
        await editor.shows("tools.py", "shout", "capitals")
        [unopened] = await editor.shows("main.py", "unused")
        editor.open("main.py")
        assert await editor.actions("main.py", unopened)
        [diagnostic] = await editor.shows("main.py", "unused")
    [finding] = [found for found in project.scan()["findings"] if found["file"] == "main.py"]
    assert (diagnostic.source, diagnostic.code) == ("deburr", "dead-code")
    assert diagnostic.message.startswith("T2 · impact 0.14 · ")
    assert diagnostic.severity == types.DiagnosticSeverity.Information
    assert list(diagnostic.tags) == [types.DiagnosticTag.Unnecessary]
    keys = ("id", "tier", "impact", "confidence", "cluster")
    assert diagnostic.data == {key: finding[key] for key in keys}


async def test_removing_the_last_call_unsaved_fades_the_function_in_its_own_file(project):
    async with embedded_editor(project.write(CHAIN)) as editor:
        editor.open("main.py")
        await editor.shows("main.py", "unused")
        await editor.shows("tools.py", "shout", "capitals")
        state = project.read(".deburr/state.json")
        editor.published.clear()

        editor.type("main.py", 'greet("you")', "1")
        await editor.shows("tools.py", "greet", "shout", "capitals")
        assert [p.uri for p in editor.published] == [editor.uri("main.py"), editor.uri("tools.py")]
        assert project.read(".deburr/state.json") == state

        editor.type("main.py", "(1)", "(greet, unused)")
        await editor.shows("tools.py")
        editor.close("main.py")
        await editor.shows("tools.py", "shout", "capitals")
        await editor.shows("main.py", "unused")


async def test_a_save_updates_the_ledger(project):
    async with embedded_editor(project.write("import os\nprint()\n")) as editor:
        editor.open("main.py")
        await editor.shows("main.py", "os")
        editor.type("main.py", "print()", "print(os)")
        editor.save("main.py")
        await eventually(lambda: '"resolved"' in project.read(".deburr/state.json"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_positions_after_emoji_and_odd_line_breaks(project, encoding):
    async with embedded_editor(project, encoding) as editor:
        editor.open("näme #1%.py", "# a\x0cb\u2028c\r\nprint('😀漢'); import os\r\n")
        await editor.shows("näme #1%.py", "os")
        editor.type("näme #1%.py", "os", "json")
        [diagnostic] = await editor.shows("näme #1%.py", "json")
        assert editor.text_at("näme #1%.py", diagnostic.range) == "json"


async def test_a_half_typed_line_moves_the_diagnostics_and_a_burst_ends_right(project):
    async with embedded_editor(project.write(CHAIN)) as editor:
        editor.open("main.py")
        await editor.shows("main.py", "unused")
        editor.type("main.py", "\n\n\n", "\nprint(\n\n\n")
        [diagnostic] = await editor.shows("main.py", "unused")
        assert editor.text_at("main.py", diagnostic.range) == "unused"
        typed = "\nprint("
        for character in "lambda: unused())":
            editor.type("main.py", typed, typed := typed + character)
        await editor.shows("main.py")
        await editor.shows("tools.py")
    versions = [p.version for p in editor.published if p.uri == editor.uri("main.py") and p.version]
    assert versions == sorted(versions)


async def test_bad_config_is_a_message_and_mending_it_needs_no_restart(project):
    async with embedded_editor(
        project.write(CHAIN + "    #- deburr.toml\n    exclud = []\n")
    ) as editor:
        editor.open("main.py")
        await eventually(lambda: editor.messages)
        assert "exclud" in editor.messages[0]
        (project.root / "deburr.toml").unlink()
        editor.save("main.py")
        await editor.shows("main.py", "unused")
