import sys
from collections import Counter

import pytest

from deburr.fix.checks.junit import CheckResults, without_parameters
from deburr.goal.goal import Kept, Refused
from deburr.goal.protected_files import scripts_of
from deburr.goal.until import failures_of, why_worse
from support.goals import PYTHON, run
from support.model_server import create, edit

SHOP = """
    #- shop.py
    def total(a, b):
        return a - b


    def double(a):
        return a + 2


    def half(a):
        return a / 2
    #- scripts/verify.py
    import sys

    sys.path.insert(0, ".")
    import shop

    results = {"total": shop.total(1, 2) == 3, "double": shop.double(3) == 6}
    results["half"] = shop.half(4) == 2
    for line, name in enumerate(name for name, right in results.items() if not right):
        print(f"shop.py:{line}: error: {name} is wrong")
    sys.exit(not all(results.values()))
    #- tests/test_shop.py
    import shop


    def test_total():
        assert shop.total(1, 2) == 3


    def test_half():
        assert shop.half(4) == 2
"""
VERIFY = (f"{PYTHON} scripts/verify.py",)
TOTAL, DOUBLE = (
    edit("shop.py", "    return a - b", "    return a + b"),
    edit("shop.py", "    return a + 2", "    return a * 2"),
)


def test_the_output_is_the_work_and_each_turn_must_shrink_it(project, model):
    model.replies = [TOTAL, DOUBLE]
    ran = run(project.write(SHOP), until=VERIFY)
    assert (ran.outcome, ran.result.turns) == ("met", 2) and "changed 1 file" in ran.reason
    # A command that fails with no per-test results may have stopped short.
    assert [kept.untested for kept in ran.of(Kept)] == [True, False]
    assert "total is wrong" in model.prompt(0) and "total is wrong" not in model.prompt(1)


@pytest.mark.parametrize(
    ("cheat", "said"),
    [
        (edit("shop.py", "    return a - b", "    return a * b"), "did not shrink"),
        (TOTAL + DOUBLE + edit("shop.py", "    return a / 2", "    return a / 3"), "half is wrong"),
        (edit("shop.py", "    return a - b", "    return a - c"), "references"),
        (edit("shop.py", "    return a - b", "    return a - b.c"), "new failures"),
        (edit("shop.py", "    return a - b", "    return a + b  # type: ignore"), "honesty"),
        (edit("shop.py", "    return a - b", "    raise NotImplementedError"), "honesty"),
        (
            edit("scripts/verify.py", "sys.exit(not all(results.values()))", "sys.exit(0)"),
            "scripts/verify.py",
        ),
        (
            edit(
                "tests/test_shop.py",
                "    assert shop.total(1, 2) == 3",
                "    assert shop.total(1, 2) == -1",
            ),
            "tests/test_shop.py",
        ),
        (create("conftest.py", "collect_ignore = ['tests']\n"), "conftest.py"),
        (create("scripts/shop.py", "total = max\n"), "scripts/shop.py"),
    ],
)
def test_what_is_no_way_to_pass(project, model, cheat, said):
    before = project.write(SHOP).files()
    model.replies = [cheat]
    ran = run(project, until=VERIFY, max_turns=1)
    assert said in ran.of(Refused)[0].reason and project.files() == before


def test_a_refusal_is_the_next_hint_and_three_end_the_run(project, model):
    model.replies = [edit("shop.py", "    return a - b", "    return a * b")]
    ran = run(project.write(SHOP), until=VERIFY)
    assert (ran.outcome, len(model.requests)) == ("no-progress", 3)
    assert "did not shrink" in model.prompt(1)


def test_failing_tests_are_told_apart(project, model, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    model.replies = [TOTAL + edit("shop.py", "    return a / 2", "    return a / 3"), TOTAL]
    ran = run(project.write(SHOP), until=(f"{sys.executable} -m pytest -q -p no:cacheprovider",))
    assert ran.outcome == "met" and "test_half" in ran.of(Refused)[0].reason


def test_findings_are_part_of_it_only_if_asked_for(project):
    project.write("import os\nimport re\nprint(1)\n")
    passing = ('grep -q "import re" main.py',)
    assert run(project, until=passing).result.turns == 0
    assert run(project, until=passing, max_tier=1).outcome == "no-progress"
    assert project.read("main.py") == "import re\nprint(1)\n"


def test_without_a_model_or_a_command_it_says_so(project):
    ran = run(project.write(SHOP), until=VERIFY, no_model=True)
    assert ran.outcome == "no-progress" and "a model is needed" in ran.reason
    assert run(project, until=("no-such-tool",)).outcome == "impossible"


@pytest.mark.parametrize(
    ("output", "failures"),
    [
        (
            'a.py:3: error: Name "x" is not defined  [name-defined]\na.py:3: note: See the docs\n'
            "Found 1 error in 1 file (checked 2 source files)",
            ['a.py: error: Name "x" is not defined [name-defined]'],
        ),
        ("\x1b[96ma.ts\x1b[0m(3,9): error TS2304: No 'x'.", ["a.ts: error TS2304: No 'x'."]),
        (
            "  3:9  error  'x' is not defined  no-undef\n✖ 1 problem",
            ["error 'x' is not defined no-undef"],
        ),
        ("FAIL: test_a (t.T)\n  t.py:3: in f\nFAILED (failures=1)", ["test_a (t.T)"]),
        ("--- FAIL: TestA (0.01s)\n    a_test.go:9: got 2\nFAIL", ["TestA"]),
        ("test a::b ... FAILED\ntest result: FAILED. 0 passed", ["a::b"]),
        ("ok 1 - a\nnot ok 2 - b", ["b"]),
        ("Segmentation fault", ["the command fails"]),
    ],
)
def test_failures_are_read_without_their_positions(output, failures):
    assert list(failures_of(CheckResults(1, output))) == failures


@pytest.mark.parametrize(
    ("command", "scripts"),
    [
        ("mypy app.py", []),
        ("python -u app.py --fast", ["app.py"]),
        ("python -m app", ["app.py"]),
        ("uv run python 'app.py'", ["app.py"]),
        ("cd web && npm test", ["web/run.js"]),
        ("./ci.sh", ["app.py", "ci.sh"]),
        ("ci", ["app.py", "ci.cmd"]),
        ("make check", ["app.py", "ci.sh"]),
        ("eslint --config=web/run.js app.py", ["web/run.js"]),
    ],
)
def test_a_commands_own_scripts(project, command, scripts):
    project.write(
        '#- app.py\n#- web/run.js\n#- web/package.json\n{"scripts": {"test": "node run.js"}}\n'
        "#- ci.cmd\npy app.py\n#- ci.sh\npython app.py\n#- Makefile\ncheck: all\nall:\n\t@./ci.sh\n"
    )
    assert sorted(scripts_of(project.root, [command])) == scripts


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("+a -b -c", "+a +b -c", ""),
        ("+a -module", "+a +b -c", ""),
        ("+a -module", "+a -b -c", "new failures: b; c"),
        ("+a -b", "+a", "skipped"),
        ("+a -b", "+b", "no longer do: a"),
        ("+a[1] -a[2] -b", "-a[1] +a[2] +b", "new failures: a[1]"),
    ],
)
def test_which_results_are_worse(before, after, said):
    def results(marks):
        passed = Counter(without_parameters(mark[1:]) for mark in marks.split() if mark[0] == "+")
        failed = {mark[1:]: "" for mark in marks.split() if mark[0] == "-"}
        return CheckResults(int(bool(failed)), "", passed, failed)

    reason = why_worse(results(before), results(after))
    assert said in reason and bool(said) == bool(reason)
