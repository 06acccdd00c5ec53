"""Describes a Python framework. Each string is a list of shell patterns, separated by spaces."""

import re
from collections.abc import Callable, Iterable
from fnmatch import translate
from functools import cache, lru_cache

from msgspec import Struct

from deburr.core.settings import Convention


class Framework(Struct, frozen=True, kw_only=True):
    name: str
    # It is in use where code imports one of these packages, or the workspace has one of these
    # files. With neither, it always is.
    packages: str = ""
    markers: str = ""
    # Where it is in use: the files that it loads and the names that it reads in them, as the
    # config would give them, counted from a project's folder.
    conventions: tuple[Convention, ...] = ()
    # And the files that are the main file of a program, if they are loaded or run anything.
    main_files: str = ""
    # The fields below apply in every project. The first six match a full dotted path.
    # Calls that make an application, whose file is an entry point.
    applications: str = ""
    # Calls that only compute a value.
    pure_calls: str = ""
    # Calls that store or read an object, and call none of its methods.
    passive_calls: str = ""
    # Decorators that wrap or describe, and register the definition nowhere.
    plain_decorators: str = ""
    # Decorators that tie a method to its class's callers, and do nothing outside the class.
    method_decorators: str = ""
    # Bases that neither register a subclass nor call any of its methods but those of `methods`.
    inert_bases: str = ""
    # The rest match only the last name.
    # Decorators that register a definition with the framework.
    registering_decorators: str = ""
    # Functions that make an application. A file that imports the framework and has one starts it.
    factories: str = ""
    # Top-level names that make any file that defines one an extension of it.
    hooks: str = ""
    # Top-level names that it may look up in any module, and methods on any object.
    names: str = ""
    methods: str = ""


def loads(files: str, names: str = "") -> Convention:
    """With no names, every public one is read."""
    return Convention(tuple(files.split()), tuple(names.split()))


def runs(files: str) -> Convention:
    """The files are loaded for their side effects, and none of their names is read."""
    return loads(files, "__name__")


def any_of(texts: Iterable[str]) -> Callable[[str], bool]:
    """Builds a cached test of whether a name matches any of the patterns."""
    patterns = {pattern for text in texts for pattern in text.split()}
    wild = sorted(pattern for pattern in patterns if not set(pattern).isdisjoint("*?["))

    @cache
    def compiled() -> re.Pattern[str]:
        return re.compile("|".join(map(translate, wild)) or "(?!)")

    @lru_cache(maxsize=4096)
    def matches(name: str) -> bool:
        return name in plain or bool(compiled().fullmatch(name))

    plain = patterns.difference(wild)
    return matches
