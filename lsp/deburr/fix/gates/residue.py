"""The residue gate: a fix leaves nothing behind that a person would have removed with it."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from deburr.core.source import Source
from deburr.fix.proposals import Proposal
from deburr.languages.common.residue import EMPTY_FILE, residue_in
from deburr.languages.registry import language_of


def residue(proposal: Proposal) -> Iterator[str]:
    """What has only moved is not new."""
    new = [one for path, text in proposal.texts.items() for one in _residue(path, text)]
    if not new or proposal.task:
        return
    edited = (path for path in proposal.touched if path in proposal.before.sources)
    old = [one for path in edited for one in _residue(path, proposal.old(path))]
    known = {(kind, text) for kind, text, _ in old}
    for kind in Counter(one[0] for one in new) - Counter(one[0] for one in old):
        places = [((kind, text) in known, place) for other, text, place in new if other == kind]
        yield f"it would leave {kind} at {min(places)[1]}"


def _residue(path: str, source: Source) -> Iterator[tuple[str, bytes, str]]:
    """Each with its kind, its line and its place."""
    language = language_of(path)
    if language is None:
        return
    is_package = posixpath.basename(path) == language.module_system.package_file
    for kind, start in residue_in(language, source):
        if not (kind == EMPTY_FILE and is_package):
            line = source.line_of(start)
            yield kind, source.line(line).strip(), f"{path}:{line + 1}"
