"""Runs a command, and reads the result of each test from the JUnit XML that it writes."""

import os
import re
import shlex
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree import ElementTree

from deburr.core.stop import Stop
from deburr.fix.checks import pytest_plugin
from deburr.fix.checks.shell import Shell
from deburr.ledger.marks import short_hash
from deburr.system.process import without_keys
from deburr.system.storage import changed_ns
from deburr.workspace.redaction import MASK, known_secrets, redacted

# Where Maven, Gradle, sbt, nextest and jest-junit write theirs.
_USUAL_REPORTS = (
    *("junit.xml", "target/nextest/*/junit.xml"),
    *(
        f"{module}{folder}/*.xml"
        for module in ("", "*/")
        for folder in ("target/surefire-reports", "target/test-reports", "build/test-results/*")
    ),
)
_NAMED_REPORT = re.compile(r"""[^\s='"]+\.xml\b""")
# A case's parameters may hold an address or a time, which differs from run to run.
_PARAMETERS = re.compile(r"\[.*\]$", re.DOTALL)
_LONGEST_DETAIL = 1500
_FROM_CACHE = re.compile(r"(?i)up.to.date|from.(?:the )?cache|cache hit|full turbo|\(cached\)")
_PLUGIN = "deburr_pytest_plugin"


@dataclass(frozen=True)
class CheckResults:
    # None if the command ran out of time.
    status: int | None
    output: str
    # The number of passing cases of each test, and the message of each failing case.
    passed: Counter[str] = field(default_factory=Counter)
    failed: dict[str, str] = field(default_factory=dict)
    # The results in report files that this run did not rewrite.
    unchanged: "CheckResults | None" = None
    # From the plugin: pytest left tests unrun; pytest was made to exit 0 despite failures.
    pytest_stopped: bool = False
    pytest_kept_going: bool = False

    def after(self, before: "CheckResults") -> "CheckResults":
        """Adds the earlier results of the tests that a caching runner did not run again."""
        if self.status != 0:
            return self
        replayed = not (self.passed or self.failed) and _FROM_CACHE.search(self.output)
        standing = before if replayed else self.unchanged or CheckResults(0, "")
        passed = self.passed + ((before.passed - self.passed) & standing.passed)
        still_red = {
            name: message for name, message in before.failed.items() if name in standing.failed
        }
        return replace(self, passed=passed, failed=still_red | self.failed)


def without_parameters(case: str) -> str:
    """The name of a parametrised test, given one of its cases."""
    return _PARAMETERS.sub("", case)


def run_tests(shell: Shell, command: str, stop: Stop, *, tolerant: bool = False) -> CheckResults:
    """With `tolerant`, pytest runs every test, and exits 0 if its report explains all failures."""
    # On Windows, a check that was just killed may still have a report open.
    with tempfile.TemporaryDirectory(prefix="deburr-", ignore_cleanup_errors=True) as scratch:
        variables = _ask_for_reports(Path(scratch), {**os.environ, **shell.environment})
        variables["DEBURR_PYTEST_TOLERANT"] = "1" if tolerant else ""
        earlier = _reports(shell.folder, command)
        ran = replace(shell, environment={**shell.environment, **variables}).run(command, stop)
        now = _reports(shell.folder, command)
        unchanged = {file for file, _ in now.items() & earlier.items()}
        written = {*Path(scratch).glob("*.xml"), *now} - unchanged
        results = _read(written, CheckResults(ran.status, ran.output), shell.folder)
        marks = {file.suffix for file in Path(scratch).iterdir()}
        return replace(
            results,
            unchanged=_read(unchanged, CheckResults(0, ""), shell.folder),
            pytest_stopped=pytest_plugin.UNFINISHED in marks,
            pytest_kept_going=pytest_plugin.KEPT_GOING in marks,
        )


def _ask_for_reports(scratch: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """The environment that asks for JUnit reports.

    The plugin is loaded as an entry point, so a pytest with its own PYTHONPATH still starts.
    """
    about = scratch / f"{_PLUGIN}-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {_PLUGIN}\nVersion: 1\n")
    (about / "entry_points.txt").write_text(f"[pytest11]\n{_PLUGIN} = {_PLUGIN}\n")
    shutil.copyfile(pytest_plugin.__file__, scratch / f"{_PLUGIN}.py")
    # pytest splits its options as a POSIX shell does, on every system.
    report = shlex.quote(str(scratch / "pytest.xml"))
    options = f"--junitxml={report} --continue-on-collection-errors"
    return {
        "DEBURR_JUNIT": str(scratch / "junit.xml"),
        "DEBURR_PYTEST_REPORTS": str(scratch),
        "PYTEST_ADDOPTS": f"{environment.get('PYTEST_ADDOPTS', '')} {options}".strip(),
        "PYTHONPATH": os.pathsep.join(filter(None, [environment.get("PYTHONPATH"), str(scratch)])),
    }


def _read(files: Iterable[Path], results: CheckResults, folder: Path) -> CheckResults:
    for file in sorted(files):
        for name, case in _cases(file):
            _record(results, name, case)
    known = known_secrets(folder) if results.failed else ()
    failed: dict[str, str] = {}
    for name, message in results.failed.items():
        # Parameters may contain a secret. A hash keeps two masked names distinct.
        shown = redacted(name, known)
        if shown != name:
            shown = shown.replace(MASK, short_hash(name.encode())[:4] + MASK, 1)
        failed[shown] = redacted(without_keys(message), known)[-_LONGEST_DETAIL:]
    return replace(results, failed=failed)


def _reports(folder: Path, command: str) -> dict[Path, int]:
    """The report files with their change times, which show whether a run has written them."""
    files = [folder / name for name in _NAMED_REPORT.findall(command)]
    files += (file for pattern in _USUAL_REPORTS for file in folder.glob(pattern))
    return {file: changed_ns(file.stat()) for file in files if os.path.isfile(file)}


def _cases(file: Path) -> Iterator[tuple[str, ElementTree.Element]]:
    with suppress(OSError, ElementTree.ParseError):
        for case in ElementTree.parse(file).iter("testcase"):
            yield "::".join(filter(None, (case.get("classname"), case.get("name")))), case


def _record(results: CheckResults, name: str, case: ElementTree.Element) -> None:
    faults = [child for child in case if child.tag in ("failure", "error")]
    if faults:
        message = faults[0].text or faults[0].get("message", "")
        results.failed[name] = message.strip()
    elif case.find("skipped") is None:
        results.passed[without_parameters(name)] += 1
