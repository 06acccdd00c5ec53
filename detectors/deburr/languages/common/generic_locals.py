"""Unread locals in a syntax-only language.

With no scope analysis, only a name that occurs once in its whole function is certain to be unread.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.facts import Kind, Place, UnreadLocal
from deburr.core.span import Span
from deburr.languages.common.flow import are_separate
from deburr.languages.common.nodes import node_at, parts, span
from deburr.languages.common.parsed_file import ParsedFile, byte_pattern
from deburr.languages.common.pragmas import is_waiver
from deburr.languages.spec import Locals

_WORD = re.compile(rb"[\w\x80-\xff]+")
# Compilers and linters take such a name, or such an attribute, to say that a local is unused.
_MEANT_UNUSED = re.compile(rb"_|(?i:unused|ignore|dummy)")
_UNUSED_ATTRIBUTE = re.compile(rb"(?i)unused|useless")
_TEST = re.compile(rb"[Tt]est|TEST|\[(?:Fact|Theory)")
# The name says which field of a format is passed over.
_CONSUMES = re.compile(rb"(?i)[.>:](?:read|next|pop|take)\w*\(")
_ATOM = rb"""(?:[-!]?[$@]?\w+(?:\.\d\w*)?|"[^"\\$\#{]*"|'[^'\\]*'|\[\]|\{\})"""
_PLAIN = re.compile(rb"%s(?:\s*(?:[-+*]|\.\.)\s*%s)*" % (_ATOM, _ATOM))
_STRING = re.compile(rb""""[^"]*"|'[^']*'""")
_NAME = re.compile(rb"(?<![\w$@.])(?!(?:true|false|null|nil)\b)[A-Za-z_]")
_KEEPS_ALIVE = "it may be there to keep its value alive"
_RUNS_CODE = "reading its value may run code"


class Declaration(NamedTuple):
    name: Span
    # The value, if it is a call. It stays when the name goes.
    call: Span | None
    doubt: str


def unread_locals(
    file: ParsedFile, function: Node, statements: Sequence[tuple[Node, str]]
) -> Iterator[UnreadLocal]:
    """Each statement comes with its function's symbol. Strings and comments count as uses."""
    rules, code = file.language.locals, file.data[function.start_byte : function.end_byte]
    if not statements or rules is None:
        return
    counts = Counter(_WORD.findall(code))
    for statement, symbol in statements:
        target = file.data[statement.start_byte : statement.end_byte].partition(b"=")[0]
        if not any(counts[word] == 1 for word in _WORD.findall(target)[-4:]):
            continue
        found = declaration_in(file, statement, rules)
        if found is None:
            continue
        name = file.data[slice(*found.name)]
        if _MEANT_UNUSED.match(name) or counts[name] != 1 or (found.call and _is_test(code)):
            continue
        if _is_excused(code.replace(name, b""), rules):
            return
        place = Place(span(statement), found.name, 1)
        yield UnreadLocal(name.decode(), symbol, Kind.VARIABLE, (place,), doubt=found.doubt)


def declaration_in(file: ParsedFile, statement: Node, rules: Locals) -> Declaration | None:
    """None unless the statement declares one name, and would do without it."""
    start = statement.start_byte
    found = re.fullmatch(rules.pattern.encode(), file.data[start : statement.end_byte], re.DOTALL)
    if found is None or not _is_whole_statement(file, statement):
        return None
    name, value = (Span(*found.span(group)).shifted(start) for group in ("name", "value"))
    if not found["value"] or _PLAIN.fullmatch(found["value"]):
        # A bare name may be a property or a method.
        runs_code = _NAME.search(_STRING.sub(b"", found["value"] or b""))
        return Declaration(name, None, rules.doubt or (_RUNS_CODE if runs_code else ""))
    call = node_at(statement, value)
    if call.type not in rules.calls or span(call) != value or _CONSUMES.search(call.text or b""):
        return None
    return Declaration(name, value, rules.doubt or (_KEEPS_ALIVE if rules.has_destructors else ""))


def _is_test(code: bytes) -> bool:
    """A test names a result to say what it is, where the call is the point."""
    header = code.partition(b"{")[0] if b"{" in code else code[:60]
    return bool(_TEST.search(header))


def _is_excused(code: bytes, rules: Locals) -> bool:
    if byte_pattern(rules.reflection).search(code):
        return True
    return bool(_UNUSED_ATTRIBUTE.search(code)) or is_waiver(code.decode(errors="replace"))


def _is_whole_statement(file: ParsedFile, statement: Node) -> bool:
    """It is a statement of a block, and not the block's value."""
    block, flow = statement.parent, file.language.flow
    if block is None or block.type not in flow.sequences:
        return False
    after = next((node for node in parts(block) if node.start_byte > statement.start_byte), None)
    if after is None or after.type in flow.jump_targets:
        return not flow.last_is_value
    return are_separate(file, statement, after)
