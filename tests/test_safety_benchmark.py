"""The safety benchmark notices what it is there to notice. Nothing here is fetched."""

import subprocess
import sys

import pytest

from benchmarks.safety.comparing import deleted_functions, differences, numbered
from benchmarks.safety.planting import EACH_KIND, KINDS, plant
from benchmarks.safety.toolchains import Go, Python, Rust, Script


def subject(toolchain, sources=""):
    return toolchain("sample", None, "sample", sources)


def test_a_test_that_changes_vanishes_or_appears_is_a_difference():
    before = {"same": "failure", "broken": "passed", "gone": "passed"}
    after = {"same": "failure", "broken": "skipped", "new": "passed"}
    assert differences(before, before) == []
    assert differences(before, after) == [
        "broken: passed -> skipped",
        "gone: passed -> absent",
        "new: absent -> passed",
    ]


def test_a_passing_test_does_not_hide_a_failing_one_of_the_same_name():
    before = numbered([("equal", "passed"), ("equal", "passed")])
    after = numbered([("equal", "failure"), ("equal", "passed")])
    assert differences(before, after) == ["equal: passed -> failure"]


def test_a_deleted_function_is_told_from_one_that_moved_or_shares_its_name():
    old = (
        "def a():\n    return 1\ndef a():\n    return 2\nclass B:\n    def a(self):\n        f()\n"
    )
    new = "def a():\n    return 2\nclass B:\n    pass\n"
    assert sorted(deleted_functions(old, new)) == [("B.a", range(7, 8)), ("a", range(2, 3))]
    assert deleted_functions("def a():\n    b = 1\n    f()\n", "\ndef a():\n    f()\n") == []


@pytest.mark.parametrize(
    ("toolchain", "output", "outcomes"),
    [
        (Script, "ok 1 - a\n  not ok 2 b\n", {"a": "passed", "b": "failure"}),
        (Script, "a.ts(3,1): error TS2304: No b.\n", {"a.ts: TS2304: No b.": "error"}),
        (Go, "--- PASS: A (0s)\nFAIL\tb [build failed]\n", {"A": "passed", "b": "fail"}),
        (Rust, "test a ... ok\ntest b (line 9) ... FAILED\n", {"a": "passed", "b": "failed"}),
    ],
)
def test_each_result_is_read_without_its_position(toolchain, output, outcomes, tmp_path):
    assert subject(toolchain).results(output, tmp_path) == outcomes


def test_plants_change_nothing_that_a_program_does(project):
    project.write("""
        import sys


        def double(value):
            if value:
                return value * 2
            return 0


        print(double(len(sys.argv)))
    """)
    planted = plant(subject(Python, "*.py"), project.root)
    assert len({one.word for one in planted}) == len(KINDS) * EACH_KIND
    assert all(one.word in project.read("main.py").lower() for one in planted)
    assert subprocess.check_output([sys.executable, "main.py"], cwd=project.root) == b"2\n"
