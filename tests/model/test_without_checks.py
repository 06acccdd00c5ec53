"""What the model may do in a project that has no check, and what the user is told."""

import json

import pytest

from deburr.goal.goal import Estimated, Kept, Refused
from deburr.ledger.ledger import read_ledger
from support import shop
from support.goals import committed, git, run, tangles, untangler
from support.model_server import Reply, code, edit
from support.projects import SWALLOWS, TANGLE, UNTANGLED

NARROWED = edit("main.py", "    except Exception:", "    except KeyError:")
# No input that deburr tries makes the count that high.
OUT_OF_REACH = UNTANGLED.replace(
    "    if a and",
    "    count = 0\n    for _ in range(10**9 * bool(a and b and c)):\n        count += 1\n"
    '    if count > 500:\n        return "top"\n    if a and',
)


def test_a_refactoring_that_behaves_the_same_is_kept(project, model):
    model.replies = [code(UNTANGLED)]
    ran = run(committed(project.write(TANGLE)), commit=True)
    assert ran.outcome == "met" and "1 verified by comparing behaviour" in ran.reason
    assert [kept.verified_by for kept in ran.of(Kept)] == [("behaviour",)]
    assert "comparing behaviour" in git(project, "log", "-1")


def test_no_model_turns_it_off(project, model):
    before = project.write(TANGLE).files()
    project.goal("--no-model", status=1)
    assert (model.requests, project.files()) == ([], before)


def test_a_difference_is_refused_even_if_the_check_passes(project, model):
    model.replies = [code(UNTANGLED.replace("c > 1", "c >= 1"))]
    before = project.write(TANGLE).files()
    ran = run(project, checks=("true",), allow_untested=True)
    assert ran.of(Refused)[0].reason.startswith("behaviour: ") and project.files() == before


def test_an_unknown_verdict_needs_a_check_and_blocks_nothing(project, model):
    model.replies = [code(OUT_OF_REACH)]
    before = project.write(TANGLE).files()
    assert "may behave differently" in run(project).of(Refused)[0].reason
    assert project.files() == before and not read_ledger(project.root).plan.blocked
    assert [kept.verified_by for kept in run(project, checks=("true",)).of(Kept)] == [("checks",)]


def test_a_change_of_behaviour_is_not_asked_for_unless_it_is_allowed(project, model):
    model.replies = [NARROWED]
    assert "--allow-untested" in run(project.write(SWALLOWS)).reason and not model.requests
    assert "1 by the model, untested" in run(project, allow_untested=True).reason


@pytest.mark.parametrize("check", [(), ("true",)])
def test_a_rewritten_test_must_run(project, model, check):
    model.replies = [edit(shop.TESTS, *shop.ASSERTED)]
    before = project.write(shop.SHOP).files()
    run(project, detectors=("hollow-test",), checks=check, allow_untested=True)
    assert project.files() == before


def test_the_fixer_can_hand_a_finding_to_a_person(project, model):
    model.replies = [Reply("DECLINE\nThe order of the tests is the specification.")]
    ran = run(project.write(TANGLE))
    assert "1 handed to you (`grade`: the model declined: The order of the tests" in ran.reason
    run(project)
    assert len(model.requests) == 1


def test_the_estimate_comes_before_the_first_request(project, model):
    names = {"alpha": "a.m", "beta": "b.m"}
    model.replies, asked = [untangler(names)], []

    def watch(event):
        if isinstance(event, Estimated):
            asked.append(len(model.requests))

    [estimate] = run(tangles(project, names), watch, max_tokens=90_000).of(Estimated)
    assert asked == [0] and (estimate.requests, estimate.max_tokens) == (2, 90_000)
    sent = sum(len(json.dumps(request)) // 4 for request in model.requests)
    assert sent < estimate.tokens < 20 * sent and estimate.cost > 0


def test_verify_lists_each_changed_function_whatever_the_other_gates_say(project):
    old = "def f(a):\n    return a + 1\n\n\ndef g(a):\n    return a\n\n\nprint(f, g)\n"
    committed(project.write(f"#- main.py\n{old}#- m.go\npackage m\nfunc H() int {{ return 1 }}\n"))
    new = old.replace("a + 1", "a + 2  # noqa").replace("return a\n", "b = a\n    return b\n")
    project.write(f"#- main.py\n{new}#- m.go\npackage m\nfunc H() int {{ return 2 }}\n")
    found = json.loads(project.run("verify", "--format=json", status=1).stdout)["behaviour"]
    assert {(one["file"], one["symbol"], one["verdict"]) for one in found} == {
        ("main.py", "f", "differs"),
        ("main.py", "g", "same"),
        ("m.go", "H", "unknown"),
    }
    assert all(list(one) == ["file", "symbol", "verdict", "example"] for one in found)


def test_verify_excuses_only_the_function_whose_behaviour_had_to_change(project):
    pay = "def pay(a):\n    if a.n > 1:\n        return\n    a.charge()\n\n\nprint(pay)\n"
    committed(project.write(f"{SWALLOWS}{pay}"))
    narrowed = SWALLOWS.replace("Exception", "KeyError")
    shown = project.write(narrowed + pay).run("verify").stdout
    assert shown.endswith("passed the gates, and is untested\n")
    assert (
        "`pay`" in project.write(narrowed + pay.replace(">", ">=")).run("verify", status=1).stdout
    )
