"""Seeded damage to all that deburr parses itself. Each gives a result or one of deburr's errors."""

import json
import random
from contextlib import suppress
from textwrap import indent

import pytest

from deburr.agents.protocol import read_call
from deburr.cli.main import main
from deburr.core.errors import DeburrError, RefusedError
from deburr.core.finding import Fix
from deburr.fix.merge import Mode, merge
from deburr.fix.proposals import propose_mechanically
from deburr.goal.schedule.timing import is_timing, read_timing
from deburr.model.reply import changes_in
from deburr.workspace.config import read_settings
from deburr.workspace.disk import Disk
from support.annotated import GUARD, snapshot_of
from support.projects import CHAIN

NOW = 1_900_000_000
SPLINTERS = [
    *"\0\n\r\t\f\\\"'`[](){}*/-,=#!:?.\u2028\ufeff😀٣²",
    "9" * 30,
    "-1",
    "nan",
    "**",
    "```",
]
ODD_VALUES = [None, -1, 1e308, 10**30, "", "../../x", "\x1b[2J", [], {}, [[]], True, "\ud800"]
CONFIG = """
exclude = ["build/", "**/*.gen.py"]
entry-points = ["main.py", "tools:greet", "src/{a,b}/*.py"]
layers = ["main.py", ["tools.py"]]
zones.test = ["checks/**"]
tiers.dead-code = 3
thresholds.nesting = 4
projects."apps/*" = "library"
[[conventions]]
names = ["on_*"]
[[overrides]]
paths = ["tools.py"]
disable = ["complexity"]
"""


@pytest.fixture(params=[1, pytest.param(40, marks=pytest.mark.long)], ids=["short", "long"])
def seeds(request):
    """Gives about so many random generators, each with its own seed."""
    return lambda count: map(random.Random, range(count * request.param))


def damaged(chance, text):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 0, 1, 1, 4, 30])
        text = text[:start] + chance.choice([*SPLINTERS, "", text[start:end] * 2]) + text[end:]
    return text


def with_an_odd_value(chance, value):
    if not value or not isinstance(value, dict | list) or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = with_an_odd_value(chance, value[key])
    return value


def test_timings(seeds):
    for chance in seeds(1000):
        text = chance.choice(
            ["15m", "1h30m", "*/5 9-17 L * MON#2", "at 9:30", "at 2031-01-01T09:00Z"]
        )
        with suppress(DeburrError):
            is_timing(text := damaged(chance, text))
            assert read_timing(text, NOW).first(NOW) >= NOW


def test_model_replies(seeds):
    reply = (
        "EDIT a.py\n```\nold\n```\n```\nnew\n```\nREWRITE b.py f\n```python\ndef f(): ...\n```\n"
    )
    for chance in seeds(1000):
        with suppress(RefusedError):
            assert changes_in(damaged(chance, reply))


def test_hook_calls(seeds, project):
    for chance in seeds(300):
        edit = {"file_path": "a", "edits": [{"old_string": "a", "new_string": "b"}]}
        call = {
            "hook_event_name": "Stop",
            "tool_input": edit,
            "tool_response": {"originalFile": ""},
        }
        with suppress(ValueError):
            read = read_call(json.dumps(with_an_odd_value(chance, call)).encode())
            knows_earlier, text = read.earlier_text(project.root)
            assert knows_earlier or text is None


@pytest.mark.parametrize(
    ("path", "code"), [("a.py", "import os  #"), ("a.ts", "import a from 'a' //")]
)
def test_ignore_comments(seeds, path, code):
    for chance in seeds(30):
        comment = damaged(chance, " deburr: ignore[unused-import, dead-code] a reason")
        snapshot = snapshot_of({path: f"{code}{comment}\n"})
        assert "analysed" not in snapshot.facts[path].problem
        assert not snapshot.detections[path].crashed


def test_config(seeds, project):
    project.write(CHAIN)
    for chance in seeds(80):
        (project.root / "deburr.toml").write_text(damaged(chance, CONFIG))
        with suppress(DeburrError):
            snapshot = Disk(project.root, read_settings(project.root), use_cache=False).refresh()
            assert not any(detection.crashed for detection in snapshot.detections.values())


