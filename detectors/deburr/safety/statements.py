"""The rules for code inside a function: locals, unreachable statements and rewrites."""

import re
from collections.abc import Iterator

from deburr.core.evidence import Context, Reflection
from deburr.core.facts import Kind, Place, UnreadLocal
from deburr.core.matches import MatchFix
from deburr.core.span import Span
from deburr.core.wording import word_set
from deburr.core.zone import Zone
from deburr.languages.resolver import Origin
from deburr.safety.corpus import first
from deburr.safety.evidence import RemovalSite
from deburr.safety.newly_unused import of_newly_unused

# A function's head, then `return` and perhaps a comment.
_STARTS_WITH_BARE_RETURN = re.compile(
    rb"(?s)(?:(?![:{]\s*\n).)*[:{]\s*\n\s*return;?\s*(?:(?:#|//)[^\n]*\s*)?"
)
# Some languages keep tests in production files.
_ASSERTS = re.compile(rb"\b(?:assert|expect\()")
# Standard methods that change their object and give a value.
_MUTATORS = word_set("pop popleft popitem setdefault next input readline shift unshift push splice")
_COMPUTING_METHODS = word_set("filter map find reduce slice concat split join replace strip trim")
_UPDATES_A_VARIABLE = re.compile(rb"[\w\]] ?(?:[-+*/|]=|\+\+|--\W)")


def of_local(site: RemovalSite, local: UnreadLocal, place: Place) -> Iterator[str]:
    file, function = site.file, site.function_around(place.whole)
    if local.kind is Kind.VARIABLE:
        risk, callee, called = file.inspector.binding(place.name)
        yield risk or (_why_result_matters(site, callee) if callee else "")
        yield _why_call_may_be_needless(site, called) if called else ""
        yield _why_binding_stays(site, local.name, place.name)
    else:
        yield file.inspector.why_impure(place.whole)
    yield local.doubt or site.mentions.of_local(file, local.name, place.name, function)
    yield from of_newly_unused(site, place.whole)
    yield site.evidence.reflections.of_locals(file, function)
    if Reflection.CALLER_LOCALS in site.module.system.reflection_words:
        yield from _read_by_packages(site, local.name, site.words(function))


def _why_binding_stays(site: RemovalSite, name: str, declared: Span) -> str:
    """An unpacked value keeps its name, which would then be set on only some paths."""
    scope = next((m.scope for m in site.file.mentions(name) if m.start == declared.start), None)
    return first(
        f"{site.file.place(one.start)} would still assign it"
        for one in site.mentions.staying(site.file, name)
        if one.context is Context.DECLARATION and one.scope == scope
    )


def _read_by_packages(site: RemovalSite, name: str, words: frozenset[str]) -> Iterator[str]:
    for found in site.evidence.external_users.unknown_imports(site.module):
        if found.name in words:
            yield f"its function uses `{found.module}`, which may read its caller's locals"
    if not site.module.system.query_functions.isdisjoint(words):
        yield site.mentions.in_text(name)


def _why_call_may_be_needless(site: RemovalSite, name: str) -> str:
    """A call is worth keeping as a statement only if it is known to have an effect."""
    corpus = site.evidence.corpus
    # That some statement calls `str` does not show that it has an effect.
    is_built_in = name in site.module.system.builtins or name in _COMPUTING_METHODS
    files = () if is_built_in else corpus.source_files
    for file in (f for f in files if f.language and f.source.has_word(name)):
        bodies = (at.whole for found, at in corpus.definitions(file.path) if found.name == name)
        if file.inspector.calls_for_effect(name) or any(map(file.inspector.has_effect, bodies)):
            return ""
    return "" if name in _MUTATORS else f"the call of `{name}` would stay, and may be needless too"


def _why_result_matters(site: RemovalSite, callee: str) -> str:
    """Dropping the name frees the result sooner. That is harmless only for plain data."""
    corpus, module = site.evidence.corpus, site.module
    functions = [
        (file, spans)
        for file in corpus.source_files
        if file.language is module.language and file.source.has_word(callee)
        if (spans := [at.whole for d, at in corpus.definitions(file.path) if d.name == callee])
    ]
    plain = (file.inspector.returns_plain_data(spans) for file, spans in functions)
    is_outside = any(i.name == callee and not t.loads for i, t in corpus.imports(module))
    if functions and all(plain) and not is_outside:
        return ""
    return f"the name may be what keeps the result of `{callee}` alive"


def of_unreachable(site: RemovalSite, code: Span) -> str:
    if site.module.zone is Zone.TEST or _ASSERTS.search(site.file.source.parsable, *code):
        return "the rest of a test may have been switched off for now"
    function = site.function_around(code)
    if _STARTS_WITH_BARE_RETURN.fullmatch(site.file.source.parsable, function.start, code.start):
        return "a bare `return` may have switched the function off for now"
    if _UPDATES_A_VARIABLE.search(site.file.source.parsable, *code):
        return "it updates a variable, so it may be a step that was meant to run"
    return first(of_newly_unused(site, code))


def of_rewrite(site: RemovalSite, fix: MatchFix) -> str:
    return fix.risk or first(
        f"the fix relies on `{name}`, which may mean something else here"
        for name in fix.relies_on
        if _may_be_rebound(site, name)
    )


def _may_be_rebound(site: RemovalSite, name: str) -> bool:
    module, imports = site.module, site.evidence.corpus.imports(site.module)
    if module.stars and module.system.star_imports_rebind:
        return True
    standard = any(found.name == name and t.origin is Origin.STANDARD for found, t in imports)
    declared = any(one.context is Context.DECLARATION for one in site.file.mentions(name))
    return declared or (module.binds(name) and not standard)
