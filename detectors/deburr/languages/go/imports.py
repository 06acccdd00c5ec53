"""Imports, and the names that they bind."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import EVERYTHING, FileFlag, Import, Timing
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import field, span, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.go.nodes import BLANK, specs_of, string_value

_VERSION = re.compile(r"[/.]v\d+\w*$")
# These are imported for the compiler's sake, and run nothing.
_INERT = ("embed", "unsafe")


def likely_names(path: str) -> list[str]:
    """What a package may call itself, likeliest first. Only its own source can tell."""
    last = _VERSION.sub("", path).rpartition("/")[2]
    bare = re.sub(r"^go(lang)?[-.]|[-.]go(lang)?$", "", last)
    words = re.split(r"[-.]", bare)
    names = ["".join(words), "_".join(words), path.rpartition("/")[2], words[-1], words[0]]
    names.append(re.sub(r"[-.]", "", last))
    return [name for name in dict.fromkeys(names) if name.isidentifier()] or [last]


def read_imports(file: ParsedFile, facts: FactsBuilder, declaration: Node) -> None:
    for spec in specs_of(declaration):
        path, given = string_value(field(spec, "path")), text(field(spec, "name"))
        name = given or likely_names(path)[0]
        found = Import(name, name, path, "", path, Timing.ALWAYS, name_assumed=not given)
        if given == ".":
            found = Import(EVERYTHING, EVERYTHING, path, EVERYTHING, "", Timing.ALWAYS)
            found = replace(found, purpose="it brings in all of the package's names")
        elif given == BLANK:
            found = replace(found, purpose="it is imported for its effects")
            if path not in _INERT:
                facts.flag(FileFlag.HAS_EFFECTS)
        elif path == "C":
            found = replace(found, purpose="it compiles the C code above it")
        facts.imports.append((found, span(spec)))


def settle_names(facts: FactsBuilder) -> None:
    """Of an import's likely names, the one that stands before a dot is taken. No field does."""
    every = [*facts.uses, *(found.uses for found, _ in facts.definitions)]
    used = {path.partition(".")[0] for uses in every for path in uses.paths if "." in path}
    facts.other_names -= used
    taken = {found.name for found, _ in facts.imports if not found.name_assumed}
    free = used - taken - {found.name for found, _ in facts.imports}
    for index, (found, where) in enumerate(facts.imports):
        if found.name_assumed and (found.name not in used or found.name in taken):
            names = likely_names(found.module)
            unused = [name for name in names if name not in taken]
            name = next((name for name in names if name in free), (unused or [found.module])[0])
            facts.imports[index] = replace(found, name=name, key=name), where
