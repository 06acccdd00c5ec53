"""Finds the roots: launchers, manifests, tests, main files, conventions and published names."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, Outline
from deburr.core.zone import Zone
from deburr.graph.dynamic_uses import Use, UseKind, collect_uses, string_uses
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.graph.names import NameResolver
from deburr.graph.nodes import EXPORTS, hashed, name_node, split
from deburr.languages.resolver import FileRole


def link_non_source(path: str, outline: Outline, names: NameResolver) -> Links:
    """The links of a launcher, config file, template or document."""
    if not (outline.hints or outline.words):
        return Links()
    modules, resolver, links = names.linked_modules, names.resolver, Links()
    uses = list(string_uses(path, outline, names))
    started = [
        (hint, file, members)
        for hint in (DynamicUse.LAUNCHED, DynamicUse.DECLARED)
        for text in outline.hinted(hint)
        for file, members in names.ask(resolver.named_by, text, path)
    ]
    for hint, file, members in started:
        module = modules[file]
        nodes = names.providers(file, resolver.member_key(members[0])) if members else []
        links.referenced.update(nodes)
        links.roots.update((file, *nodes))
        links.roots.update(_read_by_launcher(module, names, hint, gives_name=bool(members)))
        uses += [(UseKind.PASSED_OUT, node) for node in nodes]
        uses += [(UseKind.MEMBER, name) for name in members[1:]]
        if module.zone is Zone.PRODUCTION and not module.role.keeps_names:
            uses.append((UseKind.HAS_ENTRY_POINT, module.role.project))
        if outline.has(FileFlag.DEPLOYS):
            uses.append((UseKind.DEPLOYED, module.role.project))
    links.dynamic_uses = collect_uses(uses, outline, names)
    links.looked_up = hashed(names.looked_up)
    return links


def _read_by_launcher(
    module: Module, names: NameResolver, hint: DynamicUse, *, gives_name: bool
) -> Iterable[str]:
    """A tool that is given a module, and no name in it, may read any public one."""
    if hint is DynamicUse.LAUNCHED and not module.system.enforces_privacy:
        return () if gives_name else _public_names(module, names)
    reads_all = hint is DynamicUse.LAUNCHED or not gives_name
    return [name_node(module.path, _visible_names(module))] if reads_all else ()


def link_entry_points(module: Module, links: Links, names: NameResolver) -> list[Use]:
    """Adds a source file's roots and public names to its links. Returns what they imply."""
    role, path = module.role, module.path
    if module.zone in (Zone.TEST, Zone.EXAMPLE):
        links.roots.update((path, name_node(path, _visible_names(module))))
        links.roots.update(name_node(path, symbol) for symbol in module.definitions)
    if module.zone is not Zone.PRODUCTION:
        return [(UseKind.HAS_TESTS, role.project)] if module.zone is Zone.TEST else []
    links.edges[path].update(_launched(module, names))
    runs = module.outline.has(FileFlag.RUNS) or role.loaded
    starts = module.outline.has(FileFlag.STARTS) or (role.main and runs)
    conventional = set(_read_by_convention(module, names))
    if starts or role.loaded or conventional:
        links.roots.add(path)
    links.roots |= conventional
    links.referenced |= conventional
    if role.keeps_names:
        links.roots.update(_public_names(module, names))
    uses = list(_project_uses(role, starts=starts))
    if role.public:
        links.public.update((path, *_public_names(module, names)))
        if module.system.imports_are_members:
            uses += _publish_imports(module, links, names.linked_modules)
    return uses


def _visible_names(module: Module) -> str:
    """The node that leads to every name which outside code can use."""
    return EXPORTS if module.system.enforces_privacy else EVERYTHING


def _launched(module: Module, names: NameResolver) -> Iterator[str]:
    for text in module.outline.hinted(DynamicUse.LAUNCHED):
        for file, _ in names.ask(names.resolver.named_by, text, module.path):
            if file != module.path:
                yield from (file, name_node(file, _visible_names(module)))


def _project_uses(role: FileRole, *, starts: bool) -> Iterator[Use]:
    if role.deploys:
        yield UseKind.DEPLOYED, role.project
    if role.shipped or (starts and (role.main or not role.keeps_names)):
        yield UseKind.HAS_ENTRY_POINT, role.project


def _read_by_convention(module: Module, names: NameResolver) -> Iterator[str]:
    patterns = module.role.read_names
    if not patterns:
        return
    members = [(definition.name, definition.symbol) for definition in module.outline.definitions]
    members += [
        (found.name, found.key)
        for found in module.outline.imports
        if found.public or (module.system.imports_are_members and not found.local)
    ]
    for name, key in members:
        if any(fnmatchcase(key if "." in pattern else name, pattern) for pattern in patterns):
            yield name_node(module.path, key)
    if module.role.loaded:
        for name in patterns:
            yield from names.providers(module.path, names.resolver.member_key(name))


def _public_names(module: Module, names: NameResolver) -> Iterable[str]:
    """The public definitions of the file, and everything that its star imports bring in."""
    if module.system.enforces_privacy:
        return [name_node(module.path, EXPORTS)]
    nodes: set[str] = set()
    for source in names.star_closure(module.path):
        names.looked_up.add(source.path)
        outline = source.outline
        public = {d.symbol for d in outline.definitions if not d.private and not d.owner}
        if source is not module:
            public.update(i.key for i in outline.imports if i.member and not i.local)
        for name in (public | (outline.exports or set())) - {EVERYTHING}:
            nodes.update(names.providers(source.path, name))
    return nodes


def _publish_imports(module: Module, links: Links, modules: Mapping[str, Module]) -> Iterator[Use]:
    """Marks the imports through which a public module re-exports private code."""
    for found, target in links.imports(module):
        if found.local or found.name.startswith("_") or not target.loads:
            continue
        is_private = any(modules[split(value)[0]].role.private for value in target.values)
        if module.role.facade or (is_private and module.outline.exports is None):
            links.referenced.add(name_node(module.path, found.key))
            links.public.add(name_node(module.path, found.key))
            if target.is_module:
                yield UseKind.ESCAPED, target.loads[-1]
