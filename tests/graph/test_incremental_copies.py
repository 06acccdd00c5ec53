"""Copies, versions and clutter after any change equal those of a cold scan."""

import random

import pytest

from deburr.clones import table
from support.annotated import ALWAYS_ON, GUARD, content, snapshot_of
from support.copies import ACROSS, REPORT, TOTAL

PATHS = [
    *("shop.py", "shop_v2.py", "shop_new.py", "bills.py", "lib/a.py", "lib/b.py", "lib_old/a.py"),
    *("lib/old/b.py", "tests/test_shop.py", "main.py", "a.bak", "DONE.md", "FIXES.md", "STATUS.md"),
]
NAMES = ["total", "total_v2", "total_new", "report", "report_old", "other"]
USES = ["import shop", "from shop_v2 import total", "from lib import a", "from bills import *", ""]


def function(rng):
    head, *lines = rng.choice([TOTAL, TOTAL, REPORT]).splitlines(keepends=True)
    extra = ["", "", f"    note{rng.randrange(9)}(1)\n", REPORT.partition("\n")[2]]
    body = "".join(lines).replace("1)", f"{rng.randrange(3)})") + rng.choice(extra)
    return f"def {rng.choice(NAMES)}{head[head.index('(') :]}{body}"


def text_of(parts):
    return "\n".join(parts) + GUARD * (len(parts) % 2)


@pytest.mark.parametrize("seed", range(4))
def test_random_changes(seed, monkeypatch):
    monkeypatch.setattr(table, "_MAX_RECENT", 60)
    rng, files, seen = random.Random(seed), {}, set()
    snapshot = empty = snapshot_of({}, ACROSS, disable=tuple(ALWAYS_ON))
    for _ in range(60):
        paths = rng.sample(PATHS, rng.choice([1, 1, 3]))
        for path in paths:
            parts = files.setdefault(path, [])
            use = f"{rng.choice(USES)}\n{rng.choice(NAMES)}\n"
            added = rng.choice([[], [use], [function(rng)], [function(rng)], ["\n"]])
            at = rng.randrange(len(parts) + 1)
            parts[at : at + (len(parts) > 2)] = added
            if rng.random() < 0.08:
                del files[path]
        snapshot = snapshot.changed(
            {p: content(p, text_of(files[p])) if p in files else None for p in paths}
        )
        assert snapshot.findings == empty.changed(snapshot.contents).findings
        assert not any(detection.crashed for detection in snapshot.detections.values())
        seen |= {finding.detector for finding in snapshot.findings}
    assert seen >= set(ACROSS)
