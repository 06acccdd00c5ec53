"""All the text that the safety rules search, and what is known of the source files in it."""

import hashlib
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from deburr.core.evidence import Inspector, Lookup, Mention, Reflection
from deburr.core.facts import EVERYTHING, Definition, FileFacts, Import, Outline, Place
from deburr.core.source import Source
from deburr.graph.links import Links, Target
from deburr.graph.module import Module
from deburr.languages.common.inspector import inspect
from deburr.languages.registry import language_of
from deburr.languages.resolver import ModuleResolver
from deburr.languages.spec import Language

# Reports, lock files, translations, tools' caches and deburr's config repeat names without using
# them.
NEVER_SEARCHED = re.compile(
    r"(?:^|/)(?:htmlcov|lcov-report)/|[.-]lock(?:\.json|\.ya?ml)?$|\.(?:pot?|mo|map|log|sum)$"
    r"|(?:^|/)(?:deburr\.toml|lcov\.info|coverage(?:-final)?\.(?:xml|json))$"
    r"|\.tsbuildinfo$|(?:^|/)\.local/state/"
)
# Larger source from outside the workspace is searched as plain text.
_LARGEST_PARSED = 300_000
_SHA_256_DIGITS = 64


class OwnEdits(NamedTuple):
    """What a run has changed so far."""

    # By the path and digest of a file that it wrote: the text before its first edit.
    originals: Mapping[tuple[str, str], Source] = {}
    # The modules that the files imported before it edited or removed them, and the peers that the
    # dependencies had before it removed some.
    imports: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Repository:
    """The contents of the repository that a snapshot does not have."""

    # By path from the workspace's root: other file types, other folders, git-ignored source.
    texts: Mapping[str, Source] = field(default_factory=dict)
    # Files and folders that are there and can't be read, each with the reason.
    unread: Mapping[str, str] = field(default_factory=dict)
    # Each ends in a slash.
    submodules: tuple[str, ...] = ()
    # The id of each file's blob in the last commit.
    blobs: Mapping[str, str] = field(default_factory=dict)
    lockfiles: Mapping[str, bytes] = field(default_factory=dict)
    own_edits: OwnEdits = field(default_factory=OwnEdits)

    def original(self, path: str, source: Source) -> Source:
        return self.own_edits.originals.get((path, source.digest), source)

    def is_committed(self, path: str, source: Source) -> bool:
        """Whether the last commit has the file as it is now, apart from the run's own edits."""
        blob = self.blobs.get(path, "")
        texts = {one.encoded() for one in (source, self.original(path, source))}
        algorithm = "sha256" if len(blob) == _SHA_256_DIGITS else "sha1"
        # Git may have converted the line ends.
        return any(
            hashlib.new(algorithm, b"blob %d\0%b" % (len(one), one)).hexdigest() == blob
            for data in texts
            for one in (data, data.replace(b"\r\n", b"\n"))
        )


class Importer(NamedTuple):
    module: Module
    found: Import
    target: Target


@lru_cache(maxsize=32)
def _inspector(suffix: str, source: Source) -> Inspector:
    language = language_of(suffix)
    assert language is not None
    return inspect(language, source)


@lru_cache(maxsize=4096)
def _header(suffix: str, source: Source) -> str:
    return _inspector(suffix, source).header()


@lru_cache(maxsize=4096)
def _mentions(suffix: str, source: Source, word: str) -> list[Mention]:
    return _inspector(suffix, source).mentions(word)


@lru_cache(maxsize=4096)
def _lookups(suffix: str, source: Source, kind: Reflection) -> list[Lookup]:
    return _inspector(suffix, source).lookups(kind)


class File(NamedTuple):
    path: str
    source: Source
    # None for a file that is no source code, or whose code was not analysed.
    language: Language | None
    module: Module | None

    @property
    def inspector(self) -> Inspector:
        return _inspector(self._suffix, self.source)

    def header(self) -> str:
        return _header(self._suffix, self.source)

    def mentions(self, word: str) -> list[Mention]:
        return _mentions(self._suffix, self.source, word)

    def lookups(self, kind: Reflection) -> list[Lookup]:
        words = self.language.module_system.reflection_words.get(kind) if self.language else None
        if words is None or (words and not any(map(self.source.has_word, words))):
            return []
        return _lookups(self._suffix, self.source, kind)

    def place(self, offset: int) -> str:
        return f"{self.path}:{self.source.line_of(offset) + 1}"

    @property
    def _suffix(self) -> str:
        return self.path[self.path.rfind(".") :]


