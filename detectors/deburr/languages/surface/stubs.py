"""Sights functions that pretend: stubs, and data that is made up on the spot."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from deburr.languages.surface.page import Page, is_comment, is_string, words_of
from deburr.languages.surface.remarks import Remark
from deburr.languages.surface.routines import Routine, is_bound, parameter_names, steps
from deburr.schema.span import Span
from deburr.syntax.nodes import ancestors, span
from deburr.syntax.sightings import Sighting, Sign

_THINGS = (
    r"(?:\w+ ){0,2}(?:data|responses?|results?|values?|implementation|logic|scores?|predictions?)\b"
)
_MADE_UP = (
    rf"\b(?:mock(?:ed)?|fake|dummy|simulated|placeholder) {_THINGS}"
    r"|\bin (?:a )?(?:real|production)\b.{0,40}\b(?:would|'d)\b"
    r"|\breplace (?:this )?with (?:a |an |the )?(?:real|actual)\b"
    r"|\bsimulate (?:an? )?(?:api|network|backend|server|database|payment|sending|success)"
    r"|\b(?:hard-?coded|mock(?:ed)?|placeholder|stub(?:bed)?)\b.{0,20}\b(?:for now|until)\b"
    r"|\bfor now\b.{0,30}\b(?:mock|fake|dummy|simulat|hard-?cod|placeholder|random)"
)
_DENIED = r"(?:\bnot?|n't|never|instead of|without|remove\w*) (?:\w+ ){0,2}(?:mock|fake|dummy)"
_UNFINISHED = (
    rf"{_MADE_UP}|\b(?:todo|fixme)\b|\bnot (?:yet )?implemented|\bto be implemented|\bimplement me"
    r"|(?:\A\W*|[-.(] ?|this is (?:just )?a )(?:placeholder|stub)\b(?! (?:text|string|char|file))"
    r"|\bfor now\b"
)
# A search for these few is quick.
_HINTS = (
    *("mock", "fake", "dummy", "simulat", "placeholder", "real", "production", "actual", "now"),
    *("todo", "fixme", "implement", "stub", "???"),
)
_FOR_OTHERS = r"(?i)subclass|overrid|abstract|overload|Protocol|\btrait\b|\binterface\b"
_HONEST = frozenset(
    {"mock", "mocks", "mocked", "fake", "dummy", "stub", "demo", "sample", "samples", "example"}
    | {"seed", "simulate", "simulated", "simulation", "simulator", "random", "placeholder", "noop"}
    | {"test", "tests", "synthetic", "fixture", "preview", "skeleton", "null"}
)
_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`"""
_CHATTER = (
    r"(?:print|println!|(?:console|logger|logging|log|self\.logger|fmt)\.\w+)\(.*"
    r"|pass|\.\.\.|_ = \w+"
    r"|(?:await )?(?:(?:time|asyncio)\.)?[sS]leep\(.*|await new Promise\(.*setTimeout.*"
)
_RANDOM = (
    r"\b(?:random\.(?:random|uniform|randint|choice|gauss|normal|rand)|Math\.random|rand\.\w+)\("
)
_MEASURE = (
    r"(?i)(?:confidence|accuracy|score|price|revenue|usage|rating|probability|precision|uptime"
    r"""|latency|balance|temperature|risk|sentiment|views|visitors|sales)\w*["']? ?:?[:=] """
)
_GETS = frozenset(
    {"fetch", "predict", "calculate", "compute", "analyze", "analyse", "detect", "measure"}
    | {"estimate", "classify", "evaluate", "score", "get", "check"}
)
_BY_CHANCE = (
    r"(?i)jitter|delay|backoff|retry|wait|sleep|timeout|interval|colou?r|id\b|key|token|nonce"
    r"|name|port|agent|index|position|next|number|int\b|code|choice|pick"
)
_GUARDS = (
    r"_?(?i:verify|validate|authenticate|authorize|is_?(?:valid|auth|admin)|has_?(?:perm|acc)"
    r"|check_?(?:pass|perm|acc|auth|token|sig|cred))"
)
_SHORT_BODY = 600


