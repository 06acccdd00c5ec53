"""Part of the honesty gate: the calls, strings, errors and parameter uses that a fix drops."""

import re
from collections.abc import Iterator

from deburr.core.facts import FunctionMetrics
from deburr.fix.gates.change import CodeChange, texts
from deburr.fix.gates.known_calls import DRASTIC, INTERCHANGEABLE, normalized
from deburr.fix.gates.versions import FileVersion
from deburr.languages.common.elements import ElementKind
from deburr.rules.detector import Loss

# Format placeholders, which differ between formatting styles, and escapes.
_FILLER = re.compile(r"%(?:\(\w+\))?[-+#0-9.]*[a-zA-Z]|\$?\{[\w.:!?<>#,]*\}|\\[nrt]")
# The text after the name of a function with an empty body, once whitespace is removed.
_EMPTY = re.compile(
    rb"[^(){}]*+\((?:[^()]|\([^()]*+\))*\)(?:[^(){}]*?[:{])?"
    rb"(?:pass|\.\.\.|return(?:None|null|nil|undefined)?)?;?(?:\}|end)?;?"
)
_LONGEST_EMPTY = 1000
_WORD = re.compile(r"\w+")
_LONGEST_QUOTE = 60


def lost_behaviour(change: CodeChange) -> Iterator[str]:
    for old, new in change.files:
        for pair in _rewritten(old, new):
            yield from _of_function(change, old, new, *pair)
    if change.proposal.task:
        return
    for loss, lost in [(Loss.ERRORS, _errors), (Loss.CALLS, _calls), (Loss.STRINGS, _strings)]:
        if loss not in change.may_lose:
            yield from lost(change)
    known = {name for old, _ in change.files for name in texts(old.items, ElementKind.CALL)}
    known.update(
        f.symbol.rpartition(".")[2] for _, new in change.files for f in new.facts.functions
    )
    for name in sorted(texts(change.written, ElementKind.CALL) - known):
        if normalized(name) in DRASTIC:
            yield f"the fix adds a call of `{name}`, which no refactoring needs"


def _rewritten(
    old: FileVersion, new: FileVersion
) -> Iterator[tuple[FunctionMetrics, FunctionMetrics]]:
    def by_name(version: FileVersion) -> dict[tuple[str, int], FunctionMetrics]:
        """Overloads pair up in their order."""
        found: dict[tuple[str, int], FunctionMetrics] = {}
        for function in sorted(version.facts.functions, key=lambda one: one.place.whole):
            number = next(n for n in range(len(found) + 1) if (function.symbol, n) not in found)
            found[function.symbol, number] = function
        return found

    defined = {definition.symbol for definition in old.facts.outline.definitions}
    now = by_name(new)
    for key, was in by_name(old).items():
        same = now.get(key) if was.symbol in defined else None
        if same and old.text(was.place.whole) != new.text(same.place.whole):
            yield was, same


def _of_function(
    change: CodeChange,
    old: FileVersion,
    new: FileVersion,
    was: FunctionMetrics,
    now: FunctionMetrics,
) -> Iterator[str]:
    (_, used) = old.parameters(was)
    (kept, still_used) = new.parameters(now)
    if change.proposal.task:
        if used & kept and not still_used:
            yield f"`{was.symbol}` would become a stub that uses none of its parameters"
    elif Loss.PARAMETER_USES not in change.may_lose:
        for name in sorted(used & kept - still_used):
            yield f"`{was.symbol}` would no longer use its parameter `{name}`"
    if _is_empty(new, now) and not _is_empty(old, was):
        yield f"`{was.symbol}` would become an empty stub"


def _is_empty(version: FileVersion, function: FunctionMetrics) -> bool:
    text = b"".join(version.bare[function.place.name.end : function.place.whole.end].split())
    return len(text) <= _LONGEST_EMPTY and bool(_EMPTY.fullmatch(text))


def _errors(change: CodeChange) -> Iterator[str]:
    raised = texts(change.after, ElementKind.ERROR)
    named = texts(change.after, ElementKind.NAME)
    for name in sorted(texts(change.before, ElementKind.ERROR) - raised - change.gone_names):
        if not name and not raised:
            yield "the code would no longer raise the error that it passed on"
        elif name and not ("" in raised and name in named):
            yield f"the code would no longer raise `{name}`"


def _calls(change: CodeChange) -> Iterator[str]:
    """A function that is still named, in a table for instance, may still be called."""
    kept = (
        texts(change.after, ElementKind.NAME)
        | texts(change.after, ElementKind.CALL)
        | change.gone_names
    )
    inner = {f.symbol.rpartition(".")[2] for old, _ in change.files for f in old.facts.functions}
    inner -= {f.symbol.rpartition(".")[2] for _, new in change.files for f in new.facts.functions}
    for name in sorted(texts(change.before, ElementKind.CALL) - kept - inner):
        if normalized(name) not in INTERCHANGEABLE:
            yield f"the code would no longer call `{name}`"


def _words(text: str) -> set[str]:
    return set(_WORD.findall(_FILLER.sub(" ", text)))


def _strings(change: CodeChange) -> Iterator[str]:
    """Compares strings by their words, so that a fix may split, join or reformat them."""
    strings = texts(change.after, ElementKind.STRING)
    # A key may become a field or a keyword argument.
    kept = (
        texts(change.after, ElementKind.NAME) - texts(change.before, ElementKind.NAME)
        | change.gone_names
    )
    # A name leaves the export list together with its definition or import.
    for old, new in change.files:
        kept |= (old.facts.outline.exports or set()) - (new.facts.outline.exports or set())
    kept.update(*(_words(text) | set(_WORD.findall(text)) for text in strings))
    for text in dict.fromkeys(
        item.text for item in change.before if item.kind is ElementKind.STRING
    ):
        words = _words(text)
        signs = _FILLER.sub("", text).strip()
        if not words <= kept or (signs and not words and not _has_signs(signs, strings)):
            yield f"the code would lose the string `{_quoted(text)}`"


def _has_signs(signs: str, strings: set[str]) -> bool:
    return set(signs) - set(" \\'\"") <= set("".join(strings))


def _quoted(text: str) -> str:
    """Shortens at a word boundary, since half of a secret would escape masking."""
    words = text.strip().split("\n")[0].split(" ")
    count = next((n for n in range(len(words)) if len(" ".join(words[:n])) > _LONGEST_QUOTE), None)
    return " ".join(words) if count is None else " ".join(words[:count]) + " …"
