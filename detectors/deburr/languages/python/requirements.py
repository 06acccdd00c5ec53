"""The distributions that a Python manifest lists."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from deburr.core.wording import word_set
from deburr.languages.python.distributions import normalized
from deburr.languages.python.manifests import table

_NAME = re.compile(r"\s*(?:- +)?([A-Za-z][\w.-]*)\s*(?:$|[\[<>=~!;@(#])")
_EGG = re.compile(r"(?:egg=|/)([\w.-]+?)(?:\.git\b|$|&)", re.MULTILINE)
_EXTRAS = re.compile(r"\w\[([\w, -]+)\]")
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")
_FOR_DEVELOPMENT = re.compile(r"dev|test|doc|lint|ci\b|lock|constraints|freeze|example")
# A file with such transitive dependencies is the output of `pip freeze`.
_INDIRECT = word_set("""
    aiosignal annotated_types asgiref certifi charset_normalizer frozenlist h11 httpcore idna
    markupsafe multidict pycparser pydantic_core six sniffio soupsieve sqlparse urllib3 wcwidth
    webencodings zipp
""")


class DeclaredDistributions(NamedTuple):
    # What the project says that it needs to run, and all that the manifest names.
    needed: list[str]
    named: list[str]


def read_requirements(path: str, text: str) -> DeclaredDistributions:
    if path.endswith(("pyproject.toml", "Pipfile")):
        return _in_toml(text)
    if path.endswith((".py", ".cfg")):
        return DeclaredDistributions([], _names([*_QUOTED.findall(text), *text.splitlines()]))
    names = _names(text.splitlines())
    is_sorted_and_pinned = text.count("==") == len(names) and names == sorted(names, key=str.lower)
    indirect = len(_INDIRECT.intersection(map(normalized, names)))
    frozen = "# via" in text or indirect > (0 if is_sorted_and_pinned else 2)
    chosen = not (frozen or _FOR_DEVELOPMENT.search(path) or path.endswith("ml"))
    return DeclaredDistributions(
        names if chosen else [], [*names, *_EGG.findall(text), *_extras(text)]
    )


def _names(lines: list[str]) -> list[str]:
    return [match[1] for match in map(_NAME.match, lines) if match]


def _extras(text: str) -> list[str]:
    """An extra is often named after what it installs, as in `passlib[bcrypt]`."""
    return re.findall(r"[\w-]+", " ".join(_EXTRAS.findall(text)))


def extras_of(name: str, text: str) -> list[str]:
    """Those with which the manifest installs this distribution."""
    return _extras(" ".join(re.findall(rf"(?<![\w.-]){re.escape(name)}\[[^\]]*\]", text)))


def _in_toml(text: str) -> DeclaredDistributions:
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return DeclaredDistributions([], _names([*_QUOTED.findall(text), *text.splitlines()]))
    needed = _names(list(_entries(table(document, "project").get("dependencies"))))
    needed += [*table(document, "tool", "poetry", "dependencies"), *table(document, "packages")]
    return DeclaredDistributions(
        needed, [*_names(list(_under_dependencies(document))), *_extras(text)]
    )


def _entries(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _entries(item)


def _under_dependencies(document: dict[str, Any]) -> Iterator[str]:
    for key, value in document.items():
        if re.search(r"dependenc|requires$|^(dev-)?packages$", key):
            yield from _entries(value)
        elif isinstance(value, dict):
            yield from _under_dependencies(value)
