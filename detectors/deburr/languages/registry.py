"""The languages that deburr knows."""

from deburr.languages.hooks import Language
from deburr.languages.python.language import PYTHON

LANGUAGES = (PYTHON,)


def language_of(path: str) -> Language | None:
    return next((language for language in LANGUAGES if path.endswith(language.suffixes)), None)


def source_language(path: str) -> Language:
    """The language of a file that is known to be source code."""
    language = language_of(path)
    if language is None:
        raise ValueError(f"{path} is not source code")
    return language
