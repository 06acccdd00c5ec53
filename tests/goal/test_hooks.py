import json
import threading

import pytest

from deburr.core.errors import DeburrError
from deburr.goal.goal import HookStarted, Notice, Refused, RolledBack
from deburr.goal.history import past_runs
from deburr.goal.save_hooks import run_save_hooks
from deburr.system.stopping import Stopper
from deburr.workspace import trust
from deburr.workspace.config import read_settings
from support.goals import PYTHON, TWO_IMPORTS, committed, git, run, tangles, untangled
from support.model_server import Reply, answer, code, edit, tool_call
from support.platforms import once_gone, python
from support.projects import CHAIN, CHAIN_REMOVED

FINE, NOT_FINE = answer(reason="fine", ok=True), answer(reason="keep the import", ok=False)


def hooked(project, *hooks):
    tables = ("".join(f"{key} = {json.dumps(value)}\n" for key, value in h.items()) for h in hooks)
    (project.root / "deburr.toml").write_text("".join(f"[[hooks]]\n{table}" for table in tables))
    return project


def test_a_post_edit_refusal_takes_back_the_guilty_fix_alone(project):
    hook = {"event": "post-edit", "command": once_gone("re", "sys.exit('no')"), "status": "Eyeing"}
    ran = run(hooked(project.write(TWO_IMPORTS), hook))
    assert project.read("main.py") == "import re\n\nprint(1)\n"
    assert ran.of(HookStarted)[0].status == "Eyeing" and "refused: no" in ran.reason


def test_a_command_is_told_of_the_edit_and_names_stay_text(project):
    name = "-$(touch x) & touch x 'é.py"
    (project.root / name).write_text(TWO_IMPORTS)
    run(hooked(project, {"event": "post-edit", "command": 'cat > ../facts && cat "$@" > ../text'}))
    facts = json.loads(project.read("../facts"))
    assert (facts["files"], facts["detectors"]) == ([name], ["unused-import"])
    assert "-import os" in facts["diff"] and project.read("../text") == project.read(name)
    assert not (project.root / "x").exists()


@pytest.mark.parametrize(
    ("matcher", "runs"),
    [
        ({"paths": ["docs/"]}, 0),
        ({"paths": ["main.py"]}, 1),
        ({"paths": ["*.py"]}, 2),
        ({"detectors": ["unused-import"]}, 1),
        ({"detectors": ["unused-import"], "paths": ["main.py"]}, 0),
    ],
)
def test_the_matcher(project, matcher, runs):
    hooked(project.write(CHAIN), {"event": "post-edit", "command": "true", **matcher})
    assert len(run(project).of(HookStarted)) == runs


@pytest.mark.parametrize(
    ("command", "seconds", "said"),
    [("sleep 100", 0.3, "ran out of time"), ("no-such-tool", 60, "no-such-tool")],
)
def test_a_hook_with_no_verdict_refuses_but_not_for_good(project, command, seconds, said):
    hook = {"event": "post-edit", "command": command, "timeout": seconds}
    hooked(project.write(TWO_IMPORTS), hook)
    [refused] = run(project).of(Refused)
    assert said in refused.reason and project.read("main.py") == TWO_IMPORTS
    assert run(hooked(project)).outcome == "met"


def test_a_turn_end_refusal_takes_the_turn_back_before_it_is_committed(project):
    hook = {"event": "turn-end", "command": "grep -q string tools.py"}
    ran = run(committed(hooked(project.write(CHAIN), hook)), commit=True)
    assert [event.files for event in ran.of(RolledBack)] == [("tools.py",)]
    assert project.read("tools.py").startswith("import string") and ran.result.resolved == 3
    assert git(project, "status", "--porcelain", "-uno") == ""


def test_a_hooks_reason_is_the_fixers_next_hint(project, model):
    command = python("'c >= 2' in open('m.py').read() or sys.exit('say c at least 2')")
    hook = {"event": "turn-end", "command": command}
    hooked(tangles(project, {"grade": "m"}), hook)
    model.replies = [code(untangled("grade")), code(untangled("grade", "a > b > c >= 2"))]
    assert run(project, checks=(f"{PYTHON} main.py",)).outcome == "met"
    assert "say c at least 2" in model.prompt(1)


def test_a_stop_hook_keeps_the_goal_going_until_it_agrees(project, model):
    command = python("'Hello' in open('tools.py').read() or sys.exit('capitalise the greeting')")
    hook = {"event": "stop", "command": command}
    hooked(project.write(CHAIN), hook)
    without = run(project, no_model=True)
    assert without.outcome == "no-progress" and "capitalise the greeting" in without.reason
    model.replies = [edit("tools.py", 'return f"hello {name}"', 'return f"Hello {name}"')]
    assert run(project, checks=(f"{PYTHON} main.py",)).outcome == "met"
    assert "capitalise the greeting" in model.prompt(0)


