"""The public interface as lines of text, to compare with `compatibility/offered.txt`."""

import json

import msgspec

from deburr.cli.arguments import COMMANDS, command_parser
from deburr.core.settings import Settings
from deburr.goal.goal import AnyEvent, Goal
from deburr.languages.registry import LANGUAGES
from deburr.rules.registry import DETECTORS
from deburr.server.factory import DeburrServer


def _options():
    for name in COMMANDS:
        yield f"command {name}"
        for action in command_parser(name)._actions:
            for flag in action.option_strings:
                yield f"command {name} {flag}"
            prefix = " ".join(["command", name, *action.option_strings[:1]])
            yield from (f"{prefix} {choice}" for choice in action.choices or ())


def _fields(prefix, kind):
    """Of a type as `msgspec.inspect` describes it."""
    prefix += f" {kind.tag}" if getattr(kind, "tag", None) else ""
    for field in getattr(kind, "fields", ()):
        yield f"{prefix} {field.encode_name}"
        yield from _fields(f"{prefix} {field.encode_name}", field.type)
    inner = [getattr(kind, name, None) for name in ("item_type", "value_type")]
    for part in filter(None, [*inner, *getattr(kind, "types", ())]):
        yield from _fields(prefix, part)


def keys_of(prefix, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{prefix} {key}"
            yield from keys_of(f"{prefix} {key}", inner)
    for item in value if isinstance(value, list) else ():
        yield from keys_of(prefix, item)


def offered():
    server = DeburrServer()
    lines = {*_options(), *(f"server {name}" for name in server.protocol.fm.commands)}
    for prefix, kind in (("config", Settings), ("goal", Goal), ("event", AnyEvent)):
        lines.update(_fields(prefix, msgspec.inspect.type_info(kind)))
    lines.update(f"detector {name}" for name in DETECTORS)
    return lines | {f"language {language.name}" for language in LANGUAGES}


def printed(project):
    """The fields of each command's JSON, in a workspace that has a finding and a past run."""
    finding = project.scan()["findings"][0]
    commands = [["scan"], ["status"], ["next"], ["plan"], ["map"], ["runs"]]
    commands += [["show", finding["id"]], ["why", finding["file"]]]
    return {
        line
        for command in commands
        for document in [json.loads(project.run(*command, "--format", "json").stdout)]
        for line in keys_of(f"json {command[0]}", document)
    }
