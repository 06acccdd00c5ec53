"""Copies, leftover versions and clutter, made from each project's own code."""

import re
import shutil
import subprocess
from functools import cache, partial
from pathlib import PurePosixPath
from typing import NamedTuple

from benchmarks.plant import Plant
from deburr.core.facts import FileFlag
from deburr.core.zone import Zone
from deburr.languages.zones import zone_by_path
from support.annotated import content

_SUFFIXES = {"python": ".py", "typescript": ".ts", "go": ".go", "rust": ".rs"}
_FEWEST_LINES = 10
_COMMENT = re.compile(r'(?s)""".*?"""|/\*.*?\*/|(?://|# )[^\n]*')
_ASSIGNED = re.compile(r"(?m)(?:^\s+|let (?:mut )?|const |for )([a-z_]\w*)(?= :?= | in | of |: )")
_PLAIN_LINE = re.compile(
    r"(?m)^([ \t]+)(?:let |const )?[\w.]+(?: [:+]?= [^\n]*[\w)\]\"']|\(.*\));?\n"
)


class Original(NamedTuple):
    """A function's text, cut at its name."""

    path: str
    head: str
    name: str
    rest: str


@cache
def _originals(root, language):
    """The functions with a branch and ten lines of code, before anything is planted."""
    paths = (path.relative_to(root).as_posix() for path in root.rglob(f"*{_SUFFIXES[language]}"))
    wanted = (p for p in paths if zone_by_path(p) is Zone.PRODUCTION and "node_modules" not in p)
    return [found for path in sorted(wanted) for found in _functions_in(root, path)]


def _functions_in(root, path):
    source, facts, _ = content(path, (root / path).read_bytes())
    symbols = {found.symbol for found in facts.outline.definitions}
    for function in () if facts.outline.has(FileFlag.GENERATED) else facts.functions:
        whole, name = function.place.whole, function.place.name
        start = source.line_start(source.line_of(whole.start))
        parts = [(start, name.start), name, (name.end, whole.end)]
        head, own, rest = (source.data[slice(*part)].decode() for part in parts)
        lines = re.findall(r"\w.*", _COMMENT.sub("", rest))
        if len(lines) >= _FEWEST_LINES and function.cyclomatic > 1 and function.symbol in symbols:
            yield Original(path, head, own, rest)


def _functions(root, rng, language):
    found = _originals(root, language)
    return rng.sample(found, len(found))


def _exact(text, rng, word):
    return text


def _reformatted(text, rng, word):
    return _COMMENT.sub("", text).replace(", ", " ,  ").replace("\n", "\n\n")


def _renamed(text, rng, word):
    for number, name in enumerate(dict.fromkeys(_ASSIGNED.findall(text))):
        text = re.sub(rf"(?<![.\w]){name}\b(?!\()", f"{word}{number}", text)
    return text


def _revalued(text, rng, word):
    return re.sub(r'(?<=[ (\[])(\d+\b|"[\w %:.]+")', f'"{word}"', text, count=2)


def _with_line(keep, text, rng, word):
    lines = [
        found for found in _PLAIN_LINE.finditer(text) if found[0].count("(") == found[0].count(")")
    ]
    if not lines:
        return None
    line = rng.choice(lines)
    added = f"{line[1]}{word}.note({word}, 1){';' * line[0].endswith(';' + chr(10))}\n"
    return text[: line.start()] + added + line[0] * keep + text[line.end() :]


def _renamed_and_longer(text, rng, word):
    return _with_line(True, _renamed(text, rng, word), rng, word)


def _beside(language, edit, name_of, root, rng, word):
    """Puts an edited copy of a function after it."""
    for path, head, name, rest in _functions(root, rng, language):
        if edited := edit(rest, rng, word):
            copy = head + name_of.format(name=name, word=word) + edited
            original = head + name + rest
            planted = (root / path).read_text().replace(original, f"{original}\n\n{copy}\n", 1)
            if copy in planted and not content(path, planted).facts.problem:
                (root / path).write_text(planted)
                return [(path, copy)]
    raise LookupError("the project has no function to copy")


def _elsewhere(language, edit, root, rng, word):
    """Puts an edited copy of a top-level function into a new file."""
    for path, head, _, rest in _functions(root, rng, language):
        if not head[:1].isspace() and (edited := edit(rest, rng, word)):
            planted = f"package {word}\n\n" * (language == "go") + f"{head}{word}{edited}\n"
            if not content(path, planted).facts.problem:
                (root / path).with_stem(word).write_text(planted)
                return [PurePosixPath(path).with_stem(word).as_posix()]
    raise LookupError("the project has no function to copy")


def _file(language, name_of, root, rng, word):
    """Copies a file, and drops one of its functions."""
    path, *function = _functions(root, rng, language)[0]
    twin = PurePosixPath(path).with_stem(name_of.format(name=PurePosixPath(path).stem))
    several = sum(found.path == path for found in _originals(root, language)) > 1
    (root / twin).write_text((root / path).read_text().replace("".join(function) * several, ""))
    return [twin.as_posix()]


def _folder(language, root, rng, word):
    folder = (root / _functions(root, rng, language)[0].path).parent
    twin = root / "old" if folder == root else folder.with_name(f"{folder.name}_backup")
    twin.mkdir(exist_ok=True)
    copied = [shutil.copy(file, twin) for file in sorted(folder.glob(f"*{_SUFFIXES[language]}"))]
    return [str(file).removeprefix(f"{root}/") for file in copied]


def _litter(names, root, rng, word):
    paths = names.replace("NAME", word).replace("LOUD", word.upper()).split()
    for path in paths:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text("\n")
    return paths


def _committed(root, rng, word):
    paths = _litter(".gitignore NAME/dist/index.js NAME/__pycache__/a.pyc", root, rng, word)
    subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
    subprocess.run(["git", "add", "--force", *paths], cwd=root, check=True)
    return paths


def _plants(language):
    near = (partial(_with_line, True), partial(_with_line, False), _renamed_and_longer)
    for edit in (_exact, _reformatted, _renamed, _revalued, *near):
        yield "duplicate-code", partial(_elsewhere, language, edit)
        yield "duplicate-code", partial(_beside, language, edit, "{word}")
    yield "leftover-version", partial(_folder, language)
    for name in ("{name}_v2", "{name}_fixed", "{name}.backup", "enhanced_{name}"):
        yield "leftover-version", partial(_file, language, name)
    for name in ("{name}_v2", "{name}Old", "{name}_new", "{name}2", "legacy_{name}"):
        yield "leftover-version", partial(_beside, language, _renamed_and_longer, name)
    for names in (
        "LOUD_SUMMARY.md FINAL_REPORT.md LOUD_COMPLETE.md",
        "docs/NAME-fix-summary.md docs/phase-2-complete.md docs/NAME_status_report.md",
        "NAME.json.bak src/NAME.c.orig NAME.toml~",
        "NAME.log build_output.txt test-errors-2.txt",
    ):
        yield "repo-clutter", partial(_litter, names)
    yield "repo-clutter", _committed


PLANTS = [Plant(name, language, code) for language in _SUFFIXES for name, code in _plants(language)]
