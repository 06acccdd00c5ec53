"""`redundant-logic`: a choice or a handler that makes no difference."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import MatchFix, SyntaxMatch
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.languages.common.handlers import ErrorHandler, handlers_in
from deburr.languages.common.nodes import Branches, is_comment, parts, span
from deburr.languages.common.parsed_file import ParsedFile, byte_pattern
from deburr.languages.common.queries import Role
from deburr.languages.common.regions import Region
from deburr.rules.detector import Detector, Example, FileData, Loss
from deburr.rules.syntax_findings import finding, matches_of, plan_match_fixes
from deburr.rules.syntax_fixes import hoisting, neighbours, only_reads, replacing, would_join

_LINTER_RULES = (
    r"SIM(?:103|114|21[01])|RUF034|TRY(?:203|302)|try-except-raise|W0706|simplifiable-if|R17(?:03|19)"
    r"|(?i:useless-?(?:catch|ternary))|unneeded-ternary|duplicated-branches|needless_bool"
    r"|if_same_then_else|S1008|gosimple|dupBranchBody|gocritic"
)
_BOOLEAN_BRANCHES, _SAME_BRANCHES, _RETHROW = "boolean-branches", "same-branches", "rethrow"
_GUARD_CLAUSE = "guard-clause"
# Each case's message, severity and confidence.
_CASES = {
    _BOOLEAN_BRANCHES: ("branches in `{}` only spell out their condition", 0.2, 0.95),
    # It reads as well as the negated or compound expression that would replace it.
    _GUARD_CLAUSE: ("a guard clause in `{}` only spells out its condition", 0.2, 0.6),
    _SAME_BRANCHES: (
        "both branches in `{}` are the same, so the condition does nothing",
        0.5,
        0.95,
    ),
    _RETHROW: ("a handler in `{}` only throws the error again", 0.25, 0.95),
}

# A type checker may need equal branches, to check each with the type that it has narrowed.
_NARROWS = re.compile(r"\b(?:typeof|instanceof|isArray|isinstance|constexpr)\b")
_LONGEST_OUTCOME = 80
_CONNECTIVE = re.compile(r"\s(?:and|or|&&|\|\|)\s")
_OPERAND = r"[\w$.\"' +*/%-]+"
_IS_BOOLEAN = re.compile(
    rf"{_OPERAND}(?:[=!]==?| [<>]=? | in | is | instanceof ){_OPERAND}|(?:not |!)[\w$. !]+"
    r"|isinstance|issubclass|hasattr|callable|any|all|bool|Array\.isArray"
)
_BUILT_IN_TESTS = re.compile(
    r"\b(?:isinstance|issubclass|hasattr|callable|any|all|bool|len|Boolean|Array)\b"
)
# An expression that needs no brackets after a negation.
_TIGHT = r"[\w$.?]+"
# New text, and parts of the old.
_Parts = list[str | Span]


def match_redundant_logic(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    for choice in region.nodes(Role.CHOICE):
        branches = file.roles.branches_of(choice)
        if branches and (match := _needless_choice(file, choice, branches)):
            yield match
    for handler in handlers_in(file, region.span):
        if match := _rethrow(file, handler):
            yield match


def detect_redundant_logic(data: FileData, config: Settings) -> list[RawFinding]:
    findings = []
    for match in matches_of(REDUNDANT_LOGIC, data, _LINTER_RULES):
        claim, severity, confidence = _CASES[match.kind]
        message = claim.format(match.symbol)
        findings.append(
            finding(match, message, Fix.MODEL, severity=severity, confidence=confidence)
        )
    return findings


# Choices.


class _BooleanBranches(NamedTuple):
    """The second branch, the place of its `true` or `false`, and whether the first gives true."""

    second: Node
    value: Span
    first_is_true: bool


def _needless_choice(file: ParsedFile, choice: Node, branches: Branches) -> SyntaxMatch | None:
    then = file.statements(branches.then)
    if branches.otherwise:
        otherwise = file.statements(branches.otherwise)
    else:
        otherwise = _implicit_else(file, choice, then)
    if not then or len(then) != len(otherwise):
        return None
    if len(then) == 1 and (booleans := _boolean_branches(file, then[0], otherwise[0])):
        case = _GUARD_CLAUSE if _is_guard_clause(file, branches, booleans) else _BOOLEAN_BRANCHES
        fix = _condition_alone(file, choice, branches, booleans)
    elif branches.otherwise and _are_same(file, then, otherwise):
        if _NARROWS.search(file.text(branches.condition)):
            return None
        case, fix = _SAME_BRANCHES, _one_branch(file, choice, branches)
    else:
        return None
    if _ends_a_chain(file, choice) or file.comments(choice.start_byte, otherwise[-1].start_byte):
        return None
    return SyntaxMatch(file.first_line(choice), file.symbol(choice), case, fix=fix)


def _implicit_else(file: ParsedFile, choice: Node, then: list[Node]) -> list[Node]:
    """What follows `if x: return true`, unless that is the last of several such checks."""
    returns_boolean = byte_pattern(r"\breturn (?:{}|{})\b".format(*file.idioms.booleans))
    if len(then) != 1 or not returns_boolean.match(file.data, then[0].start_byte):
        return []
    parent = choice.parent
    statement = parent if parent and parent.type == "expression_statement" else choice
    below, block = statement.next_named_sibling, statement.parent or statement
    if below is None or file.function_around(choice) is None:
        return []
    in_a_row = returns_boolean.search(file.data, block.start_byte, statement.start_byte)
    above = neighbours(statement)[0]
    follows_a_check = above and above.type == statement.type and "return" in file.text(above)
    return [] if in_a_row or follows_a_check else [below]


def _is_guard_clause(file: ParsedFile, branches: Branches, booleans: _BooleanBranches) -> bool:
    is_compound = _CONNECTIVE.search(_outline(file.text(_unbracketed(branches.condition))))
    return not branches.otherwise and bool(is_compound or not booleans.first_is_true)


def _are_same(file: ParsedFile, then: list[Node], otherwise: list[Node]) -> bool:
    return all(
        one.end_byte - one.start_byte == other.end_byte - other.start_byte
        and file.text(one) == file.text(other)
        for one, other in zip(then, otherwise, strict=True)
    )


def _ends_a_chain(file: ParsedFile, choice: Node) -> bool:
    """The last two of several cases are spelled out to match the others."""
    if choice.parent and choice.parent.type in file.roles.choices:
        return True
    return file.before(choice.start_byte).rstrip().endswith(b"else")


def _boolean_branches(file: ParsedFile, then: Node, otherwise: Node) -> _BooleanBranches | None:
    if then.end_byte - then.start_byte > _LONGEST_OUTCOME:
        return None
    outcome = r"(return |[\w$.]+ ?= ?|)({}|{});?".format(*file.idioms.booleans)
    first = re.fullmatch(outcome, file.text(then))
    second = first and re.fullmatch(outcome, file.text(otherwise))
    if not first or not second or first[2] == second[2]:
        return None
    # A block's last expression is returned too.
    if first[1] != second[1] and (first[1], second[1]) != ("return ", ""):
        return None
    start = otherwise.start_byte + len(second[1].encode())
    value = Span(start, start + len(second[2]))
    return _BooleanBranches(otherwise, value, first[2] == file.idioms.booleans[0])


def _one_branch(file: ParsedFile, choice: Node, branches: Branches) -> MatchFix | None:
    if not only_reads(file.text(branches.condition)):
        return None
    if branches.then.type in file.roles.blocks:
        fix = hoisting(file, choice.start_byte, choice, branches.then)
    else:
        fix = replacing(choice.start_byte, span(choice), span(branches.then))
    return fix and replace(fix, risk="the two branches may have been meant to differ")


def _condition_alone(
    file: ParsedFile, choice: Node, branches: Branches, booleans: _BooleanBranches
) -> MatchFix | None:
    """The second branch, with the condition in the place of its `true` or `false`."""
    second, value, first_is_true = booleans
    condition = _unbracketed(branches.condition)
    if "\n" in file.text(condition) or would_join(file, second, neighbours(choice)[1]):
        return None
    new = _as_boolean(file, condition) if first_is_true else _negated(file, condition)
    risk, relies_on = _risk(file, condition, new)
    is_operand = choice.parent and re.search("binary|unary|cast|field_expr", choice.parent.type)
    if value == span(second) and branches.otherwise and is_operand:
        new = ["(", *new, ")"]
    old = Span(choice.start_byte, max(choice.end_byte, second.end_byte))
    before, after = Span(second.start_byte, value.start), Span(value.end, second.end_byte)
    return replace(replacing(old.start, old, before, *new, after), risk=risk, relies_on=relies_on)


# Conditions as values.


def _as_boolean(file: ParsedFile, condition: Node) -> _Parts:
    outline = _outline(file.text(condition))
    terms = _CONNECTIVE.split(outline)
    if " if " not in outline and all(map(_IS_BOOLEAN.fullmatch, terms)):
        return [span(condition)]
    before, _, after = file.idioms.as_boolean.partition("%s")
    return [before, span(condition), after]


def _negated(file: ParsedFile, condition: Node) -> _Parts:
    negation, operands = file.idioms.negation, parts(condition)
    outline = _outline(file.text(condition))
    if operands and re.fullmatch(f"{re.escape(negation)}(?:{_TIGHT})?", outline):
        return _as_boolean(file, _unbracketed(operands[-1]))
    if re.fullmatch(_TIGHT, outline):
        return [negation, span(condition)]
    if len(operands) == 2:
        left, right = operands
        operator = file.between(left.end_byte, right.start_byte).strip()
        for one, other in file.idioms.opposites:
            if operator in (one, other):
                return [span(left), f" {other if operator == one else one} ", span(right)]
    return [f"{negation}(", span(condition), ")"]


def _risk(file: ParsedFile, condition: Node, new: _Parts) -> tuple[str, tuple[str, ...]]:
    """Why the new value may not be what the branches gave, and the names that it relies on."""
    conversion = new[0] if isinstance(new[0], str) else ""
    if conversion and file.idioms.as_boolean != "%s":
        return "", tuple(_BUILT_IN_TESTS.findall(conversion))
    text = file.text(condition)
    is_boolean = re.fullmatch(file.idioms.boolean_condition, text)
    risk = "" if is_boolean else "the condition may not be a plain boolean"
    return risk, tuple(_BUILT_IN_TESTS.findall(text))


def _unbracketed(node: Node) -> Node:
    while "parenthesized" in node.type and len(parts(node)) == 1:
        node = parts(node)[0]
    return node


def _outline(code: str) -> str:
    """Without what is in strings or brackets."""
    code = re.sub(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", '""', code)
    while code != (flatter := re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", code)):
        code = flatter
    return code


# Handlers.


def _rethrow(file: ParsedFile, handler: ErrorHandler) -> SyntaxMatch | None:
    node, statements = handler.node, handler.statements
    thrown = len(statements) == 1 and re.fullmatch(
        file.idioms.rethrow, file.one_line(statements[0])
    )
    if not thrown:
        return None
    head, name = handler.head, thrown[1] if thrown.lastindex else ""
    if name and not re.search(file.idioms.binds_error % re.escape(name), file.between(*head)):
        return None
    later = [other for other in parts(node.parent) if other.start_byte > node.start_byte]
    # It keeps the error from a later handler, or an `else` needs it.
    is_needed = any(other.type in (node.type, "else_clause") for other in later)
    if is_needed or file.comments(*node.byte_range):
        return None
    fix = None if handler.is_chained else _without_handler(file, handler, later)
    return SyntaxMatch(head, file.symbol(node), _RETHROW, fix=fix)


def _without_handler(file: ParsedFile, handler: ErrorHandler, later: list[Node]) -> MatchFix | None:
    node = handler.node
    whole, above = node.parent, node.prev_named_sibling
    if whole is None or above is None or handler.tried is None or is_comment(above):
        return None
    if above.type == node.type or (later and all("finally" in other.type for other in later)):
        return replacing(node.start_byte, Span(above.end_byte, node.end_byte))
    if parts(whole) == [handler.tried, node]:
        return hoisting(file, node.start_byte, whole, handler.tried)
    return None


REDUNDANT_LOGIC = Detector(
    name="redundant-logic",
    tier=2,
    category="structure",
    why="A reader looks for a difference that is not there, or one was meant and is missing.",
    how="Use the condition as the value, keep one of the equal branches, or drop the handler.",
    match=match_redundant_logic,
    detect=detect_redundant_logic,
    finds="Branches that only give true and false, branches that are the same, and a handler "
    "that only rethrows.",
    spares="The last of a chain of cases or a row of checks; branches that have a comment or "
    "narrow a type; a rethrow that keeps an error from a later handler. A guard clause with no "
    "`else` is hidden if it returns false, or if its condition has several parts.",
    fixed_by="mechanical, or else the model. It is safe where the types are certain.",
    example=Example(
        before="def is_set(value):\n    if value is not None:\n        return True\n    else:\n"
        "        return False\n\n\nprint(is_set(20))\n",
        after="def is_set(value):\n    return value is not None\n\n\nprint(is_set(20))\n",
    ),
    may_lose=frozenset({Loss.ERRORS, Loss.PARAMETER_USES, Loss.STRINGS}),
    plan_fix=plan_match_fixes,
    keeps_behaviour=True,
)