def test_a_stop_hook_that_never_agrees_ends_the_run(project, model):
    hooked(project.write("print(0)\n"), {"event": "stop", "command": "false"})
    model.replies = [edit("main.py", f"print({n})", f"print({n + 1})") for n in range(9)]
    ran = run(project, allow_untested=True)
    assert (ran.outcome, ran.result.turns) == ("no-progress", 3)


def test_a_prompt_hook_sees_the_diff_and_has_no_tools(project, model):
    hook = {"event": "post-edit", "type": "prompt", "prompt": "Imports of re must stay."}
    model.small_replies = [lambda prompt: NOT_FINE if "-import re" in prompt else FINE]
    ran = run(hooked(project.write(TWO_IMPORTS), hook))
    assert project.read("main.py") == "import re\n\nprint(1)\n" and ran.result.tokens == 450
    assert "must stay" in str(model.small_requests[0]["system"])
    assert "tools" not in model.small_requests[0]


@pytest.mark.parametrize("reply", [Reply("Looks good!"), Reply(held=threading.Event())])
def test_a_model_that_gives_no_verdict_refuses(project, model, reply):
    hook = {"event": "post-edit", "type": "prompt", "prompt": "Fine?", "timeout": 1}
    model.small_replies = [reply]
    assert "no verdict" in run(hooked(project.write(TWO_IMPORTS), hook)).reason
    assert project.read("main.py") == TWO_IMPORTS


def test_an_agent_hook_reads_the_workspace_for_so_many_steps(project, model):
    hook = {"event": "stop", "type": "agent", "prompt": "Is greet used?", "max-steps": 2}
    reads = [tool_call("search", text="greet"), tool_call("read_file", path="../secret.py")]
    model.small_replies = [*reads, FINE]
    (project.root.parent / "secret.py").write_text("outside = 1\n")
    assert run(hooked(project.write(CHAIN), hook)).outcome == "met"
    last = model.small_requests[-1]
    assert "tools.py:1: def greet" in str(last) and "outside" not in str(last["messages"])
    assert last["tool_choice"] == {"type": "none"} and "-def unused" in str(last)


def test_a_model_hook_needs_a_key_unless_the_model_is_turned_off(project, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    hooked(project.write(CHAIN), {"event": "stop", "type": "prompt", "prompt": "Fine?"})
    assert run(project).outcome == "blocked"
    assert "is skipped" in run(project, no_model=True).of(Notice)[0].text
    assert project.read("tools.py").encode() == CHAIN_REMOVED["tools.py"]


def test_an_untrusted_hook_blocks_a_goal_whatever_its_checks(project):
    hooked(project.write(CHAIN), {"event": "stop", "command": "touch ran"})
    assert "deburr trust" in project.goal("--check", "true", status=3)["reason"]
    assert not (project.root / "ran").exists()


def test_save_hooks_object_once_trusted_and_change_nothing(project, model):
    model.small_replies = [NOT_FINE]
    hooks = [
        {"event": "save", "command": 'echo "$@" && exit 1', "detectors": ["unused-import"]},
        {"event": "save", "command": "false", "detectors": ["complexity"]},
        {"event": "save", "command": "false", "paths": ["*.js"]},
        {"event": "save", "type": "prompt", "prompt": "Fine?"},
    ]
    root = hooked(project.write(TWO_IMPORTS), *hooks).root
    assert run_save_hooks(root, "main.py", Stopper()) == []
    trust.grant(root, trust.configured(read_settings(root)))
    said = run_save_hooks(root, "main.py", Stopper(), before=b"import re\n\nprint(1)\n")
    assert [line.partition("refused: ")[2] for line in said] == ["main.py", "keep the import"]
    assert "+import os\n import re" in model.small_requests[0]["messages"][0]["content"]
    assert project.read("main.py") == TWO_IMPORTS


@pytest.mark.parametrize(
    ("hook", "said"),
    [
        ({"event": "stop"}, "needs `command`"),
        ({"event": "stop", "prompt": "Fine?"}, "needs `command`"),
        ({"event": "stop", "type": "agent", "command": "x"}, "needs `prompt`"),
        ({"event": "start", "command": "x"}, "start"),
        ({"event": "stop", "command": "x", "detectors": ["dead-cod"]}, "dead-code"),
    ],
)
def test_a_hook_that_is_written_wrongly(project, hook, said):
    with pytest.raises(DeburrError, match=said):
        run(hooked(project.write(CHAIN), hook))


def test_a_stop_hook_that_adds_a_finding_does_not_leave_the_goal_met(project):
    hooked(project.write("print(1)\n"), {"event": "stop", "command": "echo import os >> main.py"})
    assert run(project, max_minutes=float("inf")).outcome == "no-progress"
    assert past_runs(project.root)[0].remaining == 1