@dataclass(frozen=True, eq=False)
class Corpus:
    """From the graph it takes only the modules and where their imports lead."""

    sources: Mapping[str, Source]
    facts: Mapping[str, FileFacts]
    modules: Mapping[str, Module]
    links: Mapping[str, Links]
    resolver_of: Callable[[str], ModuleResolver]
    manifests: Mapping[str, str]
    repository: Repository

    def file(self, path: str) -> File:
        module = self.modules.get(path)
        parsed = module is not None and not self.facts[path].problem
        return File(
            path, self.sources[path], module.language if module and parsed else None, module
        )

    @cached_property
    def source_files(self) -> list[File]:
        return [self.file(path) for path in sorted(self.modules)]

    @cached_property
    def other_files(self) -> list[File]:
        """These are read from disk on first use, so the rules that need them run last."""
        kept = {p: text for p, text in self.sources.items() if text.data and p not in self.modules}
        return [
            File(
                path,
                source,
                language_of(path) if len(source.data) < _LARGEST_PARSED else None,
                None,
            )
            for path, source in sorted({**self.repository.texts, **kept}.items())
            if not NEVER_SEARCHED.search(path)
        ]

    def with_word(self, word: str) -> Iterator[File]:
        for file in self.source_files:
            if file.source.has_word(word) or word in (self.facts[file.path].outline.words or ()):
                yield file
        yield from (file for file in self.other_files if file.source.has_word(word))

    def of_family(self, family: str) -> Iterator[File]:
        yield from (f for f in self.source_files if f.language and f.language.family == family)
        yield from (f for f in self.other_files if f.language and f.language.family == family)

    def siblings(self, path: str) -> tuple[str, ...]:
        return self.resolver_of(path).siblings(path)

    def imports(self, module: Module) -> Iterator[tuple[Import, Target]]:
        return zip(module.outline.imports, self.links[module.path].targets, strict=False)

    def definitions(self, path: str) -> Iterator[tuple[Definition, Place]]:
        definitions = self.modules[path].outline.definitions
        return zip(definitions, self.facts[path].definition_places, strict=True)

    def modules_in(self, folder: str) -> list[Module]:
        return self._by_folder.get(folder, [])

    @cached_property
    def _by_folder(self) -> dict[str, list[Module]]:
        by_folder: dict[str, list[Module]] = {}
        for path, module in self.modules.items():
            by_folder.setdefault(posixpath.dirname(path), []).append(module)
        return by_folder

    def importers(self, path: str) -> list[Importer]:
        return self._importers.get(path, [])

    @cached_property
    def _importers(self) -> dict[str, list[Importer]]:
        importers: dict[str, list[Importer]] = {}
        for module in self.modules.values():
            for found, target in self.imports(module):
                for path in target.loads:
                    importers.setdefault(path, []).append(Importer(module, found, target))
        return importers

    def with_star_importers(self, module: Module) -> list[Module]:
        """The module, and those that get all its names through star imports."""
        sharing = {module.path: module}
        waiting = [module]
        while waiting:
            for other, found, _ in self.importers(waiting.pop().path):
                if found.member == EVERYTHING and other.path not in sharing:
                    sharing[other.path] = other
                    waiting.append(other)
        return list(sharing.values())


def paths_read(outline: Outline) -> set[str]:
    """Every dotted path that the file's code reads, dead code included."""
    uses = (outline.uses, *(definition.uses for definition in outline.definitions))
    return {path for one in uses for path in one.paths} | {i.path for i in outline.imports}


def first(reasons: Iterable[str]) -> str:
    """The first reason that is not empty, or ""."""
    return next(filter(None, reasons), "")
