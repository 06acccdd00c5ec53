"""Changes to one open file: the fix on save, or a comment that silences a finding."""

from dataclasses import replace

from deburr.core.errors import DeburrError
from deburr.core.finding import Finding, Fix, Status
from deburr.core.source import Source, words_in
from deburr.editor.quick_fix import quick_fix
from deburr.editor.view import View, import_identities
from deburr.languages.common.commenting import commented
from deburr.languages.registry import source_language
from deburr.system.stopping import Stopper
from deburr.workspace.extraction import Content, facts_of

# Removing one import can leave another unused.
_ROUNDS = 5


def without_leftover_imports(view: View, path: str) -> Source | None:
    """The file without its leftover imports, or None if none can be removed within it.

    Other unused code stays: people save unfinished work, and may be about to use it.
    """
    text = None
    for _ in range(_ROUNDS):
        if not (leftovers := _leftover_imports(view, path)):
            break
        result = quick_fix(view, leftovers, Stopper(), lambda message: None)
        if result.texts.keys() != {path}:
            break
        text, view = result.texts[path], replace(view, snapshot=result.after)
    return text


def _leftover_imports(view: View, path: str) -> list[Finding]:
    unused = [
        finding
        for finding in view.assessed(path)
        if finding.detector == "unused-import" and finding.unattended_fix is Fix.MECHANICAL
    ]
    if not unused:
        return []
    source = view.snapshot.sources[path]
    facts = view.snapshot.facts[path]
    # The code below a temporary `return` will need its imports again.
    switched_off = b"\n".join(source.data[slice(*code.span)] for code in facts.unreachable)
    needed = words_in(switched_off.decode())
    established = view.established.get(path, ())
    starts = {
        span.start
        for identity, span in zip(import_identities(facts), facts.import_spans, strict=True)
        if identity in established and identity.name not in needed
    }
    return [finding for finding in unused if view.snapshot.code.start_of(finding) in starts]


def with_ignore_comment(view: View, finding: Finding, reason: str) -> Source:
    """The file with an ignore comment, placed at the first position where it takes effect."""
    path = finding.file
    words = f"deburr: ignore[{finding.detector}] {reason}".strip()
    source = view.snapshot.sources[path]
    declined = _declined(view, finding)
    for new in commented(source_language(path), source, finding.line - 1, words):
        snapshot = view.snapshot.changed({path: Content(new, facts_of(path, new))})
        if _declined(replace(view, snapshot=snapshot), finding) > declined:
            return new
    raise DeburrError("an ignore comment can't be placed there; choose \"Won't fix\" instead")


def _declined(view: View, like: Finding) -> int:
    found = view.snapshot.findings_in(like.file)
    return sum(f.subject == like.subject and f.status is Status.WONTFIX for f in found)
