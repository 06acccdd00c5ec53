"""Structured output: builds a record's JSON schema, and decodes the reply."""

import re
from typing import Any, TypeVar

import msgspec

from deburr.model.errors import ProtocolError

Answer = TypeVar("Answer")

_FENCED = re.compile(r"\s*```\w*\s*(.*?)\s*```\s*", re.DOTALL)


def schema_of(record: type) -> dict[str, Any]:
    """In the subset of JSON Schema that the API takes.

    Every field is required, since a model may skip an optional one on its way to a required one.
    """
    from anthropic import transform_schema

    schema = msgspec.json.schema(record)
    return transform_schema(_inlined(schema, schema.pop("$defs", {})))


def _inlined(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    schema = dict(schema)
    if reference := schema.pop("$ref", None):
        schema = definitions[reference.rpartition("/")[2]] | schema
    if isinstance(items := schema.get("items"), dict):
        schema["items"] = _inlined(items, definitions)
    if options := schema.get("anyOf"):
        schema["anyOf"] = [_inlined(option, definitions) for option in options]
    if fields := schema.get("properties"):
        schema["properties"] = {name: _inlined(one, definitions) for name, one in fields.items()}
        schema["required"] = list(fields)
    return schema


def decoded(reply: str, record: type[Answer]) -> Answer:
    fenced = _FENCED.fullmatch(reply)
    try:
        return msgspec.json.decode(fenced[1] if fenced else reply, type=record)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise ProtocolError(f"the reply is not the JSON that was asked for: {error}") from error
