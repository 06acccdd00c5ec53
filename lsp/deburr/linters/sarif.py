"""Reads the part of SARIF 2.1 that says what is wrong, and where."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

import msgspec
from msgspec import Struct

# A package manager may print a banner first.
_START = re.compile(r"^\s*\{", re.MULTILINE)
_ARGUMENT = re.compile(r"\{(\d+)\}")


class _Record(Struct, frozen=True, rename="camel"):
    pass


class _Text(_Record, frozen=True):
    text: str = ""
    id: str = ""
    arguments: tuple[str, ...] = ()


class _File(_Record, frozen=True):
    uri: str = ""
    uri_base_id: str = ""
    index: int = -1


class SarifRegion(_Record, frozen=True):
    start_line: int = 1
    start_column: int = 1
    end_line: int | None = None
    end_column: int | None = None


class _Place(_Record, frozen=True):
    artifact_location: _File = _File()
    region: SarifRegion = SarifRegion()


class _Location(_Record, frozen=True):
    physical_location: _Place = _Place()


class _Level(_Record, frozen=True):
    level: str = "warning"


class _Rule(_Record, frozen=True):
    id: str = ""
    name: str = ""
    help_uri: str = ""
    short_description: _Text = _Text()
    message_strings: dict[str, _Text] = {}
    default_configuration: _Level = _Level()


class _Suppression(_Record, frozen=True):
    status: str = "accepted"


class _Result(_Record, frozen=True):
    message: _Text = _Text()
    rule_id: str | None = None
    rule_index: int = -1
    kind: str = "fail"
    level: str = ""
    locations: tuple[_Location, ...] | None = None
    suppressions: tuple[_Suppression, ...] | None = None


class _Driver(_Record, frozen=True):
    name: str = ""
    rules: tuple[_Rule, ...] | None = None


class _Tool(_Record, frozen=True):
    driver: _Driver = _Driver()


class _Artifact(_Record, frozen=True):
    location: _File = _File()


class _Invocation(_Record, frozen=True):
    execution_successful: bool = True
    tool_configuration_notifications: tuple[_Result, ...] = ()
    tool_execution_notifications: tuple[_Result, ...] = ()


class _Run(_Record, frozen=True):
    tool: _Tool = _Tool()
    results: tuple[_Result, ...] | None = ()
    artifacts: tuple[_Artifact, ...] = ()
    invocations: tuple[_Invocation, ...] = ()
    original_uri_base_ids: dict[str, _File] = {}
    column_kind: str = ""


class _Log(_Record, frozen=True):
    runs: tuple[_Run, ...]


class SarifResult(NamedTuple):
    path: str
    region: SarifRegion
    # Its columns count UTF-16 units, and not characters.
    utf16: bool
    rule: str
    level: str
    message: str
    about: str
    link: str
    suppressed: bool


class SarifLog(NamedTuple):
    results: list[SarifResult]
    # The files that the linter says it could not check.
    unread: set[str]


def read_sarif(output: str, root: Path) -> SarifLog:
    """Raises `ValueError` for other output, and for the log of a linter that failed."""
    start = _START.search(output)
    try:
        runs = msgspec.json.decode(output[start.start() if start else 0 :], type=_Log).runs
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"printed no SARIF ({error})") from error
    return SarifLog(
        [result for run in runs for result in _results(run, root)],
        {path for run in runs for path in _unread(run, root)},
    )


def _unread(run: _Run, root: Path) -> Iterator[str]:
    for call in run.invocations:
        notes = call.tool_configuration_notifications + call.tool_execution_notifications
        # ESLint calls the whole run a failure when one file does not parse.
        places = [place for note in notes if note.level == "error" for place in _places(note)]
        if not call.execution_successful and not places:
            raise ValueError(f"failed: {notes[0].message.text}" if notes else "says that it failed")
        yield from (_path(place.artifact_location, run, root) for place in places)
    if run.results is None:
        raise ValueError("gave no results")


def _places(result: _Result) -> list[_Place]:
    return [location.physical_location for location in result.locations or ()]


def _results(run: _Run, root: Path) -> Iterator[SarifResult]:
    numbered = dict(enumerate(run.tool.driver.rules or ()))
    rules = {rule.id: rule for rule in numbered.values()}
    # ruff counts characters, and does not say so.
    utf16 = run.column_kind != "unicodeCodePoints" and run.tool.driver.name != "ruff"
    paths: dict[_File, str] = {}
    for result in run.results or ():
        if result.kind != "fail" or not result.locations:
            continue
        place = _places(result)[0]
        if (file := place.artifact_location) not in paths:
            paths[file] = _path(file, run, root)
        rule = rules.get(result.rule_id or "") or numbered.get(result.rule_index, _Rule())
        yield SarifResult(
            paths[file],
            place.region,
            utf16,
            result.rule_id or rule.id or "unnamed",
            result.level or rule.default_configuration.level,
            _message(result.message, rule),
            rule.short_description.text,
            rule.help_uri,
            _is_suppressed(result),
        )


def _is_suppressed(result: _Result) -> bool:
    return any(found.status == "accepted" for found in result.suppressions or ())


def _message(message: _Text, rule: _Rule) -> str:
    text = message.text or rule.message_strings.get(message.id, rule.short_description).text
    given = {str(number): argument for number, argument in enumerate(message.arguments)}
    return _ARGUMENT.sub(lambda match: given.get(match[1], match[0]), text)


def _path(file: _File, run: _Run, root: Path) -> str:
    """Relative to the root, or "" for what lies outside it."""
    if not file.uri and 0 <= file.index < len(run.artifacts):
        file = run.artifacts[file.index].location
    uri = urlsplit(urljoin(run.original_uri_base_ids.get(file.uri_base_id, _File()).uri, file.uri))
    if uri.scheme not in ("", "file") or not uri.path:
        return ""
    named = root / url2pathname(uri.path)
    path = Path(os.path.realpath(named.parent), named.name)
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else ""
