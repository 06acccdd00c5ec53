"""Escape analysis: whether all code uses a class's objects only through members that it names.

If so, no package is given such an object, and no computed name is looked up on one.
"""

import re
from collections.abc import Iterator

from deburr.core.caching import cache_method
from deburr.core.evidence import Context, Holder, Mention
from deburr.core.facts import EVERYTHING, FileFlag, Kind
from deburr.graph.module import Module
from deburr.safety.corpus import Corpus, File
from deburr.safety.external_users import ExternalUsers
from deburr.safety.mentions import MentionSearch, RemovedName, Visibility, is_prose
from deburr.safety.reflection import Reflections

_Place = tuple[Module, Holder]
# None stands for an escape.
_Next = Iterator[_Place | None]


class Escapes:
    def __init__(
        self, corpus: Corpus, external_users: ExternalUsers, reflections: Reflections
    ) -> None:
        self._corpus, self._external_users, self._reflections = corpus, external_users, reflections
        self._mentions = MentionSearch(corpus, {})
        self.is_confined = cache_method(self._is_confined)

    def _is_confined(self, module: Module, class_name: str) -> bool:
        # An object that a pickle gives has no visible origin.
        is_unpickled = self._external_users.unpickler(module.language.family)
        if is_unpickled or not module.is_class(class_name):
            return False
        waiting: list[_Place] = [(module, Holder(class_name))]
        seen = set(waiting)
        while waiting:
            for place in self._next_places(*waiting.pop()):
                if place is None:
                    return False
                if place not in seen:
                    seen.add(place)
                    waiting.append(place)
        return True

    def _next_places(self, module: Module, holder: Holder) -> _Next:
        file = self._corpus.file(module.path)
        if file.language is None:
            yield None
        elif holder.scope:
            if self._reflections.of_locals(file, holder.scope):
                yield None
            uses = (one for one in file.mentions(holder.name) if one.scope == holder.scope)
            yield from (place for one in uses for place in _after(file, one))
        elif holder.owner:
            # Whoever has the owner can get at its members.
            yield module, Holder(holder.owner)
            yield from self._through_name(RemovedName(module, holder.name, Visibility.METHOD))
        else:
            yield from self._through_top_level(module, holder.name)

    def _through_top_level(self, module: Module, name: str) -> _Next:
        if module.outline.has(FileFlag.SHARES_NAMES) or self._reflections.of_module(module):
            yield None
        is_visible = _is_visible_outside(module, name)
        if is_visible and self._may_be_read_unnamed(module, name):
            yield None
        yield from self._through_imports(module, name)
        file = self._corpus.file(module.path)
        if not is_visible:
            uses = (one for one in file.mentions(name) if one.scope is None)
            yield from (p for one in uses if one.context is Context.NAME for p in _after(file, one))
        elif name != module.system.default_export:
            yield from self._through_name(RemovedName(module, name, Visibility.REPOSITORY))
        for found, place in self._corpus.definitions(module.path):
            if found.symbol == name and found.kind is Kind.CLASS:
                starts = file.inspector.own_object_uses(place.whole)
                if starts is None:
                    yield None
                for start in starts or ():
                    yield from _after(file, Mention(start, Context.NAME))

    def _may_be_read_unnamed(self, module: Module, name: str) -> bool:
        reflections = self._reflections
        return bool(
            module.role.shipped
            or (module.role.loaded and module.system.enforces_privacy)
            or reflections.of_module_value(module, name, public=True)
            or reflections.why_loaded(module)
            or any(
                self._external_users.why_names_are_read(one) or reflections.of_callers_names(one)
                for one in self._corpus.with_star_importers(module)
            )
        )

    def _through_imports(self, module: Module, name: str) -> _Next:
        """The names that it gets in this file's exports, and in other files."""
        for found in module.outline.imports:
            if found.path == name:
                yield module, Holder(found.name)
        is_default = name == module.system.default_export
        for importer, found, _ in self._corpus.importers(module.path):
            if found.member == EVERYTHING:
                yield importer, Holder(name)
            elif found.member == name and found.local:
                mentions = self._corpus.file(importer.path).mentions(found.name)
                scopes = {one.scope for one in mentions if one.scope}
                yield from ((importer, Holder(found.name, scope=scope)) for scope in scopes)
            elif found.member == name:
                yield importer, Holder(found.name)
            elif is_default and not found.member:
                yield None

    def _through_name(self, name: RemovedName) -> _Next:
        # Such as "app.main:service", by which a server or a test finds it.
        as_path = re.compile(
            rb"\b%b[.:]%b\b"
            % (re.escape(name.module.module_name.encode()), re.escape(name.word.encode()))
        )
        for file in self._corpus.with_word(name.word):
            if file.language is None:
                if file.module or (not is_prose(file.path) and as_path.search(file.source.data)):
                    yield None
            elif file.language.family == name.module.language.family:
                for mention in self._mentions.counting(name, file):
                    if mention.context is not Context.STRING:
                        yield from _after(file, mention)
                    elif as_path.search(mention.text.encode()):
                        yield None


def _is_visible_outside(module: Module, name: str) -> bool:
    if not module.system.enforces_privacy or name == module.system.default_export:
        return True
    is_defined = any(not found.private for found in module.definitions.get(name, ()))
    exports = (found for found in module.outline.imports if found.public)
    return is_defined or any(found.name in (name, EVERYTHING) for found in exports)


def _after(file: File, mention: Mention) -> _Next:
    """Where the value goes from this use of its name."""
    if mention.context in (Context.PROSE, Context.STRING, Context.IMPORT, Context.LABEL):
        return
    holders = file.inspector.holders(mention.start)
    if holders is None or file.module is None:
        yield None
    else:
        yield from ((file.module, holder) for holder in holders)
