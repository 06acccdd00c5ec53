"""`duplicate-code`: a function, or a long part of one, that is written more than once."""

from collections.abc import Iterator

from deburr.clones.clone_index import Copy
from deburr.clones.index import FunctionBody
from deburr.core.facts import Place
from deburr.core.finding import SHOWN_CONFIDENCE, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.languages.common.fingerprinting import span_of_tokens
from deburr.languages.registry import source_language
from deburr.rules.detector import Context, Detector, Example, FileData, Loss, severity_of_size
from deburr.rules.leftover_version import LEFTOVER_VERSION, VersionIndex, VersionPair

_NAME = "duplicate-code"
_TYPICAL_TOKENS, _MIN_NEIGHBOUR_TOKENS, _MIN_OVERLOAD_TOKENS = 80, 80, 150
_MIN_CALLBACK_TOKENS = 150


def detect_duplicate_code(data: FileData, config: Settings) -> list[RawFinding]:
    pairs = () if LEFTOVER_VERSION.name in config.disable else VersionIndex.results(data)
    shadowed = _shadowed(data)
    copies = [c for c in data.copies if c.function not in shadowed and not _is_version(c, pairs)]
    copies = [copy for copy in copies if not _is_nested_pair(copy, data)]
    return [_finding(copy, data) for copy in _outermost(copies, data)]


def _is_version(copy: Copy, pairs: tuple[VersionPair, ...]) -> bool:
    """Whether `leftover-version` already explains the similarity."""
    own = copy.function.path, copy.function.symbol
    others = [(other.path, other.symbol) for other in copy.others]
    for pair in pairs:
        if pair.marked.contains(*own) and any(pair.other.contains(*other) for other in others):
            return True
    versions = [pair.marked for pair in pairs if pair.other.contains(*own)]
    return all(any(side.contains(*other) for side in versions) for other in others)


def _is_nested_pair(copy: Copy, data: FileData) -> bool:
    """A function that is little more than its callback resembles that callback."""
    if copy.others[0].path != data.path:
        return False
    ours, theirs = (_place(one, data).whole for one in (copy.function, copy.others[0]))
    return ours.contains(theirs) or theirs.contains(ours)


def _shadowed(data: FileData) -> set[FunctionBody]:
    """A function that is defined twice is the finding of `shadowed-definition`."""
    twice = [
        copy.function
        for copy in data.copies
        if {(other.path, other.symbol) for other in copy.others}
        == {(data.path, copy.function.symbol)}
    ]
    if not twice:
        return set()
    language = source_language(data.path)
    redefinitions = language.redefinitions(language, data.source, data.facts)
    names = {place.name for found in redefinitions for place in (found.winner, found.loser)}
    return {function for function in twice if _place(function, data).name in names}


def _place(function: FunctionBody, data: FileData) -> Place:
    return data.others[function.path].functions[function.number].place


def _outermost(copies: list[Copy], data: FileData) -> Iterator[Copy]:
    """Drops a nested function if the function around it is reported for the same copies."""

    def within(inner: FunctionBody, outer: FunctionBody) -> bool:
        around = _place(outer, data).whole
        return inner.path == outer.path and around.contains(_place(inner, data).whole)

    enclosing: list[Copy] = []
    for copy in sorted(copies, key=lambda copy: _place(copy.function, data).whole.start):
        enclosing = [outer for outer in enclosing if within(copy.function, outer.function)]
        if not any(
            all(any(within(ours, theirs) for theirs in outer.others) for ours in copy.others)
            for outer in enclosing
        ):
            yield copy
            if _confidence(copy) >= SHOWN_CONFIDENCE:
                enclosing.append(copy)


def _relation(copy: Copy) -> str:
    ours, theirs = copy.function.body, copy.others[0].body
    if ours.text == theirs.text:
        return "is an exact copy of"
    if ours.outline == theirs.outline:
        differing = "names" if ours.literals == theirs.literals else "names and values"
        return f"is a copy, but for its {differing}, of"
    return "is a near copy of"


def _shared_lines(copy: Copy, data: FileData) -> str:
    language, tokens = source_language(data.path), copy.similarity.parts[0]
    span = span_of_tokens(data.source, data.facts, language, copy.function.number, tokens)
    first, last = (data.source.line_of(offset) + 1 for offset in span)
    return f"shares code in lines {first} to {last} with"


def _confidence(copy: Copy) -> float:
    function, nearest, tokens = copy.function, copy.others[0], copy.similarity.tokens
    # Short neighbours that differ in their logic are mostly meant to be read side by side.
    varies = function.body.outline != nearest.body.outline and tokens < _MIN_NEIGHBOUR_TOKENS
    # Overloads repeat each other because their types differ.
    overloads = function.symbol == nearest.symbol and not function.symbol.endswith("<anonymous>")
    if function.path == nearest.path and (varies or (overloads and tokens < _MIN_OVERLOAD_TOKENS)):
        return 0.6
    # Callbacks that draw a list or answer a route are alike by their form.
    is_callback = function.symbol.endswith("<anonymous>") and nearest.symbol.endswith("<anonymous>")
    differs = function.body.literals != nearest.body.literals
    if is_callback and differs and tokens < _MIN_CALLBACK_TOKENS:
        return 0.6
    return 0.9 if copy.similarity.parts else 0.95


def _finding(copy: Copy, data: FileData) -> RawFinding:
    function, nearest, place = copy.function, copy.others[0], _place(copy.function, data)
    relation = _shared_lines(copy, data) if copy.similarity.parts else _relation(copy)
    where = f"in {nearest.path}"
    if nearest.path == data.path:
        where = f"at line {data.source.line_of(_place(nearest, data).name.start) + 1}"
    more = f"; {copy.size} functions are alike" if copy.size > 2 else ""
    tokens = copy.similarity.tokens
    return {
        "span": place.name,
        "content": place.whole,
        "symbol": function.symbol,
        "message": f"`{function.symbol}` {relation} `{nearest.symbol}` {where}{more}",
        "confidence": _confidence(copy),
        # One function of the group has to stay, so only the others count as debt.
        "severity": severity_of_size(tokens, _TYPICAL_TOKENS) * (1 - 1 / copy.size),
        "basis": f"{tokens:,} tokens in common, where {_TYPICAL_TOKENS} is typical, "
        f"in a group of {copy.size:,}",
        "count": copy.size,
        "fix": Fix.MODEL,
        "related": [(o.path, _place(o, data).name, f"the copy `{o.symbol}`") for o in copy.others],
        # Deleting the dead ones ends it.
        "silenced": all((other.path, other.symbol) in data.dead_copies for other in copy.others),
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
    "call other things; an async function beside its sync version; code outside any function",
    fixed_by="the model",
    example=Example(
        _TOTAL.format("cart_total") + _TOTAL.format("invoice_total").rstrip() + "\n",
        _TOTAL.format("cart_total") + "def invoice_total(order):\n    return cart_total(order)\n",
    ),
    may_lose=frozenset({Loss.NAMES}),
    keeps_behaviour=True,
    context=Context.COPIES,
)
