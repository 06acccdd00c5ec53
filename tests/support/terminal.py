"""A terminal editor, seen and typed in through tmux."""

import os
import subprocess
from contextlib import contextmanager

from support.projects import REPOSITORY, wait_for

TMUX = REPOSITORY / ".tools/helix/bin/tmux"


class Terminal:
    def __init__(self, socket):
        self._socket = socket

    def tmux(self, *arguments):
        command = [TMUX, "-u", "-f", os.devnull, "-S", self._socket, *arguments]
        return subprocess.check_output(command, text=True, env=os.environ | {"LANG": "C.UTF-8"})

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def shows(self, text):
        try:
            wait_for(lambda: text in self.tmux("capture-pane", "-p", "-J"))
        except AssertionError as error:
            error.add_note(f"{text!r} is not in:\n{self.tmux('capture-pane', '-p')}")
            raise


@contextmanager
def open_terminal(command, folder, socket):
    terminal = Terminal(socket)
    terminal.tmux("new-session", "-d", "-x", "120", "-y", "40", "-c", folder, *command)
    try:
        yield terminal
    finally:
        terminal.tmux("kill-server")
