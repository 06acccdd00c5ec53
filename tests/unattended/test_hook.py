import io
import json
import subprocess
import sys

import pytest

from deburr.agents import turns
from deburr.cli.main import main
from support.commands import command
from support.goals import committed, git
from support.projects import CHAIN, TANGLE, Project


class Agent:
    """Edits as Claude Code's tools do, and calls the hook as it does."""

    def __init__(self, project, monkeypatch, capsys):
        self.project, self._monkeypatch, self._capsys = project, monkeypatch, capsys
        self.folder = project.root

    def call(self, event, status=0, **fields):
        call = {"cwd": str(self.folder), "session_id": "s", "hook_event_name": event}
        data = json.dumps(call | fields).encode()
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert main(["hook"]) == status
        return json.loads(self._capsys.readouterr().out or "{}")

    def edit(self, path, old, new):
        file = self.project.root / path
        file.write_text(file.read_text().replace(old, new, 1))
        tool_input = {"file_path": str(file), "old_string": old, "new_string": new}
        answer = self.call("PostToolUse", tool_name="Edit", tool_input=tool_input)
        return answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    def blocked(self):
        return self.call("Stop", stop_hook_active=False).get("reason", "")


@pytest.fixture(params=["small", "large", "installed late"])
def agent(request, project, monkeypatch, capsys):
    agent = Agent(project.write(CHAIN), monkeypatch, capsys)
    if request.param == "large":
        monkeypatch.setattr(turns, "LARGE_BYTES", 0)
    if request.param != "installed late":
        assert agent.call("UserPromptSubmit") == {}
    return agent


def test_only_what_the_agent_adds_is_reported_once_and_blocks_until_it_is_mended(agent):
    told = agent.edit("tools.py", "import string", "import os\nimport string")
    assert "1 finding" in told and "tools.py:1 unused-import: `os`" in told
    assert agent.edit("tools.py", "hello", "good day") == ""
    assert "1 finding" in agent.blocked()
    agent.edit("tools.py", "import os\nimport string", "import string")
    assert agent.call("Stop") == {}


def test_code_that_an_edit_leaves_dead_in_another_file_blocks(agent):
    agent.edit("main.py", 'print(greet("you"))', 'print("you")')
    assert "tools.py:4 dead-code" in agent.blocked()


def test_it_blocks_three_times_whatever_happens_between(agent):
    agent.edit("main.py", "from tools", "import os\nfrom tools")
    for turn in range(3):
        assert "`os`" in agent.blocked()
        agent.edit("main.py", "import os\n", f"import os  # {turn}\n")
    answer = agent.call("Stop")
    assert "decision" not in answer and "`os`" in answer["systemMessage"]
    assert agent.call("Stop") == {}


def test_what_the_user_saves_meanwhile_is_not_the_agents(agent):
    agent.edit("main.py", '"you"', '"me"')
    agent.project.append("tools.py", "import os\n")
    assert agent.call("Stop") == {}
    agent.project.append("main.py", "import re\n")
    agent.call("UserPromptSubmit")
    agent.edit("main.py", '"me"', '"us"')
    assert agent.call("Stop") == {}


@pytest.mark.parametrize(
    ("event", "tool"),
    [("PostToolUse", "Bash"), ("PostToolUse", "PowerShell"), ("PostToolUseFailure", "Bash")],
)
def test_what_the_shell_edits_is_the_agents(agent, event, tool):
    agent.edit("main.py", '"you"', '"me"')
    agent.project.append("tools.py", "import os\n")
    agent.call(event, tool_name=tool, tool_input={"command": "x"})
    assert "`os`" in agent.blocked()


@pytest.mark.parametrize("known_by", ["the variable", "the settings"])
def test_the_project_is_watched_wherever_the_shell_goes(project, monkeypatch, capsys, known_by):
    agent = Agent(project.write(CHAIN).write("#- backend/pyproject.toml\n"), monkeypatch, capsys)
    if known_by == "the variable":
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    else:
        command(project, "hook", "install")
    agent.call("UserPromptSubmit")
    agent.folder = project.root / "backend"
    assert "`os`" in agent.edit("tools.py", "import string", "import os\nimport string")
    assert "1 finding" in agent.blocked()


def test_the_agent_is_followed_into_a_worktree(project, monkeypatch, capsys):
    git(committed(project.write(CHAIN)), "worktree", "add", ".claude/worktrees/a")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    agent = Agent(Project(project.root / ".claude/worktrees/a"), monkeypatch, capsys)
    agent.call("UserPromptSubmit")
    assert "- tools.py:1 " in agent.edit("tools.py", "import string", "import os\nimport string")


@pytest.mark.parametrize("enters", [True, False])
def test_the_agent_owes_its_own_findings_in_every_worktree(project, monkeypatch, capsys, enters):
    other = Project(project.root.parent / "other")
    git(committed(project.write(CHAIN)), "worktree", "add", str(other.root))
    other.append("tools.py", "import by_the_user\n")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    agent = Agent(project, monkeypatch, capsys)
    agent.call("UserPromptSubmit")
    agent.edit("tools.py", "import string", "import os\nimport string")
    agent.project = other
    if enters:
        agent.folder = other.root
        agent.call("PostToolUse", tool_name="Bash")
    assert "`re`" in agent.edit("main.py", "from tools", "import re\nfrom tools")
    reason = agent.blocked()
    assert "2 findings" in reason and "`os`" in reason and "`re`" in reason
    assert str(project.root / "tools.py" if enters else other.root / "main.py") in reason


