"""Finds data that is made up on the spot: by a comment's word, by its name, or by chance."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from deburr.core.span import Span
from deburr.languages.surface.page import Page, is_comment, is_string, words_of
from deburr.languages.surface.remarks import Remark
from deburr.languages.surface.routines import steps

_THINGS = (
    r"(?:\w+ ){0,2}(?:data|responses?|results?|values?|implementation|logic|scores?|predictions?)\b"
)
MADE_UP = (
    rf"\b(?:mock(?:ed)?|fake|dummy|simulated|placeholder) {_THINGS}"
    r"|\bin (?:a )?(?:real|production)\b.{0,40}\b(?:would|'d)\b"
    r"|\bwould\b.{0,50}\bin (?:a )?real\b|\A\W*(?:placeholder|mock|stub)\W*\Z"
    r"|\breplace (?:this )?with (?:a |an |the )?(?:real|actual)\b"
    r"|\bsimulate (?:an? )?(?:api|network|backend|server|database|payment|sending)"
    r"|\b(?:hard-?coded|mock(?:ed)?|placeholder|stub(?:bed)?)\b.{0,20}\b(?:for now|until)\b"
    r"|\bfor now\b.{0,30}\b(?:mock|fake|dummy|simulat|hard-?cod|placeholder|random)"
)
_DENIED = re.compile(
    r"(?:\bnot?|n't|never|instead of|without|remove\w*) (?:\w+ ){0,2}(?:mock|fake|dummy)"
)
_FOR_TOOLS = re.compile(r"compiler|linker|warning|type.?check|linter|\btests?\b")
# A search for these few is quick.
_HINTS = (
    *("mock", "fake", "dummy", "simulat", "placeholder", "real", "production", "actual", "now"),
    *("todo", "fixme", "implement", "stub", "???"),
)
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`""")
_RANDOM = (
    r"\b(?:random\.(?:random|uniform|randint|choice|gauss|normal|rand)|Math\.random|rand\.\w+)\("
)
_MEASURE = re.compile(
    r"""(?i)\s*(?:const |let |\w+\.)?["']?\w*(?:confidence|accuracy|score|price|revenue|usage"""
    r"|rating|probability|precision|uptime|latency|balance|temperature|risk|sentiment|views"
    r"""|visitors|sales)\w*["']? ?:?[:=] """
)
_GETS = frozenset(
    {"fetch", "predict", "calculate", "compute", "analyze", "analyse", "detect", "measure"}
    | {"estimate", "classify", "evaluate", "score", "get", "check"}
)
_ON_REQUEST = re.compile(r"(?i)mock|fake|demo|preview|simulat|dry.?run|\btest|\bdev(?:elopment)?\b")
_BY_CHANCE = re.compile(
    r"(?i)jitter|delay|backoff|retry|wait|sleep|timeout|interval|colou?r|id\b|key|token|nonce"
    r"|name|port|agent|index|position|next|number|int\b|code|choice|pick"
)


def made_up(page: Page, within: Span, remarks: Iterable[Remark]) -> list[tuple[Node, str]]:
    """Each statement, with what a message says of it."""
    found = (*_admitted(page, remarks), *_invented(page, within))
    return [one for one in found if not page.is_under(one[0], _ON_REQUEST)]


def has_hint(text: str) -> bool:
    return any(map(text.__contains__, _HINTS))


def is_constant(code: str) -> bool:
    """It calls nothing and reads nothing, but for the keys and types of a literal."""
    if re.search(r"""\bf["'].*\{|\$\{""", code):
        return False
    code = re.sub(r"(?m)(?:#|//) .*$", "", _QUOTED.sub("0", code))
    code = re.sub(r"\b(?:Promise\.resolve|Ok|Some|Vec::new|String::new|vec!|\w+ ?:(?!:))", "", code)
    code = re.sub(r"\.(?:to_string|into|to_owned)\(\)|(?:\[\]|map\[\w+\]|&)?[\w.]+\{", "", code)
    return not re.search(
        r"\b(?!(?:return|[tT]rue|[fF]alse|None|null|nil|undefined|f0)\b)[A-Za-z_]", code
    )


def _admitted(page: Page, remarks: Iterable[Remark]) -> Iterator[tuple[Node, str]]:
    """A statement that a comment calls make-believe, and that is."""
    for remark in remarks:
        text = remark.text.lower()
        if not (has_hint(text) and re.search(MADE_UP, text) and remark.is_real(page)):
            continue
        if _DENIED.search(text) or _FOR_TOOLS.search(text):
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
    return is_constant(value) or (len(fields) > 1 and 2 * len(fields) > value.count(": "))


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
    if _MEASURE.match(line):
        return not any(
            "for" in up.type and "range" in page.text(up)[:40] for up in page.ancestors(statement)
        )
    name = page.symbol(statement).rpartition(".")[2]
    function = page.function_around(statement)
    body = steps(page, page.table.body_of(function) or function) if function else []
    alone = [step for step in body if "import" not in step.type] == [statement]
    return bool(alone and _GETS.intersection(words_of(name)) and not _BY_CHANCE.search(name))
