"""Searches the repository for a name. A mention counts unless it is known to be harmless."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from deburr.core.evidence import Context, Mention
from deburr.core.facts import DynamicUse
from deburr.core.span import Span
from deburr.graph.links import Target
from deburr.graph.module import Module
from deburr.graph.nodes import split
from deburr.languages.idioms import EXECUTABLE_DOC_LINE
from deburr.languages.module_system import Privacy
from deburr.languages.resolver import Origin
from deburr.safety.corpus import Corpus, File, first, paths_read
from deburr.safety.reasons import Topic, about

_PROSE = re.compile(
    r"(?i)\.(?:md|markdown|rst|adoc)$|(?:^|/)docs?/.*\.txt$|requirements[^/]*\.txt$"
    r"|(?:^|/)(?:readme|change(?:log|s)|history|news|licen[cs]e|notice|authors|todo)(?:\.txt)?$"
)
# A coding agent runs the code in these.
_INSTRUCTIONS = re.compile(r"(?:^|/)(?:\.\w+/(?:commands|skills|prompts|agents)/|SKILL\.md$)")
_COMMENT_LINE = re.compile(rb"\s*#+ ")
# Only plain words, since a style sheet may be a template.
_STYLE_COMMENT_LINE = re.compile(rb"\s*/\*[\w\s,-]*\*/\s*$")


class Visibility(Enum):
    """Where a use of a name can be."""

    # An import, or a name that its file does not export. Other files must name the module too.
    MODULE = auto()
    # Any file may use it.
    REPOSITORY = auto()
    # Only its export is removed, so its own file may still use it.
    OTHER_FILES = auto()
    # Any code may call it, on a value of unknown type.
    METHOD = auto()


class RemovedName(NamedTuple):
    module: Module
    word: str
    visibility: Visibility
    # An import's name is often a common word, which only counts where a string uses it as code.
    is_import: bool = False
    # Nothing imports its file or names its path, so no import of a package can lead to it.
    is_unloaded: bool = False


class MentionSearch:
    def __init__(self, corpus: Corpus, deleted: Mapping[str, Sequence[Span]]) -> None:
        self._corpus, self._deleted = corpus, deleted

    def of_local(self, file: File, word: str, declared: Span, function: Span) -> str:
        """Strings count in the whole function, and code in the scope of the declaration."""
        mentions = file.mentions(word)
        scope = next((m.scope for m in mentions if declared.start <= m.start < declared.end), None)
        for mention in self.staying(file, word):
            inside = function.start <= mention.start < function.end
            in_code = mention.context is Context.NAME and mention.scope == scope
            if inside and (in_code or mention.context is Context.STRING):
                return _named_in(file, mention.start)
        return ""

    def in_text(self, word: str) -> str:
        """A mention in any string, or in any file that is not source code."""
        for file in self._corpus.with_word(word):
            if file.language is None:
                starts = list(_in_plain_text(file, word))
            else:
                starts = [m.start for m in self.staying(file, word) if m.context is Context.STRING]
            if starts:
                return _named_in(file, starts[0])
        return ""

    @about(Topic.MENTIONED)
    def of(self, name: RemovedName) -> str:
        if name.word == name.module.system.default_export:
            return self._of_default_export(name.module)
        files = self._corpus.with_word(name.word)
        if name.visibility is Visibility.MODULE:
            files = (file for file in files if _may_see_module(file, name))
        return first(self._in_file(name, file) for file in files)

    def _of_default_export(self, module: Module) -> str:
        """An importer chooses its name, so every mention of its module must be explained."""
        default = module.system.default_export
        for importer, found, _ in self._corpus.importers(module.path):
            reads = any(path.endswith(f".{default}") for path in paths_read(importer.outline))
            if importer is not module and (reads or found.member == default):
                return f"{importer.path} may import it"
        as_path = re.compile(
            rb"/%b(?:/index)?(?:\.\w+)?['\"`]" % re.escape(module.module_name.encode())
        )
        for file in self._corpus.with_word(module.module_name):
            imports = (
                list(self._corpus.imports(file.module)) if file.module and file.language else []
            )
            resolved = any(t.meant and module.module_name in i.module for i, t in imports)
            if not resolved and not _PROSE.search(file.path) and as_path.search(file.source.data):
                return f"{file.path} may import it"
        return ""

    def _in_file(self, name: RemovedName, file: File) -> str:
        is_own = file.path == name.module.path
        if is_own and name.visibility is Visibility.OTHER_FILES:
            return ""
        if file.module and not file.language:
            return f"{file.path} names it, and could not be analysed"
        if file.language is None:
            starts = (at for at in _in_plain_text(file, name.word) if _line_reaches(name, file, at))
            return first(_named_in(file, start) for start in starts)
        if file.module and _is_commented_out(name, file.module):
            return f"commented-out code in {file.path} names it"
        return first(_named_in(file, mention.start) for mention in self.counting(name, file))

    def counting(self, name: RemovedName, file: File) -> Iterator[Mention]:
        """The mentions in a source file that may mean this name."""
        return (one for one in self.staying(file, name.word) if self._counts(name, file, one))

    def staying(self, file: File, word: str) -> Iterator[Mention]:
        """The mentions that the fix does not delete."""
        deleted = self._deleted.get(file.path, ())
        for mention in file.mentions(word):
            if not any(span.start <= mention.start < span.end for span in deleted):
                yield mention

    def _counts(self, name: RemovedName, file: File, mention: Mention) -> bool:
        context = mention.context
        if context is Context.PROSE:
            return False
        if name.visibility is Visibility.METHOD:
            return context is not Context.NAME or mention.scope is None
        if name.is_import and name.module.system.imports_are_qualifiers:
            followed = file.source.data.startswith(b".", mention.start + len(name.word))
            return (
                followed
                and context is Context.NAME
                and file.module is name.module
                and not mention.scope
            )
        if context is Context.STRING:
            return _string_reaches(name, file, mention)
        if context is Context.MEMBER:
            return self._may_hold(name, file, mention.text)
        if context in (Context.DECLARATION, Context.LABEL) or mention.scope:
            return False
        if file.path == name.module.path:
            return context is Context.NAME
        return self._may_mean(name, file, context)

    def _may_hold(self, name: RemovedName, file: File, receiver: str) -> bool:
        """Whether what stands before the dot could be the name's module."""
        system, steps = name.module.system, re.split(r"\.|::", receiver)
        if file.module is None:
            return True
        roots = [t for i, t in self._corpus.imports(file.module) if i.name == steps[0]]
        if name.visibility is not Visibility.MODULE:
            elsewhere = bool(roots) and all(self._is_other(name, t, steps) for t in roots)
            is_own_object = receiver == "self" and receiver != system.self_keyword
            return not elsewhere and not is_own_object
        is_alias = len(steps) == 1 and any(name.module.path in target.loads for target in roots)
        keywords = filter(None, (system.parent_keyword, system.root_keyword))
        named = steps[-1] in (name.module.module_name, *keywords)
        return (is_alias or named) and not _is_file_private(name)

    def _is_other(self, name: RemovedName, target: Target, steps: list[str]) -> bool:
        """Whether the receiver is of the standard library, or a module with its own such name."""
        if target.origin is Origin.STANDARD or (name.is_unloaded and not target.loads):
            return True
        origins = [self._corpus.modules[path] for path in target.meant]
        own = all(origin_module is not name.module for origin_module in origins) and any(
            name.word in h.definitions for h in origins
        )
        return own and target.is_module and len(steps) == 1

    def _may_mean(self, name: RemovedName, file: File, context: Context) -> bool:
        """Whether a bare name in another file could be bound to this one."""
        other, path = file.module, name.module.path
        if _is_file_private(name):
            return False
        if other is None or other.path in self._corpus.siblings(path):
            return True
        taken = [
            target
            for found, target in self._corpus.imports(other)
            if name.word in (found.member, found.name, found.path.rpartition(".")[2])
        ]
        if any(_may_lead_to(name, target) for target in taken):
            return True
        binds = bool(taken) or other.binds(name.word)
        return context is Context.NAME and not binds


