"""The languages that deburr knows."""

from collections.abc import Mapping

from deburr.languages.go.spec import GO
from deburr.languages.javascript.spec import JAVASCRIPT, SVELTE, TSX, TYPESCRIPT, VUE
from deburr.languages.python.spec import PYTHON
from deburr.languages.rust.spec import RUST
from deburr.languages.spec import Language
from deburr.languages.syntax_only.bash import BASH
from deburr.languages.syntax_only.c import CPP, C
from deburr.languages.syntax_only.csharp import CSHARP
from deburr.languages.syntax_only.java import JAVA
from deburr.languages.syntax_only.kotlin import KOTLIN
from deburr.languages.syntax_only.lua import LUA
from deburr.languages.syntax_only.php import PHP
from deburr.languages.syntax_only.ruby import RUBY
from deburr.languages.syntax_only.scala import SCALA
from deburr.languages.syntax_only.swift import SWIFT

LANGUAGES = (
    PYTHON,
    GO,
    RUST,
    JAVASCRIPT,
    TYPESCRIPT,
    TSX,
    VUE,
    SVELTE,
    JAVA,
    KOTLIN,
    CSHARP,
    C,
    CPP,
    RUBY,
    PHP,
    SWIFT,
    SCALA,
    LUA,
    BASH,
)

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :])


def family_suffixes(family: str) -> tuple[str, ...]:
    return tuple(suffix for suffix, language in _BY_SUFFIX.items() if language.family == family)


def source_language(path: str) -> Language:
    """The language of a file that is known to be source code."""
    language = language_of(path)
    if language is None:
        raise ValueError(f"{path} is not source code")
    return language


def manifest_problems(manifests: Mapping[str, str]) -> dict[str, str]:
    """Those that do not parse, or build on a file that can't be read, each with the reason."""
    problems = (
        (path, language.module_system.manifest_problem(path, text))
        for path, text in sorted(manifests.items())
        for language in LANGUAGES
        if language.module_system.is_manifest(path)
    )
    found: dict[str, str] = {}
    for broken_bases in dict.fromkeys(
        language.module_system.broken_bases for language in LANGUAGES
    ):
        found |= broken_bases(manifests)
    return found | {path: f"it does not parse: {problem}" for path, problem in problems if problem}
