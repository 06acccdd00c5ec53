"""JavaScript's binder. Its last pass settles what only all of a file's statements can tell."""

import re
from collections.abc import Callable

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import DynamicUse, FileFlag, Import, Kind, Timing, Uses, export_key, label
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.binder import StatementBinder
from deburr.languages.common.comments import FileComments
from deburr.languages.common.facts_builder import FactsBuilder, merged_uses
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.javascript import marks
from deburr.languages.javascript.definitions import JavaScriptReader
from deburr.languages.javascript.expressions import note_text
from deburr.languages.javascript.free_names import note_free_names
from deburr.languages.javascript.loading import inline_import
from deburr.languages.javascript.marks import DEFAULT, GLOBAL, OWN_MODULE
from deburr.languages.javascript.markup import (
    COMPONENTS,
    markup_of,
    members_in_tags,
    names_in_markup,
)
from deburr.languages.javascript.statements import ATTACHED, read_statement
from deburr.languages.non_source import style_sheet

_NOWHERE = Span(0, 0)
_JSX_FACTORIES = frozenset({"React", "h", "jsx", "createElement", "Fragment", "preact", "m"})
_DOC_TYPES = re.compile(r"@\w+\s*\{.*|\{@\w+ [^}]*|@(?:see|extends|augments|jsx\w*) .*|exported .*")
_PRAGMA = re.compile(r"@jsx\w*\s+([\w$]+)")
_DOC_IMPORT = re.compile(r"""(?:\bimport\(|@import\b[^"']{0,500})["']([^"'\n]+)["']""")
_REFERENCE = re.compile(r"""<reference path=["']([^"']+)""")
_NAME = re.compile(r"(?:[^\W\d]|\$)[\w$]*")
_QUOTED = re.compile(r"""["']([^"'\s]+\.\w+)["']""")
_TYPES = (Kind.INTERFACE, Kind.ALIAS, Kind.TYPE, Kind.CLASS)
_MINIFIED_LINE = 500
_RELEASE_BANNER = re.compile(rb"(?i)licen[cs]e|\bv?\d+\.\d+\.\d+|https?://")
_BUNDLER_PRELUDE = re.compile(
    rb"\bvar (?:__(?:defProp|webpack_\w+|awaiter|createBinding) = |define,module,exports;)"
)
_BANNER_BYTES = 600
# A bundle's prelude may follow a whole licence.
_PRELUDE_BYTES = 2500


class JavaScriptBinder(StatementBinder):
    def read_statement(self, file: ParsedFile, facts: FactsBuilder, group: list[Node]) -> None:
        read_statement(JavaScriptReader(file, facts), group[-1])

    def read_file(self, file: ParsedFile, facts: FactsBuilder, comments: FileComments) -> None:
        source = file.source
        _attach_properties(facts)
        _read_documentation(facts, comments)
        if marks.JSX in facts.marks:
            _use_names(facts, _JSX_FACTORIES)
        if is_component := file.language.name in COMPONENTS:
            _read_component(facts, source)
        elif marks.ES_MODULE in facts.marks:
            _mark_types(facts, typed=file.language.name != "javascript")
            exports = (found.key for found, _ in facts.imports if found.public)
            _use_names(
                facts, {k for k in exports if marks.read_off_module(label(k)) in facts.marks}
            )
        elif not facts.marks.isdisjoint((marks.COMMON_JS, marks.LOADS_AS_COMMON_JS)):
            _read_commonjs(facts)
        if facts.marks.isdisjoint((marks.ES_MODULE, marks.LOADS_AS_COMMON_JS)) and not is_component:
            _read_plain_script(facts)
        used = merged_uses([*facts.uses, *(found.uses for found, _ in facts.definitions)])
        free = {path.partition(".")[0] for path in used.paths} - _bound(facts)
        facts.hint(DynamicUse.GLOBAL, free)
        note_free_names(facts, source, free)
        facts.flag(FileFlag.LOOKS_UP_MEMBERS)
        # A bundler names the AMD modules that it joins.
        is_packaged = b"define.amd" in source.data or source.data.count(b'\ndefine("') > 1
        if is_packaged and _RELEASE_BANNER.search(source.data, 0, _BANNER_BYTES):
            facts.flag(FileFlag.COPIED)
        is_minified = len(source.data) > _MINIFIED_LINE * (source.parsable.count(b"\n") + 4)
        if is_minified or _BUNDLER_PRELUDE.search(source.data, 0, _PRELUDE_BYTES):
            facts.flag(FileFlag.GENERATED)


def _bound(facts: FactsBuilder) -> set[str]:
    names = {found.symbol for found, _ in facts.definitions} | facts.other_names
    return names | {found.key for found, _ in facts.imports}


def _mention_names(facts: FactsBuilder, names: frozenset[str] | set[str]) -> set[str]:
    """Keeps alive those that the file binds, without reading their values, and returns them."""
    known = _bound(facts) & names
    facts.uses.append(Uses(tuple(known)))
    return known


def _use_names(facts: FactsBuilder, names: frozenset[str] | set[str]) -> None:
    facts.marks |= _mention_names(facts, names)


