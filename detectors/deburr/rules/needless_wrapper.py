"""`needless-wrapper`: a private function that only passes its arguments on."""

import re
from collections.abc import Iterator

from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import SyntaxMatch
from deburr.core.naming import words_of
from deburr.core.settings import Settings
from deburr.languages.common.nodes import span
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.regions import (
    FunctionNode,
    Region,
    may_be_imposed,
    parameter_names,
)
from deburr.rules.detector import Detector, Example, FileData, Loss
from deburr.rules.syntax_findings import finding, matches_of, occurrences

_LINTER_RULES = r"useless-(?:parent|super)-delegation|W0246|no-useless-call|wrapperFunc"
# With more callers, it is the one place where they all can be pointed elsewhere.
_MOST_CALLS = 3
_LONGEST_BODY = 240
_WORDS_IN_A_REASON = 3
_CALL = re.compile(
    r"(?:return )?(?:await )?((?:[\w$#]+(?:\.|::|->))*[\w$#]+)\(([^()]*)\)(?:\.await)?"
)
# `result = call(); return result`
_THROUGH_A_LOCAL = re.compile(r"\A(?:const |let )?(\w+) :?= (.*); (?:return )?\1\Z")
_RECEIVERS = ("self", "this", "cls", "$this", "Self")
# `NAMES.has(word)` behind a function gives the question a name, and `self.items.get` a receiver.
_NAMES_A_THING = re.compile(
    r"_*[A-Z][A-Z_\d]*\..*|.*\.(?:has|includes|test|match|search|contains|get|set|add|push|append"
    r"|Match\w*|Load|Store|format)|(?:.*::)?(?:new|from)|.*::[A-Z]\w*|[a-z]+[A-Z_]\w*\..*"
)
_LINE_OF_TEXT = re.compile(r"(?m)^[^\w@\n]*(\w.*)")


def match_needless_wrapper(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    for function in region.functions:
        is_short = function.body.end_byte - function.body.start_byte <= _LONGEST_BODY
        if not (is_short and re.search(file.idioms.private, function.header)):
            continue
        if (callee := _wrapped(file, function)) and not _has_a_purpose(region, function):
            symbol, name = file.symbol(function.node), file.text(function.name)
            yield SyntaxMatch(span(function.name), symbol, detail=callee, names=(name,))


def detect_needless_wrapper(data: FileData, config: Settings) -> list[RawFinding]:
    findings = []
    for match in matches_of(NEEDLESS_WRAPPER, data, _LINTER_RULES):
        if _is_only_called(data, match) and not _calls_a_type(data, match):
            message = f"`{match.symbol}` only passes its arguments to `{match.detail}`"
            findings.append(finding(match, message, Fix.MODEL, severity=0.2))
    return findings


def _wrapped(file: ParsedFile, function: FunctionNode) -> str:
    """The function to which it passes its parameters, if it does nothing else."""
    statements = file.statements_after_docstring(function.body)
    code = "; ".join(map(file.one_line, statements)) if len(statements) <= 2 else ""
    call = _CALL.fullmatch(_THROUGH_A_LOCAL.sub(r"\2", code))
    names = parameter_names(file, function.node) if call else None
    if not call or not names or _arguments(call[2]) != names:
        return ""
    first, *rest = re.split(r"\.|::|->", call[1])
    if first in _RECEIVERS or function.header.startswith(f"func ({first} "):
        return call[1] if len(rest) == 1 else ""
    return "" if first in names or len(rest) > 2 or _NAMES_A_THING.fullmatch(call[1]) else call[1]


def _arguments(text: str) -> list[str]:
    """`*rest` and `key=key` pass a name on as it is."""
    plain = (re.sub(r"^(\w+) ?[=:] ?\1$", r"\1", part.strip()) for part in text.split(","))
    return [part.strip("*.") for part in plain if part]


def _has_a_purpose(region: Region, function: FunctionNode) -> bool:
    """It is an override or a type guard, or its author says more than what it does."""
    file, node = region.file, function.node
    overrides = may_be_imposed(file, function) and not re.match(r"private |#", function.header)
    if overrides or re.search(r"\): (?:asserts |\w+ is )", function.header):
        return True
    call = file.statements_after_docstring(function.body)[0]
    above = file.between(region.comments_start(node.start_byte), node.start_byte)
    docstring = file.between(function.body.start_byte, call.start_byte)
    return bool(file.comments(*span(node))) or _gives_a_reason(
        _LINE_OF_TEXT.findall(f"{above}\n{docstring}"), function.header + file.text(call)
    )


def _gives_a_reason(documentation: list[str], code: str) -> bool:
    """One line that adds few words to those of the code only says what the function does."""
    if len(documentation) != 1:
        return bool(documentation)
    return len(set(words_of(documentation[0])) - set(words_of(code))) >= _WORDS_IN_A_REASON


def _is_only_called(data: FileData, match: SyntaxMatch) -> bool:
    """As a value it may be there for its signature, and another of its name may take its place."""
    name = match.names[0]
    uses = [use for use in occurrences(data, name) if use.start() != match.span.start]
    calls = [use for use in uses if data.source.data.startswith(b"(", use.end())]
    same_name = [f for f in data.facts.functions if f.symbol.rpartition(".")[2] == name]
    # `def _loads(text): return json._loads(text)` is not its own caller.
    own_calls = 1 if match.detail.endswith((f".{name}", f":{name}")) else 0
    return own_calls < len(calls) == len(uses) <= _MOST_CALLS and len(same_name) <= 1


def _calls_a_type(data: FileData, match: SyntaxMatch) -> bool:
    """Then it is a factory or a conversion."""
    callee, name = match.detail, match.names[0]
    if any(function.symbol == callee for function in data.facts.functions):
        return False
    if callee.isidentifier() and callee.lstrip("_")[:1].isupper() and not name[0].isupper():
        return True
    return f"type {callee} ".encode() in data.source.data


NEEDLESS_WRAPPER = Detector(
    name="needless-wrapper",
    tier=2,
    category="structure",
    why="It adds a name to learn and a jump to follow, and no behaviour.",
    how="Call the wrapped function directly, and delete the wrapper.",
    match=match_needless_wrapper,
    detect=detect_needless_wrapper,
    finds="A private function whose whole body passes its own parameters, in order, to another.",
    spares="One with a decorator, a default, or documentation that does more than restate "
    "its code; an override, a type guard, a factory; "
    f"one that is passed as a value, or called more than {_MOST_CALLS} times.",
    fixed_by="the model",
    example=Example(
        before="import json\n\n\ndef _parse(text):\n    return json.loads(text)\n\n\n"
        "print(_parse(input()))\n",
        after="import json\n\nprint(json.loads(input()))\n",
    ),
    may_lose=frozenset({Loss.NAMES}),
    keeps_behaviour=True,
)
