"""The comparison is repeatable, and gives up on input that is too large."""

import os
import subprocess
import sys
from pathlib import Path

from support.behaviour import check

OLD = "def f(a, b):\n    if a['x'] in {'p', 'q', 'r'} and b.y:\n        send(a, b)\n    return a\n"


def test_the_example_is_the_same_in_every_process():
    new = OLD.replace("'q', ", "")
    program = f"from support.behaviour import check; print(check('differs', {OLD!r}, {new!r}))"
    examples = {
        subprocess.check_output(
            [sys.executable, "-c", program],
            cwd=Path(__file__).parents[1],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "123"
    }
    assert len(examples) == 1 and b"'q'" in examples.pop()


def test_a_huge_file_is_unknown():
    filler = "".join(f"def f{n}(a):\n    return a + {n}\n" for n in range(15_000))
    assert "large" in check("unknown", OLD + filler, OLD.replace("b.y", "b.z") + filler)


def test_deep_nesting_is_unknown():
    old = "def f(a):\n    return " + " + ".join(["a"] * 3000) + "\n"
    check("unknown", old, old.replace("return", "return 1 +"))
