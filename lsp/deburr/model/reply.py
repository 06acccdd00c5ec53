"""Parses the edits in the fixer's reply."""

import re
from enum import StrEnum
from typing import NamedTuple

from deburr.core.errors import RefusedError
from deburr.model.errors import DeclinedError

_PART = re.compile(
    r"^(?P<fence>`{3,})[ \t]*(?P<label>[\w+#-]*)[^\n`]*\n(?P<code>.*?)^(?P=fence)[ \t]*$"
    r"|^[#* \t]*(?P<verb>REWRITE|EDIT|CREATE|READ):?[* \t]+(?P<subject>[^\n]+)$",
    re.MULTILINE | re.DOTALL,
)
_DECLINE = re.compile(r"(?s)(?:[^`]*?\n)?[#*` \t]*DECLINE\b[:*` \t]*((?:(?!```).)*)")
_LONGEST_REASON = 500
# Code blocks with these labels are usage examples or output, not edits.
_NO_CODE = frozenset({"text", "txt", "console", "output", "json", "diff", "markdown", "md"})
_SHELLS = frozenset({"bash", "sh", "shell"})


class Verb(StrEnum):
    REWRITE = "REWRITE"
    EDIT = "EDIT"
    CREATE = "CREATE"
    READ = "READ"


class ReplyEdit(NamedTuple):
    verb: Verb
    # The path, followed for a rewrite by the function's name. If empty, the finding's function.
    subject: str
    blocks: list[str]


_BLOCKS = {Verb.REWRITE: 1, Verb.EDIT: 2, Verb.CREATE: 1, Verb.READ: 0}


def changes_in(reply: str) -> list[ReplyEdit]:
    """Code with no heading at all is a rewrite of the finding's function."""
    if declined := _DECLINE.fullmatch(reply):
        raise DeclinedError(" ".join(declined[1].split())[:_LONGEST_REASON] or "it gave no reason")
    changes: list[ReplyEdit] = []
    bare: list[tuple[str, str]] = []
    for part in _PART.finditer(reply.replace("\r\n", "\n")):
        if part["verb"]:
            subject = part["subject"].replace("`", "").strip(" \t*:").removeprefix("./")
            changes.append(ReplyEdit(Verb(part["verb"]), subject, []))
        elif changes:
            changes[-1].blocks.append(part["code"])
        elif part["label"].lower() not in _NO_CODE:
            bare.append((part["label"].lower(), part["code"]))
    if changes:
        return [single for change in changes for single in _split_edits(change)]
    if not bare:
        raise RefusedError("the reply has no fenced code block")
    blocks = [code for label, code in bare if label not in _SHELLS] or [code for _, code in bare]
    return [ReplyEdit(Verb.REWRITE, "", ["\n".join(blocks)])]


def _split_edits(change: ReplyEdit) -> list[ReplyEdit]:
    """Splits a heading with several pairs of blocks into one edit for each pair."""
    wanted = _BLOCKS[change.verb]
    blocks = change.blocks
    if change.verb is Verb.EDIT and blocks and not len(blocks) % wanted:
        return [change._replace(blocks=blocks[at : at + 2]) for at in range(0, len(blocks), 2)]
    if len(blocks) != wanted:
        heading = f"{change.verb} {change.subject}"
        raise RefusedError(f"`{heading}` has {len(blocks)} fenced blocks, and needs {wanted}")
    return [change]
