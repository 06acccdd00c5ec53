"""The links of all the files of one language family, merged into tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter, methodcaller
from typing import NamedTuple, TypeVar

from msgspec import Struct

from deburr.core.facts import Outline
from deburr.core.settings import Settings
from deburr.core.zone import UNREPORTED_ZONES, Zone
from deburr.graph.components import connected_groups
from deburr.graph.dynamic_uses import DynamicUses, UseKind
from deburr.graph.incremental import Keys, Steps, Table
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.graph.nodes import files_of, member_key, split
from deburr.languages.spec import Language

Value = TypeVar("Value")


class FileEntry(NamedTuple):
    outline: Outline
    zone: Zone
    # None for a file that is not source code. In a family's graph, also for other families' code.
    language: Language | None = None

    @property
    def gets_findings(self) -> bool:
        return self.zone not in UNREPORTED_ZONES and self.outline.words is None


class Dispatch(Struct, frozen=True, gc=False):
    """What reaches a method."""

    # Its classes, or its file if those are not known.
    owners: tuple[str, ...]
    # With an owner, any of these reaches it. With none, the owner is enough.
    keys: tuple[str, ...]
    # The keys that it shares with its overrides, and that it reaches itself.
    overrides: tuple[str, ...]


def union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)


class MergedGraph:
    def __init__(
        self,
        steps: Steps,
        entries: Mapping[str, FileEntry],
        modules: Mapping[str, Module],
        links: Mapping[str, Links],
        settings: Settings,
    ) -> None:
        self.steps, self._settings = steps, settings
        # Of every file, source code or not. A file gets new links whenever it changes.
        self.entries, self.links = steps.input("entries", entries), steps.input("links", links)
        self.modules = steps.input("modules", modules)
        self.tests: Keys = self.for_each_module(_is_test)
        self.edges = steps.merge("edges", self.links, attrgetter("edges"))
        # By node, how many files name it.
        self.referenced = steps.union_of("referenced", self.links, attrgetter("referenced"))

        self._started = self._projects_with(UseKind.HAS_ENTRY_POINT)
        self._deployed = self._projects_with(UseKind.DEPLOYED)
        # The files that code outside the workspace may import.
        self.published: Keys = self.for_each_module(self._is_published)

        bases = steps.merge("bases", self.links, attrgetter("bases"))
        # For each class that has a base or a subclass, one class that stands for its hierarchy.
        self.hierarchy = steps.once("hierarchy", lambda: connected_groups(bases))
        by_file = self.for_each_module(self._dispatch_in)
        self.dispatch: Table[Dispatch] = steps.merge("dispatch", by_file, dict)
        # By class, its methods. By key, the methods that it can reach.
        self.methods = steps.group("methods", by_file, _by_trigger)

    def for_each_module(
        self, compute: Callable[[Module, Links], Value | None], name: str = ""
    ) -> Table[Value]:
        """A step that gives a value for each source file. Falsy ones are left out.

        The step is named after `compute`, so a lambda or a reused function needs a `name`.
        """
        # These reads need no record, because a file that changes gets new links.
        modules, links = self.modules.data, self.links.data
        return self.steps.for_each(
            name or compute.__qualname__,
            self.links,
            lambda path: compute(modules[path], links[path]) if path in modules else None,
        )

    def for_each_file(
        self, compute: Callable[[str, FileEntry, Links], Value | None]
    ) -> Table[Value]:
        """The same for every file."""
        entries, links = self.entries.data, self.links.data
        return self.steps.for_each(
            compute.__qualname__, self.links, lambda path: compute(path, entries[path], links[path])
        )

    def merge_uses(
        self, name: str, by_file: Table[DynamicUses], kinds: Iterable[UseKind] = UseKind
    ) -> dict[UseKind, Keys]:
        """A step for each kind."""
        return {
            kind: self.steps.union_of(f"{name} {kind}", by_file, methodcaller("get", kind, ()))
            for kind in kinds
        }

    def owners(self, node: str) -> tuple[str, ...]:
        """A method's classes, or any other name's file."""
        dispatch = self.dispatch.get(node)
        return dispatch.owners if dispatch else (split(node)[0],)

    def has_entry_point(self, module: Module) -> bool:
        """Whether something other than a test starts the module's project."""
        return module.role.project in self._started

    def users_of(self, nodes: set[str]) -> Iterator[str]:
        """The nodes with an edge to any of these. It notes no reads."""
        files = files_of(nodes)
        for links in self.links.data.values() if nodes else ():
            if not (files.isdisjoint(links.files) and nodes.isdisjoint(links.referenced)):
                yield from (node for node, to in links.edges.items() if not nodes.isdisjoint(to))

    def _projects_with(self, kind: UseKind) -> Keys:
        return self.steps.union_of(kind, self.links, lambda links: links.dynamic_uses.get(kind, ()))

    def _is_published(self, module: Module, links: Links) -> bool:
        """A project that is deployed counts as an application, unless the config says otherwise."""
        project = module.role.project
        return module.role.shipped and (
            project not in self._deployed or self._settings.kind_of(project) == "library"
        )

    def _dispatch_in(self, module: Module, links: Links) -> dict[str, Dispatch]:
        found = {}
        # By owners: whether they are published, and their hierarchies.
        known: dict[tuple[str, ...], tuple[bool, list[str]]] = {}
        for node, method in links.methods.items():
            owners = method.owners
            if owners not in known:
                hierarchies = [self.hierarchy[one] for one in owners if one in self.hierarchy]
                known[owners] = self.published.has_any(files_of(owners)), hierarchies
            is_published, hierarchies = known[owners]
            overrides = tuple([member_key(f"{one}#{method.name}") for one in hierarchies])
            needs_call = not method.implicit and (method.private or not is_published)
            found[node] = Dispatch(owners, method.keys + overrides if needs_call else (), overrides)
        return found


def _is_test(module: Module, links: Links) -> bool:
    return module.zone is Zone.TEST


def _by_trigger(methods: Mapping[str, Dispatch]) -> dict[str, set[str]]:
    grouped: dict[str, set[str]] = {}
    for node, dispatch in methods.items():
        for trigger in dispatch.owners + (dispatch.keys or dispatch.overrides):
            grouped.setdefault(trigger, set()).add(node)
    return grouped
