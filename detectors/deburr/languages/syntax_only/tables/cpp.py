"""C++."""

from functools import cache

from tree_sitter import Language

from deburr.languages.syntax_only.tables.c_family import c_family


@cache
def _grammar() -> Language:
    import tree_sitter_cpp

    return Language(tree_sitter_cpp.language())


TABLE = c_family(_grammar, lambda data: None)