def test_a_debt_outlasts_a_prompt_a_comment_and_a_syntax_error_but_not_a_decision(agent):
    agent.edit("main.py", "from tools", "import os\nfrom tools")
    agent.project.append("tools.py", "# by the user\n")
    agent.call("UserPromptSubmit")
    agent.edit("main.py", "import os", "import os  # deburr: ignore quiet")
    assert "`os`" in agent.blocked()
    agent.edit("main.py", "  # deburr: ignore quiet", "\nbroken(")
    assert "`os`" in agent.blocked()
    agent.edit("main.py", "os\nbroken(", "os")
    [found] = (f for f in agent.project.scan()["findings"] if f["symbol"] == "os")
    agent.project.run("wontfix", found["id"], "--reason", "meant")
    assert agent.call("Stop") == {}


def test_a_new_file_is_wholly_the_agents(agent):
    file = agent.project.write(TANGLE.replace("main.py", "new.py")).root / "new.py"
    answer = agent.call(
        "PostToolUse",
        tool_name="Write",
        tool_input={"file_path": str(file)},
        tool_response={"type": "create"},
    )
    assert "new.py:1 complexity" in answer["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("past", ["a prompt", "git"])
def test_a_call_that_names_only_the_file_will_do(project, monkeypatch, capsys, past):
    def told(line):
        project.append("tools.py", line)
        tool_input = {"file_path": str(project.root / "tools.py")}
        return str(agent.call("PostToolUse", tool_name="Edit", tool_input=tool_input))

    monkeypatch.setattr(turns, "LARGE_BYTES", 0)
    agent = Agent(project.write(CHAIN), monkeypatch, capsys)
    project.append("tools.py", "import csv\n")
    if past == "git":
        committed(project)
    else:
        agent.call("UserPromptSubmit")
    for name in ("os", "re"):
        answer = told(f"import {name}\n")
        assert "1 finding" in answer and f"`{name}`" in answer
    assert "2 findings" in agent.blocked()


def test_with_no_report_from_the_tool_the_ledger_tells_the_past(project, monkeypatch, capsys):
    project.write(CHAIN).scan()
    project.append("tools.py", "".join(f"import {'m' * 400}{n}\n" for n in range(200)))
    reason = Agent(project, monkeypatch, capsys).blocked()
    assert "more" in reason and "`unused`" not in reason and len(reason) < 10_000


@pytest.mark.parametrize("data", [b"", b"\xff", b"[]", b'{"hook_event_name": "Stop"}'])
def test_no_fault_of_its_own_blocks_the_agent(project, data):
    project.write("#- deburr.toml\nnonsense = 1\n")
    done = subprocess.run(["deburr", "hook"], cwd=project.root, input=data, capture_output=True)
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.startswith(b"deburr hook: ")


def test_install_keeps_what_is_there_and_uninstall_gives_it_back(project):
    mine = {"hooks": [{"type": "command", "command": "echo é"}]}
    settings = {"permissions": {"allow": ["Bash(ls)"]}, "hooks": {"Stop": [mine]}}
    text = json.dumps(settings, indent="\t", ensure_ascii=False) + "\n"
    before = project.write("#- .claude/settings.json\n").root / ".claude/settings.json"
    before.write_bytes(original := text.replace("\n", "\r\n").encode("utf-8-sig"))
    for _ in range(2):
        assert main(["-C", str(project.root), "hook", "install"]) == 0
    hooks = json.loads(before.read_bytes())["hooks"]
    assert [len(hooks[event]) for event in ("UserPromptSubmit", "PostToolUse", "Stop")] == [1, 1, 2]
    assert hooks["Stop"][0] == mine
    assert main(["-C", str(project.root), "hook", "uninstall"]) == 0
    assert before.read_bytes() == original


def test_install_adds_the_missing_tools_with_the_users_own_launcher(project):
    hook = {"type": "command", "command": "uv run deburr hook"}
    groups = [{"matcher": "Edit|MultiEdit|Write|Bash", "hooks": [hook]}]
    project.write(f"#- .claude/settings.json\n{json.dumps({'hooks': {'PostToolUse': groups}})}\n")
    command(project, "hook", "install")
    hooks = json.loads(project.read(".claude/settings.json"))["hooks"]
    assert hooks["PostToolUse"] == [*groups, {"matcher": "PowerShell", "hooks": [hook]}]
    assert hooks["PostToolUseFailure"] == [{"matcher": "Bash|PowerShell", "hooks": [hook]}]


@pytest.mark.parametrize("text", ["{,}", "[]", '{"hooks": {"Stop": 1}}'])
def test_install_leaves_settings_that_it_can_not_read(project, text):
    before = project.write(f"#- .claude/settings.json\n{text}\n").files()
    assert main(["-C", str(project.root), "hook", "install"]) == 2
    assert project.files() == before
