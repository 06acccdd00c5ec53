"""Groups the members of a class or a module into jobs, by what they use."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PLURAL = re.compile(r"ies$|(?<![sui])s$")
# Words that say what is done, or how, and not to what.
_EMPTY_WORDS = """
    get set add put new make create build update delete remove find list fetch load save read write
    handle process run start stop init check validate has can should ensure try apply parse format
    generate calculate compute convert extract send render show clear reset count search register
    open close prepare resolve the for from with and all one many into not data info item value
    result helper internal impl async sync default current name type status str string len self
"""
_EMPTY = frozenset(_EMPTY_WORDS.split())
# What any job may use.
_PLUMBING = re.compile(
    r"(?i)_*(?:log\w*|\w*logger|console|conf(?:ig)?|settings|\w*(?:lock|mutex)|mu)"
)
_FEWEST_MEMBERS = 3
# How nearly the members that have a word in their names must be those that use one thing.
_MATCHING = 0.45

_Holders = dict[str, set[int]]


class Member(NamedTuple):
    name: str
    # The fields and other members of its unit that it uses; and what it uses from outside.
    inner: frozenset[str]
    outer: frozenset[str]


class Job(NamedTuple):
    # The field or import that it is built around, and the word that its members' names share.
    anchor: str
    word: str
    # Indexes of its members, and how many of those use another job's anchor or other members.
    members: tuple[int, ...]
    crossing: int = 0

    @property
    def is_of_a_thing(self) -> bool:
        """Its members are named for what they use, as `get_order` is for `Order`."""
        return bool(self.word) and self.word[:5] in self.anchor.lower()

    @property
    def subject(self) -> str:
        return self.word or self.anchor.partition("@")[0]


@lru_cache(maxsize=256)
def jobs_of(members: tuple[Member, ...]) -> list[Job]:
    """Three or more; or none, as where most members are named for one thing."""
    stems = Counter(stem for m in members for stem in {word[:4] for word in _subjects(m.name)})
    if 2 * max(stems.values(), default=0) > len(members):
        return []
    names = {member.name for member in members}
    users = _holders([_resources(member) - names for member in members])
    words = _holders([_subjects(member.name) for member in members])
    free = set(range(len(members)))
    jobs = []
    for anchor, word, group in (*_named(users, words), *_unnamed(users, members)):
        taken = group & free
        if len(taken) >= _FEWEST_MEMBERS and len(taken) > len(group) * (0.5 if word else 0.9):
            jobs.append(Job(anchor, word, tuple(sorted(taken))))
            free -= taken
    return _with_crossings(members, _with_helpers(members, jobs, free)) if jobs[2:] else []


def _resources(member: Member) -> set[str]:
    return set(filter(_is_telling, member.inner | member.outer))


@lru_cache(maxsize=4096)
def _is_telling(name: str) -> bool:
    return not _PLUMBING.fullmatch(name)


@lru_cache(maxsize=4096)
def _subjects(name: str) -> frozenset[str]:
    return frozenset(map(_singular, _WORD.findall(name))) - _EMPTY - {""}


@lru_cache(maxsize=4096)
def _singular(word: str) -> str:
    """Empty for one that is too short to tell anything."""
    return _PLURAL.sub(lambda s: "y" * (s[0] == "ies"), word.lower()) * (len(word) > 2)


def _holders(traits: Sequence[Iterable[str]]) -> _Holders:
    """What more than half of the members have tells none from another."""
    holders: _Holders = defaultdict(set)
    for index, some in enumerate(traits):
        for trait in some:
            holders[trait].add(index)
    most = len(traits) / 2
    return {
        t: found for t, found in sorted(holders.items()) if _FEWEST_MEMBERS <= len(found) <= most
    }


def _named(users: _Holders, words: _Holders) -> list[tuple[str, str, set[int]]]:
    """Members that are named for one thing and use one thing, the best match first."""
    matches = [
        (-len(named & using) / len(named | using), -len(named), anchor, word)
        for word, named in words.items()
        for anchor, using in users.items()
        if not named.isdisjoint(using)
    ]
    good = (match for match in sorted(matches) if -match[0] >= _MATCHING)
    pairs = sorted(((anchor, word) for _, _, anchor, word in good), key=_is_by_chance)
    return [(anchor, word, words[word]) for anchor, word in pairs]


def _is_by_chance(pair: tuple[str, str]) -> bool:
    return not Job(*pair, ()).is_of_a_thing


def _unnamed(users: _Holders, members: Sequence[Member]) -> list[tuple[str, str, set[int]]]:
    """The users of one field or module. To share a type or a constant from outside says little."""
    inner = set().union(*(member.inner for member in members))
    anchors = (anchor for anchor in users if anchor in inner or anchor[0].islower())
    return [(anchor, "", users[anchor]) for anchor in sorted(anchors, key=lambda a: -len(users[a]))]


def _with_helpers(members: Sequence[Member], jobs: list[Job], free: set[int]) -> list[Job]:
    """A member that has to do with one job alone is part of it."""
    owned = [_owned(members, job) for job in jobs]
    used = [set().union(*(members[index].inner for index in job.members)) for job in jobs]
    added: list[list[int]] = [[] for _ in jobs]
    for index in sorted(free):
        name, inner, outer = members[index]
        near = [n for n in range(len(jobs)) if name in used[n] or owned[n] & (inner | outer)]
        if len(near) == 1:
            added[near[0]].append(index)
    return [
        job._replace(members=tuple(sorted((*job.members, *more))))
        for job, more in zip(jobs, added, strict=True)
    ]


def _with_crossings(members: Sequence[Member], jobs: list[Job]) -> list[Job]:
    owned = [_owned(members, job) for job in jobs]
    # A helper that most members call is as little a tie as a field that most use.
    calls = Counter(name for member in members for name in member.inner)
    every = {member.name for member in members if 2 * calls[member.name] <= len(members)}
    every.update(job.anchor for job in jobs)
    return [
        job._replace(crossing=sum(bool(_resources(members[i]) & every - own) for i in job.members))
        for job, own in zip(jobs, owned, strict=True)
    ]


def _owned(members: Sequence[Member], job: Job) -> set[str]:
    return {job.anchor, *(members[index].name for index in job.members)}
