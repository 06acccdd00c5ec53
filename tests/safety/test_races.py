"""Seeded runs in which a user saves files at random moments, and a fault may strike as well."""

import os
import random
import re

import pytest

from support.faults import FAULTS, Fault, forked

MODULES = ("a", "b", "c")
LATER = (["scan"], ["undo"])
REMOVABLE = re.compile(rb"(?:def |import )\w+")
# In 474 the disk fills after a rollback is stuck. In 794 a file is saved twice during one write.
SHORT = {*range(6), 474, 794}
SEEDS = [pytest.param(n, marks=() if n in SHORT else pytest.mark.long) for n in range(1000)]


def module(name, standard):
    return (
        f"import {standard}\n\n\ndef live_{name}():\n    return 1\n\n\n"
        f"def dead_{name}():\n    return inner_{name}()\n\n\n"
        f"print(live_{name}())\nprint('{name}')\nprint(2)\n\n\n"
        f"def inner_{name}():\n    return {standard}.__name__\n"
    )


class User:
    """Adds a line of their own to a file: to what it holds, or to a buffer that is out of date."""

    def __init__(self, project, seed):
        self._root, self._random = project.root, random.Random(seed)
        self._notes = project.root.parent / "typed"
        self._notes.mkdir(exist_ok=True)
        self._eagerness = self._random.choice([0, 0.003, 0.02, 0.1])
        self._left = 4
        for path, text in project.files().items():
            if not (self._notes / path).exists():
                (self._notes / path).write_bytes(text)

    def __call__(self, access):
        # Most of the danger is in the few steps around the write of a source file.
        near = access.kind in ("trade", "check") or access.path.endswith((".swap", ".py"))
        if self._left and self._random.random() < self._eagerness * (4 if near else 0.2):
            self._left -= 1
            named = [name for name in MODULES if access.path.endswith(f"/{name}.py")]
            self._save(f"{self._random.choice(named or MODULES)}.py")

    def _save(self, path):
        file, line = self._root / path, b"print('mine %d')\n" % self._random.getrandbits(40)
        buffer = self._with(line, (self._notes / path).read_bytes())
        (self._notes / path).write_bytes(buffer)
        text = buffer if self._random.random() < 0.3 else self._with(line, file.read_bytes())
        if self._random.random() < 0.5:
            file.write_bytes(text)
        else:
            (self._notes / "new").write_bytes(text)
            os.replace(self._notes / "new", file)

    def _with(self, line, text):
        starts = [match.start() for match in re.finditer(rb"(?m)^\w", text)]
        at = self._random.choice([*starts, len(text)])
        return text[:at] + line + text[at:]

    def lost(self, files):
        return [
            line
            for name in MODULES
            for line in re.findall(rb"mine \d+", (self._notes / f"{name}.py").read_bytes())
            if not any(line in text for path, text in files.items() if path.startswith(name))
        ]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_line_of_the_users_is_lost_and_no_unverified_edit_goes_unnamed(project, seed):
    chance = random.Random(seed)
    project.write("#- main.py\nfrom a import live_a\nfrom b import live_b\nfrom c import live_c\n")
    project.append("main.py", "if __name__ == '__main__':\n    print(live_a, live_b, live_c)\n")
    for name, standard in zip(MODULES, ("os", "re", "json"), strict=True):
        project.write(f"#- {name}.py\n{module(name, standard)}")
    before, passed = project.files(), project.root.parent / "passed"
    passed.mkdir()
    # The check needs one piece of code that looks dead, and notes each tree that it passes.
    needed = chance.choice(["dead_a", "inner_b", "import json", "live_a"])
    check = f"cat *.py | grep -q '{needed}' && cat *.py > ../passed/$$"

    said, users = "", []
    for command in [["goal", "--no-model", "--check", check], *chance.choices(LATER, k=2)]:
        users.append(User(project, chance.random()))
        fault = Fault(chance.choice(FAULTS), int(chance.expovariate(1 / 70)))
        said += forked(project, command, users[-1], fault).said
    said += forked(project, ["scan"]).said

    files, verified = project.files(), [tree.read_bytes() for tree in passed.iterdir()]
    assert users[-1].lost(files) == [], said
    assert [path for path in files if path not in before and path not in said] == []
    named = " ".join(re.findall(r"unverified: .*|could not be rolled back.*", said))
    for path, text in before.items():
        compile(files[path], path, "exec")
        for gone in set(REMOVABLE.findall(text)) - set(REMOVABLE.findall(files[path])):
            assert path in named or any(gone not in tree for tree in verified), (gone, said)
