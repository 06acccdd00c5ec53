"""Seeded walks through edits, moves and decisions, each step held against a cold scan."""

import random
import shutil
from dataclasses import dataclass, field

import pytest

from deburr.ledger.ledger import read_ledger
from deburr.tracking import plan as planning
from deburr.tracking.scan import decline, open_disk, reopen, scan
from support.ledgers import TANGLED


@dataclass
class Fault:
    """Its number is in its code, and stays through every rename and move."""

    number: int
    kind: str
    name: str
    present: bool = True

    def code(self):
        words = " ".join(f"word{self.number}x{n}" for n in range(12))
        if self.kind == "import":
            return f"import module{self.number}\n"
        if self.kind == "dead":
            return f"def {self.name}():\n    return len('{words}')\n"
        return TANGLED.format(name=self.name).replace("shipped", words) + f"print({self.name})\n"

    @property
    def symbol(self):
        return f"module{self.number}" if self.kind == "import" else self.name


@dataclass
class Module:
    path: str
    faults: list[Fault] = field(default_factory=list)
    blank_lines: int = 0
    indent: str = "    "
    broken: bool = False

    def code(self, number):
        body = "".join(fault.code() for fault in self.faults if fault.present)
        own = " ".join(f"own{number}x{n}" for n in range(60))
        text = (
            "\n" * self.blank_lines
            + f"def own():\n    print('{own}')\n{body}"
            # It can't be parsed, and is no certain error, which would add debt of its own.
            + "%reload\n" * self.broken
        )
        return text.replace("    ", self.indent)


class Walk:
    def __init__(self, root, seed):
        self.root, self.random, self.numbers = root, random.Random(seed), iter(range(10_000))
        self.modules = {n: Module(f"pack{n % 2}/mod{n}.py") for n in range(4)}
        # By the number of a fault: its id, whether it is declined, and the order given by hand.
        self.ids, self.declined, self.placed = {}, set(), []
        for _ in range(8):
            self.add()
        self.save()
        self.restart()

    def save(self):
        for file in self.root.glob("*/*.py"):
            file.unlink()
        for number, module in self.modules.items():
            (self.root / module.path).parent.mkdir(exist_ok=True)
            (self.root / module.path).write_text(module.code(number))
        names = [module.path[:-3].replace("/", ".") for module in self.modules.values()]
        uses = "".join(f"import {name}\n{name}.own()\n" for name in names)
        (self.root / "main.py").write_text(f"{uses}if __name__ == '__main__':\n    print()\n")

    def module(self):
        """No scan can follow what happens inside a file that it can't parse."""
        sound = [module for module in self.modules.values() if not module.broken]
        return self.random.choice(sound) if sound else Module("")

    def faults(self):
        return [fault for module in self.modules.values() for fault in module.faults]

    def add(self):
        number, faults = next(self.numbers), self.module().faults
        kind = self.random.choice(["import", "dead", "tangle"])
        faults.insert(self.random.randint(0, len(faults)), Fault(number, kind, f"work{number}"))

    def fix_or_bring_back(self):
        for fault in self.random.sample(faults := self.module().faults, min(len(faults), 1)):
            fault.present = not fault.present

    def rename(self):
        for fault in [fault for fault in self.module().faults if fault.present][:1]:
            fault.name = f"task{next(self.numbers)}"

    def reformat(self):
        module = self.module()
        module.blank_lines, module.indent = (
            self.random.randrange(5),
            self.random.choice(["\t", "  "]),
        )

    def move(self):
        self.module().path = f"pack{self.random.randrange(4)}/mod{next(self.numbers) + 10}.py"

    def delete(self):
        if len(self.modules) > 2:
            del self.modules[self.random.choice(list(self.modules))]

    def break_or_mend(self):
        module = self.random.choice(list(self.modules.values()))
        module.broken = not module.broken

    def _some_fault(self):
        known = [f.number for f in self.module().faults if f.present and f.number in self.ids]
        return self.random.sample(known, min(len(known), 1))

    def wontfix_or_reopen(self):
        for number in self._some_fault():
            if number in self.declined:
                reopen(self.disk, self.ids[number])
            else:
                decline(self.disk, self.ids[number], "by chance")
            self.declined ^= {number}

    def reorder(self):
        for number in set(self._some_fault()) - self.declined:
            planning.reorder(self.disk, self.ids[number])
            self.placed = [number, *(other for other in self.placed if other != number)]

    def restart(self):
        self.disk = open_disk(self.root)

    def step(self):
        steps = [self.add, self.rename, self.reformat, self.move, self.reorder, self.restart]
        steps += [self.fix_or_bring_back, self.wontfix_or_reopen, self.break_or_mend]
        step = self.random.choice([*steps * 3, self.delete])
        step()
        self.save()
        return step.__name__

    def expected_status(self, module, fault):
        if not fault.present:
            return "resolved"
        return "stale" if module.broken else "wontfix" if fault.number in self.declined else "open"

    def check(self, report):
        by_id = {finding.id: finding for finding in report.findings}
        assert len(by_id) == len(report.findings)
        seen = {f.symbol: f.id for f in report.findings if f.status in ("open", "wontfix")}
        for module in self.modules.values():
            for fault in module.faults:
                if fault.present and not module.broken:
                    assert (
                        self.ids.setdefault(fault.number, seen[fault.symbol]) == seen[fault.symbol]
                    )
                if fault.number in self.ids:
                    found = by_id[self.ids[fault.number]]
                    assert found.status == self.expected_status(module, fault), found
        owed = {self.ids.get(fault.number) for fault in self.faults() if fault.present}
        assert {f.id for f in report.findings if f.shown and f.status != "resolved"} <= owed

        queue = [finding.id for finding in report.actionable]
        placed = [self.ids[number] for number in self.placed if self.ids[number] in queue]
        assert queue[: len(placed)] == placed
        items = {item.id: item.status for item in report.ledger.plan.items}
        assert all(items[key] == "todo" for key in queue)
        assert all((by_id[key].status == "resolved") == (items[key] == "done") for key in items)
        assert report.debt.lenient <= report.debt.strict
        assert read_ledger(self.root).state == report.ledger.state


def as_seen(report):
    present = (f for f in report.findings if f.status in ("open", "wontfix"))
    return sorted((f.file, f.line, f.detector, f.message, f.impact, f.status) for f in present)


def cold_scan(root, clone):
    shutil.rmtree(clone, ignore_errors=True)
    private = shutil.ignore_patterns("state.json", "plan.json", "cache", "score-*")
    return scan(open_disk(shutil.copytree(root, clone, ignore=private), use_cache=False))


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 40))]
)
def test_a_walk_keeps_the_invariants_and_agrees_with_a_cold_scan(project, tmp_path, seed):
    walk = Walk(project.root, seed)
    walk.check(before := scan(walk.disk))
    for _ in range(40):
        step = walk.step()
        walk.check(after := scan(walk.disk))
        cold = cold_scan(project.root, tmp_path / "clone")
        assert as_seen(after) == as_seen(cold) and after.debt.lenient == cold.debt.lenient, step
        if step not in ("add", "fix_or_bring_back", "delete"):
            assert after.debt.strict == before.debt.strict, step
        before = after
