"""Scans and edits of a project in this process, and its git history."""

import subprocess

from deburr.tracking.scan import open_disk, scan
from support.platforms import require_git

# Too deeply nested, and with enough words to be known by them.
TANGLED = """def {name}(order, stock, limits):
    if order:
        if stock:
            if limits:
                if order > stock:
                    if stock > limits:
                        if limits > 1:
                            return "backorder".upper()
    return "shipped"
"""


def report(project):
    return scan(open_disk(project.root))


def ids(project):
    return {finding.symbol: finding.id for finding in report(project).actionable}


def statuses(project):
    return {finding.symbol: finding.status for finding in report(project).findings}


def edit(project, old, new, path="main.py"):
    assert old in project.read(path)
    (project.root / path).write_text(project.read(path).replace(old, new))
    return project


def move(project, old, new):
    (project.root / new).parent.mkdir(parents=True, exist_ok=True)
    (project.root / old).rename(project.root / new)
    return project


def as_a_clone(project):
    """It keeps what a commit would: the decisions."""
    for name in ("state.json", "plan.json"):
        (project.root / ".deburr" / name).unlink()
    return project


def git(project, *arguments):
    require_git()
    identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"]
    command = ["git", *identity, *arguments]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(project):
    if not (project.root / ".git").exists():
        git(project, "init", "-b", "main")
    git(project, "add", "-A")
    git(project, "commit", "--allow-empty", "-m", "work")
    return project
