"""Locals whose name stands once in their whole function. With no scopes, only those are certain."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.facts import Kind, Place, UnreadLocal
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.nodes import node_at, span
from deburr.languages.syntax_only.nodes import is_parted, parts
from deburr.languages.syntax_only.table import Locals, Table

_WORD = re.compile(rb"[\w\x80-\xff]+")
_MEANT = re.compile(rb"_|(?i:unused|ignore|dummy)")
# Any linter's way to say that an unused name is meant.
_TOLD = re.compile(rb"(?i)unused|useless|noinspection|nolint|luacheck|pragma warning")
_TEST = re.compile(rb"[Tt]est|TEST|\[(?:Fact|Theory)")
# The name says which field of a format is passed over.
_CONSUMES = re.compile(rb"(?i)[.>:](?:read|next|pop|take)\w*\(")
_ATOM = rb"""(?:[-!]?[$@]?\w+(?:\.\d\w*)?|"[^"\\$\#{]*"|'[^'\\]*'|\[\]|\{\})"""
_PLAIN = re.compile(rb"%s(?:\s*(?:[-+*]|\.\.)\s*%s)*" % (_ATOM, _ATOM))
_STRING = re.compile(rb""""[^"]*"|'[^']*'""")
_NAME = re.compile(rb"(?<![\w$@.])(?!(?:true|false|null|nil)\b)[A-Za-z_]")
_HELD = "it may be there to keep its value alive"
_COMPUTED = "reading its value may run code"


class Declared(NamedTuple):
    name: Span
    # The value, if it is a call: it stays when the name goes.
    call: Span | None
    doubt: str


def declared_by(statement: Node, table: Table, source: Source) -> Declared | None:
    """None unless the statement declares one name, and would do without it."""
    rules, start = table.locals, statement.start_byte
    written = source.data[start : statement.end_byte]
    found = re.fullmatch(rules.pattern.encode(), written, re.DOTALL) if rules else None
    if rules is None or found is None or not _is_whole(statement, table, source):
        return None
    name, value = (Span(*found.span(group)).shifted(start) for group in ("name", "value"))
    if not found["value"] or _PLAIN.fullmatch(found["value"]):
        # A bare name may be a property or a method.
        runs = _NAME.search(_STRING.sub(b"", found["value"] or b""))
        return Declared(name, None, rules.doubt or (_COMPUTED if runs else ""))
    return _with_call(name, value, node_at(statement, value), rules)


def _with_call(name: Span, value: Span, node: Node, rules: Locals) -> Declared | None:
    if node.type not in rules.calls or span(node) != value or _CONSUMES.search(node.text or b""):
        return None
    return Declared(name, value, rules.doubt or (_HELD if rules.holds else ""))


def _is_whole(statement: Node, table: Table, source: Source) -> bool:
    """It is a statement of a block, and not the block's value."""
    block = statement.parent
    if block is None or block.type not in table.flow.blocks:
        return False
    after = next((node for node in parts(block) if node.start_byte > statement.start_byte), None)
    if after is None or after.type in table.flow.landings:
        return not table.flow.last_is_value
    return is_parted(statement, after, source)


def unread_locals(
    statements: Sequence[tuple[Node, str]], top: Node, table: Table, source: Source
) -> Iterator[UnreadLocal]:
    """Each statement comes with its function's symbol. Strings and comments count as uses."""
    written = source.data[top.start_byte : top.end_byte]
    if not statements or table.locals is None:
        return
    counts = Counter(_WORD.findall(written))
    for statement, function in statements:
        head = source.data[statement.start_byte : statement.end_byte].partition(b"=")[0]
        if not any(counts[word] == 1 for word in _WORD.findall(head)[-4:]):
            continue
        found = declared_by(statement, table, source)
        name = source.data[slice(*found.name)] if found else b"_"
        if found is None or _MEANT.match(name) or counts[name] != 1:
            continue
        # A test names a result to say what it is, where the call is the point.
        if found.call and _TEST.search(written[: max(written.find(b"{"), 0)] or written[:60]):
            continue
        if _TOLD.search(written.replace(name, b"")) or re.search(
            table.locals.exposed.encode(), written
        ):
            return
        place = Place(span(statement), found.name, 1)
        yield UnreadLocal(name.decode(), function, Kind.VARIABLE, (place,), doubt=found.doubt)
