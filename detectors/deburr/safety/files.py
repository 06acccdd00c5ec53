"""The rules for a whole file."""

import posixpath
import re
from collections.abc import Iterator

from deburr.core.evidence import Context
from deburr.core.facts import EVERYTHING, FileFlag, Kind, label
from deburr.core.zone import Zone
from deburr.graph.module import Module
from deburr.safety import definitions
from deburr.safety.corpus import File
from deburr.safety.evidence import RemovalSite
from deburr.safety.mentions import RemovedName, Visibility, is_prose
from deburr.safety.reasons import Topic, about, because, topic_of

_SERVED_FOLDER = re.compile(r"(?:^|/)(?:static|public|assets|www(?:root)?)/")
_HOSTED_FOLDER = re.compile(r"(?:api|functions|lambdas?|workers?|plugins|scripts|bin)/")
_HANDLER = re.compile(rb"\((?:req|request|event)\b[^()]*,\s*_?(?:res|response|context|ctx|env)\b")
_RUNS_ON_LOAD = (FileFlag.HAS_EFFECTS, FileFlag.RUNS, FileFlag.STARTS, FileFlag.SCRIPT)


def of_file(site: RemovalSite) -> Iterator[str]:
    module, corpus = site.module, site.evidence.corpus
    if not corpus.repository.is_committed(module.path, site.file.source):
        yield because(Topic.UNCOMMITTED, "git does not hold it as it is, so it may be new work")
    if _SERVED_FOLDER.search(module.path) or module.outline.has(FileFlag.PLAIN_SCRIPT):
        yield because(Topic.SERVED, "a page may load it from the web server")
    if module.zone is not Zone.PRODUCTION:
        yield f"it is {module.zone} code"
    if not module.system.imports_load_files:
        yield "it is built with its package, even if nothing imports it"
    if any(map(module.outline.has, _RUNS_ON_LOAD)):
        yield "it does something when it is loaded, so it may be started by hand"
    yield _why_imported(site)
    yield _why_folder_may_be_scanned(site)
    yield site.evidence.ownership.why_not_removable(module.path)
    yield site.evidence.reflections.why_loaded(module)
    yield _why_path_is_named(site)
    yield from _of_exports(site)


def _is_deleted(site: RemovalSite, path: str) -> bool:
    size = len(site.evidence.corpus.sources[path].data) if path in site.deleted else 0
    return (0, size) in site.deleted.get(path, ())


def _why_imported(site: RemovalSite) -> str:
    corpus = site.evidence.corpus
    for importer, found, _ in corpus.importers(site.module.path):
        index = importer.outline.imports.index(found)
        span = corpus.facts[importer.path].import_spans[index]
        if not any(deleted.contains(span) for deleted in site.deleted.get(importer.path, ())):
            return f"{importer.path} imports it"
    return ""


def _why_folder_may_be_scanned(site: RemovalSite) -> str:
    """A tool may load every file of a folder. Imports of its files show that none does."""
    corpus, path = site.evidence.corpus, site.module.path
    if any(one.module is not site.module for one in corpus.importers(path)):
        return ""
    folder = posixpath.dirname(path)
    if reason := _why_host_may_load(site):
        return reason
    for other in corpus.modules_in(folder):
        is_plain = other.zone is Zone.PRODUCTION and not other.role.facade
        users = (one.module for one in corpus.importers(other.path))
        if is_plain and any(
            user.zone is Zone.PRODUCTION and not _is_deleted(site, user.path) for user in users
        ):
            return ""
    return f"nothing imports the other files of {folder or '.'}/, so a tool may load them all"


def _why_host_may_load(site: RemovalSite) -> str:
    """A platform finds its entry points and settings by a name that is set outside the code."""
    module, corpus = site.module, site.evidence.corpus
    folder = posixpath.dirname(module.path)
    inside = module.path.removeprefix(module.role.project).lstrip("/")
    if folder == module.role.project or _HOSTED_FOLDER.match(inside):
        return "a platform may load a file in that place by its name"
    if _HANDLER.search(site.file.source.data):
        return "it has a handler, which a platform may call"
    if module.system.imports_are_strings:
        return ""
    if not any(one.kind in (Kind.FUNCTION, Kind.METHOD) for one in module.outline.definitions):
        return "it holds only settings, which a tool may load"
    imports = (
        one.found for other in corpus.modules_in(folder) for one in corpus.importers(other.path)
    )
    is_package = any(
        "." in one.module or one.module == posixpath.basename(folder) for one in imports
    )
    return (
        "" if is_package else f"{folder}/ is on the import path, so a platform may load it by name"
    )


