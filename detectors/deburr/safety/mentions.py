"""Searches the repository for a name. A mention counts unless it is known to be harmless."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from deburr.core.evidence import Context, Mention
from deburr.core.facts import DynamicUse
from deburr.core.span import Span
from deburr.graph.links import Target
from deburr.graph.module import Module
from deburr.graph.nodes import split
from deburr.languages.resolver import Origin
from deburr.safety.corpus import Corpus, File, first, paths_read

_PROSE = re.compile(
    r"(?i)\.(?:md|markdown|rst|adoc)$|(?:^|/)docs?/.*\.txt$|requirements[^/]*\.txt$"
    r"|(?:^|/)(?:readme|change(?:log|s)|history|news|licen[cs]e|notice|authors|todo)(?:\.txt)?$"
)
# In prose, these are run or rendered.
_RUN_IN_PROSE = re.compile(
    rb"^\s*(?:>>>|\.\.\.) |\.\. auto|:pyobject:|:members:|^:::|\{[{%]"
    rb"|\b(?:python[\d.]* -c|node -[ep]) "
)
# A coding agent runs the code in these.
_INSTRUCTIONS = re.compile(r"(?:^|/)(?:\.\w+/(?:commands|skills|prompts|agents)/|SKILL\.md$)")
_COMMENT_LINE = re.compile(rb"\s*#+ ")
_SETS_JSX_FACTORY = re.compile(rb"(?i)jsx\w*(?:factory|fragment|inject)|pragma")
_DEFAULT_EXPORT = "default"
_RELATIVE_MODULES = frozenset({"super", "crate"})


class Reach(Enum):
    # An import, or a name that its file does not export. Other files must name the module too.
    MODULE = auto()
    # Any file may use it.
    REPOSITORY = auto()
    # It is only taken off the exports, so its own file may go on using it.
    OTHER_FILES = auto()
    # Any code may call it, on a value of unknown type.
    METHOD = auto()


class Name(NamedTuple):
    unit: Module
    word: str
    reach: Reach
    # An import's name is often a common word, which only counts where a string uses it as code.
    is_import: bool = False


class Mentions:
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
        """In a string or in a file that is no source code, anywhere."""
        for file in self._corpus.with_word(word):
            if file.language is None:
                starts = list(_in_plain_text(file, word))
            else:
                starts = [m.start for m in self.staying(file, word) if m.context is Context.STRING]
            if starts:
                return _named_in(file, starts[0])
        return ""

    def of(self, name: Name) -> str:
        if name.word == _DEFAULT_EXPORT and name.unit.language.module_system.private_to_file:
            return self._of_default_export(name.unit)
        files = self._corpus.with_word(name.word)
        if name.reach is Reach.MODULE:
            files = (file for file in files if _may_see_module(file, name))
        return first(self._in_file(name, file) for file in files)

    def _of_default_export(self, unit: Module) -> str:
        """It goes by any name, so each text that has its module's name must be accounted for."""
        for importer, found, _ in self._corpus.importers(unit.path):
            reads = any(
                path.endswith(f".{_DEFAULT_EXPORT}") for path in paths_read(importer.outline)
            )
            if importer is not unit and (reads or found.member == _DEFAULT_EXPORT):
                return f"{importer.path} may import it"
        as_path = re.compile(
            rb"/%b(?:/index)?(?:\.\w+)?['\"`]" % re.escape(unit.module_name.encode())
        )
        for file in self._corpus.with_word(unit.module_name):
            imports = list(self._corpus.imports(file.unit)) if file.unit and file.language else []
            resolved = any(t.meant and unit.module_name in i.module for i, t in imports)
            if not resolved and not _PROSE.search(file.path) and as_path.search(file.source.data):
                return f"{file.path} may import it"
        return ""

    def _in_file(self, name: Name, file: File) -> str:
        is_own = file.path == name.unit.path
        if is_own and name.reach is Reach.OTHER_FILES:
            return ""
        if file.unit and not file.language:
            return f"{file.path} names it, and could not be analysed"
        if file.language is None:
            starts = (at for at in _in_plain_text(file, name.word) if _line_reaches(name, file, at))
            return first(_named_in(file, start) for start in starts)
        if file.unit and _is_switched_off(name, file.unit):
            return f"commented-out code in {file.path} names it"
        counting = (m for m in self.staying(file, name.word) if self._counts(name, file, m))
        return first(_named_in(file, mention.start) for mention in counting)

    def staying(self, file: File, word: str) -> Iterator[Mention]:
        deleted = self._deleted.get(file.path, ())
        for mention in file.mentions(word):
            if not any(span.start <= mention.start < span.end for span in deleted):
                yield mention

    def _counts(self, name: Name, file: File, mention: Mention) -> bool:
        context = mention.context
        if context is Context.PROSE:
            return False
        if name.reach is Reach.METHOD:
            return context is not Context.NAME or mention.scope is None
        if name.is_import and name.unit.language.module_system.exports_by_spelling:
            # Go's packages are no values, and always stand before a dot.
            followed = file.source.data.startswith(b".", mention.start + len(name.word))
            return (
                followed
                and context is Context.NAME
                and file.unit is name.unit
                and not mention.scope
            )
        if context is Context.STRING:
            return _string_reaches(name, file, mention)
        if context is Context.MEMBER:
            return self._may_hold(name, file, mention.text)
        if context in (Context.DECLARATION, Context.LABEL) or mention.scope:
            return False
        if file.path == name.unit.path:
            return context is Context.NAME
        return self._may_mean(name, file, context)

    def _may_hold(self, name: Name, file: File, receiver: str) -> bool:
        """Whether what stands before the dot could be the name's module."""
        steps = re.split(r"\.|::", receiver)
        if file.unit is None:
            return True
        roots = [t for i, t in self._corpus.imports(file.unit) if i.name == steps[0]]
        if name.reach is not Reach.MODULE:
            elsewhere = bool(roots) and all(self._is_other(name, t, steps) for t in roots)
            return not elsewhere and (
                receiver != "self" or not name.unit.language.module_system.duck_typed
            )
        is_alias = len(steps) == 1 and any(name.unit.path in target.loads for target in roots)
        named = steps[-1] in {name.unit.module_name, *_RELATIVE_MODULES}
        return (is_alias or named) and not _is_sealed(name)

    def _is_other(self, name: Name, target: Target, steps: list[str]) -> bool:
        """Whether the receiver is of the standard library, or a module with its own such name."""
        if target.origin is Origin.STANDARD:
            return True
        homes = [self._corpus.modules[path] for path in target.meant]
        own = all(home is not name.unit for home in homes) and any(
            name.word in h.definitions for h in homes
        )
        return own and target.is_module and len(steps) == 1

    def _may_mean(self, name: Name, file: File, context: Context) -> bool:
        """Whether a bare name in another file could be bound to this one."""
        other, path = file.unit, name.unit.path
        if _is_sealed(name):
            return False
        if other is None or other.path in name.unit.layout.siblings(path):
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


