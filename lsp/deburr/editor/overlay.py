"""Overlays an editor's buffers on the saved files. The cost depends only on the edit's size."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from deburr.core.facts import FileFacts
from deburr.core.source import Source
from deburr.editor.view import ImportIdentity, View, import_identities
from deburr.languages.common.extract import Extractor
from deburr.languages.registry import source_language
from deburr.rules.extractor import new_extractor
from deburr.workspace.extraction import Content, facts_of, why_not_parsed
from deburr.workspace.snapshot import Snapshot


class Buffer(NamedTuple):
    source: Source
    unsaved: bool
    # The text that the buffer was opened with, if it has changed since.
    opened: Source | None = None


class OverlayState(NamedTuple):
    # A file with a syntax error appears as it last parsed, so that diagnostics don't flicker.
    view: View
    half_typed: Mapping[str, Source]

    def exact(self) -> View:
        """The view that a fix must start from.

        Every word in a file with a syntax error counts as a use.
        """
        read = {path: Content(text, facts_of(path, text)) for path, text in self.half_typed.items()}
        return replace(self.view, snapshot=self.view.snapshot.changed(read))


@dataclass
class _OpenFile:
    extractor: Extractor
    # The last text that parsed, or was saved.
    content: Content | None = None
    saved_symbols: frozenset[str] = frozenset()


class Overlay:
    """For use from one thread at a time."""

    def __init__(self, base: View) -> None:
        self.layers = OverlayState(base, {})
        self._base = base
        self._open: dict[str, _OpenFile] = {}

    def update(
        self, buffers: Mapping[str, Buffer | None], base: View | None = None
    ) -> OverlayState:
        """None closes a buffer. `base` is a new scan of the saved files."""
        self._base = base or self._base
        half_typed = {p: c for p, c in self.layers.half_typed.items() if p not in buffers}
        for path, buffer in buffers.items():
            if buffer is None:
                self._open.pop(path, None)
            elif not self._read(path, source := self._as_saved(path, buffer), buffer.unsaved):
                half_typed[path] = source
        below = base or self.layers.view
        paths = [*self._open] if base else [*buffers]
        fresh = {path: names for path, names in below.fresh.items() if path not in paths}
        fresh |= {path: names for path in paths if (names := self._fresh(path))}
        snapshot = below.snapshot.changed({path: self._content(path) for path in paths})
        known = self.layers.view.established
        established = {path: known[path] for path in known.keys() & self._open}
        for path in self._open.keys() & paths:
            established[path] = self._establish(path, snapshot, buffers.get(path))
        view = replace(below, snapshot=snapshot, fresh=fresh, established=established)
        self.layers = OverlayState(view, half_typed)
        return self.layers

    def _establish(
        self, path: str, snapshot: Snapshot, buffer: Buffer | None
    ) -> frozenset[ImportIdentity]:
        """The imports that fix-on-save may remove.

        One that is deleted and retyped counts as new.
        """
        facts = snapshot.facts.get(path)
        analysis = snapshot.graph.file_analyses.get(path)
        known = self.layers.view.established.get(path)
        if known is None and buffer and buffer.opened:
            known = frozenset(import_identities(facts_of(path, buffer.opened)))
        if facts is None or facts.problem:
            return known or frozenset()
        unused = analysis.imports if analysis else ()
        return frozenset(
            identity
            for index, identity in enumerate(import_identities(facts))
            if known is None or identity in known or index not in unused
        )

    def _as_saved(self, path: str, buffer: Buffer) -> Source:
        saved = self._base.snapshot.sources.get(path)
        source = buffer.source
        if saved and saved.encoding != source.encoding:
            return replace(source, encoding=saved.encoding)
        return source

    def _read(self, path: str, source: Source, unsaved: bool) -> bool:
        """Re-extracts the changed statements. Returns whether the text parses."""
        if path not in self._open:
            self._open[path] = _OpenFile(new_extractor(source_language(path)))
        file = self._open[path]
        if unsaved and (why_not_parsed(source) or file.extractor.is_broken(source)):
            return False
        known = self._content(path)
        file.extractor.checks_syntax = not unsaved or bool(known and known.facts.invalid_syntax)
        facts = facts_of(path, source, file.extractor)
        if not (facts.problem and unsaved):
            file.content = Content(source, facts)
        if not (facts.problem or unsaved):
            file.saved_symbols = _symbols(facts)
        return not facts.problem

    def _content(self, path: str) -> Content | None:
        file = self._open.get(path)
        return (file and file.content) or self._base.snapshot.contents.get(path)

    def _fresh(self, path: str) -> frozenset[str]:
        file = self._open.get(path)
        saved = self._base.snapshot.facts.get(path)
        if file is None or file.content is None:
            return frozenset()
        new = _symbols(file.content.facts) - file.saved_symbols
        return new - _symbols(saved) if new and saved else new


def _symbols(facts: FileFacts) -> frozenset[str]:
    functions = frozenset(function.symbol for function in facts.functions)
    return functions.union(definition.symbol for definition in facts.outline.definitions)
