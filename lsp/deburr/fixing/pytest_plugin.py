"""A pytest plugin. It is copied beside a check's reports and runs in the project's own Python.

So it imports nothing of deburr's, and must suit any Python 3 and any pytest.
"""

import os
import shutil
import tempfile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest

_TESTS_FAILED = 1


class _Run:
    def __init__(self, report: str, folder: str, tolerant: bool) -> None:
        self._report, self._folder, self._tolerant = report, folder, tolerant
        self._failures = 0

    def pytest_runtest_logreport(self, report: "pytest.TestReport") -> None:
        self._failures += report.failed

    def pytest_collectreport(self, report: "pytest.CollectReport") -> None:
        self._failures += report.failed

    def pytest_sessionfinish(self, session: "pytest.Session") -> None:
        """The report tells of failed tests, so a chain of commands can go on past them."""
        # A plugin can fail the run for another reason, such as too little coverage.
        explained = session.exitstatus == _TESTS_FAILED and session.testsfailed == self._failures
        if self._tolerant and explained and self._failures:
            session.exitstatus = 0

    def pytest_unconfigure(self) -> None:
        """The next pytest in the same command would write over the report."""
        if os.path.isfile(self._report):
            handle, copy = tempfile.mkstemp(".xml", dir=self._folder)
            os.close(handle)
            is_ours = os.path.dirname(self._report) == self._folder
            (os.replace if is_ours else shutil.copyfile)(self._report, copy)


def pytest_configure(config: "pytest.Config") -> None:
    # Taken away, so that a pytest that a test starts keeps its own status.
    folder = os.environ.pop("DEBURR_PYTEST_REPORTS", "")
    tolerant = bool(os.environ.get("DEBURR_PYTEST_TOLERANT"))
    # Each of xdist's workers reads the options anew.
    if tolerant and (folder or hasattr(config, "workerinput")):
        config.option.maxfail = 0
    named = getattr(config.option, "xmlpath", None)
    if not folder or not named:
        return
    report = os.path.abspath(os.path.expanduser(os.path.expandvars(named)))
    # If this run dies, an earlier report must not pass for its own.
    if os.path.isfile(report):
        os.remove(report)
    config.pluginmanager.register(_Run(report, folder, tolerant))