def is_prose(path: str) -> bool:
    return bool(_PROSE.search(path) and not _INSTRUCTIONS.search(path))


@about(Topic.MENTIONED)
def _named_in(file: File, offset: int) -> str:
    return f"{file.place(offset)} names it"


def _may_lead_to(name: RemovedName, target: Target) -> bool:
    """Whether an import of the same word may refer to this name."""
    path = name.module.path
    elsewhere = bool(target.values) and all(split(value)[0] != path for value in target.values)
    # A package of the workspace can be installed under another name.
    is_package = (name.is_import or name.is_unloaded) and not target.loads
    outside = target.origin is Origin.STANDARD or is_package
    return path in target.meant or not (elsewhere or outside or target.is_module)


def _is_commented_out(name: RemovedName, user: Module) -> bool:
    """Such code may be restored. But if the compiler rejects an unused import, it has to go."""
    if name.is_import and name.module.role.rejects_unused:
        return False
    sees_it = user is name.module or name.visibility is not Visibility.MODULE
    return sees_it and name.word in user.outline.hinted(DynamicUse.COMMENTED)


def _is_file_private(name: RemovedName) -> bool:
    """Whether the language keeps other modules from using it."""
    closed = name.module.system.privacy in (Privacy.FILE, Privacy.PACKAGE)
    return closed and name.visibility is Visibility.MODULE


