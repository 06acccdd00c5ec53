"""A real project for the precision benchmark, which fetches it from a package registry by name."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

_ONLY_DEPENDS = [
    f"--no-{kind}"
    for kind in ("recommends", "suggests", "conflicts", "breaks", "replaces", "enhances")
]


@dataclass(frozen=True)
class Subject:
    name: str
    language: str
    kind: str
    # Puts the project and what its check needs under a folder, and returns the project's root.
    fetch: Callable[[Path], Path]
    # A shell command that runs its tests or its build, in its root.
    check: str
    # Globs of the files that get planted code.
    sources: tuple[str, ...]
    # Dead code to put between top-level statements. `NAME` stands for a new lower-case word, and
    # every definition whose name holds it, in any case, must be found.
    plants: tuple[str, ...]


def run(*command, cwd=None):
    done = subprocess.run([str(part) for part in command], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}: {done.stdout[-2000:]}{done.stderr[-2000:]}"
    return done.stdout


def unpack_debian(folder, *packages):
    """Unpacks the packages into the folder, and installs nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    if packages:
        run("apt-get", "download", *packages, cwd=folder)
    for archive in folder.glob("*.deb"):
        run("dpkg-deb", "--extract", archive, folder)
        archive.unlink()
    return folder


def debian_dependencies(prefix, *packages):
    """The packages and all that they depend on, as far as their names have the prefix."""
    listed = run("apt-cache", "depends", "--recurse", *_ONLY_DEPENDS, *packages) if packages else ""
    return {line for line in listed.splitlines() if line.startswith(prefix)}
