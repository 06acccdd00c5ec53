"""How a language's projects are set up and tested. Nothing that they need lies in the project."""

import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.rust_subjects import use_debian_crates
from benchmarks.safety.comparing import PASSED, numbered
from benchmarks.subject import debian_dependencies, run, unpack_debian


@dataclass(frozen=True)
class Subject:
    name: str
    # A function of `releases.py`, and what it fetches.
    registry: Callable[[str, Path], Path]
    release: str
    # Globs of the production files that get plants, with spaces between them.
    sources: str
    # The test runner's arguments.
    tests: str = ""
    # Packages that the tests need, beside the project's own dependencies.
    needs: str = ""
    # Nobody can import it, so its unused public names are dead too.
    application: bool = False
    # Shell commands for what its tests leave out. Each counts as one more test.
    demos: tuple[str, ...] = ()

    def root(self, folder):
        return folder / self.name

    def variables(self, folder):
        return {}


class Python(Subject):
    """`tests` goes to pytest."""

    language = "python"

    def install(self, folder):
        root, python = self.root(folder), folder / "venv/bin/python"
        run(sys.executable, "-m", "venv", folder / "venv")
        itself = () if self.application else ("--editable", root)
        tools = ("pytest==8.3.5", "coverage==7.6.12")
        run(python, "-m", "pip", "--quiet", "install", *itself, *tools, *self.needs.split())

    def variables(self, folder):
        return {"PATH": f"{folder}/venv/bin:{os.environ['PATH']}", "PYTHONHASHSEED": "0"}

    def command(self, launcher="python"):
        options = "-q -p no:cacheprovider --continue-on-collection-errors --junitxml ../junit.xml"
        return f"rm -f ../junit.xml; {launcher} -m pytest {options} {self.tests}"

    def results(self, output, folder):
        report = folder / "junit.xml"
        cases = ElementTree.parse(report).iter("testcase") if report.exists() else ()
        return numbered(
            (f"{case.get('classname')}::{case.get('name')}", _junit_outcome(case)) for case in cases
        )


def _junit_outcome(case):
    tags = (child.tag for child in case)
    return next((tag for tag in tags if tag in ("failure", "error", "skipped")), PASSED)


class Script(Subject):
    """JavaScript or TypeScript. `tests` is a whole command, which prints TAP or is `tsc`."""

    language = "typescript"

    def install(self, folder):
        manifest = json.loads((self.root(folder) / "package.json").read_text())
        packages = [f"{name}@{range_}" for name, range_ in manifest.get("dependencies", {}).items()]
        options = ("--prefix", folder, "--ignore-scripts", "--no-audit")
        run("npm", "install", *options, *packages, *self.needs.split())

    def variables(self, folder):
        return {"PATH": f"{folder}/node_modules/.bin:{os.environ['PATH']}"}

    def command(self):
        return self.tests

    def results(self, output, folder):
        points = re.findall(r"(?m)^\s*(ok|not ok) \d+ (?:- )?(.*?)(?: # time=.*)?$", output)
        errors = re.findall(r"(?m)^(\S+)\(\d+,\d+\): error (TS.*)", output)
        return numbered(
            [(name, PASSED if mark == "ok" else "failure") for mark, name in points]
            + [(f"{path}: {message}", "error") for path, message in errors]
        )


class Go(Subject):
    """`needs` names Debian's packages of libraries, and `tests` goes to `go test`."""

    language = "go"

    def install(self, folder):
        module = re.search(r"(?m)^module (\S+)", (self.root(folder) / "go.mod").read_text())[1]
        needed = debian_dependencies("golang-", *self.needs.split())
        unpack_debian(folder / "debian", *(name for name in needed if name.endswith("-dev")))
        link = folder / "gopath/src" / module
        link.parent.mkdir(parents=True)
        link.symlink_to(self.root(folder))
        (folder / "module").write_text(module)

    def variables(self, folder):
        return {
            "GO111MODULE": "off",
            "CGO_ENABLED": "0",
            "GOPATH": f"{folder}/gopath:{folder}/debian/usr/share/gocode",
            "GOCACHE": str(folder.parent / "go-build"),
        }

    def command(self):
        return f'cd "../gopath/src/$(cat ../module)" && go test -vet=off -count=1 -v {self.tests}'

    def results(self, output, folder):
        marks = re.findall(r"(?m)^\s*--- (PASS|FAIL|SKIP): (\S+)", output)
        packages = re.findall(r"(?m)^(ok|FAIL) *\t(\S+)", output)
        return numbered(
            (name, PASSED if mark in ("PASS", "ok") else mark.lower())
            for mark, name in marks + packages
        )


class Rust(Subject):
    """`needs` names Debian's packages of crates, and `tests` goes to `cargo test`."""

    language = "rust"

    def install(self, folder):
        use_debian_crates(folder, *debian_dependencies("librust-", *self.needs.split()))
        # It pins versions that Debian may not have.
        (self.root(folder) / "Cargo.lock").unlink(missing_ok=True)

    def variables(self, folder):
        return {"RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))}

    def command(self):
        return f"cargo test --offline --no-fail-fast {self.tests}"

    def results(self, output, folder):
        marks = re.findall(r"(?m)^test (.+?)(?: \(line \d+\))? \.\.\. (\w+)", output)
        return numbered((name, PASSED if mark == "ok" else mark.lower()) for name, mark in marks)
