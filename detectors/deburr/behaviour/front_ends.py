"""The languages whose behaviour can be compared."""

from collections.abc import Callable
from typing import NamedTuple

from deburr.behaviour.javascript import top_level
from deburr.behaviour.javascript.semantics import JavaScriptMachine
from deburr.behaviour.machine import Machine
from deburr.behaviour.modules import Module
from deburr.behaviour.python import lowering
from deburr.behaviour.python.semantics import PythonMachine
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.registry import language_of


class FrontEnd(NamedTuple):
    lower: Callable[[str, ParsedFile], Module]
    machine: type[Machine]


_JAVASCRIPT = FrontEnd(top_level.lower, JavaScriptMachine)
# Vue and Svelte are missing, since their templates use the script's names.
_BY_LANGUAGE = {
    "python": FrontEnd(lowering.lower, PythonMachine),
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
}


def front_end_for(path: str) -> FrontEnd | None:
    language = language_of(path)
    return _BY_LANGUAGE.get(language.name) if language else None
