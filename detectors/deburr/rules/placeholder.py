"""`placeholder`: a stub or made-up data that poses as an implementation."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import SyntaxMatch
from deburr.core.naming import words_of
from deburr.core.settings import Settings
from deburr.core.wording import word_set
from deburr.languages.common.nodes import is_comment_part, is_docstring, is_string_part, span
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.regions import (
    FunctionNode,
    Region,
    may_be_imposed,
    parameter_names,
)
from deburr.rules.detector import Detector, Example, FileData
from deburr.rules.syntax_findings import finding, matches_of

_LINTER_RULES = r"FIX00|TD00|fixme|no-warning-comments|clippy::todo|godox"
# A file with such a path is make-believe by design.
_HONEST_PATH = re.compile(
    r"(?i)mock|fake|dummy|stub|demo|sample|seed|fixture|simul|synthetic|stories|template"
    r"|(?:^|/)(?:setup)?tests?[-_.]"
)
_PLATFORM = re.compile(
    r"[_.](?:windows|linux|darwin|plan9|js|wasm|amd64|arm64|s390x|web|native)\.\w+$"
    r"|(?:^|/)(?:windows|linux|darwin|macos)\.\w+$"
)
# And so is a function with one of these words in its name.
_HONEST_NAME = word_set(
    """mock mocks mocked fake dummy stub demo sample samples example seed simulate simulated
    simulation simulator random placeholder noop test tests synthetic fixture preview skeleton
    null console stdout"""
)

# What comments say of a stub or of made-up data. Each such comment has one of `_CUES`.
_THINGS = (
    r"(?:\w+ ){0,2}(?:data|responses?|results?|values?|implementation|logic|scores?|predictions?)\b"
)
_ADMITS_MADE_UP = (
    rf"\b(?:mock(?:ed)?|fake|dummy|simulated|placeholder) {_THINGS}"
    r"|\bin (?:a )?(?:real|production)\b.{0,40}\b(?:would|'d)\b"
    r"|\bwould\b.{0,50}\bin (?:a )?real\b|\A\W*(?:placeholder|mock|stub)\W*\Z"
    r"|\breplace (?:this )?with (?:a |an |the )?(?:real|actual)\b"
    r"|\bsimulate (?:an? )?(?:api|network|backend|server|database|payment|sending)"
    r"|\b(?:hard-?coded|mock(?:ed)?|placeholder|stub(?:bed)?)\b.{0,20}\b(?:for now|until)\b"
    r"|\bfor now\b.{0,30}\b(?:mock|fake|dummy|simulat|hard-?cod|placeholder|random)"
)
_ADMITS_UNFINISHED = re.compile(
    rf"{_ADMITS_MADE_UP}|\b(?:todo|fixme)\b|\bnot (?:yet )?implemented|\bto be implemented"
    r"|(?:\A\W*|[-.(] ?|this is (?:just )?a )(?:placeholder|stub)\b(?! (?:text|string|char|file))"
    r"|\bimplement me|\bfor now\b|\A\W*(?:(?:this|here|we|you|it) ){0,2}would \w"
    r"|\A\W*implement (?:the |an? )?(?:actual|real)\b|\b(?:actual|real) \w+ (?:goes|would go) here"
)
_CUES = re.compile(
    r"mock|fake|dummy|simulat|placeholder|real|production|actual|now|todo|fixme|implement|stub|would"
    r"|\?\?\?"
)
_DENIED = re.compile(
    r"(?:\bnot?|n't|never|instead of|rather than|without|remove\w*)"
    r" (?:\w+ ){0,2}(?:mock|fake|dummy)|\b(?:checks? for|detect|reject|skip) (?:\w+ )?placeholder"
)
# An empty function that is finished: it only remains for its callers.
_RETIRED = re.compile(r"\b(?:removed|deprecated|no longer|compatib\w+|intentionally)\b")
_FOR_TOOLS = re.compile(r"compiler|linker|warning|type.?check|linter|\btests?\b")
_FOR_SUBCLASSES = re.compile(
    r"(?i)subclass|overrid|compiler|linker|cfg\(|abstract|overload|Protocol|\btrait\b|\binterface\b"
)

# A statement that only prints, waits or fills a block.
_IDLE = re.compile(
    r"(?:print|println!|(?:console|logger|logging|log|self\.logger|fmt)\.\w+)\(.*"
    r"|pass|\.\.\.|_ = \w+"
    r"|(?:await )?(?:(?:time|asyncio)\.)?[sS]leep\(.*|await new Promise\(.*setTimeout.*"
)
# The name of a function that callers trust to refuse something.
_GUARD_NAME = re.compile(
    r"_?(?i:verify|validate|authenticate|authorize|is_?(?:valid|auth|admin)|has_?(?:perm|acc)"
    r"|check_?(?:pass|perm|acc|auth|token|sig|cred))"
)
_SHORT_BODY = 600
_MISLEADING = "misleading"
# A statement that only takes a request's data.
_READS_REQUEST = re.compile(
    r"[\w{}, ]+ = (?:await )?req(?:uest)?\.(?:body|form|(?:get_)?json(?:\(\))?)"
)
# What wraps a reply that is a literal.
_RESPONDS = re.compile(
    r"\A(?:return )?(?:jsonify|JsonResponse|JSONResponse|\w*Response\.json|res\.json)"
)
_SUCCESS = re.compile(r"""\b(?:success|ok)["']?: [tT]rue|\bstatus["']?: ["'](?:ok|success)""")
# The verbs of actions that callers rely on, and what a reply says once one is done.
_ACTIONS = word_set("""
    backup cancel charge close delete halt pay refund remove reset save send stop submit transfer
    update upload
