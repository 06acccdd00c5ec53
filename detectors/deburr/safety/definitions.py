"""The rules for a top-level name, a method and an export."""

from collections.abc import Iterator

from deburr.core.facts import Definition, FileFlag, Kind
from deburr.core.span import Span
from deburr.safety.evidence import Site
from deburr.safety.leftovers import of_leftovers
from deburr.safety.mentions import Name, Reach


def of_definition(site: Site, found: Definition, whole: Span) -> Iterator[str]:
    unit, reflections = site.unit, site.evidence.reflections
    yield from of_leftovers(site, whole)
    if found.owner and _is_deleted(site, found.owner):
        return
    yield found.doubt or found.hold or site.file.inspector.why_impure(whole)
    if found.owner:
        yield from _of_method(site, found)
        return
    yield _why_stored(site, found)
    if found.kind is Kind.CLASS and any(unit.binds(b.partition(".")[0]) for b in found.bases):
        yield reflections.of_subclass(unit) or reflections.why_loaded(unit)
    if (
        found.private
        and unit.language.module_system.private_to_file
        and not unit.outline.has(FileFlag.SHARES_NAMES)
    ):
        # If it is exported, that is a removal of its own.
        yield reflections.of_module(unit) or site.mentions.of(Name(unit, found.name, Reach.MODULE))
    else:
        yield from of_name(site, Name(unit, found.name, Reach.REPOSITORY), public=not found.private)


def of_export(site: Site, word: str) -> Iterator[str]:
    return of_name(site, Name(site.unit, word, Reach.OTHER_FILES), public=True)


def of_name(site: Site, name: Name, *, public: bool) -> Iterator[str]:
    """For a top-level name that other files can see."""
    unit, outsiders, reflections = site.unit, site.evidence.outsiders, site.evidence.reflections
    yield reflections.of_module(unit) or outsiders.why_unread
    if public:
        for sharing in site.evidence.corpus.sharing_names_of(unit):
            if not name.is_import and (sharing.role.public or sharing.role.may_ship):
                yield "its project is published, so others may use it"
            yield outsiders.why_names_are_read(sharing) or reflections.of_callers_names(sharing)
        yield outsiders.why_module_is_missing(unit.language.family)
    yield site.mentions.of(name)
    if public or not unit.language.module_system.explicit_exports:
        yield reflections.of_held_module(unit, name.word, public=public)
        if public or reflections.may_be_built(name.word):
            yield reflections.why_loaded(unit)


def _is_deleted(site: Site, owner: str) -> bool:
    """Whether a method's type goes in the same fix."""
    return any(
        found.symbol == owner and at.whole in spans
        for path, spans in site.deleted.items()
        for found, at in site.evidence.corpus.definitions(path)
    )


def _why_stored(site: Site, found: Definition) -> str:
    """A pickle names the classes and functions that its objects need."""
    named = found.kind is Kind.CLASS or (found.kind is Kind.FUNCTION and not found.private)
    loader = site.evidence.outsiders.unpickler(site.unit.language.family) if named else ""
    return f"objects that {loader} loads may refer to it" if loader else ""


def _of_method(site: Site, method: Definition) -> Iterator[str]:
    unit, outsiders = site.unit, site.evidence.outsiders
    # No lookup reaches JavaScript's `#name`, nor a method that Go does not export.
    sealed = method.name.startswith("#") or (
        method.private and unit.language.module_system.exports_by_spelling
    )
    if not method.private and (unit.role.shipped or unit.role.may_ship):
        yield "its project is published, so others may call it"
    if not method.private and unit.language.module_system.duck_typed:
        yield outsiders.why_methods_are_called(unit.language.family)
    if not sealed:
        yield site.evidence.reflections.of_member(unit, method.name)
    for word in filter(None, (method.name.lstrip("#"), method.alias)):
        yield site.mentions.of(Name(unit, word, Reach.METHOD))
    yield outsiders.why_unread
