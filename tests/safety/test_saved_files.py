"""However a file is saved, it gets the clean one's findings, and a fix changes nothing else."""

import pytest

from deburr.goal.goal import Goal
from deburr.goal.start import run_goal
from deburr.goal.undo import undo
from deburr.system.stopping import Stopper
from deburr.tracking.scan import open_disk, scan
from support.annotated import split_files

# A line that ends in `@` is dead. `TEXT` stands before a finding on its line.
WORKSPACE = split_files("""
    #- main.py
    import os@
    import sys
    def dead():@
        return os@
    def live():
        print("TEXT"); spare = 1@@; spare = 1
        return sys
    if __name__ == "__main__":
        live()
    #- package.json
    {"private": true, "main": "index.ts"}
    #- index.ts
    import "node:os";
    import { join } from "node:path";@
    function live() {
        void "TEXT"; const spare = 1;@@ const spare = 1;
    }
    function dead() {@
        return join("a");@
    }@
    live();
    #- go.mod
    module example.org/a
    #- main.go
    package main
    func dead() string {@
        return "TEXT"@
    }@
    func main() { println("TEXT") }
""")
SOURCES = ("main.py", "index.ts", "main.go")


def rendered(text, *, fixed, words="plain", ends=("\n",), indent="    "):
    lines = []
    for number, line in enumerate(text.replace("    ", indent).splitlines()):
        code, _, dead_part = line.replace("TEXT", words).partition("@@")
        if not (fixed and line.endswith("@")):
            code = code.replace(dead_part, "") if fixed else code
            lines.append(code.removesuffix("@") + ends[number % len(ends)])
    return "".join(lines)


def saved(encoding="utf-8", change=str, only=SOURCES, **style):
    def save(path, *, fixed):
        if path not in only:
            return rendered(WORKSPACE[path], fixed=fixed).encode()
        return change(rendered(WORKSPACE[path], fixed=fixed, **style)).encode(encoding)

    return save


def coding(name, words):
    return saved(name, lambda text: f"# coding: {name}\n{text}", ["main.py"], words=words)


WAYS = {
    "clean": saved(),
    "crlf": saved(ends=["\r\n"]),
    "mixed": saved(ends=["\r\n", "\n", "\n"]),
    "bom": saved("utf-8-sig"),
    "no final newline": saved(change=str.rstrip),
    "tabs": saved(indent="\t"),
    "form feed": saved(change=lambda text: text + "\f\n", only=SOURCES[:2], words="a\fb\u0085c"),
    "emoji and CJK": saved(words="😀 漢字 e\u0301"),
    "latin-1": coding("latin-1", "café"),
    "shift_jis": coding("shift_jis", "表示"),
}


def findings(root):
    found = scan(open_disk(root)).actionable
    return sorted((f.file, f.detector, f.symbol) for f in found)


def fix(root):
    return run_goal(root, Goal(no_model=True), Stopper(), lambda event: None)


def fill(root, save, *, fixed=False):
    root.mkdir(exist_ok=True)
    for path in WORKSPACE:
        (root / path).write_bytes(save(path, fixed=fixed))
        (root / path).chmod(0o751)
    return root


@pytest.mark.parametrize("way", WAYS)
def test_the_findings_are_the_same_and_a_fix_changes_only_what_it_must(project, way):
    root = fill(project.root / "a b #é%20", WAYS[way])
    assert findings(root) == findings(fill(project.root / "clean", saved()))
    assert fix(root).resolved == 7
    for path in SOURCES:
        assert (root / path).read_bytes() == WAYS[way](path, fixed=True)
        assert (root / path).stat().st_mode & 0o777 == 0o751
    undo(root)
    assert all((root / path).read_bytes() == WAYS[way](path, fixed=False) for path in SOURCES)


def test_a_column_counts_characters(project):
    found = scan(open_disk(fill(project.root, WAYS["emoji and CJK"]))).actionable
    for finding in (finding for finding in found if finding.symbol.endswith("spare")):
        line = project.read(finding.file).splitlines()[finding.line - 1]
        assert line[finding.column - 1 :].startswith("spare")


def test_a_read_only_file_is_left_and_the_others_are_fixed(project):
    (fill(project.root, saved()) / "index.ts").chmod(0o444)
    assert "index.ts is read-only" in fix(project.root).reason
    assert project.files()["index.ts"] == saved()("index.ts", fixed=False)
    assert project.files()["main.py"] == saved()("main.py", fixed=True)


def test_a_hard_link_elsewhere_is_not_written_through(project, tmp_path):
    (tmp_path / "twin.py").hardlink_to(fill(project.root, saved()) / "main.py")
    fix(project.root)
    assert (tmp_path / "twin.py").read_bytes() == saved()("main.py", fixed=False)


@pytest.mark.parametrize("name", ["deburr.toml", "pyproject.toml", ".gitignore"])
def test_config_may_have_a_bom_and_crlf(project, name):
    table = "[tool.deburr]\r\n" * (name == "pyproject.toml")
    text = "main.go\r\n" if name == ".gitignore" else f'{table}exclude = [\r\n"main.go"]\r\n'
    (fill(project.root, saved()) / name).write_bytes(text.encode("utf-8-sig"))
    assert {file for file, *_ in findings(project.root)} == {"main.py", "index.ts"}


@pytest.mark.parametrize(
    "data",
    [
        "import os\n".encode("utf-16"),
        b"# coding: nonsense\nimport os\n",
        b"# coding: hex\nimport os\n",
        b"# coding: unicode_escape\nimport os\n'\\ud800'\n",
        b"import os  # caf\xe9\n",
    ],
)
def test_a_file_that_can_not_be_decoded_is_skipped_with_its_reason(project, data):
    (fill(project.root, saved()) / "odd.py").write_bytes(data)
    assert scan(open_disk(project.root)).skipped["odd.py"].startswith("can't be decoded")
    fix(project.root)
    assert project.files()["odd.py"] == data


def test_a_file_whose_bytes_do_not_survive_its_codec_is_not_altered_elsewhere(project):
    # cp932 has two codes for this sign, and writes back the other.
    kept = b"# coding: cp932\nif __name__ == '__main__':\n    print('\x87\x90')\n"
    (project.root / "main.py").write_bytes(original := kept + b"import os\n")
    fix(project.root)
    assert project.files()["main.py"] in (kept, original)
