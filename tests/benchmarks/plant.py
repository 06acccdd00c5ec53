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
    # generator and the word, which edits the project and returns the paths that it planted in.
    code: str | Callable[[Path, Random, str], list[str]]
    where: Where = Where.TOP
