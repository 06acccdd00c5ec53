"""A pytest plugin. It is copied beside a check's reports and runs in the project's own Python.

So it imports nothing of deburr's, and must suit any Python 3 and any pytest.
"""

import os
import shutil
import tempfile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest

# The suffixes of the empty marker files through which the plugin reports to deburr.
UNFINISHED, KEPT_GOING = ".unfinished", ".kept-going"
_TESTS_FAILED = 1


def _new_file(folder: str, suffix: str) -> str:
    handle, path = tempfile.mkstemp(suffix, dir=folder)
    os.close(handle)
    return path


class _Run:
    def __init__(self, report: str, folder: str, tolerant: bool) -> None:
        self._report = report
        self._folder = folder
        self._tolerant = tolerant
        self._failures = self._started = 0
        # Removed on a complete run, so it stays if the process dies.
        self._unfinished = _new_file(folder, UNFINISHED)

    def pytest_runtest_logreport(self, report: "pytest.TestReport") -> None:
        self._failures += report.failed
        self._started += report.when == "setup"

    def pytest_collectreport(self, report: "pytest.CollectReport") -> None:
        self._failures += report.failed

    def pytest_sessionfinish(self, session: "pytest.Session") -> None:
        """Exits 0 if the report records the failures, so that a chain of commands continues."""
        if self._started >= session.testscollected or session.config.option.collectonly:
            os.remove(self._unfinished)
        # A plugin can fail the run for another reason, such as too little coverage.
        explained = session.exitstatus == _TESTS_FAILED and session.testsfailed == self._failures
        if self._tolerant and explained and self._failures:
            session.exitstatus = 0
            _new_file(self._folder, KEPT_GOING)

    def pytest_unconfigure(self) -> None:
        """Saves the report, which the next pytest in the same command would overwrite."""
        if os.path.isfile(self._report):
            copy = _new_file(self._folder, ".xml")
            is_ours = os.path.dirname(self._report) == self._folder
            (os.replace if is_ours else shutil.copyfile)(self._report, copy)


def pytest_configure(config: "pytest.Config") -> None:
    # Removed from the environment, so that a pytest started by a test is not affected.
    folder = os.environ.pop("DEBURR_PYTEST_REPORTS", "")
    tolerant = bool(os.environ.get("DEBURR_PYTEST_TOLERANT"))
    # Each of xdist's workers reads the options anew.
    if tolerant and (folder or hasattr(config, "workerinput")):
        config.option.maxfail = 0
    named = getattr(config.option, "xmlpath", None)
    if not folder or not named:
        return
    report = os.path.abspath(os.path.expanduser(os.path.expandvars(named)))
    # If this run dies, an earlier report must not be mistaken for its own.
    if os.path.isfile(report):
        os.remove(report)
    config.pluginmanager.register(_Run(report, folder, tolerant))
