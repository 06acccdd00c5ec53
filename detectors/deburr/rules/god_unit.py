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
from deburr.rules.detector import Context, Detector, Example, FileData, severity_of_size

_MIN_MEMBERS, _MIN_JOB_MEMBERS = 12, 3
_TYPICAL_LINES = 400
_MAX_LISTED = 5
# The least Jaccard index between the members that share a word and those that use one anchor.
_MIN_OVERLAP = 0.45
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PLURAL_S = re.compile(r"(?<![sui])s$")
# How languages without properties spell one.
_GETTER_OR_SETTER = re.compile(r"(?i:[gs]et)[A-Z_]")

# For each word, field or import: the indexes of the members that have it.
_Groups = dict[str, set[int]]


class Job(NamedTuple):
    """A group of members that work on one thing."""

    # The field or import that they use, and the word that their names share, if any.
    anchor: str
    word: str
    members: tuple[int, ...]
    # How many of them use another job's anchor, or a member outside the job.
    crossing: int = 0

    @property
    def is_named_for_anchor(self) -> bool:
        """As `get_order` is for `Order`."""
        return bool(self.word) and self.word[:5] in self.anchor.lower()

    @property
    def subject(self) -> str:
        return self.word or self.anchor.partition("@")[0]


def detect_god_unit(data: FileData, config: Settings) -> list[RawFinding]:
    findings = []
    for owner, parts in members_by_owner(data.facts, data.source, _MIN_MEMBERS):
        # A record has a few accessors for each field, and no job at all.
        if 2 * sum(part.is_accessor for part in parts) > len(parts):
            continue
        if jobs := _unrelated_jobs(tuple(part.member for part in parts)):
            findings.append(_finding(data, owner, parts, jobs))
    return findings


@lru_cache(maxsize=256)
def _unrelated_jobs(members: tuple[Member, ...]) -> list[Job]:
    """Three jobs must be fully separate. With five or more, a few members may join two."""
    jobs = [job for job in _jobs(members) if not _is_property(job, members)]
    named = [j for j in jobs if j.is_named_for_anchor and 3 * j.crossing <= len(j.members)]
    separate = [job for job in jobs if not job.crossing and not _is_coincidence(job, members)]
    for group, min_jobs, min_share in ((named, 5, 0.4), (separate, 3, 0.75)):
        covered = sum(len(job.members) for job in group)
        if len(group) >= min_jobs and covered >= min_share * len(members):
            return group
    return []


def _is_property(job: Job, members: Sequence[Member]) -> bool:
    return all(_GETTER_OR_SETTER.match(members[index].name) for index in job.members)


def _is_coincidence(job: Job, members: Sequence[Member]) -> bool:
    """Its members only share some word, and an unrelated type from outside."""
    is_field = any(job.anchor in members[index].inner for index in job.members)
    return not (job.is_named_for_anchor or is_field or job.anchor[0].islower())


def _jobs(members: Sequence[Member]) -> list[Job]:
    """Empty if there are fewer than three, or if most members are named for one thing."""
    stems = Counter(stem for m in members for stem in {word[:4] for word in _words(m.name)})
    if 2 * max(stems.values(), default=0) > len(members):
        return []
    names = {member.name for member in members}
    by_anchor = _group([(member.inner | member.outer) - names for member in members])
    by_word = _group([_words(member.name) for member in members])
    unassigned = set(range(len(members)))
    jobs = []
    for job in (*_jobs_by_name(by_anchor, by_word), *_jobs_by_anchor(by_anchor, members)):
        free = unassigned.intersection(job.members)
        min_share = 0.5 if job.word else 0.9
        if len(free) >= _MIN_JOB_MEMBERS and len(free) > len(job.members) * min_share:
            jobs.append(job._replace(members=tuple(sorted(free))))
            unassigned -= free
    if len(jobs) < 3:
        return []
    return _with_crossings(members, _with_helpers(members, jobs, unassigned))


