"""`swallowed-error`: a catch-all that hides every failure."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import SyntaxMatch
from deburr.core.naming import words_of
from deburr.core.settings import Settings
from deburr.core.wording import word_set
from deburr.languages.common.handlers import ErrorHandler, handlers_in
from deburr.languages.common.nodes import is_docstring, line_count
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.regions import (
    Region,
)
from deburr.languages.spec import NEVER
from deburr.rules.detector import Detector, Example, FileData, Loss
from deburr.rules.syntax_findings import finding, matches_of

_LINTER_RULES = (
    r"E722|BLE001|[SB]11[02]|SIM105|(?:broad|bare)-except|W07(?:02|03|18)|no-empty|noEmptyBlock"
    r"|nilerr|errcheck|SA9003|(?i:empty_?catch|Suppressed|Swallowed)|nosec"
)
_SILENT, _EMPTY_RESULT, _FAKED_SUCCESS = "silent", "empty-result", "faked-success"
_NO_RESULT, _FIRE_AND_FORGET, _TRUE_ANSWER = "no-result", "fire-and-forget", "true-answer"
# Each case's words, severity and confidence.
_CASES = {
    _SILENT: ("catches every error and does nothing with it", 0.4, 0.9),
    _EMPTY_RESULT: ("turns every error into an empty result", 0.4, 0.9),
    # The caller can tell null from a result, so this is mostly deliberate.
    _NO_RESULT: ("turns every error into a missing result", 0.4, 0.6),
    # So is `refresh().catch(() => {})`, if nothing waits for the call and it is no write.
    _FIRE_AND_FORGET: ("ignores the failure of a call that nothing waits for", 0.4, 0.6),
    _TRUE_ANSWER: ("answers true after any error", 0.4, 0.6),
    _FAKED_SUCCESS: ("answers true, or reports success, after any error", 0.8, 0.9),
}
_SEVERITY_PER_LINE, _MOST_LINES = 0.015, 10

_NO_VALUE = r"(?:None|null|nil|undefined|void 0|\(\))"
_DOES_NOTHING = re.compile(rf"pass|\.\.\.|continue|next|:|{_NO_VALUE}|")
_RETURNS_EMPTY = re.compile(
    rf"""\[\]|return(?: (?:\[\]|\{{\}}|""|''|0|0\.0|(?:list|dict|set)\(\)|{_NO_VALUE}))?"""
)
_SUCCESS = re.compile(
    r"return [tT]rue|(?:return )?Ok\(\(\)\)"
    r"""|(?:return\b|res\.).*(?:\b(?:success|ok)["']? ?[:=] ?[tT]rue"""
    r"""|\bstatus["']? ?[:=] ?["'](?:ok|success|healthy)["']).*"""
)
_LOGS = re.compile(r"print\(|(?:self\.)?(?:console|log|logger|logging)\.\w+\(")
_ADMITS = re.compile(r"(?i)error|fail|fallback|warning|degraded|\bstr\(|\.message|\b[45]\d\d\b")
_LONGEST_HANDLER = 400
# A promise whose result is used, or that may change stored data.
_IS_USED_OR_WRITES = re.compile(
    r"(?i)\.then\(|\bmethod:|save|store|update|upsert|upload|delete|insert|create|post|patch|put\(|set\("
    r"|write|send|submit|sync|commit|query|transaction|mutat|pay|charge"
)
# A predicate such as `is_blocked` or `needs_refresh`, for which true is the safe answer.
_SAFE_IF_TRUE = re.compile(
    r"(?:is|are|has|should|needs|requires) (?!.*\bnot\b).*"
    r"(?:block|bann|lock|expir|stale|invalid|revok|limit|exceed|chang|dirty|outdated|busy|refresh)"
    r"|should .*\bnew\b"
)

# Library calls that may fail with no harm done: releasing, reporting, and loading what is optional.
_BEST_EFFORT = re.compile(
    r"(?i)\b_?(?:a?close|unlink|remove|rm|rmdir|rmtree|kill|terminate|disconnect|dispose|destroy"
    r"|cleanup|cancel|abort|stop|shutdown|release|rollback|unsubscribe|quit|flush|chmod|focus|play"
    r"|vibrate|print|log|debug|warn|warning|track|reconfigure|setlocale|require|import"
    r"|import_module|_a?exit__|ping|incr|incrby|(?:exit|request)Fullscreen)"
    r"(?:_?(?:sync|all|file|dir|dir_all|item|child))?\("
    r"|\b(?:unsubscribe|prefetch|preload|notify|revoke|remove_?(?:event_?)?listener)\w*\("
    r"|(?:\bws|_ws|socket)\.send\w*\(|\.(?:click|press|wait_for\w*)\("
    r"|^\s*(?:from \S+ )?import |^\s*del "
    r"|(?:local|session)Storage|\b(?:console|logger|logging)\.|\b(?:debug_?log|log_?file)\b"
)
# Library calls that fail to say that their input is not of some form.
_PROBE = re.compile(
    r"(?i)(?:parse\w*|loads|decode\w*|\bint|atoi|\bfloat|strptime|fromisoformat|literal_eval|\bURL"
    r"|stat(?:Sync)?|access(?:Sync)?|getattr|\brepr|\bstr|\.json|\.text|version|resolve|getsize|verify"
    r"|decrypt\w*|resolvedOptions)(?:::<.*>)?\(|\?\.\("
)
_PARSES = re.compile(r"(?:JSON\.parse|json\.loads|await [\w.()]+\.json|getsize)\(")
_WAITS = re.compile(r"await (?![\w.()]+\.(?:json|text|getItem)\()")
_CALLS_FOR_EFFECT = re.compile(r"(?m)^\s*(?![\w.]+\.(?:append|push|add)\()[\w.]+\(")
_CONVERTS = re.compile(r"\b(?:parseInt|parseFloat|Number|String|map|filter|find)\(")
# Built-in calls that only format a value, or look one up with a default.
_LOOKS_UP = re.compile(r"""\b(?:Date|len|toLocale\w+|toISOString)\(|\.get\(["']\w+["'], (?!\w+=)""")
# What a program prints, where the program may not be installed.
_READS_OUTPUT = re.compile(r"\Areturn .*\b(?:check_output|execSync)\(")
_LONGEST_PROBE = 5
_PROMISES_NO_ERROR = re.compile(r"(?i)\bnever (?:raise|throw)|\bbest.effort")
_EMPTY_LITERALS = ("[]", "{}", '""', "''")
# A comment that only restates what the handler does gives no reason.
_NO_REASON = word_set(
    """ignore ignored ignoring error errors silently silent fail noop no op do nothing swallow todo
    fixme handle the any all this exception exceptions pass empty it just for now later skip failure
    failures continue suppress here to on and move oops"""
)


def match_swallowed_error(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    for handler in handlers_in(file, region.span):
        case = _case(file, handler)
        if case and handler.catches_all and not _is_excused(region, handler, case):
            lines = sum(map(line_count, file.statements(handler.tried)))
            size = 1 if handler.is_chained else lines
            yield SyntaxMatch(handler.head, file.symbol(handler.node), case, detail=str(size))


def detect_swallowed_error(data: FileData, config: Settings) -> list[RawFinding]:
    findings = []
    for match in matches_of(SWALLOWED_ERROR, data, _LINTER_RULES):
        fault, severity, confidence = _CASES[match.kind]
        message = f"a handler in `{match.symbol}` {fault}"
        # The more code a handler covers, the more mistakes it can hide.
        severity += _SEVERITY_PER_LINE * min(int(match.detail) - 1, _MOST_LINES)
        findings.append(
            finding(match, message, Fix.MODEL, severity=severity, confidence=confidence)
        )
    return findings


def _case(file: ParsedFile, handler: ErrorHandler) -> str | None:
    action = _only_action(file, handler)
    if action is None:
        return None
    if _DOES_NOTHING.fullmatch(action):
        return _FIRE_AND_FORGET if _is_fire_and_forget(file, handler) else _SILENT
    if _SUCCESS.fullmatch(action) and not _ADMITS.search(action):
        is_answer = action.lower() == "return true" and _fails_closed(file, handler)
        return _TRUE_ANSWER if is_answer else _FAKED_SUCCESS
    if file.idioms.returns_error != NEVER and re.fullmatch(r"return (?:.*, )?nil", action):
        function = file.function_around(handler.node)
        promised = function and re.search(file.idioms.returns_error, file.header(function))
        return _FAKED_SUCCESS if promised and "err" not in action.lower() else None
    if re.fullmatch(rf"return {_NO_VALUE}", action) and _returns_a_value(file, handler):
        return _NO_RESULT
    return _EMPTY_RESULT if _RETURNS_EMPTY.fullmatch(action) else None


def _fails_closed(file: ParsedFile, handler: ErrorHandler) -> bool:
    name = " ".join(words_of(file.symbol(handler.node).rpartition(".")[2]))
    return bool(_SAFE_IF_TRUE.match(name))


def _is_fire_and_forget(file: ParsedFile, handler: ErrorHandler) -> bool:
    user = handler.node.parent
    is_dropped = user is not None and user.type in ("expression_statement", "unary_expression")
    return (
        handler.is_chained
        and is_dropped
        and not _IS_USED_OR_WRITES.search(file.text(handler.tried))
    )


def _returns_a_value(file: ParsedFile, handler: ErrorHandler) -> bool:
    return bool(handler.tried and re.search(r"\breturn [^;\n]", file.text(handler.tried)))


def _only_action(file: ParsedFile, handler: ErrorHandler) -> str | None:
    """None if it does more. To log an error does not excuse calling it success."""
    statements = handler.statements
    if len(statements) > 2 or any(len(file.text(node)) > _LONGEST_HANDLER for node in statements):
        return None
    *logs, action = [file.one_line(node) for node in statements] or [""]
    pretends = _SUCCESS.fullmatch(action) and "{" in action
    return None if logs and not (pretends and _LOGS.match(logs[0])) else action


def _is_excused(region: Region, handler: ErrorHandler, case: str) -> bool:
    file, node = region.file, handler.node
    if handler.is_chained and case != _FAKED_SUCCESS and _is_value_used(file, node):
        return True
    start, end = region.comments_start(handler.head.start), file.line_end(node.end_byte - 1)
    said = " ".join(map(file.text, file.comments(start, end))).lower()
    if not _NO_REASON.issuperset(re.findall(r"[^\W\d_]+", said)):
        return True
    function = file.function_around(node, named=True)
    if function and re.fullmatch(file.idioms.finalizer, file.text(file.roles.name_of(function))):
        return True
    if function and case != _FAKED_SUCCESS and _is_documented(file, function, handler):
        return True
    return _is_harmless(file, handler, case)


def _is_documented(file: ParsedFile, function: Node, handler: ErrorHandler) -> bool:
    """The docstring promises no error, or gives the very value that the handler returns."""
    first = file.statements(file.roles.body_of(function))[:1]
    said = "".join(file.text(one).strip("\"'") for one in first if is_docstring(one))
    value = "".join(map(file.one_line, handler.statements)).removeprefix("return ")
    return bool(_PROMISES_NO_ERROR.search(said)) or (value in _EMPTY_LITERALS and value in said)


def _is_value_used(file: ParsedFile, promise: Node) -> bool:
    """Whoever takes the value of `.catch(() => null)` sees that it failed."""
    user = next((up for up in file.ancestors(promise) if up.type != "await_expression"), promise)
    return user.type not in ("expression_statement", "unary_expression", "member_expression")


def _is_harmless(file: ParsedFile, handler: ErrorHandler, case: str) -> bool:
    tried = [file.text(statement) for statement in file.statements(handler.tried)]
    # While one error is being handled, a second must not take its place.
    if not tried or any(map(_handles_another_error, file.ancestors(handler.tried or handler.node))):
        return True
    if _is_probe(tried):
        return True
    if case == _FAKED_SUCCESS:
        return False
    if case == _EMPTY_RESULT and len(tried) == 1 and _READS_OUTPUT.search(tried[0]):
        return True
    if len(tried) <= 3 and (_BEST_EFFORT.search(tried[0]) or _BEST_EFFORT.search(tried[-1])):
        return True
    if case == _SILENT and _has_fallback(file, handler.node, tried):
        return True
    return _is_foreseen(handler.node, tried)


def _is_probe(tried: list[str]) -> bool:
    """It finds out whether a value has some form, and does little else."""
    if len(tried) <= 2 and _PROBE.search(tried[0]) and not _WAITS.search(tried[0]):
        return True
    code = "\n".join(tried)
    only_computes = not (_WAITS.search(code) or _CALLS_FOR_EFFECT.search(code))
    return len(tried) <= _LONGEST_PROBE and only_computes and bool(_PARSES.search(code))


def _handles_another_error(node: Node) -> bool:
    return node.type in ("catch_clause", "catch_block", "except_clause") or "finally" in node.type


def _has_fallback(file: ParsedFile, handler: Node, tried: list[str]) -> bool:
    """What is tried leaves on success, so the code after it is what an error leads to."""
    if not re.search(r"\b(?:return|break)\b[^\n]*[\s}]*\Z", tried[-1]):
        return False
    function = file.function_around(handler)
    rest = file.between(handler.end_byte, function.end_byte) if function else ""
    return not re.fullmatch(r"[\s}]*(?:return ?(?:None|null|\[\]|\{\}|0)?)?[\s;}]*", rest)


def _is_lookup(tried: list[str]) -> bool:
    """It has an optional chain or a built-in lookup, and calls nothing else."""
    code = "\n".join(tried)
    if "?." in code:
        rest = _CONVERTS.sub("", code)
    elif len(tried) <= _LONGEST_PROBE and _LOOKS_UP.search(code):
        rest = _LOOKS_UP.sub("", code)
    else:
        return False
    return not re.search(r"[\w\]]\(|await ", rest)


def _is_foreseen(handler: Node, tried: list[str]) -> bool:
    """It only reads a value, or has a branch for success."""
    following = handler.next_named_sibling
    only_reads = _is_lookup(tried) or (len(tried) == 1 and "(" not in tried[0])
    return only_reads or bool(following and "else" in following.type)


SWALLOWED_ERROR = Detector(
    name="swallowed-error",
    tier=3,
    category="bug",
    why="Lost data and plain bugs look like success, and leave nothing to debug from.",
    how="Catch only the errors that are expected, and log the rest or let them rise.",
    match=match_swallowed_error,
    detect=detect_swallowed_error,
    finds="A handler for every error that does nothing, returns an empty value or reports success.",
    spares="One that logs, reports or rethrows; one whose comment gives a reason; one in a "
    "finalizer such as `__del__`; a call that closes, probes or parses; an attempt with a fallback "
    "after it; one that the function's docstring describes. These are hidden: one that "
    "returns null in place of a value, one that answers true to a question such as `is_expired`, "
    "and an empty `.catch` on a call that nothing waits for and that does not look like a write.",
    fixed_by="the model",
    example=Example(
        before="def save(path, text):\n    try:\n        path.write_text(text)\n"
        "    except Exception:\n        pass\n\n\nprint(save)\n",
        after="def save(path, text):\n    path.write_text(text)\n\n\nprint(save)\n",
    ),
    may_lose=frozenset({Loss.STRINGS}),
)
