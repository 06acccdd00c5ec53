"""Writes a condition as the boolean value that its branches gave."""

import re

from tree_sitter import Node

from deburr.core.span import Span
from deburr.languages.common.nodes import span
from deburr.languages.surface.page import Page
from deburr.languages.surface.table import code_in

_OPERAND = r"[\w$.\"' +*/%-]+"
_IS_BOOLEAN = re.compile(
    rf"{_OPERAND}(?:[=!]==?| [<>]=? | in | is | instanceof ){_OPERAND}|(?:not |!)[\w$. !]+"
    r"|isinstance|issubclass|hasattr|callable|any|all|bool|Array\.isArray"
)
_TESTS = re.compile(
    r"\b(?:isinstance|issubclass|hasattr|callable|any|all|bool|len|Boolean|Array)\b"
)
_TIGHT = r"[\w$.?]+"

Parts = list[str | Span]


def as_value(page: Page, condition: Node, *, straight: bool) -> Parts:
    """Nothing, if that is not certain. Unless it is `straight`, the value is the opposite."""
    condition, negation = _unbracketed(condition), page.table.negation
    if not negation or "\n" in page.text(condition):
        return []
    outline, inner = _outline(page.text(condition)), code_in(condition)
    if straight:
        return _as_boolean(page, condition)
    if inner and re.fullmatch(f"{re.escape(negation)}(?:{_TIGHT})?", outline):
        return _as_boolean(page, _unbracketed(inner[-1]))
    if re.fullmatch(_TIGHT, outline):
        return [negation, span(condition)]
    return _opposite(page, inner) or [f"{negation}(", span(condition), ")"]


def certainty(page: Page, condition: Node, parts: Parts) -> tuple[str, tuple[str, ...]]:
    """Why these parts may not give what the branches gave, and the names that they rely on."""
    table, text = page.table, page.text(_unbracketed(condition))
    opening = parts[0] if isinstance(parts[0], str) else ""
    if opening and table.as_boolean != "%s":
        return "", tuple(_TESTS.findall(opening))
    certain = re.fullmatch(table.certain_condition, text)
    risk = "" if certain else "the condition may not be a plain boolean"
    return risk, tuple(_TESTS.findall(text))


def _unbracketed(node: Node) -> Node:
    while "parenthesized" in node.type and len(code_in(node)) == 1:
        node = code_in(node)[0]
    return node


def _outline(code: str) -> str:
    """Less whatever is in strings or brackets."""
    code = re.sub(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", '""', code)
    while code != (flatter := re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", code)):
        code = flatter
    return code


def _as_boolean(page: Page, condition: Node) -> Parts:
    outline = _outline(page.text(condition))
    terms = re.split(r" (?:and|or|&&|\|\|) ", outline)
    if " if " not in outline and all(map(_IS_BOOLEAN.fullmatch, terms)):
        return [span(condition)]
    before, _, after = page.table.as_boolean.partition("%s")
    return [before, span(condition), after]


def _opposite(page: Page, operands: list[Node]) -> Parts:
    if len(operands) != 2:
        return []
    left, right = operands
    operator = page.between(left.end_byte, right.start_byte).strip()
    swaps = {pair[index]: pair[1 - index] for pair in page.table.opposites for index in (0, 1)}
    return [span(left), f" {swaps[operator]} ", span(right)] if operator in swaps else []
