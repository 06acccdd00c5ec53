"""`unused-member`: an enum member, a field or a member of a store that nothing reads."""

import re
from collections import Counter
from collections.abc import Iterator

from deburr.core.facts import DynamicUse, MemberKind
from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import MatchFix, SyntaxMatch
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis
from deburr.graph.dynamic_uses import UseKind
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.graph.nodes import member_key, name_node
from deburr.languages.common.regions import Region
from deburr.rules.detector import Detector, Example, FileData
from deburr.rules.syntax_findings import finding, matches_of, occurrences, plan_match_fixes

_LINTER_RULES = r"no-unused|noUnused|unused-private|@ts-(?:ignore|expect-error)"
_MAY_BE_STORED = "stored data or another program may use its value"
_NAMING_USES = (UseKind.STRING, UseKind.MEMBER, UseKind.WORD, UseKind.CONFIGURED)
# An enum of this many members mostly lists all of something, such as the codes of a protocol.
_CATALOGUE = 8
_STORE_LIBRARIES = ("zustand", "pinia")
# Code that reads all the fields of an object.
_READS_ALL = re.compile(
    rb"(?m)__dict__|\bvars\(|\.\.\.this\b(?!\.)|this\[|\(this\)|^(?!\s*(?:async )?def ).*\(self\)"
)
# What follows a member that is given a value, and a key that declares or sets one.
_ASSIGNED = re.compile(rb"(?:: [\w\[\], |]+)? [-+]?= ")
_DECLARED = re.compile(rb"[?!]?: (?![\w]+ ?[,}][^;\n]*\} ?=)")


def match_unused_member(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    for kind, owner, name, whole in file.language.members(region):
        fix = MatchFix(whole.shifted(-name.start), risk=_MAY_BE_STORED) if whole else None
        symbol = f"{owner}.{file.between(*name)}"
        yield SyntaxMatch(name, symbol, kind, fix=fix, declares_member=True)


class UnusedMembers(Analysis[str]):
    """Reports the members that no other file names. Their own file is searched by its text."""

    def analyze(self) -> None:
        whole = self.graph.for_each_module(_used_whole)
        # Code that iterates over an enum, or looks a value up in it, may need any member.
        self._used_whole = self.graph.steps.union("used whole", whole)
        self.report(self.for_each_checked(self._unused_in))

    def _unused_in(self, module: Module, links: Links) -> list[str]:
        if module.zone is not Zone.PRODUCTION or module.role.shipped:
            return []
        hints = sorted(module.outline.hinted(DynamicUse.DECLARED_MEMBER))
        return [
            symbol
            for kind, symbol in (hint.split(" ", 1) for hint in hints)
            if not self._is_read_elsewhere(symbol.partition(".")[2], links)
            if self._is_unused(module, kind, *symbol.split("."))
        ]

    def _is_read_elsewhere(self, name: str, links: Links) -> bool:
        key = member_key(name)
        own_reads = 1 if key in links.referenced else 0
        return self.graph.referenced.get(key, 0) > own_reads

    def _is_unused(self, module: Module, kind: str, owner: str, name: str) -> bool:
        node, uses = name_node(module.path, owner), self.liveness.uses
        if node not in self.liveness.alive or node in self.liveness.roots:
            return False
        spellings = {name, name.lower()} if kind == MemberKind.ENUM else {name}
        if any(uses[use].has_any(spellings) for use in _NAMING_USES):
            return False
        if kind == MemberKind.STORE:
            return any(one.module.startswith(_STORE_LIBRARIES) for one in module.outline.imports)
        is_looked_into = node in uses[UseKind.INSPECTED] or node in uses[UseKind.PASSED_OUT]
        is_exposed = any(found.exposed for found in module.definitions.get(owner, ()))
        is_whole = kind == MemberKind.ENUM and owner in self._used_whole
        return not (is_looked_into or is_exposed or is_whole)


def _used_whole(module: Module, links: Links) -> frozenset[str]:
    values = module.outline.hinted(DynamicUse.WHOLE_VALUE)
    return values.union(found.member for found in module.outline.imports if found.name in values)


def detect_unused_member(data: FileData, config: Settings) -> list[RawFinding]:
    unused = UnusedMembers.results(data.analysis)
    matches = matches_of(UNUSED_MEMBER, data, _LINTER_RULES) if unused else []
    first = {match.symbol: match for match in reversed(matches) if match.symbol in unused}
    sizes = Counter(match.symbol.partition(".")[0] for match in matches)
    return [
        _finding(match, sizes[match.symbol.partition(".")[0]])
        for match in first.values()
        if not _is_read_in_own_file(data, match)
    ]


def _finding(match: SyntaxMatch, owner_size: int) -> RawFinding:
    message = f"nothing reads the {match.kind.replace('-', ' ')} `{match.symbol}`"
    is_catalogue = match.kind == MemberKind.ENUM and owner_size >= _CATALOGUE
    return finding(
        match, message, Fix.MANUAL, severity=0.1, confidence=0.6 if is_catalogue else 0.95
    )


def _is_read_in_own_file(data: FileData, match: SyntaxMatch) -> bool:
    text = data.source.data
    if match.kind == MemberKind.FIELD and _READS_ALL.search(text):
        return True
    for found in occurrences(data, match.symbol.partition(".")[2]):
        is_member = text[found.start() - 1 : found.start()] == b"."
        written = (_ASSIGNED if is_member else _DECLARED).match(text, found.end())
        if found.start() != match.span.start and not (written and match.kind != MemberKind.ENUM):
            return True
    return False


_COLOURS = "from enum import Enum\n\n\nclass Colour(Enum):\n    RED = 1\n%s\n\nprint(Colour.RED)\n"

UNUSED_MEMBER = Detector(
    name="unused-member",
    tier=2,
    category="unused",
    finds="an enum member, a field, or a member of a Zustand or Pinia store, that no code reads",
    why="It suggests a case or a state that the program does not have.",
    how="Delete it, with the code that gives it a value.",
    spares="An enum that code iterates over or looks values up in; in Python, the fields of a "
    "class with a base or a decorator, and in TypeScript, public fields; a library's members; "
    "anything that a string or a template names. The members of an enum of eight or more are "
    "hidden.",
    fixed_by="mechanical, and never safe, for an enum member with its own value; else a person",
    example=Example(_COLOURS % "    TEAL = 2\n", _COLOURS % ""),
    match=match_unused_member,
    detect=detect_unused_member,
    analyses=(UnusedMembers,),
    needs_graph=True,
    unnecessary=True,
    plan_fix=plan_match_fixes,
)
