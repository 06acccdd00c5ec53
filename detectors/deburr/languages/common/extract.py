"""Source in, facts out: the same steps for every language.

It parses the file, runs the syntax detectors and reads the comments, has the language's binder
resolve the names, and makes the fingerprints. Each step reuses its results for unchanged code.
"""

from collections.abc import Callable, Iterable
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.facts import DynamicUse, FileFacts, FileFlag, Outline, opaque_facts
from deburr.core.matches import SyntaxMatch
from deburr.core.source import Source, content_hash
from deburr.core.span import Span
from deburr.languages.common.comments import Comment, FileComments, comments_in, count_code_lines
from deburr.languages.common.fingerprinting import Fingerprinter
from deburr.languages.common.generic_binder import GenericBinder
from deburr.languages.common.parsed_file import ParsedFile, byte_pattern
from deburr.languages.common.parsing import invalid_syntax, parse, parse_if_valid, why_unusable
from deburr.languages.common.regions import Chunk, Region, chunks_of
from deburr.languages.common.statement_cache import StatementCache
from deburr.languages.spec import Language

Matcher = Callable[[Region], Iterable[SyntaxMatch]]


class _ChunkFacts(Struct):
    comments: list[Comment] = []
    matches: list[SyntaxMatch] = []


class Extractor:
    """For one file. An open document keeps its extractor from one keystroke to the next."""

    def __init__(
        self, language: Language, match: Matcher = lambda region: (), *, gets_findings: bool = True
    ) -> None:
        self._language, self._match, self._gets_findings = language, match, gets_findings
        # The compiler's check reads the whole file, so an editor skips it while the user types.
        self.checks_syntax = gets_findings
        self._previous: ParsedFile | None = None
        self._chunks: StatementCache[_ChunkFacts] = StatementCache()
        self._bind = language.binder() if language.binder else GenericBinder()
        self._fingerprint = Fingerprinter()

    def is_broken(self, source: Source) -> bool:
        """Whether a mere parse shows a syntax error. Some grammars also fail on valid code."""
        if not self._language.has_graph:
            return False
        valid = parse_if_valid(self._language, source, self._previous)
        self._previous = valid or self._previous
        return valid is None

    def __call__(self, source: Source) -> FileFacts:
        if byte_pattern(self._language.grammar.foreign).search(source.data):
            return FileFacts(unparsed=(Span(0, len(source.data)),))
        file = self._previous = parse(self._language, source, self._previous)
        file.gets_findings = self._gets_findings
        error = invalid_syntax(file) if self.checks_syntax else None
        line = source.line_of(error.start) + 1 if error else 0
        problem = f"syntax error at line {line}" if error else why_unusable(file)
        read = self._read_chunks(file, match=not problem)
        comments = FileComments(file, read.comments)
        try:
            facts = self._bind(file, comments)
        except RecursionError:
            return opaque_facts(source.words, "nested too deeply")
        facts = _with_comments(facts, comments)
        # Half-typed code gets fingerprints too, so that its copies elsewhere keep their findings.
        facts = replace(
            facts,
            code_lines=count_code_lines(file.language, source.data),
            fingerprints=self._fingerprint(file, facts),
            is_partial=not file.gets_findings,
        )
        if problem:
            outline = replace(facts.outline, words=source.words)
            outline = _flagged(outline, FileFlag.INVALID) if error else outline
            return replace(facts, outline=outline, problem=problem, invalid_syntax=error)
        matches = tuple(match for match in read.matches if file.is_parsed(match.span))
        if members := frozenset(f"{m.kind} {m.symbol}" for m in matches if m.declares_member):
            hints = {**facts.outline.hints, DynamicUse.DECLARED_MEMBER: members}
            facts = replace(facts, outline=replace(facts.outline, hints=hints))
        return _without_secrets(replace(facts, matches=matches, unparsed=file.unparsed), source)

    def _read_chunks(self, file: ParsedFile, *, match: bool) -> _ChunkFacts:
        self._chunks.start_pass(has_error=file.root.has_error or not match)
        found = [(one, self._chunks.get(_key(file, one), one.start)) for one in chunks_of(file)]
        whole = _ChunkFacts()
        for is_known, group in groupby(found, lambda pair: pair[1] is not None):
            chunks, known = zip(*group, strict=True)
            if not is_known:
                region = Region(file, list(chunks))
                known = tuple((facts, 0) for facts in self._read_region(region, match=match))
            for facts, by in known:
                whole.comments += [comment.shifted(by) for comment in facts.comments]
                whole.matches += [one.shifted(by) for one in facts.matches]
        return whole

    def _read_region(self, region: Region, *, match: bool) -> list[_ChunkFacts]:
        file, by_chunk = region.file, [_ChunkFacts() for _ in region.chunks]
        file.index(region.span)
        for comment in comments_in(file, region.span):
            by_chunk[region.chunk_index(comment.span.start)].comments.append(comment)
        matches = dict.fromkeys(self._match(region)) if match else {}
        for one in sorted(matches, key=lambda one: (one.span, one.detector, one.kind)):
            by_chunk[region.chunk_index(one.span.start)].matches.append(one)
        for chunk, facts in zip(region.chunks, by_chunk, strict=True):
            self._chunks.put(_key(file, chunk), chunk.start, facts)
        return by_chunk


def _key(file: ParsedFile, chunk: Chunk) -> tuple[object, ...]:
    texts = file.data[chunk.start : chunk.end], file.parsed_text[chunk.start : chunk.end]
    return file.language, file.is_minified, chunk.start == 0, chunk.context, *texts


def _with_comments(facts: FileFacts, comments: FileComments) -> FileFacts:
    hints = dict(facts.outline.hints)
    if comments.code_words:
        hints[DynamicUse.COMMENTED] = comments.code_words
    outline = replace(facts.outline, hints=hints)
    if comments.say_generated():
        outline = _flagged(outline, FileFlag.GENERATED)
    places = [*facts.definition_places, *(function.place for function in facts.functions)]
    suppressions = tuple(comments.suppressions(places))
    return replace(facts, outline=outline, suppressions=suppressions)


def _flagged(outline: Outline, flag: FileFlag) -> Outline:
    flags = outline.hinted(DynamicUse.FLAG) | {flag}
    return replace(outline, hints={**outline.hints, DynamicUse.FLAG: flags})


def _without_secrets(facts: FileFacts, source: Source) -> FileFacts:
    """Facts are cached on disk, and their strings may be shown."""
    secrets = {source.data[slice(*one.span)].decode() for one in facts.matches if one.secret}
    if not secrets:
        return facts

    def is_clean(text: str) -> bool:
        return not any(secret in text for secret in secrets)

    hints = {hint: frozenset(filter(is_clean, some)) for hint, some in facts.outline.hints.items()}
    functions = tuple(
        one
        if is_clean(one.signature)
        else replace(one, signature=content_hash(one.signature.encode()))
        for one in facts.functions
    )
    return replace(facts, outline=replace(facts.outline, hints=hints), functions=functions)
