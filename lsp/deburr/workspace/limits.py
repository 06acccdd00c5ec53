"""Text that no person wrote, and that would keep a parser busy for minutes."""

from array import array
from itertools import accumulate

DEEPEST_NESTING = 2000
LONGEST_CODE_LINE = 20_000

_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))
# To 1 and -1, as signed bytes.
_STEPS = bytes.maketrans(b"([{)]}", b"\1\1\1\xff\xff\xff")
# A long line with fewer is data in a string, such as an image.
_BRACKETS_OF_CODE = 2000


def past_a_limit(data: bytes) -> str:
    """Why the text is not parsed, or "". Brackets in strings and comments count too."""
    steps = _steps(data)
    if len(steps) <= min(DEEPEST_NESTING, _BRACKETS_OF_CODE):
        return ""
    if max(accumulate(steps)) > DEEPEST_NESTING:
        return f"nested deeper than {DEEPEST_NESTING:,} brackets"
    long_lines = (line for line in data.splitlines() if len(line) > LONGEST_CODE_LINE)
    if any(len(_steps(line)) > _BRACKETS_OF_CODE for line in long_lines):
        return f"minified: it has a line of code over {LONGEST_CODE_LINE:,} bytes long"
    return ""


def _steps(data: bytes) -> "array[int]":
    return array("b", data.translate(_STEPS, _NOT_BRACKETS))