def _named_in(file: File, offset: int) -> str:
    return f"{file.place(offset)} names it"


def _may_lead_to(name: Name, target: Target) -> bool:
    """For an import of the same word."""
    path = name.unit.path
    elsewhere = bool(target.values) and all(split(value)[0] != path for value in target.values)
    # A package of the workspace can be installed under another name.
    outside = target.origin is Origin.STANDARD or (name.is_import and not target.loads)
    return path in target.meant or not (elsewhere or outside or target.is_module)


def _is_switched_off(name: Name, user: Module) -> bool:
    """Commented-out code may be meant to come back. A compiler may leave an import no choice."""
    if name.is_import and name.unit.role.rejects_unused:
        return False
    sees_it = user is name.unit or name.reach is not Reach.MODULE
    return sees_it and name.word in user.outline.hinted(DynamicUse.COMMENTED)


def _is_sealed(name: Name) -> bool:
    """The language lets no other file's code see it."""
    language = name.unit.language
    return (
        name.reach is Reach.MODULE
        and language.module_system.explicit_exports
        and language.module_system.duck_typed
    )


def _may_see_module(file: File, name: Name) -> bool:
    if file.path == name.unit.path or file.source.has_word(name.unit.module_name):
        return True
    if file.unit is None or _is_sealed(name):
        return bool(_SETS_JSX_FACTORY.search(file.source.data))
    has_parent = not name.unit.language.module_system.duck_typed and file.source.has_word("super")
    return has_parent or bool(file.unit.stars) or name.unit.role.facade


def _string_reaches(name: Name, file: File, mention: Mention) -> bool:
    is_own = file.path == name.unit.path
    if name.reach is not Reach.MODULE or (is_own and not name.is_import):
        return True
    word, module = re.escape(name.word), re.escape(name.unit.module_name)
    if re.search(rf"^[.:]{word}\b|\b{module}[.:]{word}\b|^{word}$", mention.text):
        return is_own or not _is_sealed(name) or not name.is_import or "." not in mention.text
    as_code = rf"(?<![\w/.-]){word}(?:\.\w|[(\[])|[@\[{{|] ?{word}\b|\b{word} ?[\]|}}]"
    return is_own and bool(re.search(as_code, mention.text))


def _in_plain_text(file: File, word: str) -> Iterator[int]:
    is_prose = _PROSE.search(file.path) and not _INSTRUCTIONS.search(file.path)
    for start in file.source.offsets_of(word):
        line = file.source.line(file.source.line_of(start))
        if _RUN_IN_PROSE.search(line) if is_prose else not _COMMENT_LINE.match(line):
            yield start


def _line_reaches(name: Name, file: File, start: int) -> bool:
    if name.reach is not Reach.MODULE:
        return True
    line = file.source.line(file.source.line_of(start))
    module, word = (re.escape(text.encode()) for text in (name.unit.module_name, name.word))
    if _is_sealed(name):
        return bool(_SETS_JSX_FACTORY.search(line))
    through_module = rb"\b%b(?:[.:]| import .*\b)%b\b" % (module, word)
    return bool(
        re.search(through_module, line) or re.search(rb"%b import \*" % module, file.source.data)
    )
