"""Chooses the code that the fixer needs for some findings. Each detector says what that is."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from deburr.core.facts import FunctionMetrics, Kind, Place
from deburr.core.finding import Finding, Related
from deburr.core.source import words_in
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.languages.registry import source_language
from deburr.model import excerpts
from deburr.model.excerpts import Lines
from deburr.model.folds import folder_for, shared_lines, stripped
from deburr.model.prompt_context import DEFAULT_CONTEXT_BYTES, PromptContext
from deburr.model.tools import may_be_sent
from deburr.model.work import allowed_losses, contexts_of
from deburr.rules.detector import Context, Loss
from deburr.workspace.snapshot import Snapshot

_SMALL_FILE_BYTES = 1500
_MOST_USED_DEFINITIONS, _MOST_TESTED_DEFINITIONS = 6, 3
# In lines.
_LONGEST_USED, _LONGEST_TESTED, _AROUND_A_PLACE = 15, 60, 8


class _Site(NamedTuple):
    """A finding's place, or a related one."""

    path: str
    span: Span
    # The outermost function there, and the innermost.
    function: FunctionMetrics | None
    inner: FunctionMetrics | None


def context_for_findings(
    snapshot: Snapshot,
    findings: Sequence[Finding],
    max_bytes: int = DEFAULT_CONTEXT_BYTES,
    *,
    folds: bool = True,
) -> PromptContext:
    context = PromptContext(snapshot, findings, max_bytes)
    _Chooser(context, findings).choose(folds=folds)
    return context


def _sites(snapshot: Snapshot, findings: Sequence[Finding]) -> Iterator[_Site]:
    places: list[Finding | Related] = [*findings, *(to for one in findings for to in one.related)]
    for place in places:
        if may_be_sent(snapshot, place.file):
            source, facts = snapshot.sources[place.file], snapshot.facts[place.file]
            start = source.offset(place.line, place.column)
            span = Span(start, max(source.offset(place.end_line, place.end_column), start + 1))
            around = excerpts.functions_at(facts, start)
            yield _Site(place.file, span, *(around[0], around[-1]) if around else (None, None))


