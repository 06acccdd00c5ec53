"""Sends changes to the editor: as a preview, and as one versioned edit that one undo reverts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from deburr.core.errors import DeburrError
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.fix.diff import diff, line_edits
from deburr.fix.journal.steps import Texts
from deburr.goal.edits import shown_diff
from deburr.server.client import Client
from deburr.server.pages import write_new_page
from deburr.server.session import Session
from deburr.workspace.extraction import decode

_TO_CONFIRM = "deburr-model"
_EDITS = "workspace.workspace_edit"
_FILE_OPERATIONS = f"{_EDITS}.resource_operations"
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


async def show_written(session: Session, title: str, written: Mapping[str, Texts]) -> None:
    """Shows changes that are given as each file's bytes."""
    changes = {
        path: FileChange(*(None if raw is None else decode(path, raw)[0] for raw in texts))
        for path, texts in written.items()
    }
    await show_changes(session, title, changes, ask=False)


def previews_edits(client: Client) -> bool:
    """Whether the editor has a preview of its own for an edit that needs confirmation."""
    return not client.options.dialogs and client.can(f"{_EDITS}.change_annotation_support")


async def show_changes(session: Session, title: str, changes: Changes, *, ask: bool) -> bool:
    """Shows a preview. With `ask`, returns whether the user accepts."""
    client = session.client
    if not client.options.dialogs:
        # The page stays on disk, so its secrets are masked.
        masked = shown_diff({path: change.texts for path, change in changes.items()})
        page = write_new_page("changes.diff", masked)
        if not ask:
            await client.show_file(page)
            return False
        where = "" if await client.open_file(page) else f" Read it first, in {page}"
        return await client.choose(f"apply {title}?{where}", "Apply", "Discard") == "Apply"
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
    note = _TO_CONFIRM if to_confirm else None
    # Neovim declares only the second, which implies the first.
    if not (client.can(f"{_EDITS}.document_changes") or client.can(_FILE_OPERATIONS)):
        return types.WorkspaceEdit(
            changes={
                session.uri_of(path): _text_edits(client, change)
                for path, change in changes.items()
            }
        )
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
        steps.append(
            types.TextDocumentEdit(identifier, _annotated(_text_edits(client, change), note))
        )
    notes = {note: types.ChangeAnnotation(to_confirm, needs_confirmation=True)} if note else None
    return types.WorkspaceEdit(document_changes=steps, change_annotations=notes)


def _text_edits(client: Client, change: FileChange) -> list[types.TextEdit]:
    before = change.before or Source(b"")
    return [
        types.TextEdit(client.positions.range(before, Span(start, end)), text.decode())
        for start, end, text in line_edits(*change.texts)
    ]


def _annotated(
    edits: Sequence[types.TextEdit], note: str | None
) -> Sequence[types.TextEdit | types.AnnotatedTextEdit]:
    return [types.AnnotatedTextEdit(note, e.range, e.new_text) for e in edits] if note else edits


async def apply(session: Session, changes: Changes, label: str, *, confirm: bool = False) -> None:
    """Refuses if the text of an open file is no longer the one that was changed."""
    check_supported(session.client, changes)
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


def check_supported(client: Client, changes: Changes) -> None:
    if not client.can("workspace.apply_edit"):
        raise DeburrError("this editor can't apply edits; a goal can make the fix on disk")
    for path, change in changes.items():
        if None in change and not client.can(_FILE_OPERATIONS):
            raise DeburrError(
                f"nothing was applied: this editor can't create or delete {path}; "
                "a goal can make the fix on disk"
            )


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
