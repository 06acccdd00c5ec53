"""Errors that reach the user as one line, with no traceback."""


class DeburrError(Exception):
    """Bad usage, config or stored state. The message names the cause."""


class RefusedError(Exception):
    """A fix was not made or not kept. The message is the hint for the next attempt."""