@lru_cache(maxsize=4096)
def _words(name: str) -> frozenset[str]:
    """Those of three letters or more, in the singular."""
    words = (word.lower() for word in _WORD.findall(name) if len(word) > 2)
    return frozenset(f"{w[:-3]}y" if w.endswith("ies") else _PLURAL_S.sub("", w) for w in words)


def _group(features: Sequence[Iterable[str]]) -> _Groups:
    """What more than half of the members share, such as a logger, separates none of them."""
    groups: _Groups = defaultdict(set)
    for index, own_features in enumerate(features):
        for feature in own_features:
            groups[feature].add(index)
    return {
        feature: indexes
        for feature, indexes in sorted(groups.items())
        if _MIN_JOB_MEMBERS <= len(indexes) <= len(features) / 2
    }


def _jobs_by_name(by_anchor: _Groups, by_word: _Groups) -> list[Job]:
    """Members that share both a word and an anchor, the best match first."""
    ranked = []
    for word, named in by_word.items():
        for anchor, users in by_anchor.items():
            if named.isdisjoint(users):
                continue
            overlap = len(named & users) / len(named | users)
            if overlap >= _MIN_OVERLAP:
                job = Job(anchor, word, tuple(named))
                ranked.append((not job.is_named_for_anchor, -overlap, -len(named), job))
    return [job for *_, job in sorted(ranked)]


def _jobs_by_anchor(by_anchor: _Groups, members: Sequence[Member]) -> list[Job]:
    """The users of one field or module. Sharing an outside type or constant means little."""
    fields = set().union(*(member.inner for member in members))
    anchors = [anchor for anchor in by_anchor if anchor in fields or anchor[0].islower()]
    anchors.sort(key=lambda anchor: -len(by_anchor[anchor]))
    return [Job(anchor, "", tuple(by_anchor[anchor])) for anchor in anchors]


def _with_helpers(members: Sequence[Member], jobs: list[Job], unassigned: set[int]) -> list[Job]:
    """A member that is connected to exactly one job joins it."""
    owned = [_names_in(job, members) for job in jobs]
    used = [set().union(*(members[index].inner for index in job.members)) for job in jobs]
    helpers: list[list[int]] = [[] for _ in jobs]
    for index in sorted(unassigned):
        name, inner, outer = members[index]
        connected = [n for n in range(len(jobs)) if name in used[n] or owned[n] & (inner | outer)]
        if len(connected) == 1:
            helpers[connected[0]].append(index)
    return [
        job._replace(members=tuple(sorted((*job.members, *more))))
        for job, more in zip(jobs, helpers, strict=True)
    ]


def _with_crossings(members: Sequence[Member], jobs: list[Job]) -> list[Job]:
    # A helper that most members call does not tie jobs together.
    calls = Counter(name for member in members for name in member.inner)
    ties = {member.name for member in members if 2 * calls[member.name] <= len(members)}
    ties.update(job.anchor for job in jobs)
    counted = []
    for job in jobs:
        foreign = ties - _names_in(job, members)
        uses = (members[index].inner | members[index].outer for index in job.members)
        counted.append(job._replace(crossing=sum(not foreign.isdisjoint(used) for used in uses)))
    return counted


def _names_in(job: Job, members: Sequence[Member]) -> set[str]:
    return {job.anchor, *(members[index].name for index in job.members)}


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


def _example_class(name: str, *named: str) -> str:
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
    "an import of its own, that rarely use each other",
    why="Changes to one job have to work around the others, and code that needs one job depends "
    "on all of them.",
    how="Move each job to a class or a module of its own. Start with the least used.",
    spares="Size alone: a large class whose members share their state or are named for one thing. "
    "Any with fewer than 12 members, a record, and a module that is made of classes.",
    fixed_by="the model",
    example=Example(
        _example_class("Store", "user", "invoice", "photo"),
        "\n\n".join(_example_class(f"{t.title()}s", t) for t in ("user", "invoice", "photo")),
    ),
    detect=detect_god_unit,
    keeps_behaviour=True,
    context=Context.FILE,
)
