"""Mistakes that depend on more than a function's own logic. None of them may be judged `same`."""

from pathlib import Path

import pytest

from deburr.core.verdict import overall
from support.behaviour import verdicts

# Each case is `=== LANGUAGE-NAME`, the old code, `--- new` and the new code.
CASES = dict(
    case.split("\n", 1)
    for case in Path(__file__).with_name("subtle_mistakes.txt").read_text().split("=== ")[1:]
)


@pytest.mark.parametrize("name", CASES)
def test_a_subtle_mistake_is_not_the_same(name):
    old, new = CASES[name].split("--- new\n")
    assert overall(verdicts(old, new, f"main.{name.partition('-')[0]}")) != "same"
