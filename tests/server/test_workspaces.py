"""Which files the server serves, and how it learns that they have changed."""

import shutil
from collections import Counter

import pytest
from lsprotocol import types

from deburr.tracking.scan import open_disk, scan
from deburr.workspace import trust
from deburr.workspace.config import read_settings
from support.editor import embedded_editor, eventually
from support.projects import CHAIN, REPOSITORY, Project

SCRIPT = "import os\n\n\ndef _spare():\n    return 1\n"


async def test_each_folder_is_a_workspace_of_its_own(project):
    one, two = (Project(project.root / name).write(CHAIN) for name in ("one", "two"))
    async with embedded_editor(project, folders=["one"], announceStatus=True) as editor:
        await editor.shows("one/main.py", "unused")
        first, second = (types.WorkspaceFolder(editor.uri(name), name) for name in ("one", "two"))

        def change(added, removed):
            event = types.WorkspaceFoldersChangeEvent(added, removed)
            params = types.DidChangeWorkspaceFoldersParams(event)
            editor.client.workspace_did_change_workspace_folders(params)

        editor.open("two/main.py")
        await editor.shows("two/main.py")
        change([second], [])
        [diagnostic] = await editor.shows("two/main.py", "unused")
        await editor.choose("two/main.py", diagnostic, "Fix cluster")
        await editor.shows("two/tools.py", "string")
        await editor.shows("one/tools.py", "shout", "capitals")
        assert [folder["name"] for folder in await editor.command("deburr.status")] == [
            "one",
            "two",
        ]

        change([], [first])
        await editor.shows("one/tools.py")
    assert one.files() == two.files()
    assert [folder.name for folder in editor.heard["deburr/status"][-1].folders] == ["two"]


async def test_a_folder_inside_another_gets_its_own_config(project):
    project.write("#- main.py\nimport os\n#- inner/a.py\nimport os\n")
    (project.root / "inner/deburr.toml").write_text('disable = ["unused-import"]\n')
    async with embedded_editor(project, folders=[".", "inner"]) as editor:
        await editor.shows("main.py", "os")
        await editor.command("deburr.queue", editor.uri("inner"))
        await editor.command("deburr.queue", editor.uri("."))
        assert editor.latest("inner/a.py") == []


@pytest.mark.parametrize(
    "path",
    ["lone.py", "untitled:Untitled-1", "file:///c%3A/Users/a%20b/x.py", "vscode-vfs://host/a.py"],
)
async def test_a_buffer_with_no_workspace_gets_what_it_shows_alone_and_fixes(project, path):
    async with embedded_editor(project, folders=[]) as editor:
        editor.open(path, SCRIPT)
        [diagnostic] = await editor.shows(path, "os")
        await editor.choose(path, diagnostic, "Fix unused-import")
        await editor.shows(path)
        assert "open folder" in (await editor.command("deburr.runGoal"))["error"]
    assert "import" not in editor.texts[path] and list(project.root.iterdir()) == []


@pytest.mark.posix
async def test_a_file_has_one_set_of_diagnostics_however_its_uri_is_spelled(project):
    project.write("#- real/é #1%.py\nimport os\n")
    (project.root / "link").symlink_to("real")
    async with embedded_editor(project, folders=["link"]) as editor:
        await editor.shows("link/é #1%.py", "os")
        spelled = editor.uri("real/é #1%.py").replace("file://", "file://localhost")
        editor.open(spelled, "import re\n")
        await editor.shows(spelled, "re")
        await editor.shows("link/é #1%.py")
        editor.close(spelled)
        await editor.shows("link/é #1%.py", "os")
        assert editor.latest(spelled) == []


async def test_ignored_files_and_libraries_get_nothing(project):
    project.write("#- app/.gitignore\nscratch.py\n#- app/main.py\nimport os\n")
    async with embedded_editor(project, folders=["app"]) as editor:
        for path in ("app/scratch.py", "lib/site-packages/other.py", "app/main.py"):
            editor.open(path, "import os\n")
        await editor.shows("app/main.py", "os")
        assert {sent.uri for sent in editor.published} == {editor.uri("app/main.py")}
        (project.root / "app/.gitignore").write_text("")
        editor.report_changed("app/.gitignore")
        await editor.shows("app/scratch.py", "os")


