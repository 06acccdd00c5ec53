"""Whether a file may be edited: it must not be vendored, generated, or read as data."""

import posixpath
import re

from deburr.core.caching import cache_method
from deburr.core.facts import FileFlag
from deburr.core.zone import Zone
from deburr.graph.module import Module
from deburr.languages.frameworks import file_globs
from deburr.languages.idioms import EXPECTED_OUTPUT_COMMENT, READS_A_FILE, READS_OWN_SOURCE
from deburr.safety.corpus import Corpus, File, first
from deburr.safety.folder_scans import FolderScans, has_path_step
from deburr.safety.reasons import Topic, about

_GENERATED = re.compile(
    r"(?i)\bgenerated (?:by|from|with|using|code|file)|auto-?generated|do not (?:edit|modify)"
    r"|changes[^.]* will be (?:lost|overwritten)"
)
_COPIED = re.compile(
    r"(?i)\A\s*/\*![\s*]*[^\n]*\bv?\d+\.\d|@preserve|\bvendored\b"
    r"|\b(?:copied|copy|taken|backported|imported) from\s+"
    r"(?:https?:|node_modules|the \w+ (?:project|library))"
)
_NOTICE = re.compile(
    r"(?im)(?:copyright\b|©|\(c\)|@license|licen[cs]ed under|released under|SPDX-).*$"
)
_NOT_A_HOLDER = re.compile(
    r"(?i)copyright|c|by|all|rights|reserved|the|and|see|present|inc|authors?"
)
_LICENCE_FILE = re.compile(r"(?i)(?:licen[cs]e|copying)(?:[-.][^/]*)?")
_NOT_OWN_BY_ATTRIBUTES = re.compile(
    r"(?m)^(\S+)\s.*(?<![-!])linguist-(?:vendored|generated)(?!=false)"
)

_TEST_FOLDER = re.compile(r"(?i)(?:^|[/_-])(?:test|spec)[^/]*/")
_DATA_FOLDER = re.compile(
    r"(?i)(?:^|/)_*(?:fixtures?|\w*data|snapshots?|golden|corpus|expected|inputs?|\w*templates?"
    r"|skeletons?|resources|stubs)_*/|(?:test|spec)[^/]*/(?:.*/)?[\w-]*(?:example|sample|case).*/"
)
_NAMED_AS_A_TEST = re.compile(r"(?i)test|spec")
# What follows a file's name in a traceback or a log, with or without colours.
_LINE_NUMBER = rb"(?:\W|\\x1b\[[\d;]*m| line|m\b){1,12}\d"