class _Chooser:
    def __init__(self, context: PromptContext, findings: Sequence[Finding]) -> None:
        self._context, self._snapshot, self._findings = context, context.snapshot, findings
        self._wanted = contexts_of(findings)
        self._sites = list(dict.fromkeys(_sites(self._snapshot, findings)))

    def choose(self, *, folds: bool) -> None:
        context = self._context
        if folds:
            self._fold()
        for number, site in enumerate(self._sites):
            # A fifth is kept for the imports and the callers.
            share = context.bytes_left * 4 // 5 // min(len(self._sites) - number, 3)
            if site.function:
                self._add_function(site, site.function, share)
            else:
                self._add_top_level(site, share)
        for path in list(context.shown):
            context.add_imports(path, editable=True, briefly=folds and path in context.functions)
        for path, name, is_function in list(self._changing_names()):
            self._add_callers(path, name, is_function=is_function)
        for path in list(context.functions):
            self._add_used_definitions(path)
        if Context.TESTED_CODE in self._wanted:
            self._add_tested_code()

    # Folding.

    def _fold(self) -> None:
        snapshot, folds = self._snapshot, self._context.folds
        if Context.TESTED_CODE in self._wanted:
            return
        if Context.FILE in self._wanted:
            for path in dict.fromkeys(finding.file for finding in self._findings):
                folds.fold(path, Span(0, len(snapshot.sources[path].data)), [])
            return
        kept = [(site.path, span) for site in self._sites for span in self._kept(site)]
        if Context.COPIES in self._wanted:
            kept += self._fold_copies()
        for site in self._sites:
            if site.function:
                here = [span for path, span in kept if path == site.path]
                may_move = len({one.path for one in self._sites}) > 1
                folds.fold(site.path, site.function.place.whole, here, may_move=may_move)

    def _kept(self, site: _Site) -> Iterator[Span]:
        source = self._snapshot.sources[site.path]
        yield site.span
        if site.inner:
            start = site.inner.place.whole.start
            yield Span(start, start + site.inner.head_size + 1)
        if site.inner and Context.BRANCHES in self._wanted:
            yield from folder_for(site.path, source).branches_of(site.inner.place.whole)
        for name in {finding.symbol.rpartition(".")[2] for finding in self._findings}:
            yield from (Span(at, at + 1) for at in excerpts.offsets_of(source, name))

    def _fold_copies(self) -> list[tuple[str, Span]]:
        """Returns the lines that differ, which must stay in view."""
        sources = self._snapshot.sources
        copies = [
            (site.path, excerpts.lines_of(sources[site.path], excerpts.extent(site.inner)))
            for site in self._sites
            if site.inner
        ]
        if not copies:
            return []
        (path, lines), *others = dict.fromkeys(copies)
        first = stripped(sources[path], lines)
        kept: list[tuple[str, Span]] = []
        for other_path, other in others:
            self._context.folds.fold_copy(other_path, other, first)
            shared = list(shared_lines(first, sources[other_path], other))
            here = set(range(*lines)) - {lines.start + at for run, _ in shared for at in run}
            there = set(range(*other)) - {at for _, run in shared for at in range(*run)}
            for file, numbers in ((path, here), (other_path, there)):
                kept += ((file, Lines(at, at + 1).span(sources[file])) for at in numbers)
        return kept

    # The findings' own code.

    def _add_function(self, site: _Site, function: FunctionMetrics, share: int) -> None:
        context, path, source = self._context, site.path, self._snapshot.sources[site.path]
        lines = excerpts.with_preamble(source, excerpts.extent(function))
        part = context.show_some(path, lines, source.line_of(site.span.start), share)
        header = Lines(lines.start, source.line_of(function.place.name.end) + 1)
        for some in (part, header):
            if context.show(path, some):
                context.allow(path, some)
        if part.end < lines.end:
            context.unshown[path] = Lines(part.end, lines.end)
        if function not in context.functions[path]:
            context.functions[path].append(function)

    def _add_top_level(self, site: _Site, share: int) -> None:
        """All of the file may change, though only a part of it is shown."""
        context, path, source = self._context, site.path, self._snapshot.sources[site.path]
        lines, line = excerpts.whole(source), source.line_of(site.span.start)
        if Context.FILE not in self._wanted and len(source.data) > _SMALL_FILE_BYTES:
            lines = Lines(max(line - _AROUND_A_PLACE, 0), min(line + _AROUND_A_PLACE, lines.end))
        context.show_some(path, lines, line, share)
        if path in context.shown:
            context.allow(path, excerpts.whole(source))
            context.outlined.add(path)
            self._add_imported(site)

    def _add_imported(self, site: _Site) -> None:
        """For a finding at an import: the uses of its names, and the module that it names."""
        context, snapshot = self._context, self._snapshot
        source, facts = snapshot.sources[site.path], snapshot.facts[site.path]
        imports = list(zip(facts.outline.imports, facts.import_spans, strict=True))
        modules = {one.module for one, span in imports if span.start == site.span.start}
        links = snapshot.graph.links.get(site.path)
        for (found, _), target in zip(imports, links.targets if links else (), strict=False):
            if found.module not in modules:
                continue
            for lines in excerpts.mentions(source, found.name):
                context.show(site.path, lines)
            for path in (one for one in target.meant if may_be_sent(snapshot, one)):
                context.outlined.add(path)
                self._show_definitions(path, {found.member}, _LONGEST_USED)
                # A definition may lack only its `export`.
                for name, place in excerpts.definitions(snapshot.facts[path]):
                    if name == found.member and not target.values:
                        context.allow(path, excerpts.lines_of(snapshot.sources[path], place.whole))

    # The code around it.

    def _changing_names(self) -> Iterator[tuple[str, str, bool]]:
        """The path and name of each thing that will change, and whether it is a function."""
        context, facts = self._context, self._snapshot.facts
        for path, functions in context.functions.items():
            defined = dict(excerpts.definitions(facts[path]))
            names = (function.symbol.rpartition(".")[2] for function in functions)
            yield from ((path, name, True) for name in names if name in defined)
        for finding in self._findings:
            path, name = finding.file, finding.symbol.rpartition(".")[2]
            if path in context.shown and path not in context.functions:
                is_defined = name in dict(excerpts.definitions(facts[path]))
                yield (
                    path,
                    name if is_defined else self._snapshot.graph.modules[path].module_name,
                    False,
                )

    def _add_callers(self, path: str, name: str, *, is_function: bool) -> None:
        """They may change if the function is private, or the fix renames or moves code."""
        context, snapshot = self._context, self._snapshot
        moves = Loss.NAMES in allowed_losses(self._findings)
        if is_function and not moves and name[0] != "_":
            return
        # A copy can stay as a call of the shared code.
        is_shown = (moves and Context.COPIES not in self._wanted) or self._has_many_parameters()
        for user in _users(snapshot, path, name):
            for lines in excerpts.mentions(snapshot.sources[user], name):
                if not is_shown or context.show(user, lines):
                    context.allow(user, lines)
            if is_shown and user in context.shown:
                context.add_imports(user, editable=True, briefly=user in context.lists_imports)
            elif user in context.editable:
                for lines in excerpts.head(snapshot.sources[user], snapshot.facts[user]):
                    context.allow(user, lines)

    def _has_many_parameters(self) -> bool:
        config = self._snapshot.resolved_config
        return any(
            site.inner and site.inner.parameters > config.for_file(site.path).thresholds.parameters
            for site in self._sites
        )

    def _words_shown(self, path: str) -> frozenset[str]:
        source = self._snapshot.sources[path]
        shown = (
            excerpts.lines_of(source, one.place.whole) for one in self._context.functions[path]
        )
        return words_in(" ".join(self._context.folds.text(path, lines) for lines in shown))

    def _add_used_definitions(self, path: str) -> None:
        """A type or a constant says what the function works on. Of a function, the name will do."""
        definitions = self._snapshot.facts[path].outline.definitions
        data = {one.name for one in definitions if one.kind not in (Kind.FUNCTION, Kind.METHOD)}
        is_test = Context.TESTED_CODE in self._wanted
        names = self._words_shown(path) if is_test else self._words_shown(path) & data
        self._show_definitions(path, names, _LONGEST_USED)

    def _show_definitions(self, path: str, names: frozenset[str] | set[str], longest: int) -> None:
        definitions = excerpts.definitions(self._snapshot.facts[path])
        used = (place for name, place in definitions if name in names and place.lines <= longest)
        for place in islice(used, _MOST_USED_DEFINITIONS):
            self._context.show(path, excerpts.lines_of(self._snapshot.sources[path], place.whole))

    def _add_tested_code(self) -> None:
        for path, place in islice(self._tested_definitions(), _MOST_TESTED_DEFINITIONS):
            start, end = excerpts.lines_of(self._snapshot.sources[path], place.whole)
            self._context.show(path, Lines(start, min(end, start + _LONGEST_TESTED)))

    def _tested_definitions(self) -> Iterator[tuple[str, Place]]:
        """Those of the production files that the test imports. Functions come before classes."""
        snapshot, found = self._snapshot, []
        for test in list(self._context.functions):
            words, links = self._words_shown(test), snapshot.graph.links.get(test)
            for path in sorted(links.files if links else ()):
                if snapshot.zone(path) is Zone.PRODUCTION and may_be_sent(snapshot, path):
                    facts = snapshot.facts[path]
                    places = zip(facts.outline.definitions, facts.definition_places, strict=True)
                    found += [
                        (one.kind is Kind.CLASS, path, at)
                        for one, at in places
                        if one.name in words
                    ]
        return ((path, place) for _, path, place in sorted(found, key=lambda one: one[0]))


def _users(snapshot: Snapshot, path: str, name: str) -> list[str]:
    language = source_language(path)
    # A method is called on values of unknown type, in files that need not import its class.
    methods = {d.name for d in snapshot.facts[path].outline.definitions if d.owner}
    linked = language.has_graph and name not in methods
    users = [
        other
        for other, module in snapshot.graph.modules.items()
        if module.language.family == language.family
        and name.encode() in snapshot.sources[other].data
        and (other == path or not linked or path in snapshot.graph.links[other].files)
        and may_be_sent(snapshot, other)
    ]
    return sorted(users, key=lambda user: (user != path, snapshot.zone(user), user))
