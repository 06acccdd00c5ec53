"""Whether code could reach a name without spelling it out."""

import re
from collections.abc import Iterator

from deburr.core.caching import cache_method
from deburr.core.evidence import Context, Lookup, Reflection
from deburr.core.facts import EVERYTHING, Definition, DynamicUse, FileFlag, Import, Kind
from deburr.core.source import words_in
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.graph.links import Target
from deburr.graph.module import Module
from deburr.safety.corpus import Corpus, File, first, paths_read

# How many calls may lie between a function and the code that reads its frame.
_FRAME_DEPTH = 3


class Reflections:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.of_module = cache_method(self._of_module)
        self._value_users = cache_method(self._value_users_of)
        self.why_loaded = cache_method(self._why_loaded)
        self._frame_readers = cache_method(self._frame_readers_of)
        self._hinted = cache_method(self._hinted_of)

    def _lookups(self, module: Module, kind: Reflection) -> Iterator[tuple[File, Lookup]]:
        for file in self._corpus.of_family(module.language.family):
            yield from ((file, lookup) for lookup in file.lookups(kind))

    def of_member(self, module: Module, name: str) -> str:
        return first(
            f"{file.place(lookup.start)} looks up attributes by computed names"
            for file, lookup in self._lookups(module, Reflection.MEMBERS)
            if lookup.may_reach(name)
        )

    def of_subclass(self, module: Module) -> str:
        return first(
            f"{file.place(lookup.start)} can find a class through its base"
            for file, lookup in self._lookups(module, Reflection.SUBCLASSES)
        )

    def may_be_built(self, name: str) -> bool:
        """A loader reaches a module's private names only by looking for their pattern."""
        prefixes, suffixes = self._hinted(DynamicUse.PREFIX), self._hinted(DynamicUse.SUFFIX)
        return name.startswith(prefixes) or name.endswith(suffixes)

    def _hinted_of(self, hint: DynamicUse) -> tuple[str, ...]:
        modules = self._corpus.modules.values()
        return tuple({text for module in modules for text in module.outline.hinted(hint)})

    def of_locals(self, file: File, function: Span) -> str:
        for lookup in file.lookups(Reflection.OWN_LOCALS):
            if function.start <= lookup.start < function.end:
                return f"{file.place(lookup.start)} reads the function's locals"
        words = words_in(file.source.data[slice(*function)].decode())
        readers = self._frame_readers(Reflection.CALLER_LOCALS) if file.module else {}
        return first(
            f"`{name}` may read its caller's locals, at {readers[name]}"
            for name in sorted(words & readers.keys())
        )

    def _of_module(self, module: Module) -> str:
        """Why all the names of a file, private ones too, may be read from inside it."""
        files = (self._corpus.file(one.path) for one in self._corpus.with_star_importers(module))
        return first(
            f"{file.place(lookup.start)} looks up the module's names"
            for file in files
            for lookup in file.lookups(Reflection.OWN_GLOBALS)
        )

    def of_callers_names(self, module: Module) -> str:
        """Why code that the file calls may read the file's names."""
        readers, source = (
            self._frame_readers(Reflection.CALLER_GLOBALS),
            self._corpus.sources[module.path],
        )
        return first(
            f"`{name}` may read its caller's names, at {readers[name]}"
            for name in filter(source.has_word, sorted(readers))
        )

    def _frame_readers_of(self, kind: Reflection) -> dict[str, str]:
        """The definitions that read a stack frame, or call one that does, each with that line."""
        readers: dict[str, str] = {}
        for file in self._corpus.source_files:
            for lookup in file.lookups(kind):
                for found, place in self._corpus.definitions(file.path):
                    if (
                        found.kind is not Kind.CLASS
                        and place.whole.start <= lookup.start < place.whole.end
                    ):
                        readers.setdefault(
                            _called_as(self._corpus.modules[file.path], found),
                            file.place(lookup.start),
                        )
        if not readers:
            return {}
        for _ in range(_FRAME_DEPTH):
            readers = dict(self._callers(readers)) | readers
        return readers

    def _callers(self, readers: dict[str, str]) -> Iterator[tuple[str, str]]:
        for module in self._corpus.modules.values():
            for found in module.outline.imports:
                if found.member in readers:
                    yield found.name, readers[found.member]
            for definition in module.outline.definitions:
                uses = definition.uses
                called = {path.rpartition(".")[2] for path in uses.paths}
                for name in sorted(called.union(uses.members, uses.own_members) & readers.keys()):
                    yield _called_as(module, definition), readers[name]

    def of_module_value(self, module: Module, name: str, *, public: bool) -> str:
        """Code that uses the module as a value can pass it anywhere."""
        file = self._corpus.file(module.path)
        if public and (lookups := file.lookups(Reflection.OWN_EXPORTS)):
            return f"{file.place(lookups[0].start)} may use its module as a value"
        for user in self._value_users(module):
            if public:
                return f"{user.path} uses its module as a value"
            lookups = self._corpus.file(user.path).lookups(Reflection.MEMBERS)
            if lookups or user.zone is not Zone.TEST:
                return self.of_member(module, name)
        return ""

    def _value_users_of(self, module: Module) -> list[Module]:
        if not module.system.modules_are_values:
            return []
        corpus, users = self._corpus, []
        for exposing in corpus.with_star_importers(module):
            paths = {importer.module.path for importer in corpus.importers(exposing.path)}
            paths.update(
                f.path for f in corpus.source_files if f.source.has_word(exposing.module_name)
            )
            others = (corpus.modules[path] for path in sorted(paths))
            related = (other for other in others if other.language.family == module.language.family)
            users += [other for other in related if self._uses_as_value(other, exposing)]
        return users

    def _uses_as_value(self, user: Module, exposing: Module) -> bool:
        imports = [
            (found, target)
            for found, target in self._corpus.imports(user)
            if target.is_module or not target.values
            # A style sheet or an outside package has no file of the project as its member.
            if target.loads or not user.system.imports_are_strings
        ]
        own = [
            found
            for found, target in imports
            if found.member == exposing.module_name
            or (exposing.path in target.loads and _may_give_module(user, found, target))
        ]
        if user is not exposing and any(_passes_module_on(found) for found in own):
            return True
        keys, roots = {found.key for found in own}, {found.key for found, _ in imports}
        table = f".{user.system.members_attribute}"
        paths = (path.removesuffix(table) for path in paths_read(user.outline))
        ending = f".{exposing.module_name}"
        return any(
            path in keys or (path.endswith(ending) and path.partition(".")[0] in roots)
            for path in paths
        )

    def _why_loaded(self, module: Module) -> str:
        """Whether code may load the module by a name that is computed, or that a text gives."""
        for sharing in self._corpus.with_star_importers(module):
            rules = (self._by_computed_name, self._by_given_name, self._as_started_module)
            if reason := first(rule(sharing) for rule in rules):
                return reason
        return ""

    def _by_computed_name(self, module: Module) -> str:
        for file in self._corpus.of_family(module.language.family):
            if file.module and not _is_loader_for(file.module, module):
                continue
            if file.module and file.module.outline.has(FileFlag.LOADS_ANY_MODULE):
                return f"{file.path} loads modules by computed names"
            for lookup in file.lookups(Reflection.MODULES):
                if lookup.only_started:
                    continue
                package = lookup.prefix.rpartition(".")[0].rpartition(".")[2]
                if not package or package in module.path.split("/"):
                    return f"{file.place(lookup.start)} loads modules by computed names"
        return ""

    def _as_started_module(self, module: Module) -> str:
        """Vendored code counts too, since it runs in the same program."""
        looks_like_program = module.outline.has(FileFlag.STARTS) or module.role.main
        if not looks_like_program and self._corpus.importers(module.path):
            return ""
        return first(
            f"{file.place(lookup.start)} reads the module that was started"
            for file in self._corpus.with_word("__main__")
            if file.module and file.module.zone is not Zone.TEST
            if file.module.language.family == module.language.family
            for lookup in file.lookups(Reflection.MODULES)
            if lookup.only_started
        )

    def _by_given_name(self, module: Module) -> str:
        for file in self._corpus.with_word(module.module_name):
            if file.path == module.path or not file.language or file.language != module.language:
                continue
            for mention in file.mentions(module.module_name):
                is_string = mention.context is Context.STRING
                if is_string and _names_module(self._corpus, mention.text, module, file):
                    return f"{file.place(mention.start)} names its module in a string"
        return ""


