"""Whether a glob, or code that lists directories, may reach a file."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatch

from deburr.core.caching import cache_method
from deburr.core.evidence import Context
from deburr.core.paths import is_under
from deburr.core.wording import word_set
from deburr.languages.frameworks import expanded
from deburr.languages.registry import language_of
from deburr.safety.corpus import Corpus, File, first
from deburr.safety.mentions import is_prose

_LIST_FOLDERS = word_set(
    "glob iglob rglob globSync globby walk listdir iterdir scandir readdir readdirSync opendir "
    "iter_modules walk_packages"
)
# These tools check or format the files that their globs match, or take class names from them.
_READS_WITHOUT_LOADING = re.compile(
    r"(?:^|/)[^/]*(?:tailwind|[jt]sconfig|eslint|prettier|biome|jest|vitest|coverage|ignore)[^/]*$"
)
# The part of a glob that is certain. It ends at a variable, or at any syntax but a star and braces.
_PLAIN_GLOB = rb"(?:[\w*./-]|\{[\w./-]*,[\w.,/-]*\}){0,200}"
# It says which changes start a GitHub workflow.
_PATH_FILTER = re.compile(rb"(?m)^ +paths(?:-ignore)?:.*(?:\n\s*(?:- ['\"]?[!\w*.]\S*\s*$|#.*))*")


class FolderScans:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._scans = cache_method(self._scans_of)

    def why_reached(self, path: str) -> str:
        folder = posixpath.dirname(path)
        return first(
            f"{scanner} may go through the files of {folder}/"
            for scanner, glob in self._scans(folder)
            if _may_match(glob, path)
        )

    def _scans_of(self, folder: str) -> list[tuple[str, str]]:
        """Each file that may go through the folder, with a glob for what it takes."""
        scans = []
        for name in filter(None, folder.split("/")):
            for file in self._corpus.with_word(name):
                if is_prose(file.path) or _READS_WITHOUT_LOADING.search(file.path):
                    continue
                if any(map(file.source.has_word, _LIST_FOLDERS)) and has_path_step(file, name):
                    scans.append((file.path, "*"))
                scans += ((file.path, glob) for glob in _globs(file, name, folder))
        return scans


def has_path_step(file: File, word: str) -> bool:
    """Whether a string, other than an import, has the word as a component of a path."""
    if not (file.module and file.language and file.source.has_word(word)):
        return False
    step = re.compile(rf"(?:^|/){re.escape(word)}(?:/|$)")
    strings = {m.text for m in file.mentions(word) if m.context is Context.STRING}
    return any(map(step.search, strings - {found.module for found in file.module.outline.imports}))


def _globs(file: File, name: str, folder: str) -> Iterator[str]:
    """Those of the file's globs that start at this name, and go as deep as the folder."""
    text = file.source.data
    if ".github/workflows/" in file.path:
        text = _PATH_FILTER.sub(b"", text)
    stars = rb"\*" if name == posixpath.basename(folder) else rb"\*\*"
    glob = re.compile(rb"(?<![\w-])%b/(%b%b)" % (re.escape(name.encode()), stars, _PLAIN_GLOB))
    for found in glob.finditer(text):
        line_before = text[text.rfind(b"\n", 0, found.start()) + 1 : found.start()]
        if _may_reach(file, folder) or b"../" in line_before:
            yield found[1].decode()


def _may_reach(file: File, folder: str) -> bool:
    """The paths in a `package.json` count from its own folder."""
    home, name = posixpath.split(file.path)
    return name != "package.json" or is_under(f"{folder}/", home)


def _may_match(glob: str, path: str) -> bool:
    """Only its last step is compared, since it may select a folder or be continued in code."""
    for choice in expanded(glob):
        last = posixpath.basename(choice)
        # A glob for built files also stands for their sources.
        pattern = posixpath.splitext(last)[0] if language_of(last) else last
        if any(fnmatch(step.lower(), f"{pattern.lower()}*") for step in path.split("/")):
            return True
    return False
