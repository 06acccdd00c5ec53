"""What one of git's ignore files says of a path."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import compress

from pathspec import GitIgnoreSpec

from deburr.schema.patterns import regex

IGNORE_FILE = ".gitignore"

# For a path: True if the file ignores it, False if it spares it, None if it says nothing.
IgnoreVerdict = Callable[[str], bool | None]

_REMEMBERED_PATHS = 200_000
_WILD = regex(r"\[.*\]|\\.|^[!.]|[*?/\s]")


def sign_of(glob: str) -> str:
    """Whatever a glob matches has its longest plain part, and most paths have none of these."""
    return max(_WILD.split(glob), key=len)


@lru_cache(maxsize=256)
def ignore_verdicts(text: str) -> IgnoreVerdict:
    """Few of a file's many patterns could match a path, so only those are compiled and tried."""
    lines = [line for line in text.splitlines() if line and not line.startswith("#")]
    signs = [*map(sign_of, lines)]

    @lru_cache(maxsize=_REMEMBERED_PATHS)
    def verdict(path: str) -> bool | None:
        likely = tuple(compress(lines, map(path.__contains__, signs)))
        return _spec(likely).check_file(path).include if likely else None

    return verdict


@lru_cache(maxsize=1024)
def _spec(lines: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
