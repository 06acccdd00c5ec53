"""Part of the references gate: names, exports and signatures stay as callers expect them."""

from collections.abc import Iterator

from deburr.core.facts import Definition, Outline, label
from deburr.core.finding import Applicability
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.fix.proposals import Proposal
from deburr.graph.nodes import name_node, split
from deburr.languages.registry import source_language
from deburr.model.excerpts import function_at, lines_of, offsets_of
from deburr.model.work import allowed_losses
from deburr.rules.dead_code import DEAD_CODE
from deburr.rules.detector import Loss
from deburr.workspace.snapshot import Snapshot


def public_api(proposal: Proposal) -> Iterator[str]:
    for path in proposal.touched:
        if path not in proposal.before.graph.modules:
            continue
        if not proposal.task and path in proposal.texts:
            yield from _changed_signatures(proposal, path)
        if not proposal.only_deletes and not is_dead_file(proposal, path):
            yield from filter(
                None, (_why_needed(proposal, path, d) for d in removed_definitions(proposal, path))
            )
            yield from _lost_exports(proposal, path)


def is_dead_file(proposal: Proposal, path: str) -> bool:
    """Whether the proposal deletes the file, and it was unused or only tested unused files."""
    known = proposal.before.graph.file_analyses
    deleted = {file: known[file] for file in proposal.deleted if file in known}
    dead = {file for file, analysis in deleted.items() if analysis.orphan or analysis.script}
    features = (found.membership.feature for found in deleted.values() if found.membership)
    return path in dead or (path in proposal.deleted and any(path in f.tests for f in features))


def is_dead(proposal: Proposal, path: str, symbol: str) -> bool:
    """Whether the symbol or its class is dead code that this proposal may remove."""
    before = proposal.before
    symbols = (label(symbol), symbol.rpartition(".")[0])
    findings = [
        finding
        for finding in before.findings_in(path)
        if finding.detector == DEAD_CODE.name and finding.shown and finding.symbol in symbols
    ]
    # A mechanical fix was assessed before it was made, and a saved change is a person's own.
    attended = proposal.only_deletes or proposal.saved is not None
    chosen = {target.key for target in proposal.targets}
    return any(
        attended or finding.key in chosen or finding.applicability is Applicability.SAFE
        for finding in (findings if attended else before.assessed(findings))
    )


def removed_definitions(proposal: Proposal, path: str) -> list[Definition]:
    """The definitions that the file had, and now neither defines nor imports."""
    if path not in proposal.before.facts:
        return []
    outline = proposal.after.facts[path].outline if path in proposal.texts else Outline()
    kept = {label(d.symbol) for d in outline.definitions} | {i.name for i in outline.imports}
    defined = {d.symbol for d in outline.definitions}
    kept.update(_inherited(proposal, path) if path in proposal.texts else ())
    return [
        definition
        for definition in proposal.before.facts[path].outline.definitions
        if label(definition.symbol) not in kept
        # A class that has moved takes its methods along.
        and not (definition.owner in kept and definition.owner not in defined)
    ]


def _inherited(proposal: Proposal, path: str) -> Iterator[str]:
    """The symbols of the methods that the file's classes get from bases in the changed files."""
    graph = proposal.after.graph
    for node, bases in graph.links[path].bases.items() if path in graph.links else ():
        ancestors = list(bases)
        for ancestor in ancestors:
            links = graph.links[split(ancestor)[0]]
            ancestors += links.bases.get(ancestor, set()).difference(ancestors)
            if split(ancestor)[0] in proposal.texts:
                methods = (one for one in links.methods.values() if ancestor in one.owners)
                yield from (f"{split(node)[1]}.{method.name}" for method in methods)


