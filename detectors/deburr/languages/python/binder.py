"""Python's binder. It has a walk of its own, since Python's scopes are not lexical blocks."""

import builtins
import re
from collections.abc import Iterator

from msgspec.structs import replace

from deburr.core.facts import (
    EVERYTHING,
    Definition,
    DynamicUse,
    FileFacts,
    FileFlag,
    Import,
    Kind,
    Outline,
    Place,
    UnreadLocal,
    Uses,
)
from deburr.core.span import Span
from deburr.languages.common.comments import FileComments
from deburr.languages.common.facts_builder import WAIVED, FactsBuilder
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.statement_cache import StatementCache
from deburr.languages.python import conventions
from deburr.languages.python.definitions import DraftDefinition, NameQualifier, finish
from deburr.languages.python.exports import marked
from deburr.languages.python.file_flags import file_hints
from deburr.languages.python.statement_facts import StatementFacts
from deburr.languages.python.strings import PATH
from deburr.languages.python.toplevel import TopLevel
from deburr.languages.python.unbound import early_read
from deburr.languages.python.unread_locals import KEEPS_ALIVE

_TYPE_COMMENT = re.compile(r"#\s*type:(?!\s*ignore)(.*)")


class PythonBinder:
    def __init__(self) -> None:
        self._cache: StatementCache[StatementFacts] = StatementCache()

    def __call__(self, file: ParsedFile, comments: FileComments) -> FileFacts:
        self._cache.start_pass()
        top = TopLevel(file, self._cache)
        top.read()
        # An error can swallow the guard, and the project would lose its entry point in mid-word.
        top.has_main_guard |= file.root.has_error and "__main__" in file.source.words
        facts = _gather(top, comments).build(file.language.comments, comments)
        exports = None if top.exports is None else frozenset(top.exports)
        unbound = [at.shifted(by) for one, by in top.placed for at in one.unbound_reads]
        return replace(
            facts,
            outline=_refined(replace(facts.outline, exports=exports), top),
            unbound_reads=tuple(sorted({*unbound, *_read_above_binding(top, facts.outline)})),
        )


def _read_above_binding(top: TopLevel, outline: Outline) -> Iterator[Span]:
    if any(found.member == EVERYTHING for found, _, _ in top.imports):
        return
    if EVERYTHING in outline.hinted(DynamicUse.INSPECTED):
        return
    ends = [(draft.place.whole.end, draft.symbol) for draft in top.drafts]
    ends += [(whole.end, found.name) for found, _, whole in top.imports]
    bound_at = {name: end for end, name in sorted(ends, reverse=True)}
    for statement, names in top.load_time_reads:
        later = (name for name in names if bound_at.get(name, 0) > statement.start_byte)
        for name in later:
            if name not in outline.other_names and name not in vars(builtins):
                yield from filter(None, [early_read(statement, name, bound_at[name])])


def _gather(top: TopLevel, comments: FileComments) -> FactsBuilder:
    imported = {
        found.name: f"{found.module}.{found.member}" if found.member else found.bound_module
        for found, _, _ in top.imports
    }
    names = NameQualifier(imported, top.drafts)
    facts = FactsBuilder(
        definitions=list(_definitions(top.drafts, names)),
        imports=list(_imports(top, comments)),
        uses=[Uses(tuple(_in_type_comments(comments)))],
        hints=set(file_hints(top, names)),
        unreachable=list(top.unreachable),
    )
    if top.file.data.startswith(b"#!"):
        facts.flag(FileFlag.STARTS)
    if b"# /// script" in top.file.data:
        facts.flag(FileFlag.LISTS_DEPENDENCIES)
    for statement in (*top.on_import, *top.as_program):
        facts.uses.append(statement.uses)
        facts.other_names |= statement.binds
    for statement, by in top.placed:
        facts.other_names |= statement.globals
        facts.functions += [function.shifted(by) for function in statement.functions]
        facts.unreachable += [block.shifted(by) for block in statement.unreachable]
        facts.unread_locals += [
            _doubted(local, top).shifted(by) for local in statement.unread_locals
        ]
    return facts


def _refined(outline: Outline, top: TopLevel) -> Outline:
    if outline.has(FileFlag.UNPICKLES) and (top.has_main_guard or outline.has(FileFlag.RUNS)):
        outline = _kept_for_pickles(outline)
    if outline.exports and top.lists_exports and not _reads_exports(top):
        outline = marked(outline, outline.exports.__contains__)
    return outline


def _kept_for_pickles(outline: Outline) -> Outline:
    """A pickle that a script wrote names things in `__main__`, and the reader must have them."""
    reason = "stored objects that the script loads may refer to it"

    def definition(found: Definition) -> Definition:
        named = found.kind is Kind.FUNCTION and not found.private
        return replace(found, hold=reason) if named else found

    def imported(found: Import) -> Import:
        standard = found.module.partition(".")[0] in conventions.STANDARD_MODULES
        named = found.member and not (standard or found.local)
        return replace(found, purpose=found.purpose or reason) if named else found

    definitions, imports = map(definition, outline.definitions), map(imported, outline.imports)
    return replace(outline, definitions=tuple(definitions), imports=tuple(imports))


def _reads_exports(top: TopLevel) -> bool:
    statements = (statement for statement, _ in top.placed if "__all__" not in statement.binds)
    return any(
        path.startswith("__all__") for statement in statements for path in statement.uses.paths
    )


def _definitions(
    drafts: list[DraftDefinition], names: NameQualifier
) -> Iterator[tuple[Definition, Place]]:
    for draft in drafts:
        siblings = frozenset(method.name for method in draft.methods)
        for member in (draft, *draft.methods):
            yield finish(member, names, siblings), member.place


def _imports(top: TopLevel, comments: FileComments) -> Iterator[tuple[Import, Span]]:
    local = [
        (found, name.shifted(by), whole.shifted(by))
        for statement, by in top.placed
        for found, name, whole in statement.imports
    ]
    rules = top.file.language.comments.unused_import_rules
    for found, span, statement in top.imports + local:
        # A pragma on the first line of a statement is about all of its names.
        is_waived = comments.waive(rules, statement.start)
        yield replace(found, purpose=WAIVED) if is_waived else found, span


def _in_type_comments(comments: FileComments) -> Iterator[str]:
    for comment in comments.all:
        if annotation := _TYPE_COMMENT.match(comment.text):
            yield from PATH.findall(annotation[1])


def _doubted(local: UnreadLocal, top: TopLevel) -> UnreadLocal:
    """A value that one of the file's own functions makes may be a resource that its name holds."""
    called, data = {callee.rpartition(".")[2] for callee in local.callees}, top.file.data
    own = (member for draft in top.drafts for member in (draft, *draft.methods))
    is_resource = any(
        conventions.MAKES_RESOURCES.search(data, *draft.place.whole)
        or re.search(rb"weakref|__del__", data)
        for draft in own
        if draft.name in called
    )
    return replace(local, doubt=KEEPS_ALIVE) if is_resource and not local.doubt else local
