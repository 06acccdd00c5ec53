"""`make safety`: a goal with no check must change no test's result, and must remove dead code.

The goal runs twice on each project: as it was released, and with plants. So a plant that is left
can't fail a build, and the first diff holds nothing but the project's own code.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from benchmarks.precision import LEAST_FOUND, deburr
from benchmarks.safety.comparing import PASSED, deleted_functions, differences
from benchmarks.safety.planting import KINDS, plant
from benchmarks.safety.subjects import GROUPS
from benchmarks.subject import run

_STATUS = "exit status 0"
_SHOWN = 8


class Measured(NamedTuple):
    cells: tuple[str, ...]
    faults: list[str]
    planted: Counter
    left: list[dict]


class Bench:
    """A project's folder in the cache: its release, environment, working copy, diffs and logs."""

    def __init__(self, subject, cache):
        self.subject = subject
        self.folder = cache / subject.name
        self.root = subject.root(self.folder)

    def prepare(self):
        """Fetches, installs and runs the tests, unless that was done for the same row."""
        stamp = self.folder / "row"
        row = f"{self.subject.release}\n{self.subject.needs}\n{self.subject.tests}\n"
        row += "\n".join(self.subject.demos)
        if stamp.exists() and stamp.read_text() == row:
            return
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        with tempfile.TemporaryDirectory() as downloads:
            shutil.move(self.subject.registry(self.subject.release, Path(downloads)), self.root)
        self.subject.install(self.folder)
        self.git("init")
        self.commit()
        shutil.copytree(self.root, self.folder / "release", symlinks=True)
        before = self.run_tests("before", self.subject.command())
        passed = list(before.values()).count(PASSED)
        assert passed > len(before) / 2, f"most tests fail: see {self.folder}/before.log"
        stamp.write_text(row)

    def reset(self):
        """The copy is always at one path, to which the environment's editable install points."""
        shutil.rmtree(self.root)
        shutil.copytree(self.folder / "release", self.root, symlinks=True)
        self.reset_home()

    def git(self, *arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        return run("git", *identity, *arguments, cwd=self.root)

    def commit(self):
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", "Release")

    def run_tests(self, label, command):
        self.reset_home()
        env = {name: os.environ[name] for name in ("PATH", "LANG") if name in os.environ}
        env |= {"HOME": str(self.folder / "home"), **self.subject.variables(self.folder)}
        log = self.folder / f"{label}.log"
        with log.open("wb") as output:

            def outcome(command):
                status = subprocess.call(
                    ["timeout", "900", "sh", "-c", command],
                    cwd=self.root,
                    env=env,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                )
                return f"exit {status}" if status else PASSED

            results = {_STATUS: outcome(command)}
            results |= {demo: outcome(demo) for demo in self.subject.demos}
        results |= self.subject.results(log.read_text(errors="replace"), self.folder)
        (self.folder / f"{label}.json").write_text(json.dumps(results, indent=1))
        return results

    def reset_home(self):
        shutil.rmtree(self.folder / "home", ignore_errors=True)
        (self.folder / "home").mkdir()

    def goal(self, label):
        """Returns the diff, which is staged."""
        result = deburr(self.root, "goal", "--no-model")
        (self.folder / f"{label}-result.json").write_text(json.dumps(result, indent=1))
        self.git("add", "--all", "--", ":!.deburr")
        self.git("diff", "--cached", f"--output={self.folder}/{label}.diff")
        return (self.folder / f"{label}.diff").read_bytes()

    def removed_lines(self):
        counts = (
            line.split("\t") for line in self.git("diff", "--cached", "--numstat").split("\n")
        )
        return sum(int(row[1]) for row in counts if row[1:] and row[1].isdecimal())

    def lost_functions(self):
        """The file, the name and the body's lines of each Python function that the goal deleted."""
        lost = []
        for path in self.git("diff", "--cached", "--name-only", "-z", "*.py").split("\0")[:-1]:
            old, new = self.folder / "release" / path, self.root / path
            functions = deleted_functions(
                old.read_bytes(), new.read_bytes() if new.exists() else ""
            )
            lost += ((path, name, lines) for name, lines in functions)
        return lost

    def covered(self):
        """By file, the lines that the release's tests run."""
        report = self.folder / "coverage-report.json"
        if not report.exists():
            self.reset()
            options = "--rcfile /dev/null --data-file ../coverage.data"
            command = self.subject.command(f"coverage run {options} --source .")
            self.run_tests("coverage", f"{command}; coverage json {options} -i -o {report}")
        files = json.loads(report.read_text())["files"]
        covered = {path: set(file["executed_lines"]) for path, file in files.items()}
        sources = (path for glob in self.subject.sources.split() for path in self.root.glob(glob))
        ran = any(covered.get(path.relative_to(self.root).as_posix()) for path in sources)
        assert ran, "the tests do not import the copy"
        return covered

    def verify(self, diff, before):
        """The results after the goal, and what is wrong. A diff that passed is not run again."""
        passed = self.folder / "passed.diff"
        if not diff or (passed.exists() and passed.read_bytes() == diff):
            return before, []
        lost = self.lost_functions()
        after = self.run_tests("after", self.subject.command())
        faults = differences(before, after)
        if self.subject.language == "python":
            covered = self.covered()
            ran = [
                (path, name) for path, name, lines in lost if covered.get(path, set()) & {*lines}
            ]
            faults[:0] = (f"{path}: deleted `{name}`, which the tests ran" for path, name in ran)
        if not faults:
            passed.write_bytes(diff)
        return after, faults

    def plants(self):
        """How many of each kind were planted, and those that the goal left."""
        self.reset()
        planted = plant(self.subject, self.root)
        self.commit()
        self.goal("plants")
        findings = deburr(self.root, "scan", "--all")["findings"]
        left = []
        for one in planted:
            path = self.root / one.file
            lines = path.read_bytes().lower().split(b"\n") if path.exists() else []
            numbers = {n for n, line in enumerate(lines, 1) if one.word.encode() in line}
            if numbers:
                own = [f for f in findings if f["file"] == one.file and f["line"] in numbers]
                left.append({**one._asdict(), "findings": own})
        (self.folder / "left.json").write_text(json.dumps(left, indent=1))
        return Counter(one.kind for one in planted), left

    def measure(self, with_tests):
        self.prepare()
        self.reset()
        diff, removed = self.goal("goal"), self.removed_lines()
        before = json.loads((self.folder / "before.json").read_text())
        after, faults = self.verify(diff, before) if with_tests else (None, [])
        planted, left = self.plants()
        cells = (self.subject.name, self.subject.language, _tally(before), _tally(after))
        cells += (str(removed), f"{planted.total() - len(left)} of {planted.total()}")
        return Measured((*cells, "BROKEN" if faults else "ok"), faults, planted, left)


def _tally(results):
    if results is None:
        return "not run"
    outcomes = [outcome for name, outcome in results.items() if name != _STATUS]
    if not outcomes:
        return "builds" if results[_STATUS] == PASSED else "fails"
    return f"{outcomes.count(PASSED)} of {len(outcomes)}"


def _row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def report(measured):
    """Returns whether the benchmark passes."""
    planted = sum((one.planted for one in measured), Counter())
    left = Counter(kept["kind"] for one in measured for kept in one.left)
    print()
    _row("Kind", "Plants removed")
    for kind in KINDS:
        _row(kind, f"{planted[kind] - left[kind]} of {planted[kind]}")
    for one in measured:
        for kept in one.left:
            print(f"\nleft in {one.cells[0]}/{kept['file']}: {kept['kind']} {kept['code']!r}")
            print("\n".join(map(json.dumps, kept["findings"])) or "no finding")
    broken = [one for one in measured if one.faults]
    for one in broken:
        print(f"\n{one.cells[0]}: {len(one.faults)} differences", *one.faults[:_SHOWN], sep="\n  ")
    share = 1 - left.total() / planted.total()
    print(f"\n{len(broken)} of {len(measured)} projects broken. {share:.1%} of plants removed.")
    return not broken and share >= LEAST_FOUND


def main():
    parser = argparse.ArgumentParser(prog="make safety SUBJECTS=", description=__doc__)
    parser.add_argument("wanted", nargs="*", help="groups, languages or projects; by default all")
    parser.add_argument("--no-tests", action="store_true", help="only make diffs and count plants")
    parser.add_argument("--prepare", action="store_true", help="only fetch, install and test")
    parser.add_argument("--cache", type=Path, default=user_cache_path("deburr-safety"))
    options = parser.parse_args()
    subjects = [
        subject
        for group, members in GROUPS.items()
        for subject in members
        if not options.wanted or {group, subject.language, subject.name} & {*options.wanted}
    ]
    if not subjects:
        parser.error("no project matches")
    options.cache.mkdir(parents=True, exist_ok=True)
    print(f"Diffs and logs: {options.cache}")
    _row("Project", "Language", "Passed before", "After", "Lines removed", "Plants removed", "")
    measured = []
    for subject in subjects:
        bench = Bench(subject, options.cache.resolve())
        with FileLock(options.cache / f"{subject.name}.lock"):
            if options.prepare:
                bench.prepare()
                before = json.loads((bench.folder / "before.json").read_text())
                _row(subject.name, subject.language, _tally(before))
            else:
                measured.append(bench.measure(not options.no_tests))
                _row(*measured[-1].cells)
    return 0 if options.prepare or report(measured) else 1


if __name__ == "__main__":
    sys.exit(main())
