"""Cuts a run's changes into pieces that can be reverted one by one.

Each piece lies within one definition or import. Reverting a piece brings back code that
may use what another piece removed, so that piece is reverted too.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from deburr.core.facts import FileFacts, label
from deburr.core.source import Source, words_in
from deburr.core.span import Edit, Span, apply_edits
from deburr.fix.diff import Hunk, hunks_between, lines_with_gaps
from deburr.fix.journal.steps import Texts
from deburr.languages.registry import language_of
from deburr.workspace.extraction import decode, facts_of

_INDEX_FILES = ("__init__", "index", "mod")
# A word that is assigned, or is part of a pattern that is.
_BOUND = re.compile(r"(?m)^[^=\n]*(?==[^=])|\bas \w+")


class FileVersions:
    """One file before and after the run."""

    def __init__(self, path: str, texts: Texts) -> None:
        self.path, self.texts = path, texts
        self.old, self.new = (decode(path, text or b"")[0] for text in texts)
        self.is_code = language_of(path) is not None
        # It is reverted whole if it was created or removed, or is not code.
        self.is_divisible = self.is_code and None not in texts

    @cached_property
    def old_facts(self) -> FileFacts:
        return facts_of(self.path, self.old) if self.is_code else FileFacts()

    @cached_property
    def new_facts(self) -> FileFacts:
        return facts_of(self.path, self.new) if self.is_code else FileFacts()

    @cached_property
    def module_words(self) -> frozenset[str]:
        folder, name = posixpath.split(posixpath.splitext(self.path)[0])
        return words_in(posixpath.basename(folder) if name in _INDEX_FILES else name)

    @cached_property
    def pieces(self) -> list["Piece"]:
        if not self.is_divisible:
            whole = (Span(0, len(source.data)) for source in (self.old, self.new))
            return [Piece(self, Hunk(*whole))]
        hunks = hunks_between(self.old.data, self.new.data, lines_with_gaps)
        return [Piece(self, part) for hunk in hunks for part in self._split(hunk)]

    def _split(self, hunk: Hunk) -> Iterator[Hunk]:
        """Neighbouring definitions and imports that were deleted together are told apart."""
        old, facts = self.old, self.old_facts
        wholes = [place.whole for place in facts.definition_places]
        inside = [one for one in (*wholes, *facts.import_spans) if hunk.old.contains(one)]
        outermost = [one for one in inside if sum(other.contains(one) for other in inside) == 1]
        ends = sorted({old.line_start(old.line_of(one.end - 1) + 1) for one in outermost})[:-1]
        cuts = [hunk.old.start, *filter(self._is_boundary, ends), hunk.old.end]
        parts = [Span(start, end) for start, end in pairwise(cuts)]
        # What the hunk adds may be the rest of one part, such as a shortened import.
        added = words_in(self.new.data[slice(*hunk.new)].decode())
        shortened = next(
            (p for p in parts if added <= words_in(old.data[slice(*p)].decode())), None
        )
        if shortened is None:
            yield hunk
            return
        start, end = hunk.new
        for part in parts:
            yield Hunk(
                part, Span(end if part > shortened else start, start if part < shortened else end)
            )

    def _is_boundary(self, offset: int) -> bool:
        """Not inside an import that has a name on each line."""
        before = self.old.data[:offset].rstrip()
        return not before.endswith((b",", b"(", b"{"))

    def without(self, reverted: Iterable["Piece"]) -> bytes | None:
        if not self.is_divisible:
            return self.texts[0]
        texts: dict[Span, bytes] = {}
        for old, new in sorted(piece.hunk for piece in reverted):
            texts[new] = texts.get(new, b"") + self.old.data[slice(*old)]
        data = apply_edits(self.new.data, [Edit(*span, text) for span, text in texts.items()])
        return Source(data, self.new.encoding).encoded()


@dataclass(frozen=True, eq=False)
class Piece:
    file: FileVersions
    hunk: Hunk

    @cached_property
    def removed(self) -> str:
        return self.file.old.data[slice(*self.hunk.old)].decode()

    @cached_property
    def removed_words(self) -> frozenset[str]:
        return words_in(self.removed)

    @cached_property
    def added_words(self) -> frozenset[str]:
        return words_in(self.file.new.data[slice(*self.hunk.new)].decode())

    @cached_property
    def lost_names(self) -> set[str]:
        """What it no longer defines, imports or exports."""
        was = _names(self.file.old_facts, self.hunk.old)
        return {name for name, _ in was - _names(self.file.new_facts, None)}

    @cached_property
    def new_names(self) -> set[str]:
        now = _names(self.file.new_facts, self.hunk.new)
        return {name for name, _ in now - _names(self.file.old_facts, None)}

    @cached_property
    def function(self) -> Span | None:
        """The outermost one around it in the old text."""
        wholes = (one.place.whole for one in self.file.old_facts.functions)
        start, end = self.hunk.old
        return min((one for one in wholes if one.start < end and start < one.end), default=None)

    @property
    def only_deletes(self) -> bool:
        return self.added_words <= self.removed_words


def _names(facts: FileFacts, within: Span | None) -> set[tuple[str, bool]]:
    """Each with whether it is an export."""
    outline = facts.outline
    defined = zip(outline.definitions, facts.definition_places, strict=True)
    imported = zip(outline.imports, facts.import_spans, strict=True)
    found = [(one.name, one.exported, at.name) for one, at in defined]
    found += ((label(one.key) if one.public else one.name, one.public, at) for one, at in imported)
    return {(name, public) for name, public, at in found if not within or within.contains(at)}


def _needs(piece: Piece, other: Piece) -> bool:
    """Whether reverting the first requires reverting the other."""
    file, theirs = piece.file, other.file
    if not (file.is_code and theirs.is_code):
        return False
    if theirs.texts[1] is None:
        # A package's own file comes back with any file of the package.
        is_package = theirs.path.endswith("/__init__.py") and file.texts[1] is None
        is_package = is_package and file.path.startswith(theirs.path.removesuffix("__init__.py"))
        return is_package or _imports(piece, theirs)
    # A new definition goes with its callers, and they go with it.
    if piece.new_names & other.added_words or other.new_names & piece.added_words:
        return True
    return _uses_lost_name(piece, other) or (file is theirs and _shares_function(piece, other))


def _uses_lost_name(piece: Piece, other: Piece) -> bool:
    lost, theirs = piece.removed_words & other.lost_names, other.file
    if not lost or piece.file is theirs:
        return bool(lost)
    methods = {one.name for one in theirs.old_facts.outline.definitions if one.owner}
    # As in `module.name`, where the import of the module has stayed.
    is_qualified = "." in piece.removed and theirs.module_words <= piece.file.old.words
    return bool(lost & methods) or is_qualified or _imports(piece, theirs)


def _imports(piece: Piece, module: FileVersions) -> bool:
    facts = piece.file.old_facts
    return any(
        module.module_words <= words_in(f"{one.module} {one.member}")
        for one, at in zip(facts.outline.imports, facts.import_spans, strict=True)
        if piece.hunk.old.contains(at)
    )


def _shares_function(piece: Piece, other: Piece) -> bool:
    """A rewritten function is reverted whole. A deleted statement needs only its variables."""
    if piece.function is None or piece.function != other.function:
        return False
    if not (piece.only_deletes and other.only_deletes):
        return True
    bound = words_in(" ".join(_BOUND.findall(other.removed))) - other.added_words
    return bool((bound - {"const", "let", "var", "as"}) & (piece.removed_words - piece.added_words))


def reverted_with_dependencies(
    files: Mapping[str, FileVersions], chosen: Iterable[Piece]
) -> dict[str, bytes | None]:
    """The text of each file that changes, without these pieces and those that they need."""
    reverted = list(dict.fromkeys(chosen))
    rest = [one for file in files.values() for one in file.pieces if one not in reverted]
    for piece in reverted:
        needed = [other for other in rest if _needs(piece, other)]
        reverted += needed
        rest = [other for other in rest if other not in needed]
    paths = dict.fromkeys(piece.file.path for piece in reverted)
    return {p: files[p].without(one for one in reverted if one.file.path == p) for p in paths}
