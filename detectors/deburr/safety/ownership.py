"""Whether a file is the project's to edit: not another's, not generated, and not data."""

import re
from collections.abc import Iterator
from functools import cache

from deburr.graph.units import Unit
from deburr.languages.frameworks import file_globs
from deburr.safety.corpus import Corpus, File, first
from deburr.schema.patterns import regex
from deburr.schema.zone import Zone
from deburr.syntax.evidence import Context
from deburr.syntax.facts import Trait

_GENERATED = regex(
    r"(?i)\bgenerated (?:by|from|with|using|code|file)|auto-?generated|code generator"
    r"|do not (?:edit|modify)|changes[^.]* will be (?:lost|overwritten)"
)
_COPIED = regex(
    r"(?i)\A\s*/\*!|@preserve|\bvendored\b|\b(?:copied|taken|backported|imported) from\s+(?:https?:|the \w+ (?:project|library))"
)
_NOTICE = regex(r"(?im)(?:copyright\b|©|@license|licen[cs]ed under|released under|SPDX-).*$")
_NOT_A_HOLDER = regex(r"(?i)copyright|c|by|all|rights|reserved|the|and|see|present|inc|authors?")
_LICENCE_FILE = regex(r"(?i)(?:^|/)(?:licen[cs]e|copying)[^/]*$")
_NOT_OWN = regex(r"(?m)^(\S+)\s.*(?<![-!])linguist-(?:vendored|generated)(?!=false)")
_DATA_FOLDER = regex(
    r"(?i)(?:^|/)_*(?:fixtures?|\w*data|snapshots?|golden|corpus|expected|inputs?|\w*templates?"
    r"|skeletons?|resources|stubs)_*/"
)
_DATA_AMONG_TESTS = regex(r"(?i)(?:tests?|testing|spec)_*/(?:.*/)?[\w-]*(?:example|sample|case)")
_TEST_FILE = regex(r"(?i)(?:test|spec|__init__)[^/]*$|(?:^|/)_*(?:tests?|spec|e2e)_*/[^/]+$")
_READS_OWN_SOURCE = regex(
    rb"lineno|linecache|getsource|getframeinfo|runtime\.Caller|line!\(|(?:open|from_path)\(\s*__file"
    rb"|__file__\)\.read_|read\w*\(\s*__filename"
)


class Ownership:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.why_not_ours = cache(self._why_not_ours)

    def _why_not_ours(self, path: str) -> str:
        file = self._corpus.file(path)
        if file.unit is None or file.language is None:
            return f"{path} was not analysed"
        if path.startswith(self._corpus.repository.submodules):
            return f"{path} is in a submodule, which has other users"
        header = file.inspector.header()
        if _GENERATED.search(header):
            return f"{path} says that it is generated"
        if (
            _COPIED.search(header)
            or self._has_foreign_notice(header)
            or self._is_set_apart(file.unit)
        ):
            return f"{path} looks like a copy of another project's code"
        if self._may_be_data(file.unit):
            return f"{path} may be read as data"
        return self._why_lines_matter(file, file.unit)

    def _has_foreign_notice(self, header: str) -> bool:
        """The project's own notice stands in its licence, or at the top of many of its files."""
        notices = _NOTICE.findall(header)
        return bool(notices) and not any(map(self._is_own_notice, notices))

    def _is_own_notice(self, notice: str) -> bool:
        words = [w for w in re.findall(r"[^\W\d]+", notice) if not _NOT_A_HOLDER.fullmatch(w)]
        files = [f for f in self._corpus.source_files if f.unit and f.unit.zone is Zone.PRODUCTION]
        sharing = sum(all(map(file.source.has_word, words)) for file in files)
        if sharing >= max(3, len(files) / 3):
            return True
        licences = (
            file.source
            for file in self._corpus.other_files
            if _LICENCE_FILE.match(file.path.lstrip("./"))
        )
        return "copyright" in notice.lower() and any(all(map(t.has_word, words)) for t in licences)

    def _is_set_apart(self, unit: Unit) -> bool:
        """By a licence of its own below its project's folder, or by git's attributes."""
        for file in self._corpus.other_files:
            folder, _, name = file.path.rpartition("/")
            if folder and not unit.path.startswith(f"{folder}/"):
                continue
            if _LICENCE_FILE.search(name) and not file.language:
                if len(folder) > len(unit.role.project) and unit.language.has_graph:
                    return True
            elif name == ".gitattributes":
                patterns = tuple(_NOT_OWN.findall(file.source.data.decode()))
                if file_globs(patterns).match_file(unit.path[len(folder) :].lstrip("/")):
                    return True
        return False

    def _may_be_data(self, unit: Unit) -> bool:
        path, role = unit.path, unit.role
        used = bool(self._corpus.importers(path)) or not unit.language.duck_typed
        if unit.zone is Zone.PRODUCTION:
            starts = unit.outline.has(Trait.STARTS) or role.loaded or role.main
            if used or starts or not unit.language.has_graph:
                return False
        if _DATA_FOLDER.search(path) or _DATA_AMONG_TESTS.search(path.rpartition("/")[0]):
            return True
        *folders, name = path.split("/")
        if unit.zone is Zone.TEST:
            is_code = used or _TEST_FILE.search(path) or not unit.language.has_graph
            return not is_code or any(self._strings_with(name, unit))
        # Code that walks a folder names none of the files in it.
        names = [name] if unit.zone is Zone.PRODUCTION else [name, *folders]
        return any(any(self._strings_with(word, unit)) for word in names)

    def _strings_with(self, word: str, unit: Unit) -> Iterator[str]:
        """Those of the tests that have this file name or folder name as a step of a path."""
        step = re.compile(rf"(?:^|/){re.escape(word)}(?:/|$)")
        for file in self._corpus.source_files:
            if file.unit and file.unit.zone is Zone.TEST and file.source.has_word(word):
                modules = {found.module for found in file.unit.outline.imports}
                for mention in file.mentions(word) if file.language else ():
                    text = mention.text if mention.context is Context.STRING else ""
                    if step.search(text) and text not in modules and word != "__init__.py":
                        yield text

    def _why_lines_matter(self, file: File, unit: Unit) -> str:
        if unit.zone is Zone.TEST and _READS_OWN_SOURCE.search(file.source.data):
            return f"{file.path} may check its own text or line numbers"
        name = file.path.rpartition("/")[2]
        by_line = re.compile(
            re.escape(name.encode()) + rb"""(?:\W|\\x1b\[[\d;]*m| line|m\b){1,12}\d"""
        )
        return first(
            f"{other.path} refers to a line of {file.path} by its number"
            for other in self._corpus.with_word(name)
            if re.search(r"(?i)test|spec|snap", other.path) and not other.path.endswith(".md")
            if by_line.search(other.source.data)
        )