def stubs(
    page: Page, within: Span, routines: Iterable[Routine], remarks: Iterable[Remark]
) -> Iterator[Sighting]:
    found = {
        routine.node: stub
        for routine in routines
        if routine.body.end_byte - routine.body.start_byte < _SHORT_BODY
        and (stub := _stub(page, routine))
    }
    for statement, detail in (*_admitted(page, remarks), *_invented(page, within)):
        function, symbol = page.function_around(statement, named=True), page.symbol(statement)
        where = page.first_line(statement)
        found.setdefault(function or statement, Sighting(Sign.MADE_UP_DATA, where, symbol, detail))
    return (one for one in found.values() if _HONEST.isdisjoint(words_of(one.symbol)))


def _has_hint(text: str) -> bool:
    return any(map(text.__contains__, _HINTS))


def _is_constant(code: str) -> bool:
    """It calls nothing and reads nothing, but for the keys and types of a literal."""
    if re.search(r"""\bf["'].*\{|\$\{""", code):
        return False
    code = re.sub(r"(?m)(?:#|//) .*$", "", re.sub(_QUOTED, "0", code))
    code = re.sub(r"\b(?:Promise\.resolve|Ok|Some|Vec::new|String::new|vec!|\w+ ?:(?!:))", "", code)
    code = re.sub(r"\.(?:to_string|into|to_owned)\(\)|(?:\[\]|map\[\w+\]|&)?[\w.]+\{", "", code)
    return not re.search(
        r"\b(?!(?:return|[tT]rue|[fF]alse|None|null|nil|undefined|f0)\b)[A-Za-z_]", code
    )


def _stub(page: Page, routine: Routine) -> Sighting | None:
    end = page.line_end(routine.node.end_byte - 1)
    text = page.between(routine.name.start_byte, end).lower()
    name = page.text(routine.name)
    if not (_has_hint(text) or ("true" in text and re.match(_GUARDS, name))):
        return None
    doing = [n for n in steps(page, routine.body) if not re.fullmatch(_CHATTER, page.statement(n))]
    if len(doing) > 1 or re.search(_FOR_OTHERS, routine.owner.head + routine.head + text):
        return None
    action = page.statement(doing[0]) if doing else ""
    if re.fullmatch(page.table.unwritten, action):
        # A method that refuses is how some languages spell an abstract one.
        is_stub = not routine.owner.is_type or bool(re.search(r"todo|\byet\b", action.lower()))
        detail = "only says that it is not written"
    elif action.startswith("raise NotImplementedError"):
        is_stub, detail = "todo" in text, "only says that it is not written"
    elif _is_constant(page.text(doing[0]) if doing else ""):
        is_stub = _says_unfinished(page, routine, end) or _waves_through(page, routine, action)
        detail = "always gives the same answer" if doing else "does nothing"
    else:
        return None
    symbol = page.symbol(routine.node)
    return Sighting(Sign.STUB, span(routine.name), symbol, detail) if is_stub else None


def _says_unfinished(page: Page, routine: Routine, end: int) -> bool:
    notes = page.comments(routine.name.start_byte, end)
    notes += set(page.statements(routine.body)[:1]) - set(steps(page, routine.body))
    return any(re.search(_UNFINISHED, page.text(note).lower()) for note in notes)


def _waves_through(page: Page, routine: Routine, action: str) -> bool:
    """A check that is given something, and passes it unseen."""
    names = parameter_names(page, routine.node)
    passes = re.fullmatch(r"(?:return )?[tT]rue", action) and re.match(
        _GUARDS, page.text(routine.name)
    )
    free = (
        not routine.owner.is_type and not is_bound(page, routine) and "func (" not in routine.head
    )
    return bool(passes and free and names and not names[0].startswith("_"))


