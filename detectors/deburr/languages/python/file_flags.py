"""What can be said of a file only once all of it has been read."""

import re
from collections.abc import Iterator

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, Kind
from deburr.languages.python import conventions
from deburr.languages.python.definitions import DraftDefinition, NameQualifier
from deburr.languages.python.probes import loads_only_listed_modules
from deburr.languages.python.toplevel import TopLevel

_TEST_PACKAGES = frozenset({"pytest", "unittest"})
_INSTALLED_BY_GETTEXT = ("_", "gettext", "ngettext", "pgettext", "npgettext")
_LOADS_ANY = (DynamicUse.FLAG, FileFlag.LOADS_ANY_MODULE)
_PROGRAM = frozenset({"main", "run"})
# A Django settings module may have any name, and may be split over several.
_SETTINGS = frozenset({"INSTALLED_APPS", "ROOT_URLCONF", "DATABASES", "ALLOWED_HOSTS"})
# As Django's `startapp` wrote it.
_UNTOUCHED_STUB = re.compile(rb"from django\.\w+ import \w+\s+# \w+ your \w+ here\.\s*")


def file_hints(top: TopLevel, names: NameQualifier) -> Iterator[tuple[DynamicUse, str]]:
    hints = _of_statements(top)
    yield from hints.difference(
        [pair for pair in hints if pair[0] is DynamicUse.PASSED_OUT and _is_idle(pair[1], names)]
    )
    imports = top.imports + [found for facts, _ in top.placed for found in facts.imports]
    packages = {found.module.partition(".")[0] for found, _, _ in imports}
    yield from (
        (DynamicUse.MODULE_LAYOUT, name) for name in packages & conventions.TELLING_PACKAGES
    )
    hooks = filter(conventions.is_hook, (draft.symbol for draft in top.drafts))
    yield from ((DynamicUse.MODULE_LAYOUT, name) for name in hooks)
    yield from ((DynamicUse.FLAG, flag) for flag in _flags(top, names, packages))
    yield from ((DynamicUse.LAUNCHED, path) for path in _scripts_run(top, names, hints))
    yield from _of_definitions(top)
    yield from _injected(top)
    for member in {found.member for found, _, _ in imports if found.module == "__main__"}:
        yield (DynamicUse.WORD, member) if member else (DynamicUse.FLAG, FileFlag.LOADS_ANY_MODULE)


def _of_statements(top: TopLevel) -> set[tuple[DynamicUse, str]]:
    hints = set().union(*(facts.hints for facts, _ in top.placed))
    if _LOADS_ANY in hints and loads_only_listed_modules(top.file):
        hints.remove(_LOADS_ANY)
    return hints


def _of_definitions(top: TopLevel) -> Iterator[tuple[DynamicUse, str]]:
    if top.computes_exports or any(draft.symbol in _SETTINGS for draft in top.drafts):
        yield DynamicUse.INSPECTED, EVERYTHING
    for draft in top.drafts:
        yield from ((DynamicUse.MEMBER, name) for name in _promised_members(draft))
        yield from ((DynamicUse.IMPLICIT_NAME, name) for name in _read_in_class(draft))


def _is_idle(handover: str, names: NameQualifier) -> bool:
    callee = handover.partition(" ")[0]
    return conventions.is_passive_call(names.qualify(callee))


def _read_in_class(draft: DraftDefinition) -> set[str]:
    """A class's body can read what it binds."""
    if draft.kind is not Kind.CLASS:
        return set()
    statements = [facts for member in (draft, *draft.methods) for facts in member.statements]
    bound = set().union(*(facts.binds for facts in statements))
    return {name for facts in statements for name in facts.outer_reads & bound}


def _injected(top: TopLevel) -> Iterator[tuple[DynamicUse, str]]:
    if b"gettext" in top.file.data and b"install(" in top.file.data:
        yield from ((DynamicUse.INJECTED, name) for name in _INSTALLED_BY_GETTEXT)
    if any(found.module == "builtins" for found, _, _ in top.imports):
        paths = (path for facts, _ in top.placed for path in facts.uses.paths)
        yield from (
            (DynamicUse.INJECTED, path[9:]) for path in paths if path.startswith("builtins.")
        )


