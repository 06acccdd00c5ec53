"""The enum members, private fields and members of stores that JavaScript code declares."""

from collections.abc import Iterator

from tree_sitter import Node

from deburr.core.facts import DeclaredMember, MemberKind
from deburr.core.span import Span
from deburr.languages.common.nodes import field, parts, span, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.regions import Region
from deburr.languages.javascript.nodes import arguments, unwrapped

_FIELDS = ("public_field_definition", "field_definition", "required_parameter")
_STORE_SECTIONS = ("state", "getters", "actions")


def members(region: Region) -> Iterator[DeclaredMember]:
    file = region.file
    for found in file.search([r"enum \w"], region.span):
        node = file.token(found.start()).parent
        if (
            node
            and node.type == "enum_declaration"
            and b"declare" not in file.before(found.start())
        ):
            yield from _enum_members(file, node)
    for found in file.search([r"private ", r"#(?<=\s#)\w"], region.span):
        yield from _private_field(file, file.token(found.start()))
    for found in file.search([r"= (?:create|createStore|defineStore)[<(]"], region.span):
        declarator = file.token(found.start()).parent
        if declarator and declarator.type == "variable_declarator":
            store = text(field(declarator, "name"))
            for name in _store_members(field(declarator, "value")):
                yield DeclaredMember(MemberKind.STORE, store, span(name))


def _enum_members(file: ParsedFile, enum: Node) -> Iterator[DeclaredMember]:
    entries = parts(field(enum, "body"))
    # Without a value of its own, each member's number depends on those above it.
    all_have_values = all(entry.type == "enum_assignment" for entry in entries)
    for entry in entries:
        name = field(entry, "name") or entry
        end = entry.end_byte + file.data.startswith(b",", entry.end_byte)
        if name.type == "property_identifier":
            whole = Span(entry.start_byte, end) if all_have_values else None
            yield DeclaredMember(MemberKind.ENUM, text(field(enum, "name")), span(name), whole)


def _private_field(file: ParsedFile, token: Node) -> Iterator[DeclaredMember]:
    around = file.ancestors(token)
    declared = next((node for node in around[:2] if node.type in _FIELDS), None)
    owner = next((node for node in around if node.type == "class_declaration"), None)
    if declared and owner and "@" not in text(declared):
        name = field(declared, "name") or field(declared, "property") or field(declared, "pattern")
        if name and token.start_byte <= name.start_byte:
            yield DeclaredMember(MemberKind.FIELD, text(field(owner, "name")), span(name))


def _store_members(value: Node | None) -> Iterator[Node]:
    """Looks through middleware, to the object that describes the store."""
    node = unwrapped(value) if value else None
    if node is None:
        return
    if node.type == "call_expression":
        given = [one for one in arguments(node) if one.type != "string"]
        yield from _store_members(next(iter(given), None))
    elif node.type == "arrow_function":
        body = field(node, "body")
        yield from _store_members(body) if body and body.type != "statement_block" else ()
    elif node.type == "object":
        for entry in parts(node):
            name = field(entry, "key") or field(entry, "name")
            if text(name) in _STORE_SECTIONS:
                yield from _store_members(field(entry, "value"))
            elif name and name.type == "property_identifier" and text(name) != "persist":
                yield name
