"""The rules for code that a deletion makes unused."""

from collections.abc import Iterator

from deburr.core.evidence import Context
from deburr.core.span import Span
from deburr.languages.module_system import UnusedWarnings
from deburr.safety.corpus import first
from deburr.safety.evidence import RemovalSite

_NO_USES = (Context.IMPORT, Context.PROSE, Context.STRING)


def of_newly_unused(site: RemovalSite, code: Span) -> Iterator[str]:
    module = site.module
    yield _why_import_is_needed(site, code)
    warnings = module.system.unused_warnings
    if warnings and (
        module.role.rejects_unused or site.evidence.external_users.build_denies(warnings)
    ):
        for name in (*_imports_that_stay(site, code), *_members_left_unused(site, code, warnings)):
            yield f"it may be the last use of `{name}`, and warnings are errors"


def _why_import_is_needed(site: RemovalSite, code: Span) -> str:
    """An import goes with its last use. A compiler may drop it, and a linter rejects it."""
    module, imports, words = site.module, site.module.outline.imports, site.words(code)
    removed = {
        index
        for index, found in enumerate(imports)
        if found.name in words and not (found.public or found.local or _is_used(site, found.name))
    }
    return first(
        f"`{imports[index].name}` would go with it, and {reason}"
        for index in sorted(removed)
        if (reason := site.evidence.side_effects.why_needed(module, index, removed))
    )


def _is_used(site: RemovalSite, name: str) -> bool:
    return any(one.context not in _NO_USES for one in site.mentions.staying(site.file, name))


def _imports_that_stay(site: RemovalSite, code: Span) -> Iterator[str]:
    """No fix removes an import that may be a trait, whose methods are called without its name."""
    calls_methods = b"." in site.file.source.data[slice(*code)]
    for found, target in site.evidence.corpus.imports(site.module):
        may_be_trait = site.module.system.implicit_use(found, frozenset(), target.outside)
        may_be_used = calls_methods or found.name in site.words(code)
        if may_be_trait and may_be_used and not found.public:
            staying = site.mentions.staying(site.file, found.name)
            if sum(one.context is not Context.PROSE for one in staying) == 1:
                yield found.name


def _members_left_unused(site: RemovalSite, code: Span, warnings: UnusedWarnings) -> Iterator[str]:
    """No fix removes a field or a variant."""
    text = site.file.source.data[slice(*code)].decode()
    for name in sorted(warnings.members_in(text)):
        files = (
            f for f in site.evidence.corpus.with_word(name) if f.language is site.module.language
        )
        contexts = {one.context for file in files for one in site.mentions.staying(file, name)}
        if contexts - set(_NO_USES) and Context.MEMBER not in contexts:
            yield name
