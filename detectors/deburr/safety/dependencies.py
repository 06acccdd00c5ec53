"""The rules for a dependency in a manifest."""

import re
from collections.abc import Iterator

from deburr.languages.dependencies import Dependencies
from deburr.languages.javascript.lockfile import NpmLock
from deburr.languages.manifest_edits import lockfiles_of, system_of
from deburr.languages.resolver import Origin
from deburr.safety.corpus import Corpus, first
from deburr.safety.mentions import is_prose


def of_dependency(corpus: Corpus, manifest: str, name: str) -> Iterator[str]:
    dependencies = system_of(manifest).dependencies(corpus.manifests, corpus.sources.keys())
    # The graph also reads lockfiles, so it can report a dependency that is not listed here.
    listed = (one.packages for one in dependencies.required if one[:2] == (manifest, name))
    packages = next(listed, frozenset({name}))
    dropped = corpus.repository.own_edits.imports
    imported = _imported_packages(corpus, manifest, dependencies)
    lockfiles = lockfiles_of(manifest, corpus.repository.lockfiles)
    for path in lockfiles:
        lock = NpmLock.read(path, corpus.repository.lockfiles[path])
        if lock is None:
            yield f"deburr can't update {path}"
        elif peer := lock.with_peer(name):
            yield f"`{peer}` needs it as a peer"
        elif lost := lock.installed_only_for(manifest, name) & imported.keys():
            yield f"it installs `{min(lost)}`, which {imported[min(lost)]} imports"
    if not lockfiles:
        others = (one for one in dependencies.with_unknown_peers(manifest) if one != name)
        yield first(f"`{other}` may need it, and no lockfile says" for other in others)
        yield first(
            f"it may install `{package}`, which {path} imports and no manifest declares"
            for package, path in sorted(imported.items())
            if not dependencies.declares(path, package)
        )
    yield _why_named(corpus, manifest, name)
    if packages.isdisjoint(one for module in dropped for one in dependencies.packages_of(module)):
        yield "this run did not remove its last import, so something else may need it"


def _imported_packages(corpus: Corpus, manifest: str, dependencies: Dependencies) -> dict[str, str]:
    """Each with one file that imports it."""
    return {
        package: module.path
        for module in corpus.modules.values()
        if module.system.is_manifest(manifest)
        for found, target in corpus.imports(module)
        if target.origin is Origin.THIRD_PARTY and not (target.loads or found.path)
        for package in dependencies.packages_of(found.module)
    }


def _why_named(corpus: Corpus, manifest: str, name: str) -> str:
    """Its own declaration is the one mention that does not count."""
    named = re.compile(rb"(?i)(?<![\w@-])(?<!@types/)%b(?![\w-])" % re.escape(name.encode()))
    for file in corpus.with_word(name):
        starts = [found.start() for found in named.finditer(file.source.data)]
        if not is_prose(file.path) and len(starts) > (file.path == manifest):
            return f"{file.place(starts[-1])} names it"
    return ""
