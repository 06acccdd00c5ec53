"""`god-unit`: a class or a module that does several jobs with little in common."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from deburr.core.facts import OWNING_KINDS
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.languages.members import Member, MemberCode, members_by_owner
from deburr.rules.detector import Detector, Example, FileData, severity_of_size

_MIN_MEMBERS = 12
_TYPICAL_LINES = 400
_MAX_LISTED = 5
_GETS_OR_SETS = re.compile(r"(?i:[gs]et)[A-Z_]")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PLURAL = re.compile(r"ies$|(?<![sui])s$")
# Words that say what is done, or how, and not to what.
_STOP_WORDS_TEXT = """
    get set add put new make create build update delete remove find list fetch load save read write
    handle process run start stop init check validate has can should ensure try apply parse format
    generate calculate compute convert extract send render show clear reset count search register
    open close prepare resolve the for from with and all one many into not data info item value
    result helper internal impl async sync default current name type status str string len self
"""
_STOP_WORDS = frozenset(_STOP_WORDS_TEXT.split())
# What any job may use.
_INFRASTRUCTURE = re.compile(
    r"(?i)_*(?:log\w*|\w*logger|console|conf(?:ig)?|settings|\w*(?:lock|mutex)|mu)"
)
_MIN_JOB_MEMBERS = 3
# How nearly the members that have a word in their names must be those that use one thing.
_MIN_OVERLAP = 0.45

_MembersByFeature = dict[str, set[int]]


class Job(NamedTuple):
    # The field or import that it is built around, and the word that its members' names share.
    anchor: str
    word: str
    # Indexes of its members, and how many of those use another job's anchor or other members.
    members: tuple[int, ...]
    crossing: int = 0

    @property
    def is_named_for_anchor(self) -> bool:
        """Its members are named for what they use, as `get_order` is for `Order`."""
        return bool(self.word) and self.word[:5] in self.anchor.lower()

    @property
    def subject(self) -> str:
        return self.word or self.anchor.partition("@")[0]


@lru_cache(maxsize=256)
def _jobs_of(members: tuple[Member, ...]) -> list[Job]:
    """Three or more; or none, as where most members are named for one thing."""
    stems = Counter(stem for m in members for stem in {word[:4] for word in _subjects(m.name)})
    if 2 * max(stems.values(), default=0) > len(members):
        return []
    names = {member.name for member in members}
    users = _members_by_feature([_resources(member) - names for member in members])
    words = _members_by_feature([_subjects(member.name) for member in members])
    free = set(range(len(members)))
    jobs = []
    for anchor, word, group in (*_named(users, words), *_unnamed(users, members)):
        taken = group & free
        if len(taken) >= _MIN_JOB_MEMBERS and len(taken) > len(group) * (0.5 if word else 0.9):
            jobs.append(Job(anchor, word, tuple(sorted(taken))))
            free -= taken
    return _with_crossings(members, _with_helpers(members, jobs, free)) if jobs[2:] else []


def _resources(member: Member) -> set[str]:
    return set(filter(_is_job_specific, member.inner | member.outer))


@lru_cache(maxsize=4096)
def _is_job_specific(name: str) -> bool:
    return not _INFRASTRUCTURE.fullmatch(name)


@lru_cache(maxsize=4096)
def _subjects(name: str) -> frozenset[str]:
    return frozenset(map(_singular, _WORD.findall(name))) - _STOP_WORDS - {""}


@lru_cache(maxsize=4096)
def _singular(word: str) -> str:
    """Empty for one that is too short to tell anything."""
    return _PLURAL.sub(lambda s: "y" * (s[0] == "ies"), word.lower()) * (len(word) > 2)


def _members_by_feature(features: Sequence[Iterable[str]]) -> _MembersByFeature:
    """What more than half of the members have tells none from another."""
    by_feature: _MembersByFeature = defaultdict(set)
    for index, some in enumerate(features):
        for feature in some:
            by_feature[feature].add(index)
    most = len(features) / 2
    return {
        t: found
        for t, found in sorted(by_feature.items())
        if _MIN_JOB_MEMBERS <= len(found) <= most
    }


def _named(users: _MembersByFeature, words: _MembersByFeature) -> list[tuple[str, str, set[int]]]:
    """Members that are named for one thing and use one thing, the best match first."""
    matches = [
        (-len(named & using) / len(named | using), -len(named), anchor, word)
        for word, named in words.items()
        for anchor, using in users.items()
        if not named.isdisjoint(using)
    ]
    good = (match for match in sorted(matches) if -match[0] >= _MIN_OVERLAP)
    pairs = sorted(((anchor, word) for _, _, anchor, word in good), key=_is_by_chance)
    return [(anchor, word, words[word]) for anchor, word in pairs]


def _is_by_chance(pair: tuple[str, str]) -> bool:
    return not Job(*pair, ()).is_named_for_anchor


def _unnamed(
    users: _MembersByFeature, members: Sequence[Member]
) -> list[tuple[str, str, set[int]]]:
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


def detect_god_unit(data: FileData, config: Settings) -> list[RawFinding]:
    findings = []
    for owner, parts in members_by_owner(data.facts, data.source, _MIN_MEMBERS):
        # A record has a few accessors for each field, and no job at all.
        if 2 * sum(part.is_accessor for part in parts) > len(parts):
            continue
        jobs = _jobs_of(tuple(part.member for part in parts))
        if unrelated := _unrelated(jobs, parts):
            findings.append(_finding(data, owner, parts, unrelated))
    return findings


def _unrelated(jobs: list[Job], parts: list[MemberCode]) -> list[Job]:
    """A few jobs must be wholly apart. Among many, a member here and there may join two."""
    jobs = [job for job in jobs if not _is_property(job, parts)]
    apart = [job for job in jobs if not job.crossing and _is_real(job, parts)]
    named = [
        job for job in jobs if job.is_named_for_anchor and 3 * job.crossing <= len(job.members)
    ]
    for some, fewest, share in ((named, 5, 0.4), (apart, 3, 0.75)):
        if len(some) >= fewest and sum(len(job.members) for job in some) >= share * len(parts):
            return some
    return []


def _is_property(job: Job, parts: list[MemberCode]) -> bool:
    return all(_GETS_OR_SETS.match(parts[index].member.name) for index in job.members)


def _is_real(job: Job, parts: list[MemberCode]) -> bool:
    """A verb that some names share with a type from outside is chance."""
    is_own = any(job.anchor in parts[index].member.inner for index in job.members)
    return job.is_named_for_anchor or is_own or job.anchor[0].islower()


def _finding(data: FileData, owner: str, parts: list[MemberCode], jobs: list[Job]) -> RawFinding:
    jobs = sorted(jobs, key=lambda job: -len(job.members))
    symbol = owner or data.path.rpartition("/")[2]
    listed = [f"`{job.subject}` ({len(job.members)})" for job in jobs[:_MAX_LISTED]]
    more = " and more" if len(jobs) > _MAX_LISTED else ""
    # The largest job could stay.
    movable = sum(parts[index].lines for job in jobs[1:] for index in job.members)
    span = _place(data, owner, parts)
    return {
        "span": span,
        "symbol": symbol,
        "message": f"`{symbol}` does {len(jobs)} jobs that share next to nothing, with members "
        f"around {', '.join(listed)}{more}",
        "confidence": 0.8,
        "severity": severity_of_size(movable, _TYPICAL_LINES),
        "basis": f"{movable} lines outside its largest job, where {_TYPICAL_LINES} is typical",
        "fix": Fix.MODEL,
        "related": [
            (data.path, parts[job.members[0]].place.name, _members_of(job, parts)) for job in jobs
        ],
    }


def _members_of(job: Job, parts: list[MemberCode]) -> str:
    return f"one job: {', '.join(parts[index].member.name for index in job.members)}"


def _place(data: FileData, owner: str, parts: list[MemberCode]) -> Span:
    """A type may be declared in another file than its methods."""
    places = zip(data.facts.outline.definitions, data.facts.definition_places, strict=True)
    names = (at.name for d, at in places if d.symbol == owner and d.kind in OWNING_KINDS)
    return next(names, parts[0].place.name) if owner else Span(0, 0)


def _sketch(name: str, *named: str) -> str:
    """A class of the example."""
    fields = "".join(f"        self.{thing}s = {{}}\n" for thing in named)
    return f"class {name}:\n    def __init__(self):\n{fields}" + "".join(
        f"    def get_{t}(self, key): return self.{t}s[key]\n"
        f"    def has_{t}(self, key): return key in self.{t}s\n"
        f"    def add_{t}(self, key, {t}): self.{t}s[key] = {t}\n"
        f"    def remove_{t}(self, key): del self.{t}s[key]\n"
        for t in named
    )


GOD_UNIT = Detector(
    name="god-unit",
    tier=4,
    category="structure",
    finds="a class or a module whose members fall into three or more jobs, each around a field or "
    "an import of its own, that next to never use each other",
    why="Each job's changes and tests must wade through the others, and whoever needs one of them "
    "depends on all.",
    how="Move each job to a class or a module of its own. Start with the least used.",
    spares="Size alone: a large unit whose members share their state or are named for one thing. "
    "Any with fewer than 12 members, a record, and a module that is made of classes.",
    fixed_by="model",
    example=Example(
        _sketch("Store", "user", "invoice", "photo"),
        "\n\n".join(_sketch(f"{t.title()}s", t) for t in ("user", "invoice", "photo")),
    ),
    detect=detect_god_unit,
)
