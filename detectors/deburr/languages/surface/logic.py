"""Sights choices that choose nothing, or only spell out their own condition."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.sightings import Mend, Sighting, Sign
from deburr.core.span import Span
from deburr.languages.common.nodes import span
from deburr.languages.surface.conditions import as_value, certainty
from deburr.languages.surface.mends import hoisted, is_plain, mend, neighbours, would_join
from deburr.languages.surface.page import Page
from deburr.languages.surface.table import Branches

# A type checker may need equal branches, to check each with the type that it has narrowed.
_NARROWS = re.compile(r"\b(?:typeof|instanceof|isArray|isinstance|constexpr)\b")
_LONGEST_OUTCOME = 80


def redundant_logic(page: Page, within: Span) -> Iterator[Sighting]:
    table = page.table
    choices = dict.fromkeys(page.nodes(table.choice_words, table.conditionals, within))
    choices |= dict.fromkeys(_before_a_verdict(page, within))
    for choice in choices:
        branches = table.branches_of(choice)
        if branches and (found := _judge(page, choice, branches)):
            yield found


def _before_a_verdict(page: Page, within: Span) -> Iterator[Node]:
    """The choices with no `else` that could be `if x: return true`, then `return false`."""
    either = "(?:{}|{})".format(*page.table.truth)
    for match in page.matches([rf"return {either}[\s;}}]+(?:end\s+)?(?:return )?{either}"], within):
        node: Node | None = page.token(match.start())
        while node and node.type not in page.table.conditionals:
            node = node.parent
        if node and node.start_byte >= within.start:
            yield node


def _judge(page: Page, choice: Node, branches: Branches) -> Sighting | None:
    then, otherwise = page.statements(branches.then), page.statements(branches.otherwise)
    if branches.otherwise is None:
        otherwise = _what_follows(page, choice)
    if not then or len(then) != len(otherwise):
        return None
    where = page.first_line(choice)
    if len(then) == 1 and (opposed := _opposed(page, then[0], otherwise[0])):
        sign, fix = Sign.BOOLEAN_BRANCHES, _as_condition(page, choice, branches, *opposed)
    elif branches.otherwise and all(map(_same, then, otherwise, [page] * len(then))):
        if _NARROWS.search(page.text(branches.condition)):
            return None
        sign, fix = Sign.SAME_BRANCHES, _one_branch(page, choice, branches)
    else:
        return None
    if _ends_a_chain(page, choice) or page.comments(choice.start_byte, otherwise[-1].start_byte):
        return None
    return Sighting(sign, where, page.symbol(choice), mend=fix)


def _same(one: Node, other: Node, page: Page) -> bool:
    if one.end_byte - one.start_byte > 2 * (other.end_byte - other.start_byte):
        return False
    return page.text(one) == page.text(other)


def _as_statement(choice: Node) -> Node:
    parent = choice.parent
    return parent if parent and parent.type == "expression_statement" else choice


def _what_follows(page: Page, choice: Node) -> list[Node]:
    """The next statement, unless the choice is the last of a row of checks that read alike."""
    statement = _as_statement(choice)
    below = statement.next_named_sibling
    if below is None or page.function_around(choice) is None:
        return []
    earlier = page.between((statement.parent or statement).start_byte, statement.start_byte)
    in_a_row = re.search(r"\breturn (?:{}|{})\b".format(*page.table.truth), earlier)
    return [] if in_a_row else [below]


def _ends_a_chain(page: Page, choice: Node) -> bool:
    """The last two of several cases are spelled out to match the others."""
    outer = choice.parent
    if outer and outer.type in page.table.conditionals:
        return True
    return page.before(choice.start_byte).rstrip().endswith(b"else")


def _opposed(page: Page, then: Node, otherwise: Node) -> tuple[Node, Span, bool] | None:
    """The second outcome, the place of its truth value, and whether the first is the true one."""
    if then.end_byte - then.start_byte > _LONGEST_OUTCOME:
        return None
    outcome = r"(return |[\w$.]+ ?= ?|)({}|{});?".format(*page.table.truth)
    first = re.fullmatch(outcome, page.text(then))
    second = first and re.fullmatch(outcome, page.text(otherwise))
    if not first or not second or first[2] == second[2]:
        return None
    # A block's last expression is returned too.
    if first[1] != second[1] and (first[1], second[1]) != ("return ", ""):
        return None
    start = otherwise.start_byte + len(second[1].encode())
    return otherwise, Span(start, start + len(second[2])), first[2] == page.table.truth[0]


def _as_condition(
    page: Page, choice: Node, branches: Branches, outcome: Node, value: Span, straight: bool
) -> Mend | None:
    parts = as_value(page, branches.condition, straight=straight)
    if not parts or would_join(page, outcome, neighbours(choice)[1]):
        return None
    risk, relies_on = certainty(page, branches.condition, parts)
    if value == span(outcome) and branches.otherwise and _is_operand(choice):
        parts = ["(", *parts, ")"]
    old = Span(choice.start_byte, max(choice.end_byte, outcome.end_byte))
    start, end = Span(outcome.start_byte, value.start), Span(value.end, outcome.end_byte)
    return replace(mend(old.start, old, start, *parts, end), risk=risk, relies_on=relies_on)


def _is_operand(choice: Node) -> bool:
    return bool(choice.parent and re.search("binary|unary|cast|field_expr", choice.parent.type))


def _one_branch(page: Page, choice: Node, branches: Branches) -> Mend | None:
    if not is_plain(page.text(branches.condition)):
        return None
    if branches.then.type in page.table.blocks:
        fix = hoisted(page, choice.start_byte, choice, branches.then)
    else:
        fix = mend(choice.start_byte, span(choice), span(branches.then))
    return fix and replace(fix, risk="the two branches may have been meant to differ")
