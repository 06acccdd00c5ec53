"""The MCP server, driven by the SDK's own client."""

import asyncio
import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from deburr.cli.mcp.server import build_server
from deburr.cli.mcp.tools import Tools
from support.commands import command, command_json
from support.editor import eventually
from support.goals import PYTHON, committed, tangled, untangled
from support.projects import CHAIN, CHAIN_REMOVED, SWALLOWS, TANGLE

SECRET = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vX7zA9cE1gI3kM5"
WHOLE_FUNCTION = 'def grade(a, b, c):\n[...]\n    return "plain"\n'
RIGHT = {"path": "main.py", "old": WHOLE_FUNCTION, "new": untangled("grade")}
WRONG = RIGHT | {"new": untangled("grade", "a > b > c >= 1")}
RAISES = {"path": "main.py", "old": "    try:\n[...]\n        pass\n", "new": "    store.save(1)\n"}


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, fails=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        [content] = result.content
        assert result.is_error == fails, content.text
        return content.text

    async def propose(self, *edits):
        brief = await self.call("next")
        ids = re.search(r"with the findings: (.*)\.", brief)[1].split(", ")
        return await self.call("propose_fix", findings=ids, edits=edits)


@asynccontextmanager
async def agent_in(project, *checks, allow_untested=False):
    async with Client(build_server(Tools(project.root, checks, allow_untested))) as client:
        yield Agent(client)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_an_agent_is_refused_then_accepted_and_undoes_its_fix(project, model, mode):
    before = project.write(TANGLE).files()
    arguments = ["mcp", "-C", str(project.root), "--check", f"{PYTHON} main.py"]
    server = StdioServerParameters(command="deburr", args=arguments, env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        agent = Agent(client)
        tools = {tool.name for tool in (await client.list_tools()).tools}
        assert tools == {"findings", "next", "why", "propose_fix", "run_goal", "undo"}
        assert "if c > 1:" in await agent.call("next")

        refusal = await agent.propose(WRONG)
        assert refusal.startswith("Refused.\nbehaviour: in `grade`") and project.files() == before

        verdict = await agent.propose(RIGHT)
        assert verdict.startswith("Kept") and "checks" in verdict
        assert project.read("main.py").startswith(untangled("grade"))
        assert "nothing more" in await agent.call("next")
        [last, _] = command_json(project, "runs")
        assert last["files"] == ["main.py"] and last["id"] in verdict

        assert "restored 1 file" in await agent.call("undo", run=last["id"])
    assert project.files() == before and not (model.requests or model.small_requests)


async def test_a_check_refuses_a_fix_and_blocks_no_finding(project):
    before = project.write(TANGLE).files()
    async with agent_in(project, "grep -q if.c.. main.py") as agent:
        for _ in range(4):
            assert "Refused.\ncheck: `grep" in await agent.propose(RIGHT)
    assert project.files() == before


async def test_a_fix_that_changes_behaviour_waits_for_a_check(project):
    project.write(SWALLOWS)
    async with agent_in(project) as agent:
        assert "once the user has set up a check" in await agent.call("next")
        finding = (await agent.call("findings")).splitlines()[1].split()[0]
        refusal = await agent.call("propose_fix", findings=[finding], edits=[RAISES])
        assert "no check covers main.py" in refusal and project.read("main.py") == SWALLOWS
    async with agent_in(project, allow_untested=True) as agent:
        assert "(untested)" in await agent.propose(RAISES)


async def test_no_tool_runs_an_untrusted_command_and_a_trusted_hook_is_obeyed(project):
    hook = '[[hooks]]\nevent = "post-edit"\ncommand = "false"\n'
    config = f'#- deburr.toml\nchecks = ["touch ran"]\n{hook}'
    before = project.write(TANGLE).write(config).files()
    async with agent_in(project) as agent:
        assert "not trusted" in await agent.propose(RIGHT)
        assert "ask the user to run `deburr trust`" in await agent.call("run_goal")
        assert project.files() == before
        command(project, "trust")
        assert "hook `false` refused" in await agent.propose(RIGHT)
    assert project.files() == before | {"ran": b""}


async def test_an_unknown_argument_is_refused(project):
    before = project.write(CHAIN).files()
    async with agent_in(project) as agent:
        assert "no argument `dryRun`" in await agent.call("run_goal", fails=True, dryRun=True)
    assert project.files() == before


async def test_a_secret_from_an_env_file_is_withheld_where_the_code_repeats_it(project):
    project.write(TANGLE.replace('"plain"', '"tulip-garden-7"'))
    project.write("#- .gitignore\n.env\n#- .env\nDB_PASSWORD=tulip-garden-7\n")
    async with agent_in(committed(project)) as agent:
        brief = await agent.call("next")
    assert "return <withheld-" in brief.replace('"', "") and "tulip" not in brief


@pytest.mark.parametrize(
    "path",
    ["../outside.py", "{outside}", "a/../../outside.py", ".git/x.py", "conftest.py", "x\0.py"],
)
async def test_no_edit_leaves_the_projects_source(project, path):
    before = project.write(TANGLE).files()
    outside = project.root.parent / "outside.py"
    async with agent_in(project, allow_untested=True) as agent:
        for old in ("", "x = 1\n"):
            stray = {"path": path.format(outside=outside), "old": old, "new": "x = 2\n"}
            assert "Refused.\nscope: " in await agent.propose(RIGHT, stray)
    assert project.files() == before and not outside.exists()


async def test_a_path_may_be_absolute_and_line_ends_are_kept(project):
    file = project.write(TANGLE).root / "main.py"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    async with agent_in(project) as agent:
        assert "Kept" in await agent.propose(RIGHT | {"path": str(file)})
    assert file.read_bytes().startswith(untangled("grade").replace("\n", "\r\n").encode())


async def test_no_answer_has_a_secret_and_no_edit_can_move_one(project):
    project.write(TANGLE.replace('return "top"', f'return "{SECRET}"'))
    async with agent_in(project) as agent:
        answers = [
            await agent.call("findings"),
            await agent.call("next"),
            await agent.call("why", target="grade"),
            await agent.propose(WRONG | {"new": WRONG["new"].replace("top", SECRET)}),
            await agent.propose(RIGHT | {"new": "<withheld-1>\n"}),
            await agent.propose(RIGHT),
            await agent.call("run_goal"),
        ]
    assert SECRET[4:12] not in "".join(answers)
    assert "<withheld-" in answers[1] and "returns `'<withheld-" in answers[3]
    assert "placeholder" in answers[4]
    assert "would remove a secret from main.py" in answers[5]


async def test_a_goal_makes_safe_fixes_and_an_unsafe_one_stays_the_users(project):
    unsafe = "# total = compute(1)\n# print(total)\n# save(total)\nprint(1)\n"
    before = project.write(CHAIN).write(f"#- __main__.py\n{unsafe}").files()
    async with agent_in(project, "true") as agent:
        assert "is dead" in await agent.call("why", target="tools.py:shout")
        assert "Would fix 4" in await agent.call("run_goal", dry_run=True)
        assert project.files() == before
        assert "Fixed 4" in await agent.call("run_goal")
        [_, row] = (await agent.call("findings")).splitlines()
        edit = {"path": "__main__.py", "old": unsafe, "new": "print(1)\n"}
        said = await agent.call("propose_fix", True, findings=[row.split()[0]], edits=[edit])
    assert "deburr decide" in row and "deburr decide" in said
    assert project.files() == CHAIN_REMOVED | {"__main__.py": unsafe.encode()}


async def test_findings_are_filtered_and_paged_and_a_brief_can_be_skipped(project):
    imports = "".join(f"import {name}\n" for name in ("os", "re", "csv"))
    project.write(TANGLE).write(f"#- b/__main__.py\n{imports}{tangled('other')}print(other)\n")
    async with agent_in(project) as agent:
        first = await agent.call("findings", detector="unused-import", limit=2)
        rest = await agent.call("findings", detector="unused-import", offset=2)
        assert first.endswith("offset=2.") and "offset" not in rest
        assert sorted(re.findall(r"`(\w+)` is imported", first + rest)) == ["csv", "os", "re"]
        assert "b/" not in await agent.call("findings", path="main.py", detector="complexity")
        briefs = [await agent.call("next", detector="complexity", skip=n) for n in range(3)]
    assert sorted("def other" in brief for brief in briefs[:2]) == [False, True]
    assert "nothing more" in briefs[2]


async def test_bad_input_gets_a_clear_error(project):
    cases = [
        ("findings", {"path": ".."}, "outside the workspace"),
        ("findings", {"detector": "dead-cod"}, "dead-code"),
        ("findings", {"limit": 51}, "50"),
        ("why", {"target": "nothing"}, "nothing"),
        ("why", {"target": "a\0"}, "a"),
        ("undo", {"run": "../x"}, "no run"),
        ("propose_fix", {"findings": ["ffff"], "edits": [RIGHT]}, "no finding"),
        ("propose_fix", {"findings": ["ffff"], "edits": []}, "at least 1"),
    ]
    async with agent_in(project.write(TANGLE)) as agent:
        for tool, arguments, said in cases:
            assert said in (await agent.call(tool, True, **arguments)).partition(": ")[2]


async def test_a_cancel_rolls_the_edit_back(project):
    check = "import os, time\nif 'and c' in open('main.py').read():\n    time.sleep(300)\n"
    (project.root.parent / "check.py").write_text(check)
    before = project.write(TANGLE).files()
    async with agent_in(project, f"{PYTHON} ../check.py") as agent:
        call = asyncio.create_task(agent.propose(RIGHT))
        await eventually(lambda: "and c" in project.read("main.py"))
        call.cancel()
        assert "`grade`" in await agent.call("findings")
    assert project.files() == before


def test_the_home_folder_is_no_project(project):
    said = command(project, "mcp", "-C", os.environ["HOME"], status=2)
    assert "is not a project" in said


def test_no_other_command_loads_the_sdk():
    code = (
        "import sys; from deburr.cli.arguments import *; list(map(command_parser, COMMANDS));"
        "sys.exit('mcp' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
