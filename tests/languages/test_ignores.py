import random

import pytest
from pathspec import GitIgnoreSpec

from deburr.languages.ignores import ignore_verdicts

NAMES = ["a", "ab", ".a", "b.py", "b.pyc", "a b", "#a", "!a", "[a]", "é"]
PARTS = ["a", "ab", "b", ".", ".py", "é", "*", "**/", "?", "/", "[ab]", "[!a]", "[]a]"]
ESCAPES = ["\\ b", "\\#", "\\!", "\\[a]"]


def pattern(chance):
    middle = chance.choices(PARTS + ESCAPES, k=chance.randint(1, 3))
    return "".join([chance.choice(["", "", "!", "#"]), *middle, chance.choice(["", "", " "])])


@pytest.mark.parametrize("seed", range(5))
def test_trying_only_the_likely_patterns_changes_no_verdict(seed):
    chance, seen = random.Random(seed), set()
    for _ in range(100):
        lines = [pattern(chance) for _ in range(5)]
        every, verdict = GitIgnoreSpec.from_lines(lines), ignore_verdicts("\n".join(lines))
        for _ in range(40):
            path = "/".join(chance.choices(NAMES, k=chance.randint(1, 3))) + chance.choice(
                ["", "/"]
            )
            assert verdict(path) is every.check_file(path).include, (lines, path)
            seen.add(verdict(path))
    assert seen == {True, False, None}


def test_a_malformed_line_is_passed_over():
    verdict = ignore_verdicts("a\\\r\n!\r\n[z-a]\r\nb/\r\n")
    assert [verdict(path) for path in ("a", "b/", "b/a")] == [None, True, True]
