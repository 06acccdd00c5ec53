"""What every proposal must pass, in memory, before it is written or sent to the editor."""

from collections import Counter
from collections.abc import Iterable, Iterator

from pathspec import GitIgnoreSpec

from deburr.fixing.proposals import Proposal
from deburr.graph.nodes import member_key, name_node
from deburr.languages.hooks import Origin
from deburr.languages.registry import language_of, source_language
from deburr.schema.errors import RefusedError
from deburr.schema.finding import Finding
from deburr.schema.zone import QUIET_ZONES
from deburr.workspace.config import globs
from deburr.workspace.discovery import is_manifest
from deburr.workspace.snapshot import Snapshot

_ALWAYS_PROTECTED = (".git/", ".deburr/", ".github/", ".gitlab/", ".circleci/", ".ci/")
# A rewrite must take at least this share off the debt of what it targets.
_CLEAR_GAIN = 0.1


def protected_globs(snapshot: Snapshot, more: Iterable[str] = ()) -> GitIgnoreSpec:
    return globs([*snapshot.settings.protect, *more, *_ALWAYS_PROTECTED])


def out_of_scope(snapshot: Snapshot, path: str, protected: GitIgnoreSpec) -> str:
    """Why no fix may touch this file, or ""."""
    if path not in snapshot.contents or language_of(path) is None:
        return f"{path} is not a source file of the workspace"
    if is_manifest(path) or protected.match_file(path):
        return f"{path} is protected"
    if snapshot.zone(path) in QUIET_ZONES:
        return f"{path} is {snapshot.zone(path)}"
    if problem := snapshot.facts[path].problem:
        return f"{path}: {problem}"
    return ""


def pass_gates(proposal: Proposal, protected: GitIgnoreSpec) -> None:
    """Raises `RefusedError`, with the gate's name and a reason that the next attempt can use."""
    gates = {
        "scope": _scope(proposal, protected),
        "syntax": _syntax(proposal),
        "references": _references(proposal),
        "progress": _progress(proposal),
    }
    for name, reasons in gates.items():
        if reason := next(reasons, ""):
            raise RefusedError(f"{name}: {reason}")


def _scope(proposal: Proposal, protected: GitIgnoreSpec) -> Iterator[str]:
    touched = (*proposal.texts, *proposal.deleted)
    yield from filter(None, (out_of_scope(proposal.before, path, protected) for path in touched))
    for path in proposal.texts:
        if proposal.after.zone(path) is not proposal.before.zone(path):
            yield f"{path} would become {proposal.after.zone(path)}"


def _syntax(proposal: Proposal) -> Iterator[str]:
    for path, text in proposal.texts.items():
        compiler = source_language(path).syntax_error
        if problem := proposal.after.facts[path].problem:
            yield f"{path}: {problem}"
        # The code may be for a newer version of its language than the one that runs deburr.
        if (error := compiler(text)) and not compiler(proposal.before.sources[path]):
            yield f"{path}: {error}"
        try:
            text.encoded()
        except UnicodeError:
            yield f"{path} is saved as {text.encoding}, which can't hold the new text"


def _references(proposal: Proposal) -> Iterator[str]:
    before, after = proposal.before.graph, proposal.after.graph
    for path, links in after.links.items():
        # Once its file is gone, an import would pass for one of an outside package.
        for gone in sorted(before.links[path].files.intersection(proposal.deleted)):
            yield f"{path} still refers to {gone}"
        if links is not before.links[path]:
            for name in sorted(links.dangling - before.links[path].dangling):
                yield f"`{name}` would not be defined in {path}"
    for path in proposal.texts:
        yield from _changed_signatures(proposal, path)
        if after.units[path].role.rejects_unused:
            for name in sorted(_unused(proposal.after, path) - _unused(proposal.before, path)):
                yield f"`{name}` would be left unused in {path}, which its compiler refuses"
        if not proposal.only_deletes:
            yield from _invented(proposal, path)


def _unused(snapshot: Snapshot, path: str) -> set[str]:
    unit, referenced = snapshot.graph.units[path], snapshot.graph.links[path].referenced
    names = {
        found.name
        for found, node in zip(unit.outline.imports, unit.import_nodes, strict=True)
        if not (found.purpose or found.public or found.local or node in referenced)
    }
    # A private name that the other files of a package can see is never refused.
    if not unit.layout.siblings(path):
        private = (d.symbol for d in unit.outline.definitions if d.private)
        names.update(
            symbol
            for symbol in private
            if referenced.isdisjoint(
                (name_node(path, symbol), member_key(symbol.rpartition(".")[2]))
            )
        )
    return names | {local.name for local in snapshot.facts[path].unread_locals}


def _changed_signatures(proposal: Proposal, path: str) -> Iterator[str]:
    old, new = (
        {(function.symbol, function.signature) for function in snapshot.facts[path].functions}
        for snapshot in (proposal.before, proposal.after)
    )
    remaining = proposal.after.graph.units[path].definitions
    for symbol, _ in sorted(old - new):
        if symbol in remaining:
            yield f"the signature and decorators of `{symbol}` must stay as they are"


def _invented(proposal: Proposal, path: str) -> Iterator[str]:
    before, after = proposal.before.graph, proposal.after.graph
    unit = after.units[path]
    imported = {
        found.module.partition(".")[0]
        for other in before.units.values()
        for found in other.outline.imports
    }
    for found, target in zip(unit.outline.imports, after.links[path].targets, strict=True):
        unknown = target.origin is Origin.THIRD_PARTY and not found.path
        if unknown and found.module.partition(".")[0] not in imported:
            yield f"`{found.module}` is not a module that this project uses"
    methods = {d.name for u in after.units.values() for d in u.outline.definitions if d.owner}
    for definition in unit.outline.definitions:
        for name in set(definition.uses.own_members) - methods:
            if not any(member_key(name) in links.referenced for links in before.links.values()):
                yield f"`{definition.symbol}` uses `{name}`, which its class does not have"


def _debts(findings: Iterable[Finding]) -> Counter[tuple[str, str, str]]:
    """Strict debt, in thousandths, so that an ignore comment earns nothing."""
    debts: Counter[tuple[str, str, str]] = Counter()
    for finding in findings:
        debts[finding.subject] += round(finding.debt * 1000) * finding.shown
    return debts


def _progress(proposal: Proposal) -> Iterator[str]:
    before, after = _debts(proposal.before.findings), _debts(proposal.after.findings)
    for subject, debt in _debts(proposal.targets).items():
        if before[subject] - after[subject] < max(debt * _CLEAR_GAIN, 1):
            left = [f.message for f in proposal.after.findings if f.subject == subject]
            yield f"the finding is still there: {left[0] if left else subject[2]}"
    # What a deletion uncovers was there before, and is the next turn's work.
    if not proposal.only_deletes and after.total() >= before.total():
        new = [f.message for f in proposal.after.findings if after[f.subject] > before[f.subject]]
        yield f"the fix adds as much debt as it removes: {'; '.join(new[:3])}"
