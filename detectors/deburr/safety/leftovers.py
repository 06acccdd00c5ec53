"""The rules for what a deletion leaves unused, where a compiler drops or refuses that."""

import re
from collections.abc import Iterator

from deburr.core.evidence import Context
from deburr.core.span import Span
from deburr.safety.corpus import first
from deburr.safety.evidence import Site

_NO_USES = (Context.IMPORT, Context.PROSE, Context.STRING)
_FIELD_OR_VARIANT = re.compile(r"\.([a-z_]\w*)\b(?!\(|::)|::([A-Z]\w*)")


def of_leftovers(site: Site, code: Span) -> Iterator[str]:
    unit = site.unit
    if unit.role.elides_imports or unit.role.rejects_unused:
        yield _why_import_is_needed(site, code)
    if unit.language.module_system.warns_of_unused and (
        unit.role.rejects_unused or site.evidence.outsiders.build_denies_warnings
    ):
        for name in (*_imports_that_stay(site, code), *_members_left_unused(site, code)):
            yield f"it may be the last use of `{name}`, and warnings are errors"


def _why_import_is_needed(site: Site, code: Span) -> str:
    """An import goes with its last user."""
    unit, imports, words = site.unit, site.unit.outline.imports, site.words(code)
    going = {
        index
        for index, found in enumerate(imports)
        if found.name in words and not (found.public or found.local or _is_used(site, found.name))
    }
    return first(
        f"`{imports[index].name}` would go with it, and {reason}"
        for index in sorted(going)
        if (reason := site.evidence.loading.why_needed(unit, index, going))
    )


def _is_used(site: Site, name: str) -> bool:
    return any(one.context not in _NO_USES for one in site.mentions.staying(site.file, name))


def _imports_that_stay(site: Site, code: Span) -> Iterator[str]:
    """No fix removes an import that may be a trait, whose methods are called without its name."""
    calls_methods = b"." in site.file.source.data[slice(*code)]
    for found, target in site.evidence.corpus.imports(site.unit):
        may_be_trait = site.unit.language.module_system.import_doubt(
            found, frozenset(), target.outside
        )
        may_be_used = calls_methods or found.name in site.words(code)
        if may_be_trait and may_be_used and not found.public:
            staying = site.mentions.staying(site.file, found.name)
            if sum(one.context is not Context.PROSE for one in staying) == 1:
                yield found.name


def _members_left_unused(site: Site, code: Span) -> Iterator[str]:
    """No fix removes a field or a variant."""
    text = site.file.source.data[slice(*code)].decode()
    for name in sorted({field or variant for field, variant in _FIELD_OR_VARIANT.findall(text)}):
        files = (
            f for f in site.evidence.corpus.with_word(name) if f.language is site.unit.language
        )
        contexts = {one.context for file in files for one in site.mentions.staying(file, name)}
        if contexts - set(_NO_USES) and Context.MEMBER not in contexts:
            yield name
