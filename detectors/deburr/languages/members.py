"""The members of a file's classes, and of the file itself, with what each uses."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from deburr.core.facts import Definition, FileFacts, Kind, Place
from deburr.core.source import Source

_WORD = re.compile(rb"[A-Za-z_]\w*")
_OWN = [re.compile(rb"%b(?<!\w%b)(?:\.|->)(\w+)" % (word, word)) for word in (b"self", b"this")]
_INSTANCE_VARIABLE = re.compile(rb"(?<!\w)@([a-z_]\w*) (?:\|\|)?= ")
_RECEIVER = re.compile(rb"(?m)^func \((\w+) ")
_DECLARED = re.compile(rb"(?<![\w.])([A-Za-z_]\w*)(?:\[\w*\])? ?(?:[=;]|: ?[A-Z\[]|\{ get\b)")
_NO_CODE = re.compile(
    rb"""//[^\n]*|/\*(?s:.*?)\*/|(?:\#|--) [^\n]*|"(?:[^"\\]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
)
_IMPORT = re.compile(rb"(?m)^\s*(?:import|using|use|package|require)\b.*")
# A call, an index, a stream operator or a loop.
_DOES_WORK = re.compile(rb"\w[(\[]|<[<-]|\bin\b")
_ACCESSOR_LINES = 5
_CALLED = (Kind.FUNCTION, Kind.METHOD)
_CONSTRUCTORS = ("initialize", "init", "__construct", "new")


class Member(NamedTuple):
    name: str
    # The fields and other members of its owner that it uses.
    inner: frozenset[str]
    # The imports that it uses.
    outer: frozenset[str]


class MemberCode(Struct, frozen=True):
    """A member with all its overloads, and its place in the file."""

    member: Member
    place: Place
    lines: int
    # It only reads or sets fields.
    is_accessor: bool


def members_by_owner(
    facts: FileFacts, source: Source, min_members: int
) -> Iterator[tuple[str, list[MemberCode]]]:
    """Each class with at least this many methods. The owner of top-level functions is ""."""
    if len(facts.outline.definitions) < min_members:
        return
    owners: dict[str, dict[str, list[tuple[Definition, Place]]]] = defaultdict(dict)
    for found, place in zip(facts.outline.definitions, facts.definition_places, strict=True):
        if found.kind in _CALLED and not found.implicit:
            name, owner = found.name, found.owner
            if name != owner and name not in _CONSTRUCTORS:
                owners[owner].setdefault(name, []).append((found, place))
    reader = None
    for owner, members in owners.items():
        if len(members) >= min_members:
            reader = reader or _Reader(facts, source)
            yield owner, [reader.part(owner, same) for same in members.values()]


class _Reader:
    def __init__(self, facts: FileFacts, source: Source) -> None:
        self._data, outline = source.data, facts.outline
        self._imported = {found.key for found in outline.imports}
        self._defined = {found.symbol for found in outline.definitions if not found.owner}
        # A syntax-only language records no uses, so the words of each function are used.
        self._by_words = not any(
            d.uses.paths or d.uses.members or d.uses.own_members for d in outline.definitions
        )
        if self._by_words:
            self._defined = {found.name for found in outline.definitions} | _fields(facts, source)

    def part(self, owner: str, overloads: list[tuple[Definition, Place]]) -> MemberCode:
        inner: set[str] = set()
        outer: set[str] = set()
        for found, place in overloads:
            text = self._data[slice(*place.whole)]
            inner.update(found.uses.own_members, _own_names(text) if owner else ())
            if self._by_words:
                inner |= _words(text) & self._defined
                outer.update(word for word in _words(text) - self._defined if word[0].isupper())
            else:
                roots = {path.partition(".")[0] for path in found.uses.paths}
                inner |= roots & self._defined
                outer |= roots & self._imported
        member = Member(overloads[0][0].name, frozenset(inner - {owner}), frozenset(outer))
        first, lines = overloads[0][1], sum(place.lines for _, place in overloads)
        after_name = self._data[first.name.end : first.whole.end]
        is_accessor = lines <= _ACCESSOR_LINES and not _DOES_WORK.search(after_name)
        return MemberCode(member, first, lines, is_accessor)


@lru_cache(maxsize=4096)
def _own_names(text: bytes) -> frozenset[str]:
    """Some languages list no field among a method's uses."""
    if b"func (" in text and (receiver := _RECEIVER.search(text)):
        text = re.sub(rb"\b%s\." % receiver[1], b"self.", text)
    return frozenset(name.decode() for own in _OWN for name in set(own.findall(text)))


@lru_cache(maxsize=4096)
def _words(text: bytes) -> frozenset[str]:
    return frozenset(word.decode() for word in set(_WORD.findall(_NO_CODE.sub(b" ", text))))


def _fields(facts: FileFacts, source: Source) -> set[str]:
    """The names declared between the functions, and Ruby's instance variables."""
    between, done = [], 0
    for start, end in sorted(function.place.whole for function in facts.functions):
        between.append(source.data[done:start])
        done = max(done, end)
    text = _IMPORT.sub(b"", _NO_CODE.sub(b" ", b"\n".join([*between, source.data[done:]])))
    names = _DECLARED.findall(text) + _INSTANCE_VARIABLE.findall(source.data)
    return {name.decode() for name in names}