@about(Topic.MENTIONED)
def _why_path_is_named(site: RemovalSite) -> str:
    """Documents and comments count too, since they may say to run the file or to copy it."""
    module, corpus = site.module, site.evidence.corpus
    if posixpath.basename(module.path) == module.system.package_file:
        pattern = re.escape("/".join(module.path.split("/")[-2:]))
    else:
        pattern = _ways_to_name(module)
    named = re.compile(pattern.encode())
    for file in corpus.with_word(module.module_name):
        if not _is_deleted(site, file.path):
            starts = [found.start() for found in named.finditer(file.source.data)]
            starts += _bare_names(file, module)
            if start := next((at + 1 for at in starts if _counts(site, file, at)), 0):
                return f"{file.place(start - 1)} names {module.path}"
    return ""


def _ways_to_name(module: Module) -> str:
    *folders, name = module.path.split("/")
    stem = re.escape(module.module_name)
    suffixes = "|".join(re.escape(suffix) for suffix in (*module.language.suffixes, ".js"))
    parents = [re.escape(folder) for folder in folders[-2:] if folder != module.module_name]
    before = r"[.@~]/" if module.system.imports_are_strings else r"-m |\bimport |\bfrom \.*"
    before += "".join(rf"|\b{parent}[/\\.]" for parent in parents[-1:])
    # Such as `app:create` for a server.
    suffixes += "" if module.system.imports_are_strings else r"|:[a-z_]\w*"
    with_suffix = rf"(?<![\w-]){stem}(?:{suffixes})\b"
    by_folder = rf"|\b{stem}/{re.escape(name)}" if not name.startswith(module.module_name) else ""
    return rf"{with_suffix}|(?:{before}){stem}(?![\w-]){by_folder}"


def _bare_names(file: File, module: Module) -> list[int]:
    """Where modules have no paths, a string of just the name may be given to a loader."""
    if module.system.imports_are_strings or is_prose(file.path):
        return []
    if file.language is None:
        return list(file.source.offsets_of(module.module_name))
    name, mentions = module.module_name, file.mentions(module.module_name)
    return [one.start for one in mentions if one.context is Context.STRING and one.text == name]


def _counts(site: RemovalSite, file: File, offset: int) -> bool:
    """Not if the fix deletes it, or if it is in an import of another file of the same name."""
    if any(span.start <= offset < span.end for span in site.deleted.get(file.path, ())):
        return False
    if file.module is None or file.language is None:
        return True
    line = file.source.line(file.source.line_of(offset)).decode()
    return not any(
        found.module and found.module in line and target.meant
        for found, target in site.evidence.corpus.imports(file.module)
        if site.module.module_name in (*re.split(r"[./]", found.module), found.member)
    )


def _of_exports(site: RemovalSite) -> Iterator[str]:
    module, outline = site.module, site.module.outline
    yield site.evidence.external_users.why_unread
    for found in outline.definitions:
        if not found.owner:
            yield found.doubt or definitions.why_found_without_name(site, found)
    importers = (one.module.path for one in site.evidence.corpus.importers(module.path))
    is_imported = not all(_is_deleted(site, path) for path in importers)
    names = [one.name for one in outline.definitions if not (one.owner or one.private)]
    names += (label(one.key) for one in outline.imports if one.public)
    for name in dict.fromkeys(names):
        if name not in (EVERYTHING, module.system.default_export):
            export = RemovedName(module, name, Visibility.OTHER_FILES, is_unloaded=not is_imported)
            reasons = definitions.of_name(site, export, public=True)
            yield from (_about_name(name, reason) for reason in reasons)
    yield from definitions.of_module(site, public=True)


def _about_name(name: str, reason: str) -> str:
    if topic_of(reason) is Topic.MENTIONED:
        return because(Topic.MENTIONED, reason.replace("names it", f"names `{name}`"))
    return reason
