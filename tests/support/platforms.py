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


def python(code):
    """A command for any shell. The code is one line, with no `"`, `$` or `%`."""
    return f'python -S -c "import os, sys, time; {code}"'


def once_gone(word, expression):
    """A check that passes while main.py has the word, and after that evaluates the expression."""
    return python(f"'{word}' in open('main.py').read() or ({expression})")


WAITS_ON_A_FIX = once_gone("unused", "open('../waiting', 'w').close(), time.sleep(100)")
