"""The enum members and the fields that Python code declares."""

import re
from collections.abc import Iterator

from deburr.core.facts import DeclaredMember, MemberKind
from deburr.languages.common.nodes import field, parts, span
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.regions import FunctionNode, Region

_ENUM = re.compile(r"class \w+\((?:str, |int, )?(?:enum\.)?(?:Str|Int)?Enum\):")
# With no base and no decorator, nothing else knows of its fields.
_PLAIN_CLASS = re.compile(r"class \w+(?:\((?:object)?\))?:")
_ASSIGNED = re.compile(rb"(?m)^[ \t]+([A-Za-z]\w*) ?=")


def members(region: Region) -> Iterator[DeclaredMember]:
    file = region.file
    for chunk in region.chunks:
        headers = (file.between(one.start, file.line_end(one.start)) for one in chunk.members)
        # A class's first statement is in the chunk of its header.
        may_be_enum = (
            "Enum" in chunk.context or file.data.find(b"Enum)", chunk.start, chunk.end) > 0
        )
        if may_be_enum and any(map(_ENUM.match, (chunk.context, *headers))):
            yield from _enum_members(region, chunk.start, chunk.end)
    for function in region.functions:
        if file.text(function.name) == "__init__" and _PLAIN_CLASS.match(function.owner.context):
            yield from _fields(file, function)


def _fields(file: ParsedFile, initializer: FunctionNode) -> Iterator[DeclaredMember]:
    for statement in parts(initializer.body):
        target = field(statement.children[0], "left")
        name = field(target, "attribute") if target else None
        if name and file.text(target) == f"self.{file.text(name)}":
            yield DeclaredMember(MemberKind.FIELD, initializer.owner.name, span(name))


def _enum_members(region: Region, start: int, end: int) -> Iterator[DeclaredMember]:
    file = region.file
    for found in _ASSIGNED.finditer(file.data, start, end):
        name = file.token(found.start(1))
        around = file.ancestors(name)
        if name.type == "identifier" and around[3:] and around[3].type == "class_definition":
            statement, owner = around[1], around[3]
            whole = None if "auto(" in file.text(statement) else span(statement)
            yield DeclaredMember(
                MemberKind.ENUM, file.text(field(owner, "name")), span(name), whole
            )
