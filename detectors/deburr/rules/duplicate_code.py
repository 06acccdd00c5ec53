"""`duplicate-code`: a function, or a long part of one, that is written more than once."""

from collections.abc import Iterator

from deburr.clones.file_clones import Copy, Twins
from deburr.clones.index import Holder
from deburr.core.facts import Place
from deburr.core.finding import SHOWN_CONFIDENCE, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.languages.bodies import span_of_tokens
from deburr.languages.registry import source_language
from deburr.rules.detector import Detector, Example, FileData, Loss, severity_of_size
from deburr.rules.leftover_version import LEFTOVER_VERSION

_NAME = "duplicate-code"
_TYPICAL_TOKENS, _LEAST_OF_NEIGHBOURS, _LEAST_OF_OVERLOADS = 80, 50, 150


def detect_duplicate_code(data: FileData, config: Settings) -> list[RawFinding]:
    twins = () if LEFTOVER_VERSION.name in config.disable else data.clones.twins
    shadowed = _shadowed(data)
    copies = [c for c in data.clones.copies if c.holder not in shadowed and not _absorbed(c, twins)]
    return [_finding(copy, data) for copy in _outermost(copies, data)]


def _absorbed(copy: Copy, twins: tuple[Twins, ...]) -> bool:
    """A version of something is like it as a matter of course, and has a finding of its own."""
    own = copy.holder.path, copy.holder.symbol
    others = [(other.path, other.symbol) for other in copy.others]
    versions = [found.marked for found in twins if found.other.holds(*own)]
    return any(
        found.marked.holds(*own) and any(found.other.holds(*other) for other in others)
        for found in twins
    ) or all(any(side.holds(*other) for side in versions) for other in others)


def _shadowed(data: FileData) -> set[Holder]:
    """A function that is defined twice is the finding of `shadowed-definition`."""
    twice = [
        copy.holder
        for copy in data.clones.copies
        if {(other.path, other.symbol) for other in copy.others}
        == {(data.path, copy.holder.symbol)}
    ]
    rivals = source_language(data.path).rivals(data.source, data.facts) if twice else ()
    names = {place.name for found in rivals for place in (found.winner, found.loser)}
    return {holder for holder in twice if _place(holder, data).name in names}


def _place(holder: Holder, data: FileData) -> Place:
    return data.others[holder.path].functions[holder.function].place


def _outermost(copies: list[Copy], data: FileData) -> Iterator[Copy]:
    """Less each for which the finding on a function around it already stands."""

    def within(inner: Holder, outer: Holder) -> bool:
        around = _place(outer, data).whole
        return inner.path == outer.path and around.contains(_place(inner, data).whole)

    enclosing: list[Copy] = []
    for copy in sorted(copies, key=lambda copy: _place(copy.holder, data).whole.start):
        enclosing = [outer for outer in enclosing if within(copy.holder, outer.holder)]
        if not any(
            all(any(within(ours, theirs) for theirs in outer.others) for ours in copy.others)
            for outer in enclosing
        ):
            yield copy
            enclosing += [copy] * (_confidence(copy) >= SHOWN_CONFIDENCE)


def _relation(copy: Copy) -> str:
    ours, theirs = copy.holder.body, copy.others[0].body
    if ours.text == theirs.text:
        return "is an exact copy of"
    if ours.outline == theirs.outline:
        differing = "names" if ours.literals == theirs.literals else "names and values"
        return f"is a copy, but for its {differing}, of"
    return "is a near copy of"


def _shared_lines(copy: Copy, data: FileData) -> str:
    language, tokens = source_language(data.path), copy.likeness.parts[0]
    span = span_of_tokens(data.source, data.facts, language, copy.holder.function, tokens)
    first, last = (data.source.line_of(offset) + 1 for offset in span)
    return f"shares code in lines {first} to {last} with"


def _confidence(copy: Copy) -> float:
    holder, nearest, tokens = copy.holder, copy.others[0], copy.likeness.tokens
    # Short neighbours that differ in their logic are mostly meant to be read side by side.
    varies = holder.body.outline != nearest.body.outline and tokens < _LEAST_OF_NEIGHBOURS
    # Overloads repeat each other because their types differ.
    overloads = holder.symbol == nearest.symbol and not holder.symbol.endswith("<anonymous>")
    if holder.path == nearest.path and (varies or (overloads and tokens < _LEAST_OF_OVERLOADS)):
        return 0.6
    return 0.9 if copy.likeness.parts else 0.95


def _finding(copy: Copy, data: FileData) -> RawFinding:
    holder, nearest, place = copy.holder, copy.others[0], _place(copy.holder, data)
    relation = _shared_lines(copy, data) if copy.likeness.parts else _relation(copy)
    where = f"in {nearest.path}"
    if nearest.path == data.path:
        where = f"at line {data.source.line_of(_place(nearest, data).name.start) + 1}"
    more = f"; {copy.size} functions are alike" if copy.size > 2 else ""
    tokens = copy.likeness.tokens
    return {
        "span": place.name,
        "content": place.whole,
        "symbol": holder.symbol,
        "message": f"`{holder.symbol}` {relation} `{nearest.symbol}` {where}{more}",
        "confidence": _confidence(copy),
        # One of a group must stay, so that the group owes for the others only.
        "severity": severity_of_size(tokens, _TYPICAL_TOKENS) * (1 - 1 / copy.size),
        "basis": f"{tokens:,} tokens in common, where {_TYPICAL_TOKENS} is typical, "
        f"in a group of {copy.size:,}",
        "count": copy.size,
        "fix": Fix.MODEL,
        "related": [(o.path, _place(o, data).name, f"the copy `{o.symbol}`") for o in copy.others],
        "cluster": f"{_NAME}:{copy.head.path}:{copy.head.symbol}",
    }


_TOTAL = """\
def {0}(order):
    total = 0
    for item in order.items:
        if item.quantity > 0 and not item.cancelled:
            total += item.price * item.quantity - item.discount
    if order.coupon and order.coupon.is_valid():
        total -= order.coupon.amount(total)
    return round(max(total, 0) * order.tax_rate, 2)


"""

DUPLICATE_CODE = Detector(
    name=_NAME,
    tier=3,
    category="duplication",
    why="A fix to one copy misses the others, and they drift apart.",
    how="Keep one, and have the others call it. Pass in whatever differs between them.",
    detect=detect_duplicate_code,
    needs_graph=True,
    finds="functions that are exact, renamed or near copies, or that share a long part",
    spares="short functions and overloads; tests and examples; functions that are built alike but "
    "call other things; a coroutine beside its plain twin; code outside any function",
    fixed_by="a model",
    example=Example(
        _TOTAL.format("cart_total") + _TOTAL.format("invoice_total").rstrip() + "\n",
        _TOTAL.format("cart_total") + "def invoice_total(order):\n    return cart_total(order)\n",
    ),
    may_lose=frozenset({Loss.NAMES}),
)
