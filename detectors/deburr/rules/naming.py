"""`naming`: a name that breaks its language's convention."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from tree_sitter import Node

from deburr.core.facts import FileFacts, Kind
from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import SyntaxMatch
from deburr.core.naming import NameKind, Style
from deburr.core.settings import Settings
from deburr.languages.common.nodes import (
    span,
)
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.pragmas import Waivers
from deburr.languages.common.queries import Role
from deburr.languages.common.regions import (
    FunctionNode,
    Region,
    may_be_imposed,
)
from deburr.languages.registry import source_language
from deburr.languages.spec import Language
from deburr.rules.detector import (
    Detector,
    Example,
    FileData,
    Loss,
    Workspace,
    WorkspaceIndex,
)
from deburr.rules.syntax_findings import finding, occurrences

_LINTER_RULES = (
    r"N8\d\d|invalid-name|C0103|camelcase|(?i:naming)|non_(?:snake|camel|upper)_case|nonstandard_style"
    r"|bad_style|ST1003|revive|stylecheck|golint|identifier_name|Name\b"
)
_STYLES: dict[str, re.Pattern[str]] = {
    Style.SNAKE: re.compile(r"[^A-Z]*"),
    Style.CAMEL: re.compile(r"[^A-Z_][^_]*"),
    Style.PASCAL: re.compile(r"[^a-z_][^_]*"),
    Style.UPPER: re.compile(r"[^a-z]*"),
    Style.ANY: re.compile(r".*"),
}
_BEFORE_A_NUMBER = re.compile(r"_(?=\d)")
# With this many names in one other style, and few in the usual one, a file has its own convention.
_HOUSE_STYLE = 8
_SEVERAL_WORDS = re.compile(r"[a-z\d][A-Z]|[^\W_]_+[^\W_]")
# Where each file sets its own style: what shows one, and how many times it must outnumber the rest.
_SHOWS_STYLE = {
    Style.SNAKE: re.compile(r"_*[a-z\d]+(?:_+[a-z\d]+)+_*"),
    Style.CAMEL: re.compile(r"_*[a-z][a-z\d]*[A-Z][A-Za-z\d]*"),
    Style.PASCAL: re.compile(r"_*[A-Z][a-z\d]+[A-Z][A-Za-z\d]*"),
    Style.UPPER: re.compile(r"_*[A-Z][A-Z\d_]+"),
}
_MAJORITY = 4

# The text around a name, which the zero byte stands for.
_NAMED_IN_TEXT = re.compile(rb"""["']\0["']|(?:linkname|//export)\0""")
_MEMBER = re.compile(rb"(?<!exports)(?<!\.)\.\0")
_KEY = re.compile(rb"[{,(]\0(?:=(?!=)|:(?!:))")
_FOREIGN = {NameKind.FUNCTION: (_MEMBER,), NameKind.VARIABLE: (_MEMBER, _KEY)}
_SHORTHAND = re.compile(rb"(?<!\$)[{,]\0[,}]")

_CAPTURES = {
    Role.VARIABLE: NameKind.VARIABLE,
    Role.CONSTANT: NameKind.CONSTANT,
    Role.FUNCTION: NameKind.FUNCTION,
}
# A match's detail: the function makes an object, and so may be named as its class would be.
_FACTORY = "factory"
# Each gives the last name of a dotted path.
_RETURNED = re.compile(r"\breturn (?:new )?(?:\w+\.)*(\w+)")
_ASSIGNED = re.compile(r"(\w+) = (?:new )?(?:\w+\.)*(\w+)")


def match_naming(region: Region) -> Iterator[SyntaxMatch]:
    """Each name that the file's author chose. The config decides later which of them are wrong."""
    file = region.file
    imposed = re.compile(file.language.naming.imposed_names)
    for kind, node, owner, detail in (*_functions(region), *_types(region), *_captured(region)):
        name = file.text(node)
        # A constructor has the name of its class.
        if name.isidentifier() and name != owner and not imposed.fullmatch(name):
            yield SyntaxMatch(span(node), f"{owner}.{name}" if owner else name, kind, detail)


def detect_naming(data: FileData, config: Settings) -> list[RawFinding]:
    names = [match for match in data.facts.matches if match.detector == NAMING.name]
    if not names:
        return []
    usual = _usual_styles(source_language(data.path), names)
    allowed = {kind.value: config.naming.get(kind, usual.get(kind, ())) for kind in NameKind}
    # The first of each name.
    odd = {
        (name.kind, name.symbol): name
        for name in reversed(names)
        if not _fits(_text(name), allowed[name.kind])
    }
    house = (style for kind, style in HouseStyles.results(data) if kind is NameKind.FUNCTION)
    habits = {*_habits(data, names), *house} if odd else set()
    waivers = Waivers(data.source, _LINTER_RULES)
    return [
        _finding(name, allowed[name.kind], is_configured=name.kind in config.naming)
        for name in odd.values()
        if name.kind in config.naming or not _is_customary(data, name, usual[name.kind], habits)
        if not _is_imposed(data, name) and not waivers.cover(name.span.start)
    ]


def _finding(name: SyntaxMatch, styles: Sequence[str], *, is_configured: bool) -> RawFinding:
    # A capital may matter, as it does for a React component.
    style = Style.PASCAL if _text(name)[0].isupper() and Style.PASCAL in styles else styles[0]
    message = f"the {name.kind} `{name.symbol}` should be in {style}"
    if name.kind != NameKind.VARIABLE:
        return finding(name, message, Fix.MODEL, severity=0.2, confidence=0.9)
    # No caller has to remember how a variable is spelled.
    return finding(name, message, Fix.MODEL, severity=0.1, confidence=0.9 if is_configured else 0.6)


# The names of a file.


class _Name(NamedTuple):
    kind: NameKind
    node: Node
    owner: str = ""
    detail: str = ""


def _functions(region: Region) -> Iterator[_Name]:
    file = region.file
    for function in region.functions:
        if not may_be_imposed(file, function):
            kind = NameKind.METHOD if function.owner.is_type else NameKind.FUNCTION
            detail = _FACTORY if _is_factory(file, function) else ""
            yield _Name(kind, function.name, function.owner.name, detail)


def _is_factory(file: ParsedFile, function: FunctionNode) -> bool:
    """It returns a new object, a class, or a function or class that it defines."""
    if not file.text(function.name).lstrip("_")[:1].isupper():
        return False
    code = "\n".join(map(file.text, file.statements_after_docstring(function.body)))
    made = re.findall(r"\b(?:def|class) (\w+)", code)
    made += [name for name, value in _ASSIGNED.findall(code) if _is_class_name(value)]
    return any(name in made or _is_class_name(name) for name in _RETURNED.findall(code))


def _is_class_name(name: str) -> bool:
    is_capitalized = name.lstrip("_")[:1].isupper() and not name.isupper()
    return name in ("cls", "type") or (is_capitalized and name not in ("True", "False", "None"))


def _types(region: Region) -> Iterator[_Name]:
    file, roles = region.file, region.file.roles
    for member in region.members:
        if member.node.type in roles.types and (name := roles.name_of(member.node)):
            end = max((roles.body_of(member.node) or member.node).start_byte, name.end_byte)
            if not re.search(file.language.naming.imposed, file.between(member.start, end)):
                yield _Name(NameKind.TYPE, name, member.owner.name)


def _captured(region: Region) -> Iterator[_Name]:
    """The names that the spec's query captures, such as locals. A function gives each once."""
    file, naming, functions = region.file, region.file.language.naming, region.functions
    members = {function.name for function in functions}
    seen: set[tuple[int, str]] = set()
    for role, kind in _CAPTURES.items():
        for node in region.nodes(role):
            start = node.start_byte
            index = bisect_right(functions, start, key=lambda function: function.body.end_byte)
            in_function = index < len(functions) and functions[index].body.start_byte <= start
            if node in members or (in_function and (index, file.text(node)) in seen):
                continue
            may_be_field = naming.spares_fields and not in_function and file.before(start)
            if not may_be_field and naming.is_chosen(node):
                if in_function:
                    seen.add((index, file.text(node)))
                yield _Name(kind, node)


# Styles.


def _text(name: SyntaxMatch) -> str:
    return name.symbol.rpartition(".")[2]


def _fits(name: str, styles: Sequence[str]) -> bool:
    if name.islower() and Style.SNAKE in styles:
        return True
    # An underscore before a number keeps it apart from another, as in `utf8_16` or `V1_2`.
    core = _BEFORE_A_NUMBER.sub("", name.strip("_"))
    return not (styles and core) or any(_STYLES[style].fullmatch(core) for style in styles)


def _style_of(name: str) -> Style:
    return next(Style(style) for style in _STYLES if _fits(name, (style,)))


def _usual_styles(language: Language, names: list[SyntaxMatch]) -> dict[str, tuple[Style, ...]]:
    """The language's convention; or where it has none, the style that most of the file has."""
    styles = {kind.value: some for kind, some in language.naming.styles.items()}
    kind = language.naming.set_by_file
    texts = {_text(name) for name in names if name.kind == kind}
    counts = Counter(
        style for text in texts for style, shows in _SHOWS_STYLE.items() if shows.fullmatch(text)
    )
    several_words = sum(bool(_SEVERAL_WORDS.search(text)) for text in texts)
    for style, count in counts.most_common(1):
        if kind and count >= _MAJORITY * max(several_words - count, 1):
            styles[kind] = (style,)
    return styles


def _habits(data: FileData, names: list[SyntaxMatch]) -> set[Style]:
    """The styles that the file keeps to, as one that is written for a foreign API does."""
    texts = {function.symbol.rpartition(".")[2] for function in data.facts.functions}
    texts |= {_text(name) for name in names if name.kind != NameKind.TYPE}
    return _widespread(_count_styles(texts))


def _count_styles(names: Iterable[str]) -> Counter[Style]:
    return Counter(_style_of(name) for name in names if _SEVERAL_WORDS.search(name))


def _widespread(counts: Counter[Style]) -> set[Style]:
    enough = max(_HOUSE_STYLE, counts.total() / 3)
    return {style for style, count in counts.items() if count >= enough}


class _NamesOf(NamedTuple):
    family: str
    kind: NameKind


@dataclass(frozen=True, eq=False)
class HouseStyles(WorkspaceIndex[tuple[NameKind, Style]]):
    """Gives a file those styles of its functions and classes that the whole workspace keeps to."""

    counts: Mapping[str, dict[_NamesOf, Counter[Style]]] = field(default_factory=dict)

    def updated(self, workspace: Workspace, before: Mapping[str, FileFacts | None]) -> Self:
        counts = {path: some for path, some in self.counts.items() if path not in before}
        for path in workspace.graph.production_files(before):
            counts[path] = _styles_by_kind(source_language(path), workspace.facts[path])
        if counts == self.counts:
            return self
        totals: dict[_NamesOf, Counter[Style]] = defaultdict(Counter)
        for of_file in counts.values():
            for names, some in of_file.items():
                totals[names].update(some)
        kept = {names: _house_styles(names.kind, total) for names, total in totals.items()}
        by_file = {
            path: tuple(
                (names.kind, style)
                for names, some in of_file.items()
                for style in sorted(kept[names] & some.keys())
            )
            for path, of_file in counts.items()
        }
        return type(self)({path: some for path, some in by_file.items() if some}, counts)


def _house_styles(kind: NameKind, counts: Counter[Style]) -> set[Style]:
    """Nobody misnames many classes by accident, whatever their share."""
    numerous = {style for style, count in counts.items() if count >= _HOUSE_STYLE}
    return numerous if kind is NameKind.TYPE else _widespread(counts)


def _styles_by_kind(language: Language, facts: FileFacts) -> dict[_NamesOf, Counter[Style]]:
    classes = (one.name for one in facts.outline.definitions if one.kind is Kind.CLASS)
    functions = facts.functions if language.naming.varies_by_project else ()
    last_names = (one.symbol.rpartition(".")[2] for one in functions)
    names = {
        NameKind.TYPE: [name for name in classes if not _STYLES[Style.PASCAL].fullmatch(name)],
        NameKind.FUNCTION: list(last_names),
    }
    return {
        _NamesOf(language.family, kind): _count_styles(some) for kind, some in names.items() if some
    }


# Names that are left alone.


def _is_customary(
    data: FileData, name: SyntaxMatch, wanted: Sequence[Style], habits: set[Style]
) -> bool:
    text = _text(name)
    if name.kind == NameKind.TYPE:
        # A migration tool names the class and its file, and records that name.
        if "migrations/" in data.path and f"/{text}." in data.path:
            return True
        if (NameKind.TYPE, _style_of(text)) in HouseStyles.results(data):
            return True
        return text.islower() and _poses_as_function(data, name)
    if name.kind == NameKind.CONSTANT:
        return False
    # A function in capitals has an outside name, such as an HTTP method's or a C library's.
    if _style_of(text) in habits or (text.isupper() and name.kind != NameKind.VARIABLE):
        return True
    if wanted[0] is Style.PASCAL:
        return False
    if _style_of(text) is Style.PASCAL:
        return name.detail == _FACTORY or name.kind == NameKind.VARIABLE
    # `to_JSON` and `parse_IPv4` keep the spelling of an acronym.
    breach = r"[a-z\d][A-Z]|^_*[A-Z][a-z]{2}" if Style.SNAKE in wanted else r"[a-z\d]_[a-z]"
    # So does `uWSGI_reload`.
    return not re.search(breach, re.sub(r"\b[a-z][A-Z]{2,}_", "", text))


def _poses_as_function(data: FileData, name: SyntaxMatch) -> bool:
    """As a decorator, a descriptor or a context manager does, by Python's own custom."""
    after = data.source.data[name.span.start :]
    end = re.search(rb"\n[^\s)]", after)
    body = after[: end.start() if end else None]
    is_subclass = re.match(rb"\w+\((?!object\)|\))", body)
    return bool(is_subclass or re.search(rb"def __(?:call|get|a?enter|a?iter|new)__", body))


def _is_imposed(data: FileData, name: SyntaxMatch) -> bool:
    """The file also has it as an import, a key, a member or a string, so another API chose it."""
    text, code = _text(name), data.source.data
    if any(one.name == text and not one.public for one in data.facts.outline.imports):
        return True
    signs = [_NAMED_IN_TEXT, *_FOREIGN.get(NameKind(name.kind), ())]
    if name.kind == NameKind.VARIABLE and "_" in text:
        signs.append(_SHORTHAND)
    surroundings = (
        code[max(start - 80, 0) : start].rstrip()[-10:] + b"\0" + code[end : end + 80].lstrip()[:2]
        for start, end in (found.span() for found in occurrences(data, text))
        if start != name.span.start
    )
    return any(sign.search(around) for around in surroundings for sign in signs)


NAMING = Detector(
    name="naming",
    tier=2,
    category="style",
    why="A name's style tells a reader what it is, and lets a writer guess how it is spelled.",
    how="Rename it, with every use.",
    match=match_naming,
    holds_in_any_build=True,
    detect=detect_naming,
    index=HouseStyles,
    finds="A function, method, type, constant or local variable whose name breaks its language's "
    "convention, or the one set under `naming` in the config.",
    spares="Variables, whose findings are hidden unless the config sets their style. "
    "Names that an API imposes: overrides, decorated and foreign functions, test hooks, the "
    "keys of a format; a factory that is named like a class; and a file or a workspace "
    "that keeps to another style throughout.",
    fixed_by="the model",
    example=Example(
        before="def totalCost(costs):\n    return sum(costs)\n\n\nprint(totalCost([1]))\n",
        after="def total_cost(costs):\n    return sum(costs)\n\n\nprint(total_cost([1]))\n",
    ),
    may_lose=frozenset({Loss.NAMES}),
    keeps_behaviour=True,
)
