"""Text that is safe to print."""

import re
from collections.abc import Sequence

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LONGEST_LISTING = 8


def plain(text: str) -> str:
    """One line in which no file name or code can send the terminal a command."""
    return _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)


def abridged(items: Sequence[str], separator: str = ", ") -> str:
    more = len(items) - _LONGEST_LISTING
    return separator.join(items[:_LONGEST_LISTING]) + f" and {more:,} more" * (more > 0)


def plain_lines(text: str) -> str:
    return "\n".join(map(plain, text.rstrip("\n").split("\n")))