def _promised_members(draft: DraftDefinition) -> Iterator[str]:
    # A class meets a protocol by having its methods, whether or not anything calls them.
    if any(base.endswith("Protocol") for base in draft.bases):
        yield from (method.name for method in draft.methods)
    # A schema or a serializer reads its fields, by name, off the object that it is given.
    is_enum = any(base.endswith("Enum") for base in draft.bases)
    for facts in draft.statements if draft.bases and not is_enum else ():
        yield from facts.binds


def _scripts_run(
    top: TopLevel, names: NameQualifier, hints: set[tuple[DynamicUse, str]]
) -> list[str]:
    """A path is seldom in the call itself, so a file that runs any runs all that it names."""
    scripts = [text for hint, text in hints if hint is DynamicUse.STRING and text.endswith(".py")]
    paths = (path for facts, _ in top.placed for path in facts.uses.paths) if scripts else ()
    return scripts if any(conventions.RUNNER.fullmatch(names.qualify(p)) for p in paths) else []


def _flags(top: TopLevel, names: NameQualifier, packages: set[str]) -> Iterator[FileFlag]:
    variables = [draft.statements[0] for draft in top.drafts if draft.kind is Kind.VARIABLE]
    calls = names.impure_calls(variables + top.on_import)
    if _is_called_by_host(top, packages) or any(map(conventions.makes_application, calls)):
        yield FileFlag.STARTS
    elif top.has_main_guard:
        yield from (FileFlag.STARTS, FileFlag.SCRIPT)
    if _is_script(top, names, calls) or (packages & _TEST_PACKAGES and _has_tests(top)):
        yield FileFlag.RUNS
    if calls or _writes_outward(top) or any(_is_seen_outside(d, names) for d in top.drafts):
        yield FileFlag.HAS_EFFECTS
    if _loads_any_module(top, packages):
        yield FileFlag.LOADS_ANY_MODULE
    if _UNTOUCHED_STUB.fullmatch(top.file.data):
        yield FileFlag.GENERATED


def _loads_any_module(top: TopLevel, packages: set[str]) -> bool:
    # Many functions are called `locate`, and only pydoc's loads a module.
    if "pydoc" in packages and top.file.source.has_word("locate"):
        return True
    return not all(top.script_paths.get(name) for p, _ in top.placed for name in p.loaded_paths)


def _is_called_by_host(top: TopLevel, packages: set[str]) -> bool:
    handles = any(draft.handles_events for draft in top.drafts)
    return handles or conventions.has_factory(packages, {draft.symbol for draft in top.drafts})


def _is_script(top: TopLevel, names: NameQualifier, calls: list[str]) -> bool:
    bare = map(names.qualify, top.bare_calls)
    starts = any(call == "asyncio.run" or call.removeprefix("?") in _PROGRAM for call in calls)
    return starts or not all(map(conventions.SET_UP_CALL.fullmatch, bare))


def _has_tests(top: TopLevel) -> bool:
    """A runner can be told to collect a file of any name."""
    members = (member for draft in top.drafts for member in (draft, *draft.methods))
    return any(member.name.startswith("test_") for member in members)


def _writes_outward(top: TopLevel) -> bool:
    """Whether loading sets an attribute or item of anything that the file did not make itself."""
    own = {
        draft.symbol
        for draft in top.drafts
        if draft.kind is not Kind.VARIABLE or not draft.statements[0].uses.paths
    }
    statements = top.on_import + [facts for draft in top.drafts for facts in draft.statements]
    return any(facts.eager_writes - own for facts in statements)


def _is_seen_outside(draft: DraftDefinition, names: NameQualifier) -> bool:
    """Whether a decorator, or a base from another file, may learn of the definition."""
    bases = [names.qualify(base) for base in draft.bases]
    return names.acts_on_load(draft) or any(
        conventions.outside_base(base).registers for base in bases if base[0] != "?" or base == "?"
    )