def _why_needed(proposal: Proposal, path: str, definition: Definition) -> str:
    before = proposal.before
    after = proposal.after
    name = definition.name
    if is_dead(proposal, path, definition.symbol):
        return ""
    if is_published(before, path, definition.symbol) and not proposal.task:
        return f"`{name}` is a part of the public interface of {path}, and must stay there"
    if any(d.name == name for p in proposal.texts for d in after.facts[p].outline.definitions):
        return ""
    if before.zone(path) is Zone.TEST and name.lower().startswith("test"):
        # The honesty gate reports removed tests.
        return ""
    if not proposal.task and (definition.implicit or definition.doubt):
        return f"`{name}` may be used implicitly, so it must stay"
    if not (proposal.task or definition.private or Loss.NAMES in allowed_losses(proposal.targets)):
        return f"`{name}` must stay in {path}, under that name"
    return _still_named(after, path, definition)


def _still_named(after: Snapshot, path: str, definition: Definition) -> str:
    """Checks by name for remaining uses of a method, which the graph can't resolve."""
    if source_language(path).has_graph and not definition.owner:
        return ""
    name = definition.name
    users = _files_naming(after, path, name)
    if any(d.name == name for user in users for d in after.facts[user].outline.definitions):
        return ""
    return f"`{name}` was removed, but {users[0]} still refers to it" if users else ""


def is_published(snapshot: Snapshot, path: str, symbol: str) -> bool:
    module = snapshot.graph.modules[path]
    node = name_node(path, symbol)
    if not module.language.has_graph:
        return False
    liveness = snapshot.graph.family_of(path).results.liveness
    links = snapshot.graph.links[path]
    owner = name_node(path, symbol.rpartition(".")[0])
    private = all(definition.private for definition in module.definitions.get(symbol, ()))
    public = node in links.public or (owner in links.public and not private)
    return public and path in liveness.graph.published


def _files_naming(snapshot: Snapshot, path: str, name: str) -> list[str]:
    family = source_language(path).family
    return [
        other
        for other, module in snapshot.graph.modules.items()
        if module.language.family == family
        and name.encode() in snapshot.sources[other].data
        and name in snapshot.sources[other].words
    ]


def _lost_exports(proposal: Proposal, path: str) -> Iterator[str]:
    """Reports removed exports, since their users are outside the workspace and can't be checked."""
    before, after = proposal.before.graph, proposal.after.graph
    if proposal.task or path not in after.modules or not before.modules[path].language.has_graph:
        return
    if (
        path in before.family_of(path).results.liveness.graph.published
        and before.links[path].public
    ):
        old, new = (_exports(graph.modules[path].outline) for graph in (before, after))
        for name in sorted(old - new):
            yield f"{path} must keep exporting `{name}`"


def _exports(outline: Outline) -> set[str]:
    marked = {label(found.key) for found in outline.imports if found.public}
    marked.update(label(d.symbol) for d in outline.definitions if d.exported)
    return marked.union(outline.exports or ())


def _changed_signatures(proposal: Proposal, path: str) -> Iterator[str]:
    old, new = (
        {(function.symbol, function.signature) for function in snapshot.facts[path].functions}
        for snapshot in (proposal.before, proposal.after)
    )
    remaining = {d.symbol: d for d in proposal.after.facts[path].outline.definitions}
    for symbol, _ in sorted(old - new):
        if symbol in remaining and not _may_change_signature(proposal, path, remaining[symbol]):
            yield f"the signature and decorators of `{symbol}` must stay as they are"


def _may_change_signature(proposal: Proposal, path: str, definition: Definition) -> bool:
    """A private signature may change if each place that names it changes too."""
    if proposal.only_deletes or not definition.private or definition.implicit or definition.doubt:
        return False
    for user in _files_naming(proposal.after, path, definition.name):
        if user not in proposal.texts:
            return False
        source = proposal.texts[user]
        facts = proposal.after.facts[user]
        for start in offsets_of(source, definition.name):
            function = function_at(facts, start)
            around = function.place.whole if function else _line_at(source, start)
            imports = any(span.start <= start < span.end for span in facts.import_spans)
            if not imports and source.data[slice(*around)] in proposal.old(user).data:
                return False
    return True


def _line_at(source: Source, offset: int) -> Span:
    return lines_of(source, Span(offset, offset)).span(source)
