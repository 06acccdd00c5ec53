"""`debug-leftover`: a call that stops the program in a debugger."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import MatchFix, SyntaxMatch
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.languages.common.nodes import (
    is_comment_part,
    is_string_part,
    parts,
    span,
)
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.regions import (
    Region,
)
from deburr.rules.detector import REPORTED_ZONES, Detector, Example, FileData, Loss
from deburr.rules.syntax_findings import finding, matches_of, plan_match_fixes
from deburr.rules.syntax_fixes import neighbours, only_reads, replacing, stands_in_block, would_join

_LINTER_RULES = r"T100|[dD]ebugger|dbg_macro|forgotten-debug|W1515|forbidigo"
# In a function or under a condition with such a name, stopping in the debugger is a feature.
_DEBUGGER_NAME = re.compile(
    r"(?i)debug|pdb|dbg|break_?(?:point|on)|(?:set|start)_?trace|post_?mortem"
)
# A crash handler may stop in the debugger by design. Its name alone is too weak to hide a finding.
_CRASH_HANDLER_NAME = re.compile(r"(?i)fatal|abort|panic|assert|crash")


def match_debug_leftover(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    for word in file.search(file.idioms.debugger_words, region.span):
        token = file.token(word.start())
        if is_comment_part(token) or is_string_part(token):
            continue
        match = _echo(file, token) or _stop(file, token)
        if match is None or _is_inside(file, token, _DEBUGGER_NAME):
            continue
        if match.fix and _is_inside(file, token, _CRASH_HANDLER_NAME):
            match = replace(match, fix=replace(match.fix, risk="it may be part of a crash handler"))
        yield match


def detect_debug_leftover(data: FileData, config: Settings) -> list[RawFinding]:
    own_functions = {function.symbol for function in data.facts.functions}
    return [
        finding(match, f"`{match.detail}` is left in `{match.symbol}`", Fix.MODEL, severity=0.6)
        for match in matches_of(DEBUG_LEFTOVER, data, _LINTER_RULES)
        if match.detail not in own_functions
        # An example shows its values with the likes of `dbg!`.
        if not (data.zone is Zone.EXAMPLE and match.detail.endswith("!"))
    ]


def _is_inside(file: ParsedFile, token: Node, name: re.Pattern[str]) -> bool:
    """Whether a definition or a condition around the token has this name."""
    return bool(name.search(file.symbol(token))) or file.is_under_condition(token, name)


def _stop(file: ParsedFile, token: Node) -> SyntaxMatch | None:
    """A statement that stops the program."""
    call = None
    for node in (token, *file.ancestors(token)):
        if node.type in file.roles.blocks or node == file.root:
            break
        if re.fullmatch(file.idioms.debugger, file.one_line(node)):
            call = node
    # A keyword may also be the name of a property.
    if call is None or call.type.endswith("property_identifier"):
        return None
    name = re.findall(r"[\w.:]*\w", re.sub(r"\(.*?\)\.?", " ", file.one_line(call)))[-1]
    fix = _deletion(file, call.start_byte, call)
    fix = fix and replace(fix, relies_on=(name,))
    return SyntaxMatch(span(call), file.symbol(call), detail=name, fix=fix)


def _deletion(file: ParsedFile, origin: int, statement: Node) -> MatchFix | None:
    if not stands_in_block(file, statement):
        if choice := _choice_only_for(file, statement):
            return _deletion(file, origin, choice)
        return replacing(origin, span(statement), "{}") if "statement" in statement.type else None
    gone, block = _with_its_import(file, statement), statement.parent or statement
    emptied = block != file.root and all(gone.contains(span(node)) for node in parts(block))
    if emptied and (choice := _choice_only_for(file, statement)):
        return _deletion(file, origin, choice)
    if file.idioms.empty_statement:
        # The language's own deletion keeps the block from being empty.
        return MatchFix(gone.shifted(-origin), deletes_statements=True)
    if would_join(file, *neighbours(statement)):
        return replacing(origin, gone, ";")
    return replacing(origin, gone)


def _with_its_import(file: ParsedFile, statement: Node) -> Span:
    """As in `import pdb; pdb.set_trace()`, if the function has no other use for the module."""
    above, function = statement.prev_named_sibling, file.function_around(statement)
    if not (function and above and above.start_byte >= file.line_start(statement.start_byte)):
        return span(statement)
    both, code = Span(above.start_byte, statement.end_byte), file.text(function)
    module = re.fullmatch(r"(?:from \w+ )?(?:import|require) \W?(\w+)\W?", file.one_line(above))
    if module and len(re.findall(rf"\b{module[1]}\b", code)) == 2 * code.count(file.between(*both)):
        return both
    return span(statement)


def _choice_only_for(file: ParsedFile, statement: Node) -> Node | None:
    """The `if` that is there for this statement alone."""
    around = (up for up in file.ancestors(statement) if up.type not in file.roles.blocks)
    choice = next(around, None)
    if choice is None or choice.type not in file.roles.choices:
        return None
    branches = file.roles.branches_of(choice)
    if branches is None or branches.otherwise or file.comments(*choice.byte_range):
        return None
    return choice if only_reads(file.text(branches.condition)) else None


def _echo(file: ParsedFile, token: Node) -> SyntaxMatch | None:
    """A call that prints its argument, and returns it."""
    start = token.start_byte
    opening = re.match(file.idioms.debug_echo, file.between(start, file.line_end(start)))
    brackets = file.token(start + opening.end()).parent if opening else None
    if opening is None or brackets is None or opening[0][:-1].strip() != file.text(token):
        return None
    call = token.parent if token.parent and token.parent.end_byte == brackets.end_byte else None
    whole = Span(call.start_byte if call else start, brackets.end_byte)
    fix = _argument_alone(file, whole, brackets, call.parent if call else None)
    return SyntaxMatch(whole, file.symbol(token), detail=opening[0], fix=fix)


def _argument_alone(
    file: ParsedFile, whole: Span, brackets: Node, parent: Node | None
) -> MatchFix | None:
    inside = Span(brackets.start_byte + 1, brackets.end_byte - 1)
    argument = file.between(*inside)
    if parent and parent.type == "expression_statement" and only_reads(argument):
        return replacing(whole.start, span(parent))
    if not argument.strip() or "\n" in argument or any(n.type == "," for n in brackets.children):
        return None
    binds_tightly = re.fullmatch(r"[\w.:]+(?:\([^()]*\))?", argument)
    before, after = file.before(whole.start).rstrip(), file.data[whole.end : whole.end + 1]
    if binds_tightly or (before[-1:] in b"=(," and after in b";,)\r\n"):
        return replacing(whole.start, whole, inside)
    return replacing(whole.start, whole, "(", inside, ")")


DEBUG_LEFTOVER = Detector(
    name="debug-leftover",
    tier=1,
    category="unused",
    why="It halts the program, or fills its output, wherever that next runs.",
    how="Delete the call, and keep any value that it passes on.",
    match=match_debug_leftover,
    detect=detect_debug_leftover,
    zones=REPORTED_ZONES,
    unnecessary=True,
    finds="A debugger call: `breakpoint()`, `pdb.set_trace()`, `debugger`, `dbg!`, "
    "`runtime.Breakpoint()`.",
    spares="`print`, `console.log` and other output; a call in a function, or under a condition, "
    "that is named for debugging; a function of that name which the file defines.",
    fixed_by="mechanical. An `if` that held only the call goes with it.",
    example=Example(
        before="def total(costs):\n    breakpoint()\n    return sum(costs)\n\n\n"
        "print(total([1]))\n",
        after="def total(costs):\n    return sum(costs)\n\n\nprint(total([1]))\n",
    ),
    may_lose=frozenset({Loss.CALLS, Loss.STRINGS, Loss.PARAMETER_USES}),
    plan_fix=plan_match_fixes,
)
