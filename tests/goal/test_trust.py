import subprocess

import pytest

from deburr.core.errors import DeburrError
from deburr.workspace import trust
from deburr.workspace.config import read_settings

CONFIG = """\
checks = ["make check"]
formatter = "black"
[[project-checks]]
folder = "web"
checks = ["npm test"]
formatter = "prettier -w"
[linters.mine]
command = "mine --sarif"
[[hooks]]
event = "stop"
type = "prompt"
prompt = "Is it kind?"
"""


def waiting(root):
    return trust.untrusted(root, trust.everything(root, read_settings(root)))


@pytest.fixture
def root(project):
    project.write(f"#- deburr.toml\n{CONFIG}#- .deburr/loop.md\nno dead code\n")
    assert len(waiting(project.root)) == 7
    trust.grant(project.root, waiting(project.root))
    return project.root


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ("make check", "make  check", ["check"]),
        ("black", "blue", ["formatter"]),
        ('"web"', '"api"', ["check", "formatter"]),
        ("--sarif", "--sarif .", ["linter"]),
        ('"stop"', '"save"', ["hook"]),
        ('"prompt"', '"agent"', ["hook"]),
        ("checks", "checks ", []),
    ],
)
def test_only_what_changed_needs_trust_anew(root, old, new, kinds):
    (root / "deburr.toml").write_text(CONFIG.replace(old, new))
    assert [found.kind for found in waiting(root)] == kinds


def test_the_loop_file_is_trusted_by_its_words(root):
    (root / trust.LOOP_FILE).write_bytes(b"\xef\xbb\xbfno dead code\r\n")
    assert waiting(root) == []
    (root / trust.LOOP_FILE).write_text("no dead code and `make` exits 0")
    assert [found.kind for found in waiting(root)] == ["loop"]
    (root / trust.LOOP_FILE).write_text("no dead code", encoding="utf-16")
    with pytest.raises(DeburrError, match="UTF-8"):
        waiting(root)


@pytest.mark.posix
def test_worktrees_share_trust_and_a_copy_does_not(root):
    script = """
        git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a &&
        git worktree add -q ../linked && cp -r ../linked ../copied && git clone -q . ../cloned
    """
    subprocess.run(script, shell=True, cwd=root, check=True)
    counts = [len(waiting(root.parent / name)) for name in ("linked", "copied", "cloned")]
    assert counts == [0, 7, 7]


def test_listing_trusts_nothing(project):
    project.write(f"#- deburr.toml\n{CONFIG}")
    assert "not trusted: check (in web) `npm test`" in project.run("trust", "--list").stdout
    assert "not trusted" not in project.run("trust").stdout
