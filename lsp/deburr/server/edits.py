"""Sends changes to the editor: as a preview, and as one versioned edit that one undo reverts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from deburr.core.errors import DeburrError
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.fix.diff import diff, line_edits
from deburr.goal.edits import shown_diff
from deburr.server.client import Client
from deburr.server.pages import write_page
from deburr.server.session import Session

_TO_CONFIRM = "deburr-model"
# Editors assume UTF-8, unless the file starts with a byte order mark.
_RECOGNISED = frozenset({"utf-8", "utf-8-sig", "utf-16"})
_UNREADABLE = "\N{REPLACEMENT CHARACTER}".encode()


class FileChange(NamedTuple):
    # None where there is no file.
    before: Source | None
    after: Source | None

    @property
    def texts(self) -> tuple[bytes, bytes]:
        return self.before.data if self.before else b"", self.after.data if self.after else b""


Changes = Mapping[str, FileChange]


async def show_changes(session: Session, title: str, changes: Changes, *, ask: bool) -> bool:
    """Shows a preview.

    With `ask`, returns whether the user accepts. It needs the `dialogs` option.
    """
    client = session.client
    if not client.options.dialogs:
        # The page stays on disk, so its secrets are masked.
        masked = shown_diff({path: change.texts for path, change in changes.items()})
        await client.show_file(write_page("changes.diff", masked))
        return False
    unified = "".join(diff(path, *change.texts) for path, change in changes.items())
    files = []
    for path, change in changes.items():
        before, after = (text.decode() for text in change.texts)
        files.append({"path": path, "uri": session.uri_of(path), "before": before, "after": after})
    params = {"title": title, "files": files, "diff": unified, "ask": ask}
    return await client.request("deburr/showChanges", params) == "apply"


def workspace_edit(
    session: Session, changes: Changes, *, to_confirm: str = ""
) -> types.WorkspaceEdit:
    """`to_confirm` asks for the editor's own preview, under this label."""
    client = session.client
    annotated = to_confirm and client.can("workspace.workspace_edit.change_annotation_support")
    note = _TO_CONFIRM if annotated else None
    steps: list[types.TextDocumentEdit | types.CreateFile | types.DeleteFile] = []
    for path, change in changes.items():
        uri = session.uri_of(path)
        document = session.documents.get(path)
        if change.after is None:
            steps.append(types.DeleteFile(uri, annotation_id=note))
            continue
        if change.before is None:
            steps.append(types.CreateFile(uri, annotation_id=note))
        version = document.version if document else None
        identifier = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)
        steps.append(types.TextDocumentEdit(identifier, _text_edits(client, change, note)))
    notes = {note: types.ChangeAnnotation(to_confirm, needs_confirmation=True)} if note else None
    return types.WorkspaceEdit(document_changes=steps, change_annotations=notes)


def _text_edits(
    client: Client, change: FileChange, note: str | None
) -> Sequence[types.TextEdit | types.AnnotatedTextEdit]:
    before = change.before or Source(b"")
    edits: list[types.TextEdit | types.AnnotatedTextEdit] = []
    for start, end, text in line_edits(*change.texts):
        where = client.positions.range(before, Span(start, end))
        if note:
            edits.append(types.AnnotatedTextEdit(note, where, text.decode()))
        else:
            edits.append(types.TextEdit(where, text.decode()))
    return edits


async def apply(session: Session, changes: Changes, label: str, *, confirm: bool = False) -> None:
    """Refuses if the text of an open file is no longer the one that was changed."""
    for path, change in changes.items():
        document = session.documents.get(path)
        if document and document.source.data != change.texts[0]:
            raise changed_meanwhile(path)
        for text in filter(None, change):
            if reason := why_not_editable(session, path, text):
                raise DeburrError(f"nothing was applied: {reason}")
    edit = workspace_edit(session, changes, to_confirm=label if confirm else "")
    params = types.ApplyWorkspaceEditParams(edit, label=label)
    answer = await session.client.request(types.WORKSPACE_APPLY_EDIT, params)
    if not isinstance(answer, types.ApplyWorkspaceEditResult):
        raise DeburrError("the editor can't apply edits")
    if not answer.applied:
        raise DeburrError(f"the editor did not apply the fix. {answer.failure_reason or ''}")


def why_not_editable(session: Session, path: str, text: Source) -> str:
    """Why editing the file in the editor could corrupt its encoding or line ends, or ""."""
    document = session.documents.get(path)
    foreign = text.encoding not in _RECOGNISED
    if document and _UNREADABLE in text.data and (foreign or _is_not_utf8(document.file)):
        how = f"as {text.encoding}" if foreign else "in its own encoding"
        return f"the editor has misread {path}; reopen it {how}, or run a goal"
    if document:
        return ""
    if foreign and not text.data.isascii():
        return f"the editor could damage {path}; open it as {text.encoding}, or run a goal"
    if _UNREADABLE in text.data or text.parsable != text.data:
        return f"the editor could misread the characters or line ends of {path}; run a goal"
    return ""


def _is_not_utf8(file: Path | None) -> bool:
    try:
        if file and file.is_file():
            file.read_bytes().decode()
    except (UnicodeDecodeError, OSError):
        return True
    return False


def changed_meanwhile(path: str) -> DeburrError:
    return DeburrError(f"{path} changed while the fix was being made; nothing was applied")