class Ownership:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.why_not_ours = cache_method(self._why_not_ours)
        self.why_not_removable = cache_method(self._why_not_removable)
        self._folder_scans = FolderScans(corpus)
        self._is_own_notice = cache_method(self._is_notice_of_the_project)

    @about(Topic.NOT_OURS)
    def _why_not_ours(self, path: str) -> str:
        file = self._corpus.file(path)
        if file.module is None or file.language is None:
            return f"{path} was not analysed"
        if reason := self._why_foreign(file, file.module):
            return reason
        if self._may_be_data(file, file.module) or self._is_read_as_text(path):
            return f"{path} may be read as data"
        return self._why_lines_matter(file, file.module)

    @about(Topic.NOT_OURS)
    def _why_not_removable(self, path: str) -> str:
        """For a whole file. Any mention of its own name is a separate rule."""
        file = self._corpus.file(path)
        if file.module is None or file.language is None:
            return f"{path} was not analysed"
        if _DATA_FOLDER.search(path) or _TEST_FOLDER.search(path):
            return f"{path} may be read as data"
        return self._why_foreign(file, file.module) or self._folder_scans.why_reached(path)

    def _why_foreign(self, file: File, module: Module) -> str:
        path = file.path
        if path.startswith(self._corpus.repository.submodules):
            return f"{path} is in a submodule, which has other users"
        if _GENERATED.search(file.header()):
            return f"{path} says that it is generated"
        if self._is_copied(file) or self._is_marked_as_foreign(module):
            return f"{path} looks like a copy of another project's code"
        return ""

    def _is_copied(self, file: File) -> bool:
        """A file that only copied code imports was copied with it."""
        importers = [
            self._corpus.file(one.module.path) for one in self._corpus.importers(file.path)
        ]
        only_for_copies = bool(importers) and all(map(self._has_foreign_header, importers))
        return only_for_copies or self._has_foreign_header(file)

    def _has_foreign_header(self, file: File) -> bool:
        header = file.header() if file.language else ""
        notices = _NOTICE.findall(header)
        is_foreign = bool(notices) and not any(map(self._is_own_notice, notices))
        return is_foreign or bool(_COPIED.search(header))

    def _is_notice_of_the_project(self, notice: str) -> bool:
        """The project's own notice names the holder of its licence, or is on many of its files."""
        words = [w for w in re.findall(r"[^\W\d]+", notice) if not _NOT_A_HOLDER.fullmatch(w)]
        files = [
            f for f in self._corpus.source_files if f.module and f.module.zone is Zone.PRODUCTION
        ]
        sharing = [file.path for file in files if all(map(file.source.has_word, words))]
        if len(sharing) >= max(3, len(files) / 3):
            folder = posixpath.commonpath(sharing)
            if sum(file.path.startswith(folder) for file in files) > len(files) / 2:
                return True
        return "copyright" in notice.lower() and any(
            _LICENCE_FILE.fullmatch(file.path.lstrip("./"))
            and all(map(file.source.has_word, words))
            for file in self._corpus.other_files
        )

    def _is_marked_as_foreign(self, module: Module) -> bool:
        """By a licence of its own below its project's folder, or by git's attributes."""
        for file in self._corpus.other_files:
            folder, _, name = file.path.rpartition("/")
            if folder and not module.path.startswith(f"{folder}/"):
                continue
            if name == ".gitattributes":
                globs = tuple(_NOT_OWN_BY_ATTRIBUTES.findall(file.source.data.decode()))
                if file_globs(globs).match_file(module.path[len(folder) :].lstrip("/")):
                    return True
            elif _LICENCE_FILE.fullmatch(name) and len(folder) > len(module.role.project):
                return True
        return False

    def _may_be_data(self, file: File, module: Module) -> bool:
        *folders, name = module.path.split("/")
        # Where files are built without being imported, only the path can show that one is data.
        has_imports = module.system.imports_load_files
        imported = bool(self._corpus.importers(module.path))
        among_tests = module.zone is Zone.TEST or bool(_TEST_FOLDER.search(module.path))
        if module.zone is Zone.PRODUCTION and not among_tests and (imported or not has_imports):
            return False
        if _DATA_FOLDER.search(module.path):
            return True
        if among_tests:
            is_code = imported or not has_imports or _is_a_test(file, module)
            return not is_code or (name != module.system.package_file and self._is_in_a_path(name))
        # Code that walks a folder names none of the files in it.
        return not _is_run(module) and any(map(self._is_in_a_path, [name, *folders]))

    def _is_read_as_text(self, path: str) -> bool:
        """A build script does not count: it reads a file only to find the version."""
        name = path.rpartition("/")[2]
        readers = (f for f in self._corpus.source_files if not _is_build_script(f))
        return any(
            f"/{path}".endswith(f"/{named.decode().lstrip('./')}")
            for file in readers
            if name.encode() in file.source.data
            for named in READS_A_FILE.findall(file.source.data)
        )

    def _is_in_a_path(self, word: str) -> bool:
        return any(has_path_step(file, word) for file in self._corpus.source_files)

    def _why_lines_matter(self, file: File, module: Module) -> str:
        if module.zone is Zone.TEST and READS_OWN_SOURCE.search(file.source.data):
            return f"{file.path} may check its own text or line numbers"
        name = file.path.rpartition("/")[2]
        by_line = re.compile(re.escape(name.encode()) + _LINE_NUMBER)
        return first(
            f"{other.path} refers to a line of {file.path} by its number"
            for other in self._corpus.with_word(name)
            if re.search(r"(?i)test|spec|snap", other.path) and not other.path.endswith(".md")
            for found in by_line.finditer(other.source.data)
            if not _is_plain_comment(other, found.start())
        )


def _is_plain_comment(file: File, offset: int) -> bool:
    """Whether the offset is in a comment, and the file keeps no expected output in comments."""
    line = file.source.line(file.source.line_of(offset)).lstrip()
    is_comment = file.language is not None and line.startswith((b"//", b"# "))
    return is_comment and EXPECTED_OUTPUT_COMMENT not in file.source.data


def _is_a_test(file: File, module: Module) -> bool:
    name = file.path.rpartition("/")[2]
    if _NAMED_AS_A_TEST.search(name) or name == module.system.package_file:
        return True
    return any(map(file.source.has_word, module.system.test_functions))


def _is_build_script(file: File) -> bool:
    script = file.module.system.build_script if file.module else ""
    return bool(script) and file.path.endswith(script)


def _is_run(module: Module) -> bool:
    role = module.role
    starts = module.outline.has(FileFlag.STARTS) or role.loaded or role.main or role.public
    return starts and module.zone is Zone.PRODUCTION
