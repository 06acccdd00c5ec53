"""Hover, lenses, and the actions other than a fix."""

import json
from pathlib import Path

import pytest
from lsprotocol import types

from deburr.server.uris import file_of
from deburr.tracking.plan import block
from deburr.tracking.scan import open_disk
from support.editor import embedded_editor, eventually
from support.projects import CHAIN, TANGLE

CYCLE = """
    #- main.py
    import a

    if __name__ == "__main__":
        print(a.ONE)
    #- a.py
    from b import TWO

    ONE = TWO
    #- b.py
    from a import ONE

    TWO = ONE
"""


async def test_hover_link_and_explain_say_why_and_how(project):
    async with embedded_editor(project.write(TANGLE)) as editor:
        editor.open("main.py")
        [diagnostic] = await editor.shows("main.py", "grade")
        text = await editor.hover("main.py", diagnostic.range.start)
        assert await editor.hover("main.py", types.Position(3, 0)) is None
        page = (await editor.choose("main.py", diagnostic, "Explain complexity"))["markdown"]
    impact = f"impact {diagnostic.data['impact']:.2f}"
    for words in ("T3", impact, "Why it matters", "Each branch", "Return early", "with Claude"):
        assert words in text
    link = diagnostic.code_description.href
    assert [shown.uri for shown in editor.client.shown_documents] == [link]
    assert "Each branch" in page and file_of(link).read_text() == page


async def test_a_cycle_points_to_its_other_files(project):
    async with embedded_editor(project.write(CYCLE)) as editor:
        diagnostic = await editor.finds("a.py", "import-cycle")
    assert editor.uri("b.py") in {place.location.uri for place in diagnostic.related_information}


async def test_the_lens_is_optional_and_needs_no_restart(project):
    async with embedded_editor(project.write(TANGLE)) as editor:
        editor.open("main.py")
        await editor.shows("main.py", "grade")
        params = types.CodeLensParams(types.TextDocumentIdentifier(editor.uri("main.py")))
        assert not await editor.client.text_document_code_lens_async(params)
        settings = types.DidChangeConfigurationParams({"deburr": {"codeLens": True}})
        editor.client.workspace_did_change_configuration(settings)
        measures, fix = await editor.client.text_document_code_lens_async(params)
    assert "nesting 6 (limit 5)" in measures.command.title
    assert fix.command.command == "deburr.fixFinding"


async def test_fix_all_takes_only_imports_that_are_safe_and_that_no_code_names(project):
    kept = "import re\nimport unheard_of\n\n\ndef _spare():\n    return 1\n    print(re)\n"
    async with embedded_editor(project.write("print()\n")) as editor:
        editor.open("main.py", f"import os\n{kept}")
        diagnostic = await editor.finds("main.py", "unused-import")
        await editor.command("deburr.queue")
        [action] = await editor.actions("main.py", diagnostic, ["source.fixAll"])
        assert action.kind == "source.fixAll.deburr"
        editor.apply(action.edit)
        assert editor.texts["main.py"] == kept
        assert not await editor.actions("main.py", diagnostic, ["source.fixAll.deburr"])


@pytest.mark.parametrize(
    ("dialogs", "reason"), [(True, "kept for a plugin"), (False, "It is intended")]
)
async def test_wont_fix_asks_for_a_reason_and_records_it(project, dialogs, reason):
    async with embedded_editor(project.write(CHAIN), dialogs=dialogs) as editor:
        editor.open("main.py")
        [diagnostic] = await editor.shows("main.py", "unused")
        assert await editor.choose("main.py", diagnostic, "Won't fix") == {"declined": False}
        editor.answer, editor.dialogs["deburr/input"] = reason, lambda params: reason
        await editor.choose("main.py", diagnostic, "Won't fix")
        await editor.shows("main.py")
    [decision] = json.loads(project.read(".deburr/decisions.json"))["wontfix"]
    assert (decision["symbol"], decision["reason"]) == ("unused", reason)


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.py", "if input():\r\n\timport os\r\n", "\t# deburr: ignore[unused-import] why\r\n"),
        ("a.ts", 'import { a } from "b";\n', "// deburr: ignore[unused-import] why\n"),
    ],
)
async def test_ignore_here_adds_a_comment_that_works(project, path, text, line):
    async with embedded_editor(project, dialogs=True) as editor:
        editor.dialogs["deburr/input"] = lambda params: "why\n"
        editor.open(path, text)
        diagnostic = await editor.finds(path, "unused-import")
        await editor.choose(path, diagnostic, "Ignore unused-import")
        await eventually(lambda: editor.latest(path) is not None)
        assert "unused-import" not in [found.code for found in editor.latest(path)]
    assert line in editor.texts[path] and editor.texts[path].replace(line, "") == text


async def test_the_report_is_a_page_outside_the_project(project):
    before = project.write(CHAIN).files()
    async with embedded_editor(project) as editor:
        report = await editor.command("deburr.report")
    [shown] = editor.client.shown_documents
    assert shown.external and Path(report["file"]).read_text() == report["html"]
    assert "capitals" in report["html"] and project.files() == before


async def test_the_queue_is_by_cluster_and_can_be_reordered(project):
    project.write(CHAIN).append("tools.py", "import os\n")
    async with embedded_editor(project) as editor:
        imports, dead = await editor.command("deburr.queue")
        assert (imports["tier"], dead["size"], dead["fix"]) == (1, 3, "mechanical")
        assert imports["findings"][0]["uri"] == editor.uri("tools.py")
        queue = await editor.command("deburr.reorder", dead["name"], 1)
    assert [cluster["name"] for cluster in queue] == [dead["name"], imports["name"]]


async def test_a_blocked_finding_is_set_aside_until_it_is_reopened(project):
    [finding] = project.write(TANGLE).scan()["findings"]
    block(open_disk(project.root), finding["id"], "the model gave up")
    async with embedded_editor(project) as editor:
        [aside] = await editor.command("deburr.setAside")
        assert (aside["blocked"], aside["declined"]) == ("the model gave up", "")
        await editor.command("deburr.reopen", aside["id"])
        assert not await editor.command("deburr.setAside")
