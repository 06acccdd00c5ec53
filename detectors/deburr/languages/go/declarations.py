"""Turns a top-level declaration into definitions."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import Definition, FileFlag, Kind, Uses
from deburr.languages.common.facts_builder import FactsBuilder, merged_uses
from deburr.languages.common.nodes import descendants, field, parts, place, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.go.nodes import BLANK, dotted, is_exported, names_of, receiver_type, specs_of
from deburr.languages.go.protocols import KNOWN_METHODS
from deburr.languages.go.purity import has_effects
from deburr.languages.go.reader import GoReader

_RUN_BY_THE_LANGUAGE = ("init", "main", BLANK)
# Constructors, errors and names in capitals are spelled so wherever they are used.
_CAPITAL_BY_CUSTOM = re.compile(r"New([A-Z]\w*)?|Err[A-Z]\w*|[A-Z\d_]+")


def _plain(symbol: str, kind: Kind, uses: Uses) -> Definition:
    name = symbol.rpartition(".")[2]
    return Definition(symbol, kind, uses, private=not is_exported(name), implicit=name == BLANK)


def read_function(file: ParsedFile, facts: FactsBuilder, node: Node) -> None:
    name = field(node, "name") or node
    found = _plain(text(name), Kind.FUNCTION, GoReader(file, facts, text(name)).read(node))
    if found.name == "init":
        facts.flag(FileFlag.HAS_EFFECTS)
    found = replace(
        found,
        implicit=found.name in _RUN_BY_THE_LANGUAGE,
        exported=_could_be_private(found.name),
        doubt="" if field(node, "body") else "its body is in assembly or in another package",
    )
    facts.definitions.append((found, place(node, name)))


def read_method(file: ParsedFile, facts: FactsBuilder, node: Node) -> None:
    name = field(node, "name") or node
    symbol = f"{dotted(receiver_type(node)) or BLANK}.{text(name)}"
    found = _plain(symbol, Kind.METHOD, GoReader(file, facts, symbol).read(node))
    signature = [part for key in ("parameters", "result") if (part := field(node, key))]
    found = replace(
        found,
        implicit=found.implicit or found.name in KNOWN_METHODS or not field(node, "body"),
        bases=_qualified_types(signature),
    )
    facts.definitions.append((found, place(node, name)))


def _qualified_types(nodes: list[Node]) -> tuple[str, ...]:
    """They stand as bases until the resolver has told which are from outside the workspace."""
    inside = (found for node in nodes for found in descendants(node))
    return tuple(sorted({dotted(found) for found in inside if found.type == "qualified_type"}))


def read_types(file: ParsedFile, facts: FactsBuilder, declaration: Node) -> None:
    for spec in specs_of(declaration):
        name, body = field(spec, "name") or spec, field(spec, "type") or spec
        kind = Kind.INTERFACE if body.type == "interface_type" else Kind.TYPE
        kind = Kind.ALIAS if spec.type == "type_alias" else kind
        found = _plain(text(name), kind, GoReader(file, facts, text(name)).read(spec))
        fields = [one for listed in parts(body) for one in parts(listed)]
        embedded = [one for one in fields if one.type == "field_declaration" and not names_of(one)]
        found = replace(found, bases=_qualified_types(embedded))
        facts.definitions.append((found, place(_whole(declaration, spec), name)))


def _whole(declaration: Node, spec: Node) -> Node:
    return spec if spec.start_point[0] > declaration.start_point[0] else declaration


def read_values(file: ParsedFile, facts: FactsBuilder, declaration: Node) -> None:
    specs = specs_of(declaration)
    types = [text(field(spec, "type")) for spec in specs]
    is_constant = declaration.type == "const_declaration"
    counted = is_constant and any(map(_depends_on_position, specs))
    for group in [specs] if counted else [[spec] for spec in specs]:
        kind = text(field(group[0], "type"))
        is_choice = is_constant and not counted and bool(kind) and types.count(kind) > 1
        _read_inseparable(file, facts, declaration, group, is_choice=is_choice)


def _depends_on_position(spec: Node) -> bool:
    value = field(spec, "value")
    return value is None or any(node.type == "iota" for node in descendants(value))


def _read_inseparable(
    file: ParsedFile, facts: FactsBuilder, declaration: Node, specs: list[Node], *, is_choice: bool
) -> None:
    """Names that share a spec or count with `iota` live and die together: each uses the next."""
    named = [(spec, name) for spec in specs for name in names_of(spec) if text(name) != BLANK]
    symbol = text(named[0][1]) if named else BLANK
    uses = merged_uses(GoReader(file, facts, symbol).read(spec) for spec in specs)
    acts = any(map(_has_effects, specs))
    if not named:
        facts.uses.append(uses)
        if acts and not field(specs[0], "type"):
            facts.flag(FileFlag.HAS_EFFECTS)
    for index, (spec, name) in enumerate(named):
        stands_alone = len(named) == 1 and _whole(declaration, spec) is declaration
        neighbour = Uses((text(named[index - 1][1]),) if len(named) > 1 else ())
        found = _plain(
            text(name), Kind.VARIABLE, neighbour if index else merged_uses([neighbour, uses])
        )
        found = replace(
            found,
            implicit=acts,
            hold="it is one of a set of values" if is_choice else "",
            exported=_could_be_private(found.name) and stands_alone and not acts,
        )
        facts.definitions.append((found, place(_whole(declaration, spec), name)))


def _has_effects(spec: Node) -> bool:
    return spec.type == "var_spec" and has_effects(field(spec, "value"))


def _could_be_private(name: str) -> bool:
    return is_exported(name) and not _CAPITAL_BY_CUSTOM.fullmatch(name)
