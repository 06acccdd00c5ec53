"""The goal on well-known source releases, which are downloaded by name."""

import ast
import os
import subprocess
import sys
import tarfile

import pytest

from support.projects import Project

pytestmark = pytest.mark.releases

FIRST = """

def _planted_first(value):
    return _planted_second(value) + 1
"""
SECOND = """

def _planted_second(value):
    return _planted_third(value) * 2


def _planted_third(value):
    return struct.calcsize(value)
"""
RELEASES = {
    # The file for the chain's head, the file for the rest, and the dead code that was there.
    "click==8.2.1": (
        "src/click/termui.py",
        "src/click/formatting.py",
        {"src/click/_winconsole.py": {"STDIN_FILENO", "STDOUT_FILENO", "STDERR_FILENO"}},
    ),
    "more-itertools==10.7.0": ("more_itertools/more.py", "more_itertools/recipes.py", {}),
}
# click's pager tests need `less`, which a machine may lack. The other two take nine tenths of
# more-itertools' time, on code that the test finds unchanged to the byte.
LEFT_OUT = "pager or test_primes or test_roundtrip"
CHECK = f"python -m pytest -q -p no:cacheprovider -p no:lsp -W default tests -k 'not ({LEFT_OUT})'"


def download(release, folder):
    name = release.partition("==")[0]
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-binary", name]
    subprocess.run([*pip, "-d", folder, release], check=True)
    [archive] = folder.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return Project(folder / archive.name.removesuffix(".tar.gz"))


def plant(project, path, import_line, code):
    """The import goes last. Above the others it would change the order in which modules load."""
    text = project.read(path)
    imports = [n for n in ast.parse(text).body if isinstance(n, ast.Import | ast.ImportFrom)]
    lines = text.splitlines(keepends=True)
    lines.insert(imports[-1].end_lineno, import_line)
    (project.root / path).write_text("".join(lines) + code)


@pytest.mark.parametrize("release", RELEASES)
def test_a_planted_chain_goes_and_nothing_live_does(release, tmp_path, monkeypatch):
    project = download(release, tmp_path.resolve())
    monkeypatch.setenv("PYTHONPATH", f"{project.root / 'src'}{os.pathsep}{project.root}")
    head, rest, already_dead = RELEASES[release]
    expected = project.files()
    for path, names in already_dead.items():
        lines = expected[path].decode().splitlines(keepends=True)
        kept = "".join(line for line in lines if line.partition(" = ")[0] not in names)
        expected[path] = kept.replace("\n\n\nEOF =", "\n\nEOF =").encode()
    module = rest.rpartition("/")[2].removesuffix(".py")
    plant(project, head, f"from .{module} import _planted_second\n", FIRST)
    plant(project, rest, "import struct\n", SECOND)
    planted = project.files()

    assert project.goal("--no-model", "--check", CHECK, status=1)["outcome"] == "no-progress"
    assert project.files() == expected
    project.run("undo")
    assert project.files() == planted

    project.goal("--no-model", status=1)
    assert project.files() == expected
    subprocess.run(CHECK, shell=True, cwd=project.root, check=True)
