"""Takes a rolled-back edit out of a buffer that the user has typed in since it was loaded."""

import asyncio
from dataclasses import replace

from deburr.core.errors import DeburrError
from deburr.core.source import Source
from deburr.fix.merge import Mode, merge
from deburr.server import edits
from deburr.server.documents import Document
from deburr.server.folder_session import FolderSession
from deburr.system.storage import read_if_there
from deburr.workspace.extraction import decode, facts_of


async def follow_rollback(session: FolderSession, path: str) -> None:
    """The editor does not reload an unsaved buffer, and saving it would bring the edit back."""
    raw = await asyncio.to_thread(read_if_there, session.root / path)
    document = session.documents.get(path)
    if raw is None or document is None or not document.unsaved or document.typed_on is None:
        return
    loaded = document.typed_on
    restored = decode(path, raw)[0]
    if restored.editor_digest in (loaded.editor_digest, document.source.editor_digest):
        return
    document.typed_on = restored = _with_line_ends_of(loaded, restored)
    if await _revert(session, document, restored, loaded):
        session.client.warn(f"the unverified edit was taken out of your unsaved {path} too")
    else:
        session.client.warn(
            f"your unsaved {path} still holds an unverified edit that was rolled back on disk; "
            "compare it with the file before you save"
        )


async def _revert(session: FolderSession, document: Document, old: Source, new: Source) -> bool:
    path, current = document.path, document.source
    data, has_conflict = merge(
        base=new.data, changed=old.data, onto=current.data, mode=Mode.ROLLBACK
    )
    if has_conflict:
        return False
    merged = replace(current, data=data)
    if facts_of(path, merged).problem and not facts_of(path, current).problem:
        return False
    try:
        await edits.apply(
            session, {path: edits.FileChange(current, merged)}, "Roll back deburr's edit"
        )
    except DeburrError:
        return False
    return True


def _with_line_ends_of(buffer: Source, file: Source) -> Source:
    """The file's text with the buffer's line ends, which may differ, especially the last one."""
    ending = buffer.data[len(buffer.data.rstrip(b"\r\n")) :]
    return Source(buffer.newline.join(file.data.rstrip(b"\r\n").splitlines()) + ending)
