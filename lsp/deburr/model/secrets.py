"""Keeps secrets out of every request, even if the config disables `hardcoded-secret`."""

import re
from collections.abc import Iterator
from functools import cached_property

from deburr.core.errors import RefusedError
from deburr.workspace.excerpts import secret_spans
from deburr.workspace.redaction import environment_secrets, recognised, secret_values
from deburr.workspace.snapshot import Snapshot

_MARK = re.compile(r"<withheld-\d+>")
_SHORTEST = 8
_ENV_FILE = re.compile(r"(?:^|/)\.env[^/]*$|\.env$")


class Secrets:
    """Replaces each secret with a placeholder, and restores them in the reply."""

    def __init__(self, *snapshots: Snapshot) -> None:
        self._snapshots = snapshots
        self._marks: dict[str, str] = {}

    def hidden(self, text: str) -> str:
        for secret in self._known:
            if secret in text:
                text = text.replace(secret, self._mark(secret))
        # No detector reads conventions, comments, or the output of commands.
        for secret in sorted(set(recognised(text)), key=lambda secret: (-len(secret), secret)):
            if len(secret) >= _SHORTEST and not _MARK.search(secret) and secret not in "<withheld-":
                text = text.replace(secret, self._mark(secret))
        return text

    def restored(self, text: str) -> str:
        secrets = {mark: secret for secret, mark in self._marks.items()}
        try:
            return _MARK.sub(lambda match: secrets[match[0]], text)
        except KeyError as error:
            raise RefusedError(
                f"the reply has {error.args[0]}, which is not a known placeholder"
            ) from None

    def _mark(self, secret: str) -> str:
        return self._marks.setdefault(secret, f"<withheld-{len(self._marks) + 1}>")

    @cached_property
    def _known(self) -> list[str]:
        """The secrets, longest first, so that a whole line is replaced before the value in it."""
        found = environment_secrets()
        seen: set[int] = set()
        for snapshot in self._snapshots:
            for path, text in snapshot.repository.texts.items():
                if _ENV_FILE.search(path):
                    found.update(secret_values(path, text.data.decode()))
            for path, facts in snapshot.facts.items():
                if id(facts) not in seen:
                    seen.add(id(facts))
                    found.update(_secrets_in(snapshot, path))
        return sorted(found, key=lambda secret: (-len(secret), secret))


def _secrets_in(snapshot: Snapshot, path: str) -> Iterator[str]:
    """Each line that holds one, and the value alone, which other text may quote."""
    source = snapshot.sources[path]
    if not source.data:
        return
    for start, end in secret_spans(path, snapshot.facts[path]):
        for number in range(source.line_of(start), source.line_of(max(start, end - 1)) + 1):
            if len(line := source.line(number).decode().strip()) >= _SHORTEST:
                yield line
        value = source.data[start:end].decode().strip("\"'`")
        # A short one is recognised only in quotes, since other text may have it by chance.
        yield from [value] if len(value) >= _SHORTEST else (f"'{value}'", f'"{value}"')
