"""C."""

import re
from functools import cache

from tree_sitter import Language

from deburr.languages.syntax_only.table import Table
from deburr.languages.syntax_only.tables.c_family import c_family


@cache
def _grammar() -> Language:
    import tree_sitter_c

    return Language(tree_sitter_c.language())


_CPP = re.compile(
    rb"^[ \t]*(?:namespace\b[\w: ]*\s*\{|template ?<|class \w[^\n;]*\s*\{|(?:public|private):"
    rb"|using \w|\#include <\w+>)|^[^/*\n]*\bstd::",
    re.MULTILINE,
)


def _as_cpp(data: bytes) -> Table | None:
    """A `.h` file may be in either language."""
    from deburr.languages.syntax_only.tables import cpp

    return cpp.TABLE if _CPP.search(data) else None


TABLE = c_family(_grammar, _as_cpp)
