"""Comments that the compiler or a tool reads."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from deburr.core.facts import DynamicUse, FileFlag
from deburr.core.source import Source, words_in
from deburr.languages.common.comments import Comment
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.go.shapes import FOR_A_TOOL

_GENERATED = re.compile(r"// Code generated .* DO NOT EDIT\.?\s*")
_CONSTRAINT = re.compile(r"//(?:go:build| ?\+build) (.*)")
# The `go` command builds no package with one of these. A tool reads or runs the file.
_TOOL_TAG = re.compile(
    r"(?<![!\w.])(?:ignored?|none|never|exclude|tools?|generate|mage|gofuzz|ruleguard|wireinject)\b"
)
_LINKED = re.compile(r"//go:(?:linkname\w*|cgo_\w+) (.*)")
# A generator's arguments, the prototypes of system calls, and annotations of an API.
_NAMES_CODE = re.compile(r"//(?:go:generate|sys(?:nb)?)\s(.*)|//\s*@\w+\s(.*[.{].*)")
_CALLED_FROM_OUTSIDE = re.compile(r"//(?:export|go:(?:wasmexport|export|linkname\w*|interrupt))\b")
_TOOL_MARKER = re.compile(
    r"//(?!go:|nolint|lint:|revive:|deburr:|gocyclo:|gocognit:|nosec|exhaustive:|todo:)[a-z]+:[a-z]"
    r"|//\s*(?:swagger:|\+[a-z][\w-]*[:=]|@Router\b|@title\b)"
)


def read_directives(facts: FactsBuilder, source: Source, comments: list[Comment]) -> None:
    by_line = {source.line_of(comment.span.start): comment.text for comment in comments}
    linked: set[str] = set()
    for comment in by_line.values():
        if _GENERATED.fullmatch(comment):
            facts.flag(FileFlag.GENERATED)
        elif (constraint := _CONSTRAINT.match(comment)) and _TOOL_TAG.search(constraint[1]):
            facts.hint(DynamicUse.MODULE_LAYOUT, [FOR_A_TOOL])
        elif link := _LINKED.match(comment):
            local, _, remote = link[1].strip().partition(" ")
            linked.add(local)
            facts.hint(DynamicUse.WORD, words_in(remote.rpartition("/")[2].partition(".")[2]))
        elif named := _NAMES_CODE.match(comment):
            facts.hint(DynamicUse.WORD, words_in(named[1] or named[2]))
    for index, (found, place) in enumerate(facts.definitions):
        above = list(_comments_above(by_line, source.line_of(place.whole.start)))
        if found.symbol in linked or any(map(_CALLED_FROM_OUTSIDE.match, above)):
            facts.definitions[index] = replace(found, implicit=True, exported=False), place
        elif any(map(_TOOL_MARKER.match, above)):
            facts.definitions[index] = replace(found, doubt="a comment marks it for a tool"), place


def _comments_above(by_line: dict[int, str], line: int) -> Iterator[str]:
    while (line := line - 1) in by_line:
        yield by_line[line]
