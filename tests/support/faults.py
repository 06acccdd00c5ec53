"""Runs a command in a forked process, and calls back before each thing that it does to a file."""

import errno
import gc
import io
import logging
import os
import signal
import sys
import tempfile
import traceback
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from deburr.cli.arguments import parse
from deburr.cli.main import main
from deburr.fix.journal import atomic_swap
from support.projects import CHAIN, Project

_CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link", "os.chmod", "os.utime"}
# A full disk still lets files be renamed and removed.
_NEED_ROOM = {"create", "os.mkdir", "os.link", "sync"}
FAULTS = ("kill", "full disk", "no permission")


class Access(NamedTuple):
    # "read", "create", "sync", "trade", "check", or one of `_CHANGES`.
    kind: str
    path: str

    @property
    def writes(self):
        return self.kind not in ("read", "check")


class Ended(NamedTuple):
    status: int
    said: str


class Fault:
    """Strikes at the write with this number. A disk stays full, and a path stays forbidden."""

    def __init__(self, name, at):
        self._name, self._left, self._forbidden = name, at, None

    def __call__(self, access):
        if not access.writes or (access.kind == "os.mkdir" and os.path.isdir(access.path)):
            return
        self._left -= 1
        if self._left == -1:
            print("(the fault struck)", flush=True)
            self._forbidden = access.path
        if self._left >= 0:
            return
        if self._name == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if self._name == "full disk" and access.kind in _NEED_ROOM:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), access.path)
        if self._name == "no permission" and access.path == self._forbidden:
            # Whoever could make a file can remove it.
            self._forbidden = None if "/.deburr-" in access.path else access.path
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), access.path)


def _access(event, arguments):
    if event == "open" and not isinstance(arguments[0], int):
        writing = arguments[2] & (os.O_WRONLY | os.O_RDWR)
        return Access("create" if writing else "read", os.fsdecode(arguments[0]))
    if event in _CHANGES:
        return Access(event, str(arguments[event in ("os.rename", "os.link")]))
    if event in ("sync", "trade"):
        return Access(event, str(arguments[-1]))
    return Access("check", "") if event == "subprocess.Popen" else None


def _announced(event, function):
    def call(*arguments):
        sys.audit(event, *arguments)
        return function(*arguments)

    return call


def _watch(folders, watchers):
    def hook(event, arguments):
        access = None if busy else _access(event, arguments)
        if access and (access.kind in ("sync", "check") or access.path.startswith(folders)):
            busy.append(True)
            try:
                for watcher in watchers:
                    watcher(access)
            finally:
                busy.clear()

    busy = []
    # Python announces neither of these by itself.
    os.fsync = _announced("sync", lambda _: None)
    atomic_swap._exchange = _announced("trade", atomic_swap._exchange)
    sys.addaudithook(hook)


@cache
def _warm_up():
    """Or each child would import the commands and compile their patterns anew."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        Project(Path(folder)).write(CHAIN)
        with patch("signal.signal"):
            for command in ("goal --no-model --check true", "scan", "undo"):
                main(["-C", folder, *command.split()])


# Building the parser is a third of a small command's time.
_parsed = cache(parse)


def forked(project, arguments, *watchers):
    _warm_up()
    parsed = _parsed(tuple(arguments))
    with tempfile.TemporaryFile("w+", buffering=1) as output:
        if not (child := os.fork()):
            status = 70
            try:
                gc.freeze()
                sys.stdout = sys.stderr = output
                logging.root.handlers.clear()
                _watch((str(project.root), os.environ["HOME"]), watchers)
                os.chdir(project.root)
                with patch("deburr.cli.main.parse", lambda _: parsed):
                    status = main()
            except BaseException:
                traceback.print_exc()
            finally:
                output.flush()
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        output.seek(0)
        said = output.read()
    assert "Traceback" not in said, said
    return Ended(status, said)
