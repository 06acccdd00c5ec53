"""What is known of the packages from outside the workspace."""

import tomllib
from collections.abc import Callable
from typing import NamedTuple


class Packages(NamedTuple):
    """Each takes a module's path, and whether it is of the standard library."""

    # Loading it does nothing that other code relies on.
    is_inert: Callable[[str, bool], bool] = lambda module, standard: standard
    # It is not installed everywhere, so importing it can be a test of whether it is.
    may_be_missing: Callable[[str, bool], bool] = lambda module, standard: not standard
    # It never reads the names of the module that calls it. Few languages let a package do that.
    ignores_caller: Callable[[str, bool], bool] = lambda module, standard: True
    # Of an object that it is given, it calls only the methods that the language's protocols name.
    ignores_methods: Callable[[str, bool], bool] = lambda module, standard: False


def toml_problem(path: str, text: str) -> str:
    try:
        tomllib.loads(text if path.endswith(".toml") else "")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        return str(error)
    return ""
