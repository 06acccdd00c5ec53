"""Comments that bear on findings: ignore comments, `noqa`, type comments, switched-off code."""

import re

from msgspec import Struct
from tree_sitter import Node

from deburr.core.facts import DynamicUse, FileFlag, Suppression
from deburr.core.source import words_in
from deburr.core.span import Span
from deburr.languages.python.strings import PATH

_COMMENT = re.compile(rb"#[^\r\n]*")
_IGNORE = re.compile(r"deburr:\s*ignore\b(?:\[([^\]]*)\])?")
_KEEPS_IMPORT = re.compile(
    r"noqa(?!:)|noqa:[^#]*F401|unused-import|W0611|reportUnusedImport|nopycln", re.IGNORECASE
)
_KEEPS_VARIABLE = re.compile(r"noqa(?!:)|noqa:[^#]*F841|unused-variable|W0612", re.IGNORECASE)
_WHOLE_FILE = re.compile(r"#\s*(?:flake8:|ruff:|pylint:\s*disable=|pyright:)")
_TYPE = re.compile(r"#\s*type:(?!\s*ignore)(.*)")
_CODE = re.compile(
    r"""\#+\s*(?:
        (?:from\s+[\w.]+\s+)?import\s+[\w.(*][\w., ()]*
      | @[\w.]+.*
      | (?:(?:return|await|yield)\s+|[\w.\[\]"']+\s*[=:]\s*)*
        (?:[\w.]+\((?:.*[,(]|.*\),?)? | [\w."':]+, | [\w.\[\]"']+\s*=\s*[\w.]+)
    )\s*(?:\#.*)?""",
    re.VERBOSE,
)
_GENERATED = re.compile(
    rb"(?i)@generated|do not (?:edit|modify)|(?:auto-?|automatically )generated (?:file|by|code)"
)
_LONGEST_CODE_LINE = 300


def looks_like_code(comment: str) -> bool:
    return len(comment) < _LONGEST_CODE_LINE and bool(_CODE.fullmatch(comment))


class Comments(Struct):
    hints: set[tuple[DynamicUse, str]] = set()
    type_paths: set[str] = set()
    suppressions: list[Suppression] = []
    # Where another linter was told that an unused import or variable is meant.
    kept_imports: list[Span] = []
    kept_variables: list[Span] = []


def read_comments(data: bytes, root: Node) -> Comments:
    """A search of the text is much quicker than a walk over the whole tree."""
    comments = Comments()
    if data.startswith(b"#!"):
        comments.hints.add((DynamicUse.TRAIT, FileFlag.STARTS))
    if _GENERATED.search(data, 0, 500):
        comments.hints.add((DynamicUse.TRAIT, FileFlag.GENERATED))
    for match in _COMMENT.finditer(data):
        comment = match.group().decode(errors="replace")
        telling = ":" in comment or "no" in comment.lower() or looks_like_code(comment)
        node = root.descendant_for_byte_range(match.end() - 1, match.end()) if telling else None
        if node is not None and node.type == "comment":
            place = Span(node.start_byte, match.end())
            _read(comments, data, place, data[place.start : place.end].decode(errors="replace"))
    return comments


def _read(comments: Comments, data: bytes, place: Span, comment: str) -> None:
    line = Span(data.rfind(b"\n", 0, place.start) + 1, place.end)
    alone = not data[line.start : place.start].strip()
    if ignore := _IGNORE.search(comment):
        covered = _next_line(data, place.end) if alone else line
        detectors = tuple(re.findall(r"[\w-]+", ignore[1] or ""))
        comments.suppressions.append(Suppression(covered, detectors))
        # pylint has rules of the same names, and its waiver would hide the finding altogether.
        comment = comment.replace(ignore[0], "")
    reach = Span(0, len(data)) if alone and _WHOLE_FILE.match(comment) else line
    if _KEEPS_IMPORT.search(comment):
        comments.kept_imports.append(reach)
    if _KEEPS_VARIABLE.search(comment):
        comments.kept_variables.append(reach)
    if annotation := _TYPE.match(comment):
        comments.type_paths.update(PATH.findall(annotation[1]))
    elif alone and looks_like_code(comment):
        comments.hints.update((DynamicUse.COMMENTED, word) for word in words_in(comment))


def _next_line(data: bytes, offset: int) -> Span:
    """The next line of code, with its decorators and the lines that a backslash joins to it."""
    match = re.compile(rb"(?:\s*[#@][^\n]*)*\s*(?:[^\n]*\\\r?\n)*[^\n]*").match(data, offset)
    return Span(offset, match.end() if match else offset)
