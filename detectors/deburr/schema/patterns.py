"""Regular expressions that are compiled on first use.

There are hundreds, a command uses few of them, and compiling all would double its start.
"""

import re
from typing import AnyStr, cast


class _Lazy:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        # Kept as an attribute, so that later uses cost what they do on a real pattern.
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use its methods: the functions of `re` don't take it."""
    return cast("re.Pattern[AnyStr]", _Lazy(pattern, flags))
