"""Runs the command in a process of its own, forked from one that has already imported it.

Importing takes longer than most commands do, and the tests run thousands.
"""

import io
import logging
import multiprocessing
import os
import pkgutil
import subprocess
import sys
import tempfile
import threading
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import deburr.cli.commands
from deburr.cli.main import main
from support.platforms import WINDOWS

_AT_START = ("PYTHON", "LANG", "LC_")
_HEAVY = [
    *("pytest", "anthropic", "support.forks"),
    *(f"tree_sitter_{name}" for name in ("python", "javascript", "go", "rust")),
    *(f"deburr.cli.commands.{m.name}" for m in pkgutil.iter_modules(deburr.cli.commands.__path__)),
]
if not WINDOWS:
    _context = multiprocessing.get_context("forkserver")
    _context.set_forkserver_preload(_HEAVY)


def _start_settings():
    names = (n for n in os.environ if n.startswith(_AT_START) and n != "PYTHONDONTWRITEBYTECODE")
    return {name: os.environ[name] for name in names}


_USUAL_SETTINGS = _start_settings()


def _child(arguments, folder, environment, outputs):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY), number)
    sys.argv = ["deburr", *arguments]
    sys.exit(main())


def _in_this_process(command, folder):
    """Windows can't fork."""
    out, errors = io.StringIO(), io.StringIO()
    with (
        chdir(folder),
        patch.multiple(sys, argv=command, stdin=io.TextIOWrapper(io.BytesIO())),
        patch.multiple(sys, stdout=out, stderr=errors),
        patch.object(logging.root, "handlers", []),
    ):
        try:
            status = main()
        except SystemExit as ended:
            status = ended.code or 0
    return subprocess.CompletedProcess(command, status, out.getvalue(), errors.getvalue())


def run_deburr(arguments, folder, *, fresh=False):
    command = ["deburr", *map(str, arguments)]
    # Only the main thread can set signal handlers.
    fresh |= WINDOWS and threading.current_thread() is not threading.main_thread()
    if fresh or _start_settings() != _USUAL_SETTINGS:
        return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if WINDOWS:
        return _in_this_process(command, folder)
    with tempfile.NamedTemporaryFile() as out, tempfile.NamedTemporaryFile() as errors:
        outputs = [out.name, errors.name]
        child = _context.Process(target=_child, args=(command[1:], folder, {**os.environ}, outputs))
        child.start()
        try:
            child.join()
        finally:
            child.kill()
        texts = (Path(name).read_text() for name in outputs)
        return subprocess.CompletedProcess(command, child.exitcode, *texts)
