"""Runs a command, and reads the result of each test from the JUnit XML that it writes."""

import os
import re
import shlex
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree import ElementTree

from deburr.fixing.commands import Shell
from deburr.schema.patterns import regex
from deburr.schema.stop import Stop
from deburr.workspace.shell import without_keys

# Where Maven, Gradle, sbt, nextest and jest-junit write theirs.
_USUAL_REPORTS = (
    *("junit.xml", "target/nextest/*/junit.xml"),
    *(
        f"{module}{folder}/*.xml"
        for module in ("", "*/")
        for folder in ("target/surefire-reports", "target/test-reports", "build/test-results/*")
    ),
)
_NAMED_REPORT = regex(r"""[^\s='"]+\.xml\b""")
# A case's parameters may hold an address or a time, which differs from run to run.
_PARAMETERS = regex(r"\[.*\]$", re.DOTALL)
_LONGEST_DETAIL = 1500


@dataclass(frozen=True)
class Results:
    # None if the command ran out of time.
    status: int | None
    output: str
    # How many cases of each test passed; and each case that failed, with what it said.
    passed: Counter[str] = field(default_factory=Counter)
    failed: dict[str, str] = field(default_factory=dict)


def family_of(case: str) -> str:
    """The test of which this is one case."""
    return _PARAMETERS.sub("", case)


def run_tests(shell: Shell, command: str, stop: Stop) -> Results:
    with tempfile.TemporaryDirectory(prefix="deburr-") as scratch:
        report = Path(scratch, "junit.xml")
        options = {**os.environ, **shell.environment}.get("PYTEST_ADDOPTS", "")
        asked = f"--junitxml={shlex.quote(str(report))} --continue-on-collection-errors"
        variables = {"DEBURR_JUNIT": str(report), "PYTEST_ADDOPTS": f"{options} {asked}".strip()}
        earlier = _reports(shell.folder, command)
        ran = replace(shell, environment={**shell.environment, **variables}).run(command, stop)
        results = Results(ran.status, ran.output)
        written = _reports(shell.folder, command).items() - earlier.items()
        for file in sorted({report, *(file for file, _ in written)}):
            for name, case in _cases(file):
                _record(results, name, case)
    return results


def _reports(folder: Path, command: str) -> dict[Path, int]:
    """With the time of each, since one that an earlier run left says nothing."""
    files = [folder / name for name in _NAMED_REPORT.findall(command)]
    files += (file for pattern in _USUAL_REPORTS for file in folder.glob(pattern))
    return {file: file.stat().st_ctime_ns for file in files if os.path.isfile(file)}


def _cases(file: Path) -> Iterator[tuple[str, ElementTree.Element]]:
    with suppress(OSError, ElementTree.ParseError):
        for case in ElementTree.parse(file).iter("testcase"):
            yield "::".join(filter(None, (case.get("classname"), case.get("name")))), case


def _record(results: Results, name: str, case: ElementTree.Element) -> None:
    faults = [child for child in case if child.tag in ("failure", "error")]
    if faults:
        said = faults[0].text or faults[0].get("message", "")
        results.failed[name] = without_keys(said.strip())[-_LONGEST_DETAIL:]
    elif case.find("skipped") is None:
        results.passed[family_of(name)] += 1
