"""The rules for a top-level name, a method and an export."""

import posixpath
from collections.abc import Iterator

from deburr.core.facts import Definition, FileFlag, Kind
from deburr.core.span import Span
from deburr.graph.module import Module
from deburr.languages.module_system import Privacy
from deburr.safety.evidence import RemovalSite
from deburr.safety.mentions import RemovedName, Visibility
from deburr.safety.newly_unused import of_newly_unused
from deburr.safety.reasons import Topic, because

_LEAST_SHARED_FUNCTIONS = 3


def of_definition(site: RemovalSite, found: Definition, whole: Span) -> Iterator[str]:
    module, reflections = site.module, site.evidence.reflections
    yield from of_newly_unused(site, whole)
    if found.owner and _is_deleted(site, found.owner):
        return
    yield found.doubt or found.hold or site.file.inspector.why_impure(whole)
    if found.owner:
        yield from _of_method(site, found)
        return
    yield why_found_without_name(site, found)
    yield _why_module_may_stand_in(site, found)
    if (
        found.private
        and module.system.privacy is Privacy.FILE
        and not module.outline.has(FileFlag.SHARES_NAMES)
    ):
        # If it is exported, that is a removal of its own.
        yield reflections.of_module(module) or site.mentions.of(
            RemovedName(module, found.name, Visibility.MODULE)
        )
    else:
        yield from of_name(
            site, RemovedName(module, found.name, Visibility.REPOSITORY), public=not found.private
        )


def why_found_without_name(site: RemovalSite, found: Definition) -> str:
    """Through a pickle, or through its base class."""
    module, reflections = site.module, site.evidence.reflections
    if reason := _why_pickled(site, found):
        return reason
    if found.kind is Kind.CLASS and any(module.binds(b.partition(".")[0]) for b in found.bases):
        return reflections.of_subclass(module) or reflections.why_loaded(module)
    return ""


def of_export(site: RemovalSite, word: str) -> Iterator[str]:
    return of_name(site, RemovedName(site.module, word, Visibility.OTHER_FILES), public=True)


def of_name(site: RemovalSite, name: RemovedName, *, public: bool) -> Iterator[str]:
    """For a top-level name that other files can see."""
    module, reflections = site.module, site.evidence.reflections
    yield from of_module(site, public=public, is_import=name.is_import)
    yield site.mentions.of(name)
    if public or not module.system.enforces_privacy:
        yield reflections.of_module_value(module, name.word, public=public)
        if public or reflections.may_be_built(name.word):
            yield reflections.why_loaded(module)


def of_module(site: RemovalSite, *, public: bool, is_import: bool = False) -> Iterator[str]:
    """The reasons that hold for any name of the module."""
    module, evidence = site.module, site.evidence
    external_users, reflections = evidence.external_users, evidence.reflections
    yield reflections.of_module(module) or external_users.why_unread
    if public:
        for sharing in evidence.corpus.with_star_importers(module):
            if not is_import and (sharing.role.public or sharing.role.may_ship):
                yield because(Topic.PUBLISHED, "its project is published, so others may use it")
            yield external_users.why_names_are_read(sharing)
            yield reflections.of_callers_names(sharing)
        yield external_users.why_module_is_missing(module.language.family)


def _is_deleted(site: RemovalSite, owner: str) -> bool:
    """Whether a method's type goes in the same fix."""
    return any(
        found.symbol == owner and at.whole in spans
        for path, spans in site.deleted.items()
        for found, at in site.evidence.corpus.definitions(path)
    )


def _why_module_may_stand_in(site: RemovalSite, found: Definition) -> str:
    """A drop-in replacement for a neighbour must keep all the functions of that neighbour."""
    own = _public_functions(site.module)
    neighbours = site.evidence.corpus.modules_in(posixpath.dirname(site.module.path))
    for other in neighbours if found.name in own else ():
        shared = own & _public_functions(other)
        is_alike = len(shared) >= max(_LEAST_SHARED_FUNCTIONS, len(own) / 2)
        if other is not site.module and is_alike and found.name in shared:
            return f"its module has the functions of {other.path}, and may stand in for it"
    return ""


def _public_functions(module: Module) -> set[str]:
    functions = (one for one in module.outline.definitions if one.kind is Kind.FUNCTION)
    exports = {one.path for one in module.outline.imports if one.public}
    return {one.name for one in functions if not one.private or one.symbol in exports}


def _why_pickled(site: RemovalSite, found: Definition) -> str:
    """A pickle names the classes and functions that its objects need."""
    named = found.kind is Kind.CLASS or (found.kind is Kind.FUNCTION and not found.private)
    loader = site.evidence.external_users.unpickler(site.module.language.family) if named else ""
    return f"objects that {loader} loads may refer to it" if loader else ""


def _why_called_without_name(site: RemovalSite, method: Definition) -> Iterator[str]:
    module, evidence = site.module, site.evidence
    if not method.private and module.system.has_reflection:
        yield evidence.external_users.why_methods_are_called(module.language.family)
    if not module.system.hides_from_reflection(method):
        yield evidence.reflections.of_member(module, method.name)


def _of_method(site: RemovalSite, method: Definition) -> Iterator[str]:
    module, external_users = site.module, site.evidence.external_users
    if not method.private and (module.role.shipped or module.role.may_ship):
        yield because(Topic.PUBLISHED, "its project is published, so others may call it")
    for reason in filter(None, _why_called_without_name(site, method)):
        if not site.evidence.escapes.is_confined(module, method.owner):
            yield reason
    for word in filter(None, (method.name.removeprefix(module.system.private_sigil), method.alias)):
        yield site.mentions.of(RemovedName(module, word, Visibility.METHOD))
    yield external_users.why_unread