def _sets_implicit_use(name: RemovedName, text: bytes) -> bool:
    """Whether the text may tell the compiler to use a name, as a JSX factory setting does."""
    setting = name.module.system.implicit_use_setting
    return bool(setting and setting.search(text))


def _may_see_module(file: File, name: RemovedName) -> bool:
    if file.path == name.module.path or file.source.has_word(name.module.module_name):
        return True
    if file.module is None or _is_file_private(name):
        return _sets_implicit_use(name, file.source.data)
    parent = name.module.system.parent_keyword
    has_parent = bool(parent) and file.source.has_word(parent)
    return has_parent or bool(file.module.stars) or name.module.role.facade


def _string_reaches(name: RemovedName, file: File, mention: Mention) -> bool:
    is_own = file.path == name.module.path
    if name.visibility is not Visibility.MODULE or (is_own and not name.is_import):
        return True
    word, owner = re.escape(name.word), re.escape(name.module.module_name)
    if re.search(rf"^[.:]{word}\b|\b{owner}[.:]{word}\b|^{word}$", mention.text):
        return is_own or not _is_file_private(name) or not name.is_import or "." not in mention.text
    as_code = rf"(?<![\w/.-]){word}(?:\.\w|[(\[])|[@\[{{|] ?{word}\b|\b{word} ?[\]|}}]"
    return is_own and bool(re.search(as_code, mention.text))


def _in_plain_text(file: File, word: str) -> Iterator[int]:
    """The first mention on each line, which may be very long."""
    in_prose = is_prose(file.path)
    comment = _STYLE_COMMENT_LINE if file.path.endswith("css") else _COMMENT_LINE
    for number, starts in groupby(file.source.offsets_of(word), file.source.line_of):
        line, start = file.source.line(number), next(starts)
        is_code = EXECUTABLE_DOC_LINE.search(line) if in_prose else not comment.match(line)
        if is_code:
            yield start


def _line_reaches(name: RemovedName, file: File, start: int) -> bool:
    if name.visibility is not Visibility.MODULE:
        return True
    line = file.source.line(file.source.line_of(start))
    owner, word = (re.escape(text.encode()) for text in (name.module.module_name, name.word))
    if _is_file_private(name):
        return _sets_implicit_use(name, line)
    through_module = rb"\b%b(?:[.:]| import .*\b)%b\b" % (owner, word)
    return bool(
        re.search(through_module, line) or re.search(rb"%b import \*" % owner, file.source.data)
    )