def _attach_properties(facts: FactsBuilder) -> None:
    """`Card.displayName = "Card"` is a part of `Card`, if the file made that value."""
    kinds = {found.symbol: found.kind for found, _ in facts.definitions if found.alias != ATTACHED}
    kept = []
    for found, place in facts.definitions:
        if found.alias != ATTACHED:
            kept.append((found, place))
        elif marks.fresh(found.symbol) in facts.marks:
            kept.append((replace(found, kind=kinds[found.symbol], alias=""), place))
        else:
            facts.uses.append(found.uses)
            facts.flag(FileFlag.HAS_EFFECTS)
    facts.definitions = kept


def _read_documentation(facts: FactsBuilder, comments: FileComments) -> None:
    texts = [comment.text for comment in comments.all]
    notes = "\n".join(note for note in texts if note[:2] != "//" or "@" in note)
    typed = " ".join(re.findall(r"@\w+\s*\{\{[^@]*", notes) + _DOC_TYPES.findall(notes))
    # Only a JSX pragma makes the compiler read a name's value.
    _use_names(facts, set(_PRAGMA.findall(notes)))
    _mention_names(facts, set(_NAME.findall(typed)))
    modules = set(_DOC_IMPORT.findall(notes))
    keys = [inline_import(facts, module, _NOWHERE, Timing.NEVER) for module in sorted(modules)]
    facts.uses.append(Uses(tuple(keys)))
    facts.hint(DynamicUse.STRING, _REFERENCE.findall("\n".join(texts[:50])))


def _with_purpose(facts: FactsBuilder, purpose: str, applies: Callable[[Import], bool]) -> None:
    facts.imports = [
        (replace(found, purpose=purpose) if found.public and applies(found) else found, span)
        for found, span in facts.imports
    ]


def _read_component(facts: FactsBuilder, source: Source) -> None:
    markup = markup_of(source)
    names = names_in_markup(markup)
    exports = {found.key for found, _ in facts.imports if found.public}
    stores = {name[1:] for name in facts.marks if name.startswith("$")}
    read_whole = names - _use_members_in_tags(facts, markup)
    _use_names(facts, read_whole | stores | exports | {export_key(DEFAULT)})
    facts.uses.append(Uses(members=tuple(names)))
    facts.other_names.add(export_key(DEFAULT))
    facts.hints.update(style_sheet(source.data.decode()))
    for quoted in _QUOTED.findall(markup):
        note_text(facts, quoted)
    # Its script runs when it is shown, but its styles apply when it is loaded.
    facts.hints.discard((DynamicUse.FLAG, FileFlag.RUNS))
    facts.flag(FileFlag.HAS_EFFECTS)


def _use_members_in_tags(facts: FactsBuilder, markup: str) -> set[str]:
    """Returns the namespace imports of which the markup uses only these members."""
    namespaces = set()
    for found, _ in facts.imports:
        if not found.member and (members := members_in_tags(markup, found.key)):
            facts.uses.append(Uses(tuple(f"{found.key}.{member}" for member in sorted(members))))
            namespaces.add(found.key)
    facts.marks |= namespaces
    return namespaces


def _mark_types(facts: FactsBuilder, *, typed: bool) -> None:
    if not typed:
        return
    named = {
        path.partition(".")[0]
        for found, _ in facts.definitions
        for path in found.uses.paths
        if path.partition(".")[0] != found.symbol.partition(".")[0]
    }
    named.update(path for uses in facts.uses for path in uses.paths)
    types = {found.symbol for found, _ in facts.definitions if found.kind in _TYPES} & named
    _with_purpose(facts, marks.NAMED_IN_DECLARATIONS, lambda found: found.path in types)
    # Whether the compiler drops an import that gives no value depends on the project's options.
    facts.imports = [
        (replace(found, timing=Timing.CONDITIONAL) if _gives_no_value(facts, found) else found, at)
        for found, at in facts.imports
    ]


def _gives_no_value(facts: FactsBuilder, found: Import) -> bool:
    plain = found.timing is Timing.ALWAYS and not (found.public or found.purpose)
    return plain and found.key not in facts.marks


def _read_commonjs(facts: FactsBuilder) -> None:
    # Electron runs such a file from a page too.
    facts.flag(FileFlag.SHARES_NAMES)
    keys = {key for key in _bound(facts) if marks.read_off_this(label(key)) in facts.marks}
    _use_names(facts, {key for key in keys if key != label(key)})
    purpose = "an ES module imports its exports as one object"
    whole = Import(
        DEFAULT, export_key(DEFAULT), OWN_MODULE, "", OWN_MODULE, Timing.NEVER, purpose, public=True
    )
    facts.imports.append((whole, _NOWHERE))
    facts.uses.append(Uses(imports=(whole.key,)))


def _read_plain_script(facts: FactsBuilder) -> None:
    facts.flag(FileFlag.PLAIN_SCRIPT)
    facts.flag(FileFlag.SHARES_NAMES)
    for index, (found, place) in enumerate(facts.definitions):
        # An interface merges with the global one of its name.
        implicit = found.implicit or found.kind is Kind.INTERFACE
        facts.definitions[index] = (
            replace(found, hold=found.hold or GLOBAL, implicit=implicit),
            place,
        )