""")
_ASKS = word_set("can get has is may needs should")
_REFUSES = re.compile(r"(?i)(?<!\.)error|\b(?:[45]\d\d|no|not|nothing|can|cannot|false)\b|n't")
_SAYS_DONE = re.compile(
    r"""(?i)["'][\w ]*\b(?:cancell?ed|charged|closed|completed|created|deleted|halted|processed"""
    r"""|refunded|removed|saved|sent|stopped|submitted|updated|uploaded)\b[\w .!]*["']"""
)

_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`""")
_RANDOM = (
    r"\b(?:random\.(?:random|uniform|randint|choice|gauss|normal|rand)|Math\.random|rand\.\w+)\("
)
# A literal that is named as made up. Each pattern starts with fixed text, which is quick to find.
_NAMED_MOCKS = [
    word + r"_?[A-Z_]\w*(?:: [^=\n]+)? :?= (?:\[\s*[\[{(\"'\d]|\{\s*[\w\"'])"
    for word in ("mock", "fake", "MOCK")
]
_RETURNS_MOCK = (
    r"return (?:await )?(?:self\.|this\.)?(?![A-Z])(\w*(?:[mM]ock|[fF]ake|[dD]ummy)\w*)\("
)
_LITERAL_ENTRY = re.compile(r"""[:\[,]\s*(?:["'`\d]|[tT]rue|[fF]alse)""")
_MOCK_WORDS = word_set("mock mocked fake dummy")
# Test code can live anywhere, and this shows that it is some.
_USES_TEST_TOOLS = re.compile(
    rb"\b(?:jest|vi|sinon)\.(?:fn|mock|spy|stub)|import pytest|unittest\b"
)
# Names that promise a measured or computed value, and names for which chance is right.
_MEASURE = re.compile(
    r"""(?i)\s*(?:const |let |\w+\.)?["']?\w*(?:confidence|accuracy|score|price|revenue|usage"""
    r"|rating|probability|precision|uptime|latency|balance|temperature|risk|sentiment|views"
    r"""|visitors|sales)\w*["']? ?:?[:=] """
)
_COMPUTES = word_set(
    """fetch predict calculate compute analyze analyse detect measure estimate classify evaluate
    score get check"""
)
_BY_CHANCE = re.compile(
    r"(?i)jitter|delay|backoff|retry|wait|sleep|timeout|interval|colou?r|id\b|key|token|nonce"
    r"|name|port|agent|index|position|next|number|int\b|code|choice|pick"
)
# A condition under which made-up data is asked for, or no real service is set up.
_ON_REQUEST = re.compile(
    r"(?i)mock|fake|demo|preview|simulat|dry.?run|\btest|\bdev(?:elopment)?\b"
    r"|(?:not |!)[\w.]*api_?key"
)


