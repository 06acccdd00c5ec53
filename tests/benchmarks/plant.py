"""A fault for the recall benchmark to put into a real project."""

from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from random import Random
from typing import NamedTuple


class Where(Enum):
    # Between the top-level definitions of a production file.
    TOP = auto()
    # Before a statement of a real function.
    BODY = auto()
    # At the end of a test file.
    TEST = auto()


class Plant(NamedTuple):
    detector: str
    language: str
    # Code in which `NAME` stands for a new lower-case word, and `Name` for it with a capital.
    # `NOISE` stands for 36 random letters and digits. Or else a function of the project's root, a
    # generator and the word, which edits the project and returns the paths that it planted in,
    # each alone or with the text that it planted.
    code: str | Callable[[Path, Random, str], list[str | tuple[str, str]]]
    where: Where = Where.TOP


def plants_from(language, texts):
    """`texts` is by `Where`. In each, a line `--- detector` starts a plant."""
    return [
        Plant(detector, language, code, where)
        for where, text in texts.items()
        for part in text.split("\n--- ")[1:]
        for detector, code in [part.split("\n", 1)]
    ]
