"""`naming`: a name that breaks its language's convention."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from deburr.detectors.detector import Detector, Example, FileData, Loss
from deburr.detectors.local.reporting import mentions
from deburr.detectors.local.waivers import is_waived
from deburr.schema.finding import Fix, RawFinding
from deburr.schema.settings import Settings
from deburr.schema.span import Span
from deburr.syntax.sightings import Name, NameKind, Style

_RULES = (
    r"N8\d\d|invalid-name|C0103|camelcase|(?i:naming)|non_(?:snake|camel|upper)_case|nonstandard_style"
    r"|bad_style|ST1003|revive|stylecheck|golint|identifier_name|Name\b"
)
_STYLES = {
    Style.SNAKE: r"[^A-Z]*",
    Style.CAMEL: r"[^A-Z_][^_]*",
    Style.PASCAL: r"[^a-z_][^_]*",
    Style.UPPER: r"[^a-z]*",
    Style.ANY: r".*",
}
# With this many names in one other style, and few in the usual one, a file has its own convention.
_HOUSE_STYLE = 6


def detect_naming(data: FileData, config: Settings) -> list[RawFinding]:
    sightings = data.facts.sightings
    allowed = {kind: config.naming.get(kind, sightings.styles.get(kind, ())) for kind in NameKind}
    odd = {
        (name.kind, name.owner, name.text): name
        for name in reversed(sightings.names)
        if not _fits(name.text, allowed[name.kind])
    }
    counts = Counter(name.kind for name in odd.values())
    return [
        _finding(name, allowed[name.kind])
        for name in odd.values()
        if name.kind in config.naming or not _is_usual_here(data, name, counts[name.kind])
        if not _is_imposed(data, name) and not is_waived(data.source, name.start, _RULES)
    ]


@lru_cache(maxsize=20_000)
def _fits(name: str, styles: tuple[str, ...]) -> bool:
    # An underscore before a number keeps it apart from another, as in `utf8_16` or `V1_2`.
    core = re.sub(r"_(?=\d)", "", name.strip("_"))
    return not (styles and core) or any(re.fullmatch(_STYLES[Style(s)], core) for s in styles)


def _is_usual_here(data: FileData, name: Name, odd: int) -> bool:
    if odd >= _HOUSE_STYLE:
        names = {other.text for other in data.facts.sightings.names if other.kind is name.kind}
        return 3 * odd >= sum(bool(re.search(r"[a-z\d][A-Z]|\w_\w", text)) for text in names)
    # `to_JSON` and `parse_IPv4` keep the spelling of an acronym.
    if name.kind is NameKind.TYPE:
        return name.text.islower() and _poses_as_function(data, name)
    return name.kind is not NameKind.CONSTANT and not re.search(
        r"[a-z\d][A-Z][a-z]|[a-z\d]_[a-z]|^_*[A-Z][a-z]{2}|^_*[a-z]{2,}[A-Z]+$", name.text
    )


def _poses_as_function(data: FileData, name: Name) -> bool:
    """As a decorator, a descriptor or a context manager does, by Python's own custom."""
    after = data.source.data[name.start :]
    end = re.search(rb"\n[^\s)]", after)
    body = after[: end.start() if end else None]
    is_subclass = re.match(rb"\w+\((?!object\)|\))", body)
    return bool(is_subclass or re.search(rb"def __(?:call|get|a?enter|a?iter|new)__", body))


def _is_imposed(data: FileData, name: Name) -> bool:
    """The file also has it as a key, a keyword argument or a string: it belongs to a format."""
    text = data.source.data
    for match in mentions(data, name.text):
        before, after = text[: match.start()][-80:].rstrip(), text[match.end() : match.end() + 80]
        if match.start() == name.start:
            continue
        quoted = before.endswith((b'"', b"'")) and after.startswith((b'"', b"'"))
        member = before.endswith(b".") and not before.endswith(b"...")
        key = before.endswith((b"{", b",", b"(")) and re.match(rb"=(?!=)|:(?!:)", after)
        shorthand = re.search(rb"(?<!\$)(?<![=>])\{[\w\s,]*\Z", before) and re.match(
            rb"\s*,|\s+\}", after
        )
        if quoted or (name.kind is NameKind.VARIABLE and (member or key or shorthand)):
            return True
    return False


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
