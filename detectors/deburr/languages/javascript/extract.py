"""The last pass over a file: what only all of its statements together can tell."""

import re
from collections.abc import Callable

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import DynamicUse, FileFlag, Import, Kind, Timing, Uses, export_key, label
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.comments import Comments
from deburr.languages.common.extract import BraceExtractor
from deburr.languages.common.nodes import text
from deburr.languages.common.sheet import Sheet, merged_uses
from deburr.languages.javascript import dialects, marks
from deburr.languages.javascript.definitions import Reader
from deburr.languages.javascript.expressions import note_text
from deburr.languages.javascript.free_names import note_free_names
from deburr.languages.javascript.loading import inline_import
from deburr.languages.javascript.marks import DEFAULT, GLOBAL, OWN_MODULE
from deburr.languages.javascript.markup import markup_of, names_in_markup
from deburr.languages.javascript.statements import ATTACHED, read_statement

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


class ScriptExtractor(BraceExtractor):
    def read_statement(self, sheet: Sheet, group: list[Node]) -> None:
        read_statement(Reader(self.dialect, sheet), group[-1])

    def read_file(self, sheet: Sheet, source: Source, comments: Comments) -> None:
        _attach_properties(sheet)
        _read_documentation(sheet, comments)
        if marks.JSX in sheet.marks:
            _use_names(sheet, _JSX_FACTORIES)
        if is_component := self.dialect is dialects.COMPONENT:
            _read_component(sheet, source)
        elif marks.ES_MODULE in sheet.marks:
            _mark_types(sheet, typed=self.dialect is not dialects.JAVASCRIPT)
        elif not sheet.marks.isdisjoint((marks.COMMON_JS, marks.LOADS_AS_COMMON_JS)):
            _read_commonjs(sheet)
        if sheet.marks.isdisjoint((marks.ES_MODULE, marks.LOADS_AS_COMMON_JS)) and not is_component:
            _read_plain_script(sheet)
        used = merged_uses([*sheet.uses, *(found.uses for found, _ in sheet.definitions)])
        free = {path.partition(".")[0] for path in used.paths} - _bound(sheet)
        sheet.hint(DynamicUse.GLOBAL, free)
        note_free_names(sheet, source, free)
        sheet.note(FileFlag.LOOKS_UP_MEMBERS)
        if len(source.data) > _MINIFIED_LINE * (source.parsable.count(b"\n") + 4):
            sheet.note(FileFlag.GENERATED)


def _bound(sheet: Sheet) -> set[str]:
    names = {found.symbol for found, _ in sheet.definitions} | sheet.other_names
    return names | {found.key for found, _ in sheet.imports}


def _mention_names(sheet: Sheet, names: frozenset[str] | set[str]) -> set[str]:
    """Keeps alive those that the file binds, without reading their values, and returns them."""
    known = _bound(sheet) & names
    sheet.uses.append(Uses(tuple(known)))
    return known


def _use_names(sheet: Sheet, names: frozenset[str] | set[str]) -> None:
    sheet.marks |= _mention_names(sheet, names)


def _attach_properties(sheet: Sheet) -> None:
    """`Card.displayName = "Card"` is a part of `Card`, if the file made that value."""
    kinds = {found.symbol: found.kind for found, _ in sheet.definitions if found.alias != ATTACHED}
    kept = []
    for found, place in sheet.definitions:
        if found.alias != ATTACHED:
            kept.append((found, place))
        elif marks.fresh(found.symbol) in sheet.marks:
            kept.append((replace(found, kind=kinds[found.symbol], alias=""), place))
        else:
            sheet.uses.append(found.uses)
            sheet.note(FileFlag.HAS_EFFECTS)
    sheet.definitions = kept


def _read_documentation(sheet: Sheet, comments: Comments) -> None:
    notes = "\n".join(note for note in map(text, comments.nodes) if note[:2] != "//" or "@" in note)
    typed = " ".join(re.findall(r"@\w+\s*\{\{[^@]*", notes) + _DOC_TYPES.findall(notes))
    # Only a JSX pragma makes the compiler read a name's value.
    _use_names(sheet, set(_PRAGMA.findall(notes)))
    _mention_names(sheet, set(_NAME.findall(typed)))
    modules = set(_DOC_IMPORT.findall(notes))
    keys = [inline_import(sheet, module, _NOWHERE, Timing.NEVER) for module in sorted(modules)]
    sheet.uses.append(Uses(tuple(keys)))
    sheet.hint(DynamicUse.STRING, _REFERENCE.findall("\n".join(map(text, comments.nodes[:50]))))


def _with_purpose(sheet: Sheet, purpose: str, applies: Callable[[Import], bool]) -> None:
    sheet.imports = [
        (replace(found, purpose=purpose) if found.public and applies(found) else found, span)
        for found, span in sheet.imports
    ]


def _read_component(sheet: Sheet, source: Source) -> None:
    markup = markup_of(source)
    names = names_in_markup(markup)
    exports = {found.key for found, _ in sheet.imports if found.public}
    stores = {name[1:] for name in sheet.marks if name.startswith("$")}
    _use_names(sheet, names | stores | exports | {export_key(DEFAULT)})
    sheet.uses.append(Uses(members=tuple(names)))
    sheet.other_names.add(export_key(DEFAULT))
    for quoted in _QUOTED.findall(markup):
        note_text(sheet, quoted)
    # Its script runs when it is shown, but its styles apply when it is loaded.
    sheet.hints.discard((DynamicUse.TRAIT, FileFlag.RUNS))
    sheet.note(FileFlag.HAS_EFFECTS)


def _mark_types(sheet: Sheet, *, typed: bool) -> None:
    if not typed:
        return
    named = {
        path.partition(".")[0]
        for found, _ in sheet.definitions
        for path in found.uses.paths
        if path.partition(".")[0] != found.symbol.partition(".")[0]
    }
    named.update(path for uses in sheet.uses for path in uses.paths)
    types = {found.symbol for found, _ in sheet.definitions if found.kind in _TYPES} & named
    purpose = "the compiler may need to name it in other modules' declarations"
    _with_purpose(sheet, purpose, lambda found: found.path in types)
    # Whether the compiler drops an import that gives no value depends on the project's options.
    sheet.imports = [
        (replace(found, timing=Timing.CONDITIONAL) if _gives_no_value(sheet, found) else found, at)
        for found, at in sheet.imports
    ]


def _gives_no_value(sheet: Sheet, found: Import) -> bool:
    plain = found.timing is Timing.ALWAYS and not (found.public or found.purpose)
    return plain and found.key not in sheet.marks


def _read_commonjs(sheet: Sheet) -> None:
    # Electron runs such a file from a page too.
    sheet.note(FileFlag.SHARES_NAMES)
    keys = {key for key in _bound(sheet) if marks.read_off_this(label(key)) in sheet.marks}
    _use_names(sheet, {key for key in keys if key != label(key)})
    purpose = "an ES module imports its exports as one object"
    whole = Import(
        DEFAULT, export_key(DEFAULT), OWN_MODULE, "", OWN_MODULE, Timing.NEVER, purpose, public=True
    )
    sheet.imports.append((whole, _NOWHERE))
    sheet.uses.append(Uses(imports=(whole.key,)))


def _read_plain_script(sheet: Sheet) -> None:
    sheet.note(FileFlag.PLAIN_SCRIPT)
    sheet.note(FileFlag.SHARES_NAMES)
    sheet.definitions = [
        (replace(found, hold=found.hold or GLOBAL, implicit=found.implicit or merges), place)
        for found, place in sheet.definitions
        for merges in [found.kind is Kind.INTERFACE]
    ]
