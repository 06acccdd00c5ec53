"""What a file says about the names that it reads without binding, and the globals that it makes."""

import re

from deburr.core.facts import DynamicUse
from deburr.core.source import Source, words_in
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.javascript.globals import is_global
from deburr.languages.non_source import declared_globals

# One for each word, since `re` is quick only to find a fixed start.
_ASSIGNED = [
    re.compile(rf"{word}(?<!\w{word})(?: as \w+\))?\.(\w+)\s*(?:\|\||\?\?)?=(?!=)")
    for word in ("window", "global", "globalThis", "self")
]
_DECLARED = re.compile(r"\b(?:var|let|const|function|class|namespace|enum)\s+(\w+)")
_LISTED = re.compile(r"/\*\s*globals?\s([^*]*)")
_ALL_MEANT = re.compile(r"eslint-disable\s*\*/|no-undef|@ts-nocheck|eslint-env|@flow")
# A test for the name, a label, a declaration that only TypeScript has, or Svelte's reactive one.
_EXCUSED = re.compile(
    r"(?:typeof|break|continue|enum|interface|namespace|declare \w+|var|using|function\*?)"
    r" +\w+(?!\w|\.)"
    r"|@ts-(?:ignore|expect-error).*\n.*|enum \w+\s*\{[^}]*"
    r"|\$:\s*(?:\w+|\(?[{\[][^=;]*)\s*=(?!=)|\{#snippet\s+\w+"
    # The grammar takes this key of a mapped type for a value.
    r"|\[type in "
)


def note_free_names(facts: FactsBuilder, source: Source, free: set[str]) -> None:
    code = source.parsable.decode()
    for assigned in _ASSIGNED:
        facts.hint(DynamicUse.INJECTED, assigned.findall(code))
    facts.hint(DynamicUse.INJECTED, _DECLARED.findall(code.partition("declare global")[2]))
    facts.hint(DynamicUse.INJECTED, declared_globals(code))
    # A name that is never read as a value is a type, and types have scopes of their own.
    suspects = {name for name in free & facts.marks if not is_global(name)}
    facts.hint(DynamicUse.IMPLICIT_NAME, free - facts.marks)
    if suspects:
        listed = suspects if _ALL_MEANT.search(code) else words_in(" ".join(_LISTED.findall(code)))
        excused = words_in(" ".join(_EXCUSED.findall(code)))
        facts.hint(DynamicUse.IMPLICIT_NAME, suspects & (listed | excused))
