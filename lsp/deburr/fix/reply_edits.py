"""Applies the edits in the model's reply, and refuses any outside the code that it may change."""

import posixpath
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from deburr.core.errors import RefusedError
from deburr.core.facts import FunctionMetrics
from deburr.core.source import Source
from deburr.core.span import Edit, Span, apply_edits
from deburr.fix.diff import line_edits
from deburr.fix.quoted_lines import replacement
from deburr.languages.common.editing import rewrite_function
from deburr.languages.registry import language_of, source_language
from deburr.model import excerpts
from deburr.model.excerpts import Lines
from deburr.model.prompt_context import PromptContext
from deburr.model.reply import ReplyEdit, Verb

_MAX_NEW_FILES = 4
_PLAIN_PATH = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*")


def apply_reply(context: PromptContext, changes: Iterable[ReplyEdit]) -> dict[str, Source]:
    sources = context.snapshot.sources
    edits: dict[str, list[Edit]] = defaultdict(list)
    texts: dict[str, Source] = {}
    for verb, subject, blocks in changes:
        if verb is Verb.REWRITE:
            path, function = _function_named(context, subject)
            edits[path] += _rewrite(sources[path], path, function, blocks[0])
        elif verb is Verb.CREATE and subject not in sources:
            texts[subject] = _new_file(context, subject, blocks[0])
        elif verb is not Verb.READ:
            edits[subject] += _edits(context, subject, blocks)
    if len(texts) > _MAX_NEW_FILES:
        raise RefusedError(f"scope: a fix may add at most {_MAX_NEW_FILES} files")
    for path, some in edits.items():
        try:
            data = apply_edits(sources[path].data, set(some))
        except ValueError:
            raise RefusedError(f"two changes to {path} overlap") from None
        if data != sources[path].data:
            texts[path] = replace(sources[path], data=data)
    return texts


def _function_named(context: PromptContext, subject: str) -> tuple[str, FunctionMetrics]:
    path = next((p for p in context.editable if f"{subject} ".startswith(f"{p} ")), None)
    if subject and path is None:
        raise RefusedError(f"scope: {subject} is not among the code that this fix may change")
    name = subject.removeprefix(path or "").strip().removesuffix("()")
    files = [path] if path else list(context.functions)
    for file in files:
        source = context.snapshot.sources[file]
        facts = context.snapshot.facts[file]
        for function in [*context.functions.get(file, ()), *(facts.functions if name else ())]:
            named = not name or f".{function.symbol}".endswith(f".{name}")
            outer = excerpts.function_at(facts, function.place.name.start) or function
            if named and _is_editable(context, file, outer.place.whole, source):
                return file, outer
    wanted = f"function `{name}`" if name else "function"
    raise RefusedError(f"no {wanted} is shown whole to rewrite; use EDIT")


def _is_editable(context: PromptContext, path: str, span: Span, source: Source) -> bool:
    for lines in context.editable[path]:
        start, end = lines.span(source)
        # The blank lines around an excerpt are not shown, and are editable too.
        start, end = len(source.data[:start].rstrip()), end + _blank(source.data[end:])
        if Span(start, end).contains(span):
            return True
    return False


def _blank(data: bytes) -> int:
    return len(data) - len(data.lstrip())


def _rewrite(source: Source, path: str, function: FunctionMetrics, code: str) -> list[Edit]:
    if edits := rewrite_function(source_language(path), source, function.place.name, code):
        return edits
    # The model has seen whole lines, and may or may not repeat the comments above them.
    first, end = excerpts.lines_of(source, excerpts.extent(function))
    top = excerpts.with_preamble(source, excerpts.extent(function)).start
    if " ".join(Lines(top, first).text(source).split()) in " ".join(code.split()):
        first = top
    line = source.line(first)
    if not code.lstrip("\n")[:1].isspace():
        code = textwrap.indent(code, line[: _blank(line)].decode())
    text = code.strip("\n").encode().replace(b"\n", source.newline)
    start = source.line_start(first)
    last = source.line_start(end - 1) + len(source.line(end - 1))
    return [Edit(start, last, text)]


def _edits(context: PromptContext, path: str, blocks: list[str]) -> list[Edit]:
    """`blocks` is either the old and the new lines, or the new text of the whole file."""
    if path not in context.editable:
        raise RefusedError(f"scope: {path} is not among the files that this fix may change")
    source = context.snapshot.sources[path]
    if len(blocks) == 1:
        if context.shown.get(path) != [excerpts.whole(source)]:
            raise RefusedError(f"scope: {path} is not shown whole, so use EDIT or REWRITE")
        span = Span(0, len(source.data))
        text = blocks[0].encode().replace(b"\n", source.newline)
    else:
        places = (context.shown.get(path, []), context.editable[path])
        span, text = replacement(source, path, places, *blocks)
    hunks = line_edits(source.data[slice(*span)], text)
    if not hunks:
        return []
    start = span.start + hunks[0].start
    end = span.start + hunks[-1].end
    if not _is_editable(context, path, Span(start, end), source):
        line = source.line_of(start) + 1
        raise RefusedError(
            f"scope: the change at {path}:{line} reaches code that must stay as it is"
        )
    return [Edit(span.start + hunk.start, span.start + hunk.end, hunk.text) for hunk in hunks]


def _new_file(context: PromptContext, path: str, code: str) -> Source:
    """A new file must be beside or above the editable code, or in one new folder there."""
    language = language_of(path)
    for beside in context.editable:
        folder = beside
        while folder and language and source_language(beside).family == language.family:
            folder = posixpath.dirname(folder)
            inside = f"{folder}/".lstrip("/")
            if path.startswith(inside) and _PLAIN_PATH.fullmatch(path.removeprefix(inside)):
                newline = context.snapshot.sources[beside].newline
                return Source(code.encode().replace(b"\n", newline))
    raise RefusedError(
        f"scope: {path} is not a source file beside or above the code that may change"
    )
