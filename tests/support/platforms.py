"""What tests need in order to run on Windows too."""

import shutil
import sys

import pytest

WINDOWS = sys.platform == "win32"


def set_home(monkeypatch, folder):
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(folder))


def require_git():
    """Wine has none."""
    if WINDOWS and not shutil.which("git"):
        pytest.skip("needs git")


def posix(*values):
    """A test case that Windows skips."""
    return pytest.param(*values, marks=pytest.mark.posix)
