"""Changes to one open file: all of its safe fixes, or a comment that silences a finding."""

from collections.abc import Iterator
from dataclasses import replace

from deburr.app.live import View
from deburr.app.mending import mend
from deburr.fixing.stopping import Stopper
from deburr.languages.registry import source_language
from deburr.schema.errors import DeburrError
from deburr.schema.finding import Finding, Fix, Status
from deburr.schema.span import Edit, apply_edits
from deburr.syntax.source import Source
from deburr.workspace.extraction import Content, facts_of

# One fix can uncover another, as a variable that goes may leave an import unused.
_ROUNDS = 5


def tidied(view: View, path: str) -> Source | None:
    """The file without its T1 findings, or None if none can be fixed within it."""
    text = None
    for _ in range(_ROUNDS):
        safe = [f for f in view.shown(path) if f.tier == 1 and f.unattended_fix is Fix.MECHANICAL]
        if not safe:
            break
        mended = mend(view, safe, Stopper(), lambda message: None)
        if mended.texts.keys() != {path}:
            break
        text, view = mended.texts[path], replace(view, snapshot=mended.after)
    return text


def ignoring(view: View, finding: Finding, reason: str) -> Source:
    """Its file with an ignore comment, at the first place where a scan shows that it works."""
    path, source = finding.file, view.snapshot.sources[finding.file]
    declined = _declined(view, finding)
    for edit in _comments(source, finding, f"deburr: ignore[{finding.detector}] {reason}".strip()):
        new = replace(source, data=apply_edits(source.data, [edit]))
        snapshot = view.snapshot.changed({path: Content(new, facts_of(path, new))})
        if _declined(replace(view, snapshot=snapshot), finding) > declined:
            return new
    raise DeburrError('no comment can stand there; choose "Won\'t fix" instead')


def _declined(view: View, like: Finding) -> int:
    found = view.snapshot.findings_in(like.file)
    return sum(f.subject == like.subject and f.status is Status.WONTFIX for f in found)


def _comments(source: Source, finding: Finding, words: str) -> Iterator[Edit]:
    line, start = source.line(finding.line - 1), source.line_start(finding.line - 1)
    indent = line[: len(line) - len(line.lstrip())]
    marker = source_language(finding.file).line_comment
    # The second is for JSX, where the first would be text on the page.
    for comment in (f"{marker} {words}", f"{{/* {words.replace('*/', '')} */}}"):
        if not line.startswith(b"#!"):
            yield Edit(start, start, indent + comment.encode() + source.newline)
        if marker != "//":
            break
