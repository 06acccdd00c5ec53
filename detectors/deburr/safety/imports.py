"""The rules for an import."""

from collections.abc import Iterator

from deburr.core.facts import EVERYTHING, Import, Kind
from deburr.core.zone import Zone
from deburr.graph.links import Target
from deburr.graph.module import Module
from deburr.graph.nodes import split
from deburr.languages.resolver import Origin
from deburr.safety.definitions import of_export, of_name
from deburr.safety.evidence import RemovalSite
from deburr.safety.mentions import RemovedName, Visibility


def of_import(site: RemovalSite, index: int) -> Iterator[str]:
    module, evidence, spans = site.module, site.evidence, site.facts.import_spans
    if index in module.repeated_imports:
        return
    found, target = list(evidence.corpus.imports(module))[index]
    yield evidence.external_users.why_settings_are_unknown(module)
    if found.public or module.role.may_keep_imports or not module.role.elides_imports:
        removed = {at for at, span in enumerate(spans) if span in site.deleted[module.path]}
        yield evidence.side_effects.why_needed(module, index, removed)
    if found.member == EVERYTHING:
        yield f"{module.path} takes all its names"
    if found.local:
        function = site.function_around(spans[index])
        yield evidence.reflections.of_locals(site.file, function)
        yield site.mentions.of_local(site.file, found.name, spans[index], function)
    else:
        yield from _of_bound_name(site, found, target)


def _of_bound_name(site: RemovalSite, found: Import, target: Target) -> Iterator[str]:
    module, name = (
        site.module,
        RemovedName(site.module, found.name, Visibility.MODULE, is_import=True),
    )
    # Nobody imports a standard-library name through another module.
    stays_in_file = not module.system.imports_are_members or target.origin is Origin.STANDARD
    if stays_in_file and not found.public:
        yield site.evidence.reflections.of_module(module) or site.mentions.of(name)
        if module.system.imports_are_members:
            yield site.evidence.reflections.of_module_value(module, found.name, public=False)
    elif module.role.facade:
        yield "it may be meant as a re-export"
    elif found.public:
        yield from of_export(site, found.name)
    elif module.zone is Zone.TEST:
        yield _why_runner_reads(site, found, target) if found.member else ""
        yield from of_name(site, name, public=False)
    else:
        unknown = found in site.evidence.external_users.unknown_imports(module)
        yield from of_name(site, name, public=unknown or bool(target.loads))


def _why_runner_reads(site: RemovalSite, found: Import, target: Target) -> str:
    """A runner collects tests, fixtures and hooks from a module, wherever they are defined."""
    origins = [
        (site.evidence.corpus.modules[path], name) for path, name in map(split, target.values)
    ]
    plain = all(_is_ignored_by_runner(site, origin_module, name) for origin_module, name in origins)
    known = found not in site.evidence.external_users.unknown_imports(site.module)
    if plain and known and not site.module.system.is_collected_by_tests(found.name):
        return ""
    return "the test runner may find it here by its name"


def _is_ignored_by_runner(site: RemovalSite, origin_module: Module, name: str) -> bool:
    """Among tests, only a function with no decorator is known to be no fixture and no suite."""
    corpus = site.evidence.corpus
    found = [(one, at) for one, at in corpus.definitions(origin_module.path) if one.symbol == name]
    if any(one.doubt or one.implicit for one, _ in found):
        return False
    text = corpus.sources[origin_module.path].data
    bare = (
        one.kind is Kind.FUNCTION and not text.startswith(b"@", at.whole.start) for one, at in found
    )
    return origin_module.zone is Zone.PRODUCTION or (bool(found) and all(bare))
