"""Compares two versions of a small workspace, each a string of files as in `annotated.py`."""

import pytest

from deburr.behaviour.compare import compare
from deburr.core.verdict import overall
from support.annotated import content, snapshot_of, split_files


def verdicts(old, new, name="main.py"):
    """A file that `new` does not list stays as it is."""
    was, now = (
        {name if path == "main.py" else path: text for path, text in split_files(one).items()}
        for one in (old, new)
    )
    before = snapshot_of(was)
    after = before.changed({path: content(path, text) for path, text in now.items()})
    assert not any(
        facts.problem for snapshot in (before, after) for facts in snapshot.facts.values()
    )
    return compare(before.code, after.code, list(now))


def check(verdict, old, new, name="main.py"):
    found = verdicts(old, new, name)
    assert found
    assert overall(found) == verdict, found
    return next((one.example for one in found if one.verdict == verdict), "")


def variants(text):
    """The cases of a text whose first part is the old code.

    Each further part starts with a line such as `== differs: a dropped await`, and is the new
    code. A line `-- old` starts other old code.
    """
    cases = []
    for group in text.split("\n-- old\n"):
        old, *parts = group.split("\n== ")
        for part in parts:
            title, _, new = part.partition("\n")
            verdict, _, name = title.partition(": ")
            cases.append(pytest.param(verdict, old + "\n", new + "\n", id=name))
    return cases
