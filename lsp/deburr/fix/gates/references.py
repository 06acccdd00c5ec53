"""The references gate: names still resolve, no API is invented, and the public API is kept."""

import re
from collections.abc import Iterator

from deburr.core.finding import Applicability
from deburr.fix.gates.public_api import public_api
from deburr.fix.proposals import Proposal, planned_removals
from deburr.graph.links import Links
from deburr.graph.nodes import member_key, name_node
from deburr.languages.common.elements import type_parameters_of
from deburr.languages.common.parsing import parse
from deburr.languages.registry import source_language
from deburr.languages.resolver import Origin
from deburr.workspace.snapshot import Snapshot


def references(proposal: Proposal) -> Iterator[str]:
    yield from _dangling(proposal)
    yield from _unsafe_together(proposal)
    yield from public_api(proposal)
    modules = proposal.after.graph.modules
    for path in (path for path in proposal.texts if path in modules):
        if modules[path].role.rejects_unused:
            for name in sorted(_unused(proposal.after, path) - _unused(proposal.before, path)):
                yield f"`{name}` would be left unused in {path}, which is a compile error"
        if not proposal.only_deletes and modules[path].language.has_graph:
            yield from _invented_modules(proposal, path)
            yield from _invented_members(proposal, path)


def _unsafe_together(proposal: Proposal) -> Iterator[str]:
    """Two definitions may each be safe to delete alone, and unsafe to delete together."""
    before = proposal.before
    targets = [one for one in proposal.targets if one.applicability is Applicability.SAFE]
    if proposal.only_deletes and targets and (len(targets) > 1 or proposal.deleted):
        yield from filter(None, [before.safety.why_unsafe(planned_removals(before, targets))])


def _dangling(proposal: Proposal) -> Iterator[str]:
    before = proposal.before.graph
    for path, links in proposal.after.graph.links.items():
        old = before.links.get(path)
        for name in sorted(links.dangling - old.dangling if old else links.dangling):
            if not _is_ambient(proposal, path, name):
                yield f"`{name}` would not be defined in {path}"
        if old and path not in proposal.texts:
            yield from _redirected(proposal, path, old, links)


def _is_ambient(proposal: Proposal, path: str, name: str) -> bool:
    """Whether it is a type parameter, a global that the old code used, or a standard one."""
    before, after = proposal.before, proposal.after
    if proposal.only_deletes or path not in proposal.texts or not name.isidentifier():
        return False
    if name in type_parameters_of(parse(source_language(path), proposal.texts[path])):
        return True
    dependencies = after.graph.family_of(path).dependencies
    sources = [one for one in proposal.touched if one in before.graph.links]
    if any(name in before.graph.links[one].dangling for one in sources):
        return dependencies.is_global(path, name) or dependencies.may_be_global(name)
    # `status` and `Image` are globals too, but code that had its own has lost them.
    is_new = not any(name in before.sources[one].words for one in sources)
    return is_new and dependencies.is_global(path, name)


def _redirected(proposal: Proposal, path: str, old: Links, new: Links) -> Iterator[str]:
    """Reports imports in an unchanged file that now resolve differently."""
    # An import of a deleted file would otherwise look like an import of a third-party package.
    if proposal.deleted:
        for deleted in sorted(old.files.intersection(proposal.deleted)):
            yield f"{path} still refers to {deleted}"
    if new is old or proposal.task or any(found.file == path for found in proposal.targets):
        return
    for was, now in zip(old.targets, new.targets, strict=False):
        if not was.loads and (added := proposal.texts.keys() & now.loads):
            yield f"{min(added)} would take the place of a module that {path} imports"


def _unused(snapshot: Snapshot, path: str) -> set[str]:
    if path not in snapshot.graph.modules:
        return set()
    module = snapshot.graph.modules[path]
    referenced = snapshot.graph.links[path].referenced
    names = {
        found.name
        for found, node in zip(module.outline.imports, module.import_nodes, strict=True)
        if not (found.purpose or found.public or found.local or node in referenced)
    }
    # Compilers accept an unused private name if the package's other files can see it.
    if not snapshot.graph.resolver_of(path).siblings(path):
        private = (d.symbol for d in module.outline.definitions if d.private)
        names.update(
            symbol
            for symbol in private
            if referenced.isdisjoint(
                (name_node(path, symbol), member_key(symbol.rpartition(".")[2]))
            )
        )
    return names | {local.name for local in snapshot.facts[path].unread_locals}


def _invented_modules(proposal: Proposal, path: str) -> Iterator[str]:
    before, after = proposal.before.graph, proposal.after.graph
    imports = zip(after.modules[path].outline.imports, after.links[path].targets, strict=True)
    known = {
        _package(found.module)
        for other, module in before.modules.items()
        for found, target in zip(module.outline.imports, before.links[other].targets, strict=True)
        if not target.loads
    }
    manifests = " ".join(after.inputs.manifests.values())
    for found, target in imports:
        package = _package(found.module)
        outside = target.origin is not Origin.STANDARD and not target.loads and not found.path
        if outside and package not in known and not _is_declared(package, manifests):
            yield f"`{found.module}` is not a module that this project has or uses"


def _package(module: str) -> str:
    return module if module.startswith(".") or "/" in module else module.partition(".")[0]


def _is_declared(package: str, manifests: str) -> bool:
    return bool(
        re.search(rf"""(?:^|["'\s]){re.escape(package)}(?:["'\[<>=~]|\s+[v=]|$)""", manifests, re.M)
    )


def _invented_members(proposal: Proposal, path: str) -> Iterator[str]:
    before, after = proposal.before.graph, proposal.after.graph
    methods = {d.name for u in after.modules.values() for d in u.outline.definitions if d.owner}
    gone = {d.name for u in before.modules.values() for d in u.outline.definitions if d.owner}
    derived = {d.symbol for d in after.modules[path].outline.definitions if d.bases}
    for definition in after.modules[path].outline.definitions:
        for name in sorted(set(definition.uses.own_members) - methods):
            # It may be inherited from a third-party base class.
            if definition.owner in derived and name[0] != "_" and name not in gone:
                continue
            known = any(member_key(name) in links.referenced for links in before.links.values())
            assigned = re.search(rb"\b%s\s*[:=][^=]" % name.encode(), proposal.texts[path].data)
            if name in gone or not (known or assigned):
                yield f"`{definition.symbol}` uses `{name}`, which its class does not have"
