"""The exit statuses that all commands share."""

from enum import IntEnum


class ExitStatus(IntEnum):
    OK = 0
    FAILED = 1
    USAGE_ERROR = 2
    # It needs the user's action, such as trusting a command or setting an API key.
    BLOCKED = 3
    INTERRUPTED = 130