def _admitted(page: Page, remarks: Iterable[Remark]) -> Iterator[tuple[Node, str]]:
    """A statement that a comment calls make-believe, and that is."""
    for remark in remarks:
        text = remark.text.lower()
        if not (_has_hint(text) and re.search(_MADE_UP, text) and remark.is_real(page)):
            continue
        if re.search(_DENIED, text):
            continue
        start = remark.span.end if remark.alone else page.line_start(remark.span.start)
        code = re.compile(rb"\r?\n?[ \t]*(?=\S)").match(page.data, start)
        statement = _statement_at(page, code.end()) if code else None
        if statement and page.function_around(statement) and _pretends(page, statement, text):
            yield statement, "stands in for the real thing, as its comment says"


def _statement_at(page: Page, offset: int) -> Node | None:
    """The largest node that starts here, short of a block."""
    node = page.token(offset)
    while (up := node.parent) and up.start_byte == offset and up != page.root:
        if up.type in page.table.blocks:
            break
        node = up
    return node if node.is_named and not is_comment(node) else None


def _pretends(page: Page, statement: Node, comment: str) -> bool:
    text = page.text(statement)
    if re.match(r"(?:if|for|while|try|def|class|function|async|func|fn)\b", text):
        return False
    if re.search(rf"{_RANDOM}|setTimeout\(|\bsleep\(", text) and "=> {" not in text:
        return True
    value = re.sub(r"\A(?:return\b|[^=(\n]*=|res\.json|set[A-Z]\w*)", "", text)
    if value == text:
        return False
    if text.startswith("return") and re.search(
        r"\breturn (?:a )?(?:mock|fake|dummy|placeh)", comment
    ):
        return True
    is_scalar = not text.startswith("return") and not re.search(r"[\[{]\s*[^\s\]}]", value)
    if is_scalar and (text.startswith("let") or not re.search(r"mock|fake|dummy|placeh", comment)):
        return False
    fields = re.findall(r"""["\w'] ?: ?(?:["'\d\[]|[tT]rue|[fF]alse)""", value)
    return _is_constant(value) or (len(fields) > 1 and 2 * len(fields) > value.count(": "))


def _invented(page: Page, within: Span) -> Iterator[tuple[Node, str]]:
    named = r"%s_?[A-Z_]\w*(?:: [^=\n]+)? :?= (?:\[\s*[\[{(\"'\d]|\{\s*[\w\"'])"
    for match in page.matches([named % word for word in ("mock", "fake", "dummy", "MOCK")], within):
        token, before = page.token(match.start()), page.before(match.start())
        if "identifier" in token.type and re.fullmatch(rb"\s*(?:(?:const|let|var) )?_?", before):
            yield token.parent or token, f"uses the made-up `{page.text(token)}`"
    for match in page.matches([r"rand(?:om)?[.(]"], within):
        start = page.line_start(match.start())
        line, token = page.between(start, page.line_end(start)), page.token(match.start())
        if re.search(_RANDOM, line) and not is_comment(token) and not is_string(token):
            statement = _statement_at(page, start + len(line) - len(line.lstrip()))
            if statement and _is_drawn(page, statement, line):
                yield statement, "draws its result at random"


def _is_drawn(page: Page, statement: Node, line: str) -> bool:
    if re.match(rf"\s*(?:const |let |\w+\.)?[\"']?\w*{_MEASURE[4:]}", line, re.IGNORECASE):
        return not any(
            "for" in up.type and "range" in page.text(up)[:40] for up in ancestors(statement)
        )
    name = page.symbol(statement).rpartition(".")[2]
    function = page.function_around(statement)
    alone = function and steps(page, page.table.body_of(function) or function) == [statement]
    return bool(alone and _GETS.intersection(words_of(name)) and not re.search(_BY_CHANCE, name))