def match_placeholder(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    # At most one for each function.
    stubs = ((one, _stub(file, one) or _idle_success(file, one)) for one in region.functions)
    found = {one.node: stub for one, stub in stubs if stub}
    made_up = (*_admitted(region), *_named_mocks(region), *_mock_calls(region), *_random(region))
    for statement, detail in made_up:
        if not file.is_under_condition(statement, _ON_REQUEST):
            match = SyntaxMatch(file.first_line(statement), file.symbol(statement), detail=detail)
            found.setdefault(file.function_around(statement, named=True) or statement, match)
    return (match for match in found.values() if _HONEST_NAME.isdisjoint(words_of(match.symbol)))


def detect_placeholder(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        _finding(match)
        for match in matches_of(PLACEHOLDER, data, _LINTER_RULES)
        if not (_HONEST_PATH.search(data.path) or _is_for_one_platform(data))
        if not _USES_TEST_TOOLS.search(data.source.data)
    ]


def _finding(match: SyntaxMatch) -> RawFinding:
    """Mock data and open stubs are mostly known to the author, and so less urgent."""
    severity = 0.7 if match.kind == _MISLEADING else 0.5
    message = f"`{match.symbol}` {match.detail}"
    return finding(match, message, Fix.MANUAL, severity=severity, confidence=0.85)


def _is_for_one_platform(data: FileData) -> bool:
    """There, a function that refuses says that the platform lacks the thing."""
    return bool(_PLATFORM.search(data.path)) or b"\n//go:build " in b"\n" + data.source.data


def _is_constant(code: str) -> bool:
    """It calls nothing and reads nothing, but for the keys and types of a literal."""
    if re.search(r"""\bf["'].*\{|\$\{""", code):
        return False
    code = re.sub(r"(?m)(?:#|//) .*$", "", _QUOTED.sub("0", code))
    code = re.sub(r"\b(?:Promise\.resolve|Ok|Some|Vec::new|String::new|vec!|\w+ ?:(?!:))", "", code)
    code = re.sub(r"\.(?:to_string|into|to_owned)\(\)|(?:\[\]|map\[\w+\]|&)?[\w.]+\{", "", code)
    name = r"\b(?!(?:return|[tT]rue|[fF]alse|None|null|nil|undefined|f0)\b)[A-Za-z_]"
    return not re.search(name, code)


# Stubs.


def _stub(file: ParsedFile, function: FunctionNode) -> SyntaxMatch | None:
    if function.body.end_byte - function.body.start_byte >= _SHORT_BODY:
        return None
    end = file.line_end(function.node.end_byte - 1)
    text = file.between(function.name.start_byte, end).lower()
    if not (_CUES.search(text) or ("true" in text and _GUARD_NAME.match(text))):
        return None
    # Its parameters may declare fields.
    if file.text(function.name) == "constructor":
        return None
    statements = file.statements_after_docstring(function.body)
    work = [node for node in statements if not _IDLE.fullmatch(file.one_line(node))]
    if len(work) > 1 or _FOR_SUBCLASSES.search(function.owner.header + function.header + text):
        return None
    action = file.one_line(work[0]) if work else ""
    if _says_not_implemented(file, function, action, text):
        detail = "only says that it is not written"
    elif all(_is_constant(file.text(node)) for node in work) and (
        _admits_unfinished(file, function, end) or _passes_everything(file, function, action)
    ):
        detail = f"is a stub that {'always gives the same answer' if work else 'does nothing'}"
    else:
        return None
    # To pass every check or to claim success misleads callers, whatever a comment says.
    misleads = _passes_everything(file, function, action) or _SUCCESS.search(action)
    kind = _MISLEADING if misleads else ""
    return SyntaxMatch(span(function.name), file.symbol(function.node), kind, detail)


def _idle_success(file: ParsedFile, function: FunctionNode) -> SyntaxMatch | None:
    """It only logs or reads its request, and then claims that it has acted."""
    if function.body.end_byte - function.body.start_byte >= _SHORT_BODY:
        return None
    name = file.text(function.name)
    words = words_of(name)
    # Not `can_delete` or `get_update_event`, which only ask about an action.
    is_action = not _ACTIONS.isdisjoint(words) and words[0] not in _ASKS
    if not (is_action or name in ("POST", "PUT", "PATCH", "DELETE")):
        return None
    statements = file.statements_after_docstring(function.body)
    *before, last = list(map(file.one_line, statements)) or [""]
    if not last.startswith(("return", "res.")) or file.comments(*span(statements[-1])):
        return None
    if not all(_IDLE.fullmatch(one) or _READS_REQUEST.fullmatch(one) for one in before):
        return None
    reply = _RESPONDS.sub("", last)
    has_logged = is_action and before and (last.lower() == "return true" or _SUCCESS.search(reply))
    # A bare string is mostly a label, and no reply.
    says_done = "{" in reply and _SAYS_DONE.search(reply)
    if not (_is_constant(reply) and (has_logged or says_done)):
        return None
    text = function.owner.header + file.text(function.node)
    is_finished = _FOR_SUBCLASSES.search(text) or _RETIRED.search(text.lower())
    if is_finished or _REFUSES.search(" ".join([*before, last])):
        return None
    detail = "does nothing, and reports success"
    return SyntaxMatch(span(function.name), file.symbol(function.node), _MISLEADING, detail)


def _says_not_implemented(file: ParsedFile, function: FunctionNode, action: str, text: str) -> bool:
    if re.fullmatch(file.idioms.not_implemented, action):
        if {"not", "implemented"} <= set(words_of(file.text(function.name))):
            return False
        # A method that refuses is how some languages spell an abstract one.
        return not _is_method(function) or bool(re.search(r"todo|\byet\b", action.lower()))
    return action.startswith("raise NotImplementedError") and "todo" in text


def _is_method(function: FunctionNode) -> bool:
    return function.owner.is_type or function.header.startswith("func (")


def _admits_unfinished(file: ParsedFile, function: FunctionNode, end: int) -> bool:
    docstring = filter(is_docstring, file.statements(function.body)[:1])
    notes = (*file.comments(function.name.start_byte, end), *docstring)
    said = [file.text(note).lower() for note in notes]
    return any(map(_ADMITS_UNFINISHED.search, said)) and not any(map(_RETIRED.search, said))


def _passes_everything(file: ParsedFile, function: FunctionNode, action: str) -> bool:
    """A check that is given something, and accepts it unseen."""
    if not (
        re.fullmatch(r"(?:return )?[tT]rue", action) and _GUARD_NAME.match(file.text(function.name))
    ):
        return False
    names = parameter_names(file, function.node)
    is_free = not (_is_method(function) or may_be_imposed(file, function))
    return bool(is_free and names and not names[0].startswith("_"))


# Made-up data. Each function gives statements, with what a message says of them.


def _admitted(region: Region) -> Iterator[tuple[Node, str]]:
    """A statement that a comment calls make-believe, and that is."""
    file = region.file
    for comment in region.comment_blocks:
        text = comment.text.lower()
        if not (_CUES.search(text) and re.search(_ADMITS_MADE_UP, text)):
            continue
        if _DENIED.search(text) or _FOR_TOOLS.search(text):
            continue
        start = comment.span.end if comment.alone else file.line_start(comment.span.start)
        code = re.compile(rb"\r?\n?[ \t]*(?=\S)").match(file.data, start)
        statement = _statement_at(file, code.end()) if code else None
        if statement and file.function_around(statement) and _pretends(file.text(statement), text):
            yield (
                statement,
                "has a statement that stands in for the real thing, as its comment says",
            )


def _statement_at(file: ParsedFile, offset: int) -> Node | None:
    """The largest node that starts here, short of a block."""
    node = file.token(offset)
    while (up := node.parent) and up.start_byte == offset and up != file.root:
        if up.type in file.roles.blocks:
            break
        node = up
    return node if node.is_named and not is_comment_part(node) else None


def _pretends(code: str, comment: str) -> bool:
    if re.match(r"(?:if|for|while|try|def|class|function|async|func|fn)\b", code):
        return False
    if re.search(rf"{_RANDOM}|setTimeout\(|\bsleep\(", code) and "=> {" not in code:
        return True
    value = re.sub(r"\A(?:return\b|[^=(\n]*=|res\.json|set[A-Z]\w*)", "", code)
    if value == code:
        return False
    returns = code.startswith("return")
    if returns and re.search(r"\breturn (?:a )?(?:mock|fake|dummy|placeh)", comment):
        return True
    is_scalar = not returns and not re.search(r"[\[{]\s*[^\s\]}]", value)
    if is_scalar and (code.startswith("let") or not re.search(r"mock|fake|dummy|placeh", comment)):
        return False
    literal_fields = re.findall(r"""["\w'] ?: ?(?:["'\d\[]|[tT]rue|[fF]alse)""", value)
    is_mostly_literal = len(literal_fields) > 1 and 2 * len(literal_fields) > value.count(": ")
    return _is_constant(value) or is_mostly_literal


def _named_mocks(region: Region) -> Iterator[tuple[Node, str]]:
    file = region.file
    for found in file.search(_NAMED_MOCKS, region.span):
        token, before = file.token(found.start()), file.before(found.start())
        if "identifier" in token.type and re.fullmatch(rb"\s*(?:(?:const|let|var) )?_?", before):
            statement = token.parent or token
            # `fake_request` is as often an adapter around real values.
            value = file.text(statement).partition("= ")[2]
            has_literal = "mock" in file.text(token).lower() and _LITERAL_ENTRY.search(value)
            if has_literal or _is_constant(value):
                yield statement, f"uses the made-up `{file.text(token)}`"


def _mock_calls(region: Region) -> Iterator[tuple[Node, str]]:
    file = region.file
    for found in file.search([_RETURNS_MOCK], region.span):
        token = file.token(found.start(1))
        if "identifier" in token.type and not _MOCK_WORDS.isdisjoint(words_of(file.text(token))):
            statement = _statement_at(file, found.start())
            yield statement or token, f"answers with what `{file.text(token)}` makes up"


def _random(region: Region) -> Iterator[tuple[Node, str]]:
    file = region.file
    for found in file.search([r"rand(?:om)?[.(]"], region.span):
        start, token = file.line_start(found.start()), file.token(found.start())
        line = file.between(start, file.line_end(start))
        if re.search(_RANDOM, line) and not is_comment_part(token) and not is_string_part(token):
            statement = _statement_at(file, start + len(line) - len(line.lstrip()))
            if statement and _poses_as_result(file, statement, line):
                yield statement, "draws its result at random"


def _poses_as_result(file: ParsedFile, statement: Node, line: str) -> bool:
    if _MEASURE.match(line):
        # A counted loop makes sample data, or runs a simulation.
        around = file.ancestors(statement)
        return not any("for" in up.type and "range" in file.text(up)[:40] for up in around)
    function = file.function_around(statement)
    if function is None:
        return False
    body = file.statements_after_docstring(file.roles.body_of(function) or function)
    is_all_it_does = [node for node in body if "import" not in node.type] == [statement]
    name = file.symbol(statement).rpartition(".")[2]
    return is_all_it_does and not (_COMPUTES.isdisjoint(words_of(name)) or _BY_CHANCE.search(name))


PLACEHOLDER = Detector(
    name="placeholder",
    tier=3,
    category="bug",
    why="Callers and users take its answer for a real one.",
    how="Write the real thing, or make it fail openly until then.",
    match=match_placeholder,
    detect=detect_placeholder,
    finds="In production code: a function that admits to being unwritten, one that does nothing "
    "and reports success, a check that passes everything, "
    "mock data, and a measure that is drawn at random.",
    spares="Abstract methods and hooks for subclasses; a to-do in code that works; functions and "
    "files that are named as mocks, demos, seeds or simulations.",
    fixed_by="a person: only they know what it should do.",
    example=Example(
        before="def is_paid(order):\n    # TODO: ask the payment service\n    return True\n\n\n"
        "print(is_paid)\n",
        after="def is_paid(order):\n    return order.paid >= order.total\n\n\nprint(is_paid)\n",
    ),
)
