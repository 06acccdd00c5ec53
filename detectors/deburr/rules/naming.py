"""`naming`: a name that breaks its language's convention."""

import re
from collections import Counter
from collections.abc import Sequence

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.sightings import Name, NameKind, Style
from deburr.core.span import Span
from deburr.rules.detector import Detector, Example, FileData, Loss
from deburr.rules.reporting import mentions
from deburr.rules.waivers import is_waived

_RULES = (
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
_SEVERAL_WORDS = re.compile(r"[a-z\d][A-Z]|[^\W_]_[^\W_]")
# The text around a name, which the zero byte stands for.
_NAMED_IN_TEXT = re.compile(rb"""["']\0["']|(?:linkname|//export)\0""")
_MEMBER = re.compile(rb"(?<!exports)(?<!\.)\.\0")
_KEY = re.compile(rb"[{,(]\0(?:=(?!=)|:(?!:))")
_FOREIGN = {NameKind.FUNCTION: (_MEMBER,), NameKind.VARIABLE: (_MEMBER, _KEY)}
_SHORTHAND = re.compile(rb"(?<!\$)[{,]\0[,}]")
_VERBS = re.compile(
    r"_*(?:Get|Set|Add|Is|Has|Do|Run|Load|Save|Read|Write|Send|Fetch|Find|Check|Build|Parse|Print|Show"
    r"|Process|Handle|Compute|Convert|Format|Render|Remove|Delete|Apply|Merge|Count|Start|Stop|Init"
    r"|Make|Sort|Filter|Reset|Clean|Sum|\w+(?:ate|ize|ify))(?:[A-Z_]|$)"
)


def detect_naming(data: FileData, config: Settings) -> list[RawFinding]:
    sightings = data.facts.sightings
    allowed = {kind: config.naming.get(kind, sightings.styles.get(kind, ())) for kind in NameKind}
    odd = {
        (name.kind, name.owner, name.text): name
        for name in reversed(sightings.names)
        if not _fits(name.text, allowed[name.kind])
    }
    habits = _habits(data) if odd else set()
    return [
        _finding(name, allowed[name.kind])
        for name in odd.values()
        if name.kind in config.naming or not _is_customary(data, name, habits)
        if not _is_imposed(data, name) and not is_waived(data.source, name.start, _RULES)
    ]


def _fits(name: str, styles: Sequence[str]) -> bool:
    if name.islower() and Style.SNAKE in styles:
        return True
    # An underscore before a number keeps it apart from another, as in `utf8_16` or `V1_2`.
    core = _BEFORE_A_NUMBER.sub("", name.strip("_"))
    return not (styles and core) or any(_STYLES[style].fullmatch(core) for style in styles)


def _style_of(name: str) -> Style:
    return next(Style(style) for style in _STYLES if _fits(name, (style,)))


def _habits(data: FileData) -> set[Style]:
    """The styles that the file keeps to, as one that is written for a foreign API does."""
    names = {function.symbol.rpartition(".")[2] for function in data.facts.functions}
    names |= {name.text for name in data.facts.sightings.names if name.kind is not NameKind.TYPE}
    counts = Counter(_style_of(text) for text in names if _SEVERAL_WORDS.search(text))
    return {
        style for style, count in counts.items() if count >= max(_HOUSE_STYLE, counts.total() / 3)
    }


def _is_customary(data: FileData, name: Name, habits: set[Style]) -> bool:
    wanted = data.facts.sightings.styles[name.kind]
    if name.kind is NameKind.TYPE:
        return name.text.islower() and _poses_as_function(data, name)
    if name.kind is NameKind.CONSTANT:
        return False
    if _style_of(name.text) in habits:
        return True
    if wanted[0] is Style.PASCAL:
        return False
    if _style_of(name.text) is Style.PASCAL:
        # A function that is named for a thing makes one, and poses as its class.
        return not _VERBS.match(name.text)
    # `to_JSON` and `parse_IPv4` keep the spelling of an acronym.
    breach = r"[a-z\d][A-Z]|^_*[A-Z][a-z]{2}" if Style.SNAKE in wanted else r"[a-z\d]_[a-z]"
    return not re.search(breach, name.text)


def _poses_as_function(data: FileData, name: Name) -> bool:
    """As a decorator, a descriptor or a context manager does, by Python's own custom."""
    after = data.source.data[name.start :]
    end = re.search(rb"\n[^\s)]", after)
    body = after[: end.start() if end else None]
    is_subclass = re.match(rb"\w+\((?!object\)|\))", body)
    return bool(is_subclass or re.search(rb"def __(?:call|get|a?enter|a?iter|new)__", body))


def _is_imposed(data: FileData, name: Name) -> bool:
    """The file also has it as an import, a key, a member or a string: it belongs to another."""
    if any(one.name == name.text and not one.public for one in data.facts.outline.imports):
        return True
    text, signs = data.source.data, [_NAMED_IN_TEXT, *_FOREIGN.get(name.kind, ())]
    if name.kind is NameKind.VARIABLE and "_" in name.text:
        signs.append(_SHORTHAND)
    surroundings = (
        text[max(start - 80, 0) : start].rstrip()[-10:] + b"\0" + text[end : end + 80].lstrip()[:2]
        for start, end in (match.span() for match in mentions(data, name.text))
        if start != name.start
    )
    return any(sign.search(around) for around in surroundings for sign in signs)


def _finding(name: Name, styles: Sequence[str]) -> RawFinding:
    symbol = f"{name.owner}.{name.text}" if name.owner else name.text
    return {
        "span": Span(name.start, name.start + len(name.text.encode())),
        "symbol": symbol,
        "message": f"the {name.kind} `{symbol}` should be in {styles[0]}",
        "confidence": 0.9,
        "severity": 0.1 if name.kind is NameKind.VARIABLE else 0.2,
        "fix": Fix.MODEL,
    }


NAMING = Detector(
    name="naming",
    tier=2,
    category="style",
    why="A name's style tells a reader what it is, and lets a writer guess how it is spelled.",
    how="Rename it, with every use.",
    detect=detect_naming,
    finds="A function, method, type, constant or local variable whose name breaks its language's "
    "convention, or the one set under `naming` in the config.",
    spares="Names that an API imposes: overrides, decorated and foreign functions, test hooks, the "
    "keys of a format; and a file that keeps to another style throughout.",
    fixed_by="The model.",
    example=Example(
        before="def totalCost(costs):\n    return sum(costs)\n\n\nprint(totalCost([1]))\n",
        after="def total_cost(costs):\n    return sum(costs)\n\n\nprint(total_cost([1]))\n",
    ),
    may_lose=frozenset({Loss.NAMES}),
)