def _called_as(module: Module, definition: Definition) -> str:
    """A special method is called through its class."""
    is_special = definition.owner and module.system.is_special_method(definition.name)
    return definition.owner if is_special else definition.name


def _may_give_module(user: Module, found: Import, target: Target) -> bool:
    """A named member is not its module, even if its definition can't be found."""
    whole = ("", EVERYTHING, user.system.default_export, user.system.members_attribute)
    return target.is_module or found.member in whole


def _passes_module_on(found: Import) -> bool:
    """As in `export * as name`."""
    return found.public and not (found.path or found.member)


def _is_loader_for(loader: Module, module: Module) -> bool:
    """Tests load modules to look at them, and other projects' loaders are for their own."""
    if loader.zone is not Zone.PRODUCTION:
        return False
    return module.system.shared_search_path or loader.role.project == module.role.project


def _names_module(corpus: Corpus, text: str, module: Module, origin: File) -> bool:
    if (
        origin.module is None
        or origin.module.zone is Zone.TEST
        or not re.fullmatch(r"[\w./-]+", text)
    ):
        return False
    if module.system.imports_are_strings and text in {
        i.module for i in origin.module.outline.imports
    }:
        return False
    return (module.path, ()) in corpus.resolver_of(module.path).named_by(text, origin.path)
