"""`god-unit`: a class or a module that does several jobs with little in common."""

import re

from deburr.core.facts import OWNING_KINDS
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.graph.cohesion import Job, jobs_of
from deburr.graph.members import Part, units_of
from deburr.rules.detector import Detector, Example, FileData, severity_of_size

_FEWEST_MEMBERS = 12
_TYPICAL_LINES = 400
_LISTED = 5
_GETS_OR_SETS = re.compile(r"(?i:[gs]et)[A-Z_]")


def detect_god_unit(data: FileData, config: Settings) -> list[RawFinding]:
    findings = []
    for owner, parts in units_of(data.facts, data.source, _FEWEST_MEMBERS):
        # A record has a few accessors for each field, and no job at all.
        if 2 * sum(part.is_accessor for part in parts) > len(parts):
            continue
        jobs = jobs_of(tuple(part.member for part in parts))
        if unrelated := _unrelated(jobs, parts):
            findings.append(_finding(data, owner, parts, unrelated))
    return findings


def _unrelated(jobs: list[Job], parts: list[Part]) -> list[Job]:
    """A few jobs must be wholly apart. Among many, a member here and there may join two."""
    jobs = [job for job in jobs if not _is_property(job, parts)]
    apart = [job for job in jobs if not job.crossing and _is_real(job, parts)]
    things = [job for job in jobs if job.is_of_a_thing and 3 * job.crossing <= len(job.members)]
    for some, fewest, share in ((things, 5, 0.4), (apart, 3, 0.75)):
        if len(some) >= fewest and sum(len(job.members) for job in some) >= share * len(parts):
            return some
    return []


def _is_property(job: Job, parts: list[Part]) -> bool:
    return all(_GETS_OR_SETS.match(parts[index].member.name) for index in job.members)


def _is_real(job: Job, parts: list[Part]) -> bool:
    """A verb that some names share with a type from outside is chance."""
    is_own = any(job.anchor in parts[index].member.inner for index in job.members)
    return job.is_of_a_thing or is_own or job.anchor[0].islower()


def _finding(data: FileData, owner: str, parts: list[Part], jobs: list[Job]) -> RawFinding:
    jobs = sorted(jobs, key=lambda job: -len(job.members))
    symbol = owner or data.path.rpartition("/")[2]
    listed = [f"`{job.subject}` ({len(job.members)})" for job in jobs[:_LISTED]]
    # The largest job could stay.
    strays = sum(parts[index].lines for job in jobs[1:] for index in job.members)
    span = _place(data, owner, parts)
    return {
        "span": span,
        "symbol": symbol,
        "message": f"`{symbol}` does {len(jobs)} jobs that share next to nothing, with members "
        f"around {', '.join(listed)}{' and more' * (len(jobs) > _LISTED)}",
        "confidence": 0.8,
        "severity": severity_of_size(strays, _TYPICAL_LINES),
        "basis": f"{strays} lines outside its largest job, where {_TYPICAL_LINES} is typical",
        "fix": Fix.MODEL,
        "related": [
            (data.path, parts[job.members[0]].place.name, _members_of(job, parts)) for job in jobs
        ],
    }


def _members_of(job: Job, parts: list[Part]) -> str:
    return f"one job: {', '.join(parts[index].member.name for index in job.members)}"


def _place(data: FileData, owner: str, parts: list[Part]) -> Span:
    """A type may be declared in another file than its methods."""
    places = zip(data.facts.outline.definitions, data.facts.definition_places, strict=True)
    names = (at.name for d, at in places if d.symbol == owner and d.kind in OWNING_KINDS)
    return next(names, parts[0].place.name) if owner else Span(0, 0)


def _sketch(name: str, *things: str) -> str:
    """A class of the example."""
    fields = "".join(f"        self.{thing}s = {{}}\n" for thing in things)
    return f"class {name}:\n    def __init__(self):\n{fields}" + "".join(
        f"    def get_{t}(self, key): return self.{t}s[key]\n"
        f"    def has_{t}(self, key): return key in self.{t}s\n"
        f"    def add_{t}(self, key, {t}): self.{t}s[key] = {t}\n"
        f"    def remove_{t}(self, key): del self.{t}s[key]\n"
        for t in things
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
