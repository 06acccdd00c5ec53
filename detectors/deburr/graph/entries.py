"""Where life starts: launchers, manifests, tests, main files, conventions and published names."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, Outline
from deburr.core.zone import Zone
from deburr.graph import clues
from deburr.graph.clues import Clue
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.graph.names import Resolver
from deburr.graph.nodes import SURFACE, hashed, name_node, split
from deburr.languages.resolver import FileRole, ModuleResolver


def link_companion(
    path: str, outline: Outline, layout: ModuleResolver, modules: Mapping[str, Module]
) -> Links:
    resolver = Resolver(modules)
    links = Links()
    found = list(clues.text_clues(path, outline, layout, resolver))
    started = [
        (hint, file, names)
        for hint in (DynamicUse.LAUNCHED, DynamicUse.DECLARED)
        for text in outline.hinted(hint)
        for file, names in layout.named_by(text, path)
    ]
    for hint, file, names in started:
        unit = modules[file]
        nodes = resolver.providers(file, layout.member_key(names[0])) if names else []
        links.referenced.update(nodes)
        links.roots.update((file, *nodes))
        if hint is DynamicUse.LAUNCHED or not names:
            links.roots.add(name_node(file, _all_reachable(unit)))
        found += [(Clue.HANDED, node) for node in nodes]
        found += [(Clue.MEMBER, name) for name in names[1:]]
        if unit.zone is Zone.PRODUCTION and not unit.role.keeps_names:
            found.append((Clue.STARTED, unit.role.project))
        if outline.has(FileFlag.DEPLOYS):
            found.append((Clue.DEPLOYED, unit.role.project))
    links.clues = clues.collected(clues.through_stars(found, modules, resolver), outline)
    links.consulted = hashed(resolver.consulted)
    return links


def _all_reachable(unit: Module) -> str:
    return SURFACE if unit.language.module_system.explicit_exports else EVERYTHING


def link_entries(
    unit: Module, links: Links, modules: Mapping[str, Module], resolver: Resolver
) -> list[tuple[Clue, str]]:
    """Adds the file's roots and public names to its links, and returns what they tell."""
    role = unit.role
    if unit.zone in (Zone.TEST, Zone.EXAMPLE):
        links.roots.update((unit.path, name_node(unit.path, _all_reachable(unit))))
        links.roots.update(name_node(unit.path, symbol) for symbol in unit.definitions)
    if unit.zone is not Zone.PRODUCTION:
        return [(Clue.TESTED, role.project)] if unit.zone is Zone.TEST else []
    links.edges[unit.path].update(_launched(unit))
    runs = unit.outline.has(FileFlag.RUNS) or role.loaded
    starts = unit.outline.has(FileFlag.STARTS) or (role.main and runs)
    read = set(_read_by_convention(unit, resolver))
    if starts or role.loaded or read:
        links.roots.add(unit.path)
    links.roots |= read
    links.referenced |= read
    if role.keeps_names:
        links.roots.update(_surface(unit, resolver))
    found = list(_project_clues(role, starts=starts))
    if role.public:
        links.public.update((unit.path, *_surface(unit, resolver)))
        found += (
            _publish_imports(unit, links, modules)
            if not unit.language.module_system.explicit_exports
            else ()
        )
    return found


def _launched(unit: Module) -> Iterator[str]:
    for text in unit.outline.hinted(DynamicUse.LAUNCHED):
        for file, _ in unit.layout.named_by(text, unit.path):
            if file != unit.path:
                yield from (file, name_node(file, _all_reachable(unit)))


def _project_clues(role: FileRole, *, starts: bool) -> clues.Found:
    if role.deploys:
        yield Clue.DEPLOYED, role.project
    if role.shipped or (starts and (role.main or not role.keeps_names)):
        yield Clue.STARTED, role.project


def _read_by_convention(unit: Module, resolver: Resolver) -> Iterator[str]:
    patterns = unit.role.read_names
    if not patterns:
        return
    names = [(definition.name, definition.symbol) for definition in unit.outline.definitions]
    names += [
        (found.name, found.key)
        for found in unit.outline.imports
        if found.public or not (found.local or unit.language.module_system.explicit_exports)
    ]
    for name, key in names:
        if any(fnmatchcase(key if "." in pattern else name, pattern) for pattern in patterns):
            yield name_node(unit.path, key)
    for name in patterns if unit.role.loaded else ():
        yield from resolver.providers(unit.path, unit.layout.member_key(name))


def _surface(own: Module, resolver: Resolver) -> Iterable[str]:
    """The public definitions of the file, and all that its star imports bring in."""
    if own.language.module_system.explicit_exports:
        return [name_node(own.path, SURFACE)]
    nodes: set[str] = set()
    for unit in resolver.star_closure(own.path):
        resolver.consulted.add(unit.path)
        names = {d.symbol for d in unit.outline.definitions if not d.private and not d.owner}
        if unit is not own:
            names.update(i.key for i in unit.outline.imports if i.member and not i.local)
        for name in (names | (unit.outline.exports or set())) - {EVERYTHING}:
            nodes.update(resolver.providers(unit.path, name))
    return nodes


def _publish_imports(unit: Module, links: Links, modules: Mapping[str, Module]) -> clues.Found:
    """The imports through which a public module publishes what would otherwise be private."""
    for found, target in zip(unit.outline.imports, links.targets, strict=True):
        if found.local or found.name.startswith("_") or not target.loads:
            continue
        hidden = any(modules[split(value)[0]].role.private for value in target.values)
        if unit.role.facade or (hidden and unit.outline.exports is None):
            links.referenced.add(name_node(unit.path, found.key))
            links.public.add(name_node(unit.path, found.key))
            if target.is_module:
                yield Clue.ESCAPED, target.loads[-1]
