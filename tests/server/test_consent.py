"""What is asked before a goal, and what the worker is then told to do."""

import pytest

from deburr.goal.consent import Consent, save_consent
from deburr.goal.goal import Goal, Outcome, Result
from deburr.goal.schedule.start import LoopRequest, run_loop
from deburr.server import goal_runs
from deburr.system.stopping import Stopper
from support.editor import embedded_editor, eventually
from support.projects import CHAIN, TANGLE

CHECKED = '    #- deburr.toml\n    checks = ["true"]\n'
TESTED = "    #- pytest.ini\n"


@pytest.fixture
def started(monkeypatch):
    goals = []

    async def work(root, goal, cancelled, on_event):
        goals.append(goal)
        return Result(Outcome.MET, "")

    monkeypatch.setattr(goal_runs, "work", work)
    return goals


@pytest.mark.parametrize(
    ("files", "answer", "words", "allowed"),
    [
        (CHECKED, "Trust and run", "`true`", (False, (), False)),
        (CHECKED, "Run without Claude", "send code to Claude", (True, (), False)),
        (TESTED, "Use Claude and this check", "`pytest -q`", (False, ("pytest -q",), False)),
        ("", "Use Claude untested", "No check", (False, (), True)),
    ],
)
async def test_it_asks_once_and_keeps_the_answer(project, started, files, answer, words, allowed):
    for _ in range(2):
        async with embedded_editor(project.write(TANGLE + files)) as editor:
            editor.answer = answer
            await editor.command("deburr.runGoal")
            assert [words in question for question in editor.questions] == [True][
                len(started) - 1 :
            ]
    assert [(goal.no_model, goal.checks, goal.allow_untested) for goal in started] == [allowed] * 2


async def test_without_a_yes_no_code_is_sent_and_a_cancel_starts_nothing(project, started):
    async with embedded_editor(project.write(TANGLE)) as editor:
        await editor.command("deburr.runGoal", {"allowUntested": True})
        editor.answer = "Cancel"
        assert (await editor.command("deburr.runGoal"))["outcome"] == "cancelled"
        editor.answer = "Use Claude untested"
        await editor.command("deburr.runGoal")
        await editor.command("deburr.forgetAnswers")
        editor.answer = None
        await editor.command("deburr.runGoal")
    assert [goal.no_model for goal in started] == [True, False, True]


@pytest.mark.parametrize("allowed", [True, False, None])
def test_a_loop_uses_the_model_only_while_it_is_allowed(project, model, allowed):
    project.write(TANGLE)
    save_consent(project.root, Consent(model=allowed, untested=True))
    goal = Goal(explicit=("no_model",), max_turns=1)
    request = LoopRequest(when="1m", goal=goal, max_rounds=1, follows_consent=True)
    run_loop(project.root, request, Stopper(), lambda event: None)
    assert bool(model.requests) == bool(allowed)


async def test_a_changed_command_is_asked_about_again(project, started):
    async with embedded_editor(project.write(CHAIN + CHECKED)) as editor:
        editor.answer = "Trust and run"
        await editor.command("deburr.runGoal")
        project.write(CHECKED.replace("true", "false"))
        await editor.command("deburr.runGoal")
    first, second = editor.questions
    assert "Claude" not in first and "`false`" in second


async def test_a_question_that_is_never_answered_can_be_cancelled(project, started):
    async with embedded_editor(project.write(TANGLE)) as editor:
        editor.attention.clear()
        running = editor.command("deburr.runGoal")
        await eventually(lambda: editor.questions)
        await editor.command("deburr.cancelGoal")
        assert (await running)["outcome"] == "cancelled" and started == []


async def test_a_check_that_is_not_trusted_is_not_run(project):
    project.write(CHAIN + CHECKED.replace("true", "touch ../ran"))
    async with embedded_editor(project) as editor:
        assert (await editor.command("deburr.runGoal"))["outcome"] == "blocked"
    assert not (project.root.parent / "ran").exists()