def test_stored_state(seeds, project, capsys, monkeypatch):
    def deburr(command):
        return main(["-C", str(project.root), *command.split()])

    monkeypatch.setattr("signal.signal", lambda *_: None)
    project.write(CHAIN)
    deburr("scan --format json")
    deburr(f"wontfix {json.loads(capsys.readouterr().out)['findings'][-1]['id']} --reason meant")
    deburr("goal --no-model --max-turns 1")
    stored = {file: file.read_text() for file in sorted(project.root.rglob(".deburr/**/*.json"))}
    sources = project.files()
    for chance in seeds(12):
        for file, text in stored.items():
            file.write_text(text)
        file = chance.choice(list(stored))
        odd = json.dumps(with_an_odd_value(chance, json.loads(stored[file])))
        file.write_text(odd if chance.random() < 0.8 else damaged(chance, stored[file]))
        for command in (
            "scan --all",
            chance.choice(["status", "plan", "next", "runs --diff", "report"]),
        ):
            assert deburr(command) in (0, 2)
        assert "\x1b" not in capsys.readouterr().out
        assert project.files() == sources


def test_a_rollback_never_takes_a_line_of_the_users(seeds):
    def edited(chance, lines, mark):
        lines = list(lines)
        for number in range(chance.randint(1, 3)):
            at = chance.randrange(len(lines) + 1)
            lines[at : at + chance.randint(0, 2)] = [b"%s %d\n" % (mark, number)] * chance.randint(
                0, 1
            )
        return lines

    for chance in seeds(1000):
        old = [chance.choice([b"\n", b"}\n", b"line %d\n" % number]) for number in range(20)]
        written = edited(chance, old, b"ours")
        current = edited(chance, chance.choice([old, written, written]), b"theirs")
        merged = merge(*map(b"".join, (written, old, current)), Mode.ROLLBACK)
        lines = merged.text.splitlines(keepends=True)
        assert all(line in lines for line in current if b"theirs" in line)
        assert merged.has_conflict or b"ours" not in merged.text


LEAVES = [
    *("import os", "import re, sys", "from json import (dumps,\n    loads)", "spare = 1"),
    *("spare: int = 2; print(3)", "print(sys.argv); import csv", "spare = other = len('a')"),
    *("breakpoint()", "raise ValueError\nprint('never')", "print('used')  # a note"),
    *("if len(''): import abc", "spare = \\\n    4", "def _inner(): return 1"),
]
BLOCKS = [
    "def _f{0}():\n{1}",
    "def g{0}():\n{1}\ng{0}()",
    "class _C{0}:\n{1}",
    "if len(''):\n{1}\nelse:\n{2}",
    "try:\n{1}\nexcept OSError:\n{2}\nfinally:\n{1}",
    "for _ in '':\n{1}\n    continue\n{2}",
    "match len(''):\n    case 1:\n{3}",
]


def program(chance, depth):
    def statement():
        if not depth or chance.random() < 0.4:
            return chance.choice(LEAVES)
        one, two = (indent(program(chance, depth - 1), "    ") for _ in range(2))
        return chance.choice(BLOCKS).format(chance.getrandbits(30), one, two, indent(one, "    "))

    return chance.choice(["\n", "\n\n"]).join(statement() for _ in range(chance.randint(1, 3)))


def test_every_mechanical_fix_leaves_valid_syntax_and_settles(seeds):
    for chance in seeds(40):
        text = (program(chance, 2) + GUARD).replace("\n", chance.choice(["\n", "\r\n"]))
        snapshot = snapshot_of({"main.py": text}, also=["debug-leftover"])
        for _ in range(10):
            compile(snapshot.sources["main.py"].data, text, "exec")
            found = (finding for finding in snapshot.findings if finding.actionable)
            if not (fixable := [f for f in found if f.unattended_fix is Fix.MECHANICAL]):
                break
            # No gate stands between the fix and this test.
            snapshot = propose_mechanically(snapshot, fixable).after
        assert not fixable, text
