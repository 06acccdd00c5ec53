"""The registries. Each function unpacks a release under a folder, and returns its root."""

import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks.subject import run, unpack_debian

_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def pypi(release, folder):
    """A source distribution, such as `bandit==1.8.3`."""
    name = release.partition("==")[0]
    pip = (sys.executable, "-m", "pip", "--quiet")
    run(*pip, "download", "--no-deps", "--no-binary", name, "--dest", folder, release)
    return _unpack(folder, "*.tar.gz")


def npm(release, folder):
    """A tarball, such as `rxjs@7.8.2`, without the build output, which no repository holds."""
    run("npm", "pack", "--silent", release, cwd=folder)
    root = _unpack(folder, "*.tgz")
    shutil.rmtree(root / "dist", ignore_errors=True)
    return root


def debian(release, folder):
    """The upstream archive of a Debian 12 source package, such as `rich=13.3.1-1`.

    It is usually the whole repository, with the tests that PyPI and npm leave out.
    """
    # Few machines list source packages, so apt gets lists of its own, from the same mirror.
    mirror = run("apt-get", "indextargets", "--format=$(REPO_URI)", "Codename: bookworm").split()[0]
    sources = f"deb-src [signed-by={_KEYRING}] {mirror} bookworm main\n"
    with tempfile.TemporaryDirectory() as state:
        Path(state, "partial").mkdir()
        Path(state, "sources.list").write_text(sources)
        apt = [
            "apt-get",
            f"-oDir::Etc::SourceList={state}/sources.list",
            "-oDir::Etc::SourceParts=-",
        ]
        apt += [
            f"-oDir::State::Lists={state}",
            f"-oDir::Cache={state}",
            "-oAPT::Get::List-Cleanup=0",
        ]
        run(*apt, "update")
        run(*apt, "source", "--download-only", release, cwd=folder)
    return _unpack(folder, "*.orig.tar.*z*")


def debian_dev(release, folder):
    """The Go module or Rust crate in a Debian package, such as `librust-hexyl-dev=0.8.0-2+b5`."""
    unpack_debian(folder, release)
    manifests = [*folder.rglob("go.mod"), *folder.rglob("Cargo.toml")]
    return min(manifests, key=lambda path: len(path.parts)).parent


def _unpack(folder, pattern):
    [archive] = (path for path in folder.glob(pattern) if path.suffix != ".asc")
    with tarfile.open(archive) as files:
        files.extractall(folder / "unpacked", filter="data")
    [root] = (folder / "unpacked").iterdir()
    return root
