"""Sights calls that stop a program in a debugger."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.sightings import Mend, Sighting, Sign
from deburr.core.span import Span
from deburr.languages.common.nodes import span
from deburr.languages.surface.mends import is_plain, mend, neighbours, stands_in_block, would_join
from deburr.languages.surface.page import Page, is_comment, is_string

# In a function or under a condition with such a name, stopping is a feature.
_ON_PURPOSE = re.compile(
    r"(?i)debug|pdb|dbg|break_?(?:point|on)|(?:set|start)_?trace|post_?mortem"
    r"|fatal|abort|panic|assert|crash"
)


def debuggers(page: Page, within: Span) -> Iterator[Sighting]:
    for match in page.matches(page.table.debugger_words, within):
        token = page.token(match.start())
        if is_comment(token) or is_string(token):
            continue
        found = _echo(page, token) or _stop(page, token)
        if found and not _is_on_purpose(page, token):
            yield found


def _is_on_purpose(page: Page, token: Node) -> bool:
    return bool(_ON_PURPOSE.search(page.symbol(token))) or page.is_under(token, _ON_PURPOSE)


def _stop(page: Page, token: Node) -> Sighting | None:
    call = None
    for node in (token, *page.ancestors(token)):
        if node.type in page.table.blocks or node == page.root:
            break
        if re.fullmatch(page.table.debugger, page.statement(node)):
            call = node
    if call is None:
        return None
    name = re.findall(r"[\w.:]*\w", re.sub(r"\(.*?\)\.?", " ", page.statement(call)))[-1]
    fix = _deletion(page, call.start_byte, call)
    fix = fix and replace(fix, relies_on=(name,))
    return Sighting(Sign.DEBUGGER, span(call), page.symbol(call), name, fix, (name,))


def _deletion(page: Page, origin: int, statement: Node) -> Mend | None:
    if not stands_in_block(page, statement):
        if not (choice := _idle_choice(page, statement)):
            return mend(origin, span(statement), "{}") if "statement" in statement.type else None
        return _deletion(page, origin, choice)
    gone = _with_its_import(page, statement)
    block = statement.parent or statement
    emptied = block != page.root and all(
        gone.contains(span(node)) for node in block.named_children if not is_comment(node)
    )
    if emptied and (choice := _idle_choice(page, statement)):
        return _deletion(page, origin, choice)
    if page.table.removes_statements:
        return Mend(gone.shifted(-origin), by_language=True)
    if would_join(page, *neighbours(statement)):
        return mend(origin, gone, ";")
    return mend(origin, gone, *filter(None, [page.table.filler * emptied]))


def _with_its_import(page: Page, statement: Node) -> Span:
    """As in `import pdb; pdb.set_trace()`."""
    above, start = statement.prev_named_sibling, statement.start_byte
    function = page.function_around(statement)
    if function and above and above.start_byte >= page.line_start(start):
        loaded = re.fullmatch(
            r"(?:from \w+ )?(?:import|require) \W?(\w+)\W?", page.statement(above)
        )
        around = page.text(function)
        if loaded and len(re.findall(rf"\b{loaded[1]}\b", around)) == 2 * around.count(
            page.between(above.start_byte, statement.end_byte)
        ):
            start = above.start_byte
    return Span(start, statement.end_byte)


def _idle_choice(page: Page, statement: Node) -> Node | None:
    """The `if` that is there for this statement alone."""
    choice = next(
        (up for up in page.ancestors(statement) if up.type not in page.table.blocks), None
    )
    if choice is None or choice.type not in page.table.conditionals:
        return None
    branches = page.table.branches_of(choice)
    if branches is None or branches.otherwise or page.comments(*choice.byte_range):
        return None
    return choice if is_plain(page.text(branches.condition)) else None


def _echo(page: Page, token: Node) -> Sighting | None:
    start = token.start_byte
    opening = re.match(page.table.debug_echo, page.between(start, page.line_end(start)))
    brackets = page.token(start + opening.end()).parent if opening else None
    if opening is None or brackets is None or opening[0][:-1].strip() != page.text(token):
        return None
    call = token.parent if token.parent and token.parent.end_byte == brackets.end_byte else None
    whole = Span(call.start_byte if call else start, brackets.end_byte)
    fix = _unechoed(page, whole, brackets, call.parent if call else None)
    return Sighting(Sign.DEBUGGER, whole, page.symbol(token), opening[0], fix, (page.text(token),))


def _unechoed(page: Page, whole: Span, brackets: Node, parent: Node | None) -> Mend | None:
    inside = Span(brackets.start_byte + 1, brackets.end_byte - 1)
    argument = page.between(*inside)
    if parent and parent.type == "expression_statement" and is_plain(argument):
        return mend(whole.start, span(parent))
    if not argument.strip() or "\n" in argument or any(n.type == "," for n in brackets.children):
        return None
    tight = re.fullmatch(r"[\w.:]+(?:\([^()]*\))?", argument)
    before, after = page.before(whole.start).rstrip(), page.data[whole.end : whole.end + 1]
    alone = before[-1:] in b"=(," and after in b";,)\r\n"
    return mend(whole.start, whole, *([inside] if tight or alone else ["(", inside, ")"]))