@pytest.mark.parametrize("watches", [True, False])
async def test_changes_to_files_folders_and_config_need_no_restart(project, watches):
    async with embedded_editor(project.write(CHAIN), watches=watches) as editor:
        report = editor.report_changed if watches else lambda path: None
        await editor.shows("main.py", "unused")
        project.append("main.py", "    unused()\n")
        report("main.py")
        await editor.shows("tools.py")

        project.write("#- tests/deep/test_a.py\nimport os\n")
        report("tests")
        await editor.shows("tests/deep/test_a.py", "os")
        project.append("tests/deep/test_a.py", "import re\n")
        report("tests/deep/test_a.py")
        await editor.shows("tests/deep/test_a.py", "os", "re")

        editor.open("tests/deep/test_a.py")
        await editor.shows("tests/deep/test_a.py", "os", "re")
        shutil.rmtree(project.root / "tests")
        report("tests")
        await editor.shows("tests/deep/test_a.py")

        project.append("tools.py", "import os\n")
        report("tools.py")
        await editor.shows("tools.py", "os")
        project.write("#- deburr.toml\n[tiers]\nunused-import = 3\n")
        report("deburr.toml")
        await eventually(lambda: editor.latest("tools.py")[0].data["tier"] == 3)


async def test_unopened_files_are_capped_but_not_what_is_opened_or_uncovered(project):
    for count in (1, 2, 3):
        imports = "".join(f"import {name}\n" for name in ("os", "re", "sys")[:count])
        project.write(f"#- tests/test_{count}.py\n{imports}")
    project.write(CHAIN).append("main.py", "    unused()\n")
    async with embedded_editor(project, maxUnopened=4) as editor:
        await editor.shows("tests/test_3.py", "os", "re", "sys")
        await editor.shows("tests/test_2.py", "os")
        [status] = await editor.command("deburr.status")
        assert (editor.latest("tests/test_1.py"), status["withheld"]) == ([], 2)
        editor.open("tests/test_1.py")
        await editor.shows("tests/test_1.py", "os")
        editor.open("main.py")
        editor.type("main.py", "    unused()\n", "")
        await editor.shows("tools.py", "shout", "capitals")


async def test_the_editor_and_a_scan_agree_on_the_sample(project):
    shutil.copytree(REPOSITORY / "docs/sample", project.root, dirs_exist_ok=True)
    scanned = Counter(finding.id for finding in scan(open_disk(project.root)).actionable)
    async with embedded_editor(project) as editor:
        editor.open("main.py")
        await eventually(lambda: Counter(d.data["id"] for d in editor.everything()) == scanned)
    assert len(scanned) > 3


LINTER = """\
#- main.py
print(1)
#- lint.sh
grep -q 'print(2)' main.py && found='{"ruleId": "two", "message": {"text": "a `2`"}, "locations":
 [{"physicalLocation": {"artifactLocation": {"uri": "main.py"}, "region": {"startLine": 1}}}]}'
touch ../linted
echo '{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "x"}}, "results": ['$found']}]}'
#- deburr.toml
[linters.own]
command = "sh lint.sh"
"""


@pytest.mark.posix
async def test_a_trusted_linter_runs_on_save_but_not_in_restricted_mode(project):
    trust.grant(project.root, trust.configured(read_settings(project.write(LINTER).root)))
    async with embedded_editor(project, restricted=True) as editor:
        editor.open("main.py", "import os\n")
        [diagnostic] = await editor.shows("main.py", "os")
        assert not await editor.actions("main.py", diagnostic)
        assert "trust" in (await editor.command("deburr.runGoal"))["error"]
        await editor.command("deburr.queue")
    assert not (project.root.parent / "linted").exists()
    async with embedded_editor(project) as editor:
        editor.open("main.py", "print(2)\n")
        editor.save("main.py")
        diagnostic = await editor.finds("main.py", "own:two")
        assert "own:two" in await editor.hover("main.py", diagnostic.range.start)
