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
# These globs only say which files a GitHub workflow or a Cursor rule is about.
_FILTERS = {
    (".yml", ".yaml"): re.compile(rb"(?m)^on:\s*?\n(?:(?:[ #].*|\r?)\n)*"),
    (".mdc",): re.compile(rb"(?m)^globs:.*"),
}
_SCRIPTS_LEAVE_FOLDER = re.compile(rb'"scripts"\s*:\s*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*?"[^"\n]*\.\./')
_COMPILED = (".pyc", ".pyd", ".so")
_EVERY_FILE = "*"


class FolderScans:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._scans = cache_method(self._scans_of)
        self._markers = cache_method(self._markers_of)

    def why_reached(self, path: str) -> str:
        folder = posixpath.dirname(path)
        return first(
            f"{scanner} may go through the files of {folder}/"
            for scanner, glob in self._scans(folder)
            if _may_match(glob, [*path.split("/"), *self._markers(folder)])
        )

    def _markers_of(self, folder: str) -> list[str]:
        """A glob may look for a file such as `widget.json`, to load the code beside or below it."""
        places = (posixpath.split(file.path) for file in self._corpus.other_files)
        return [name for home, name in places if home and is_under(f"{folder}/", home)]

    def _scans_of(self, folder: str) -> list[tuple[str, str]]:
        """Each file that may go through the folder, with a glob for what it takes."""
        scans = []
        for name in filter(None, folder.split("/")):
            for file in self._corpus.with_word(name):
                if is_prose(file.path) or _READS_WITHOUT_LOADING.search(file.path):
                    continue
                if any(map(file.source.has_word, _LIST_FOLDERS)) and has_path_step(file, name):
                    scans.append((file.path, _EVERY_FILE))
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
    """The file's globs that start at this folder name, and go as deep as the folder."""
    text = file.source.data
    for suffixes, path_filter in _FILTERS.items():
        text = path_filter.sub(b"", text) if file.path.endswith(suffixes) else text
    stars = rb"\*" if name == posixpath.basename(folder) else rb"\*\*"
    glob = re.compile(rb"(?<![\w-])%b/(%b%b)" % (re.escape(name.encode()), stars, _PLAIN_GLOB))
    for found in glob.finditer(text):
        line_before = text[text.rfind(b"\n", 0, found.start()) + 1 : found.start()]
        if _may_reach(file, folder, line_before):
            yield found[1].decode()


def _may_reach(file: File, folder: str, line_before: bytes) -> bool:
    """The paths in a `package.json` count from its own folder, unless they or a script leave it."""
    home, name = posixpath.split(file.path)
    if name != "package.json" or is_under(f"{folder}/", home):
        return True
    return b"../" in line_before or bool(_SCRIPTS_LEAVE_FOLDER.search(file.source.data))


def _may_match(glob: str, names: list[str]) -> bool:
    """Whether its last step matches the start of a name. Code may add to a glob's end."""
    for choice in expanded(glob):
        last = posixpath.basename(choice).lower()
        # A glob for built files also stands for their sources, whose suffix differs.
        is_code = language_of(last) or last.endswith(_COMPILED)
        pattern = posixpath.splitext(last)[0] if is_code else last
        if any(fnmatch(name.lower(), f"{pattern}*") for name in names):
            return True
    return False
