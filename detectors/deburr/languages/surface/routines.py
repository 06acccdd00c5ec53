"""A function that is a member of a file or a type, as several readers want it."""

import re
from functools import lru_cache

from msgspec import Struct
from tree_sitter import Node

from deburr.languages.surface.page import Page, text_pattern
from deburr.languages.surface.pieces import Member, Owner
from deburr.languages.surface.table import code_in


class Routine(Struct, frozen=True):
    node: Node
    name: Node
    head: str
    body: Node
    owner: Owner


def routine_of(page: Page, member: Member) -> Routine | None:
    node, table = member.node, page.table
    if node.type in table.functions and (name := table.name_of(node)):
        body = table.body_of(node)
        return body and Routine(
            node, name, page.between(member.start, body.start_byte), body, member.owner
        )
    return None


def steps(page: Page, body: Node) -> list[Node]:
    """Its statements, less a docstring."""
    found = page.statements(body)
    documented = found and found[0].type == "expression_statement" and is_docstring(page, found[0])
    return found[1:] if documented else found


def is_docstring(page: Page, statement: Node) -> bool:
    return [part.type for part in code_in(statement)] == ["string"]


def parameter_names(page: Page, function: Node) -> list[str] | None:
    """Less the receiver. None if one has a default or is more than a name."""
    names: list[str] = []
    listed = page.table.parameters_of(function)
    # In some grammars the parameters are the function's own children.
    for parameter in (p for p in code_in(listed) if listed != function or p.type == "parameter"):
        text = page.statement(parameter)
        if text in ("*", "/", "void"):
            continue
        if not (match := re.fullmatch(page.table.parameter, text)):
            return None
        names += match[1].split(", ")
    return names[1:] if names[:1] in (["self"], ["cls"], ["this"]) else names


def is_bound(page: Page, routine: Routine) -> bool:
    """Its name and its signature may be those of a base class or a framework."""
    owner = routine.owner
    return bool(
        (owner.is_type and _inherits(page.table.inherits, owner.head))
        or text_pattern(page.table.imposed).search(routine.head)
    )


@lru_cache(maxsize=1)
def _inherits(pattern: str, head: str) -> bool:
    """It is asked for each of a type's methods in turn."""
    return bool(re.search(pattern, head))
