"""Imports an undefined name, if the project always imports that name from one place."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from deburr.core.facts import EVERYTHING, Import
from deburr.core.finding import Finding
from deburr.core.source import Source
from deburr.fix.proposals import Proposal
from deburr.graph.module import Module
from deburr.languages.common.editing import add_imports
from deburr.rules.undefined_name import UNDEFINED_NAME
from deburr.workspace.snapshot import Snapshot


def import_proposal(snapshot: Snapshot, finding: Finding) -> Proposal:
    """For a finding that `has_known_import`."""
    path = finding.file
    text = _with_imports(snapshot, path, [finding.symbol], snapshot.sources[path])
    return Proposal(snapshot, {path: text}, (finding,), only_deletes=False)


def has_known_import(snapshot: Snapshot, finding: Finding) -> bool:
    is_undefined = finding.detector == UNDEFINED_NAME.name
    return is_undefined and bool(_statement_for(snapshot, finding.file, finding.symbol))


def with_missing_imports(proposal: Proposal) -> Proposal:
    """Adds what code that the model has moved or written needs, which saves a request."""
    before, after, texts = proposal.before, proposal.after, dict(proposal.texts)
    for path, source in proposal.texts.items():
        if path in after.graph.links and not after.facts[path].problem:
            old = before.graph.links.get(path)
            names = after.graph.links[path].dangling - (old.dangling if old else set())
            texts[path] = _with_imports(
                after, path, sorted(names), source, origins=list(texts), known=before
            )
    return proposal if texts == proposal.texts else replace(proposal, texts=texts)


def _with_imports(
    snapshot: Snapshot,
    path: str,
    names: list[str],
    source: Source,
    origins: Sequence[str] = (),
    known: Snapshot | None = None,
) -> Source:
    statements = [_statement_for(snapshot, path, name, origins, known) for name in names]
    language = snapshot.graph.modules[path].language
    return add_imports(language, source, list(filter(None, statements)))


def _statement_for(
    snapshot: Snapshot,
    path: str,
    name: str,
    origins: Sequence[str] = (),
    known: Snapshot | None = None,
) -> str:
    """The import statement for the name, or "" if it is ambiguous.

    Where files import the name differently, `origins`, which the code came from, decide.
    """
    module, known = snapshot.graph.modules[path], known or snapshot
    spell = module.language.import_statement
    if spell is None or not name.isidentifier():
        return ""
    found = list(_imports_of(known, module, name))
    found = [one for one in found if one[0].path in origins] or found
    meanings = {(meant or imported.module, imported.member) for _, imported, meant in found}
    if len(meanings) != 1:
        return ""
    for importer, imported, meant in found:
        specifier = _respelled(imported.module, importer.path, path)
        resolved = snapshot.graph.resolver_of(path).resolve(path, specifier).modules
        resolver = known.graph.resolver_of(importer.path)
        original = resolver.resolve(importer.path, imported.module).modules
        if (
            resolved == original
            and path not in meant
            and importer.role.project == module.role.project
        ):
            return spell(imported, specifier, snapshot.sources[path])
    return ""


def _imports_of(
    snapshot: Snapshot, user: Module, name: str
) -> Iterator[tuple[Module, Import, tuple[str, ...]]]:
    """Each import that binds the name in the user's language, with the files that it means."""
    for path, module in snapshot.graph.modules.items():
        if module.language.family == user.language.family and name in module.imports:
            for found, target in snapshot.graph.links[path].imports_of(module, name):
                if found.member != EVERYTHING and not (found.public or found.optional):
                    yield module, found, target.meant


def _respelled(specifier: str, importer: str, user: str) -> str:
    """A relative path, as another file would write it."""
    if not specifier.startswith(("./", "../")):
        return specifier
    target = posixpath.join("/", posixpath.dirname(importer), specifier)
    relative = posixpath.relpath(target, posixpath.join("/", posixpath.dirname(user)))
    return relative if relative.startswith("../") else f"./{relative}"
