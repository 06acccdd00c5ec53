"""The real SDK, over HTTP, against a loopback server."""

import threading

import pytest

from support.goals import run, tangles, untangler
from support.model_server import Reply, code
from support.projects import TANGLE, UNTANGLED

CHECK = ("--check", "python main.py")
WRONG = UNTANGLED.replace("a > b", "a < b")


def test_a_refusal_is_the_hint_for_the_next_attempt(project, model):
    model.replies = [code(WRONG), code(UNTANGLED)]
    result = project.write(TANGLE).goal(*CHECK)
    assert (result["outcome"], result["turns"], result["tokens"]) == ("met", 1, 325)
    assert project.read("main.py").startswith(UNTANGLED)
    assert "if c > 1:" in model.prompt(0) and "refused" not in model.prompt(0)
    assert "the old code returns `'plain'`; the new code returns `'top'`" in model.prompt(1)


@pytest.mark.parametrize("reply", [code(WRONG), code(UNTANGLED, stop_reason=None)])
def test_a_fixer_that_is_never_right_gets_three_attempts(project, model, reply):
    before = project.write(TANGLE).files()
    model.replies = [reply]
    assert run(project, checks=CHECK[1:]).outcome == "no-progress"
    assert (len(model.requests), project.files()) == (3, before)


def test_what_only_a_person_can_mend_ends_the_run(project, model):
    model.replies = [Reply(status=401)]
    result = project.write(TANGLE).goal(*CHECK, status=3)
    assert result["outcome"] == "blocked" and "ANTHROPIC_API_KEY" in result["reason"]
    assert len(model.requests) == 1


def test_an_overflow_blocks_only_its_own_finding(project, model):
    tangles(project, {"large": "a.m", "small": "b.m"})
    too_long, mend = Reply("prompt is too long", status=400), untangler(["small"])
    model.replies = [lambda prompt: too_long if "`large`" in prompt else mend(prompt)]
    ran = run(project, checks=("python -S main.py",))
    assert (
        ran.result.resolved == 1 and "1 blocked (`large`: the code alone is too long" in ran.reason
    )


def test_with_no_key_it_says_how_to_set_one_up(project, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "ANTHROPIC_API_KEY" in project.write(TANGLE).goal(*CHECK, status=1)["reason"]
    assert model.requests == []


def test_the_token_bound_holds(project, model):
    model.replies = [code(WRONG)]
    result = project.write(TANGLE).goal(*CHECK, "--max-tokens", "1200", status=1)
    assert result["outcome"] == "bound" and 0 < result["tokens"] <= 1200
    assert all(request["max_tokens"] < 1200 for request in model.requests)


def test_the_time_bound_interrupts_a_call(project, model):
    model.replies = [code(UNTANGLED, held=threading.Event())]
    before = project.write(TANGLE).files()
    result = project.goal(*CHECK, "--max-minutes", "0.1", status=1)
    assert (result["outcome"], project.files()) == ("bound", before)
