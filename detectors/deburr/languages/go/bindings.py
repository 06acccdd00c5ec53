"""Drops unread locals, and keeps whatever working out their values does."""

from tree_sitter import Node

from deburr.core.span import Edit
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import (
    ancestors,
    descendants,
    field,
    has_token,
    parts,
    span,
    text,
)
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.go.nodes import BLANK, names_of
from deburr.languages.go.purity import has_effects
from deburr.languages.go.reader import GoReader


def drop_bindings(file: ParsedFile, names: list[Node]) -> tuple[list[Edit], list[Node]]:
    """The edits, and the statements and specs that can go whole."""
    by_statement: dict[Node, set[Node]] = {}
    for name in names:
        statement = next(node for node in ancestors(name) if node.type != "expression_list")
        by_statement.setdefault(statement, set()).add(name)
    edits: list[Edit] = []
    whole: list[Node] = []
    for statement, gone in by_statement.items():
        targets = _targets(statement)
        kept = [target for target in targets if target not in gone and text(target) != BLANK]
        if not kept and (opening := _optional_opening(statement)):
            edits.append(Edit(targets[0].start_byte, opening.start_byte))
        elif not kept and _can_go(statement):
            whole.append(statement)
        else:
            edits += _blanked(statement, gone, kept) + _operator_edits(file, statement, kept)
    return edits, whole


def _targets(statement: Node) -> list[Node]:
    listed = field(statement, "left") or field(statement, "alias")
    return parts(listed) if listed else names_of(statement)


def _values(statement: Node) -> list[Node]:
    return parts(field(statement, "value" if statement.type == "var_spec" else "right"))


def _can_go(statement: Node) -> bool:
    in_block = statement.parent is not None and statement.parent.type == "statement_list"
    return (in_block or statement.type == "var_spec") and not any(map(_matters, _values(statement)))


def _matters(value: Node) -> bool:
    """An index or an assertion may be there for its panic."""
    checks = ("index_expression", "slice_expression", "type_assertion_expression")
    inside = descendants(value, frozenset({"func_literal"}))
    return has_effects(value) or any(node.type in checks for node in inside)


def _optional_opening(statement: Node) -> Node | None:
    """What a clause that needs no variables starts with, without them."""
    if statement.type == "range_clause":
        return next(child for child in statement.children if child.type == "range")
    if statement.type == "receive_statement":
        return field(statement, "right")
    return field(statement, "value") if statement.type == "type_switch_statement" else None


def _blanked(statement: Node, gone: set[Node], kept: list[Node]) -> list[Edit]:
    targets, values = _targets(statement), _values(statement)
    if statement.type == "range_clause" and kept == targets[:1]:
        return _without(targets, {1})
    dropped: set[int] = set()
    if kept and statement.type != "range_clause" and len(values) in (0, len(targets)):
        idle = (index for index, target in enumerate(targets) if target in gone)
        dropped = {index for index in idle if not (values and _matters(values[index]))}
    blanks = gone.difference(targets[index] for index in dropped)
    edits = [Edit(*span(name), BLANK.encode()) for name in blanks]
    return edits + _without(targets, dropped) + _without(values, dropped if kept else set())


def _without(items: list[Node], dropped: set[int]) -> list[Edit]:
    """An item goes with the comma after it, or at the end of the list, with the one before."""
    last = max((index for index in range(len(items)) if index not in dropped), default=0)
    return [
        Edit(items[index].start_byte, items[index + 1].start_byte)
        if index < last
        else Edit(items[index - 1].end_byte, items[index].end_byte)
        for index in dropped
        if index < len(items)
    ]


def _operator_edits(file: ParsedFile, statement: Node, kept: list[Node]) -> list[Edit]:
    """`:=` needs a new variable on its left."""
    if not has_token(statement, ":="):
        return []
    reader = GoReader(file, FactsBuilder())
    reader.read(list(ancestors(statement))[-2])
    if any(target.start_byte in reader.declared for target in kept):
        return []
    return [Edit(*span(child), b"=") for child in statement.children if child.type == ":="]
