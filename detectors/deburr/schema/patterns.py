"""Regular expressions that are compiled on first use.

There are hundreds, a command uses few of them, and compiling all would double its start.
"""

import re
from typing import AnyStr, cast

_MEMBERS = [name for name in dir(re.Pattern) if not name.startswith("_")]


class _Compiled:
    """A class with `__getattr__` is slower to give even the attributes that it has."""


class _Lazy(_Compiled):
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        compiled = re.compile(self.pattern, self._flags)
        vars(self).update((member, getattr(compiled, member)) for member in _MEMBERS)
        object.__setattr__(self, "__class__", _Compiled)
        return getattr(compiled, name)


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use its methods: the functions of `re` don't take it."""
    return cast("re.Pattern[AnyStr]", _Lazy(pattern, flags))
