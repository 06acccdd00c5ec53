"""The Python projects of the precision benchmark: source releases from PyPI."""

import sys
import tarfile
from functools import partial

from benchmarks.subject import Subject, run

# A library's public names are alive, so these are private.
PLANTS = (
    "def _NAME(value):\n    return [value, value]\n",
    "async def _fetch_NAME(source):\n    return await source\n",
    "def _NAME_depth(tree):\n    return 1 + max(map(_NAME_depth, tree), default=0)\n",
    "def _NAME_even(n):\n    return n == 0 or _NAME_odd(n - 1)\n\n\n"
    "def _NAME_odd(n):\n    return n != 0 and _NAME_even(n - 1)\n",
    "def _NAME_lines(path):\n    import io\n\n    with io.open(path) as file:\n"
    "        yield from file\n",
    "_NAME_LIMIT = 3 * 1024\n",
    "_NAME_TABLE: dict = {'low': (1, 2), 'high': (3, 4)}\n",
    "_NAME_key = lambda pair: pair[0]\n",
    "_NAME_STEP = 2\n\n\ndef _NAME_next(value):\n    return value + _NAME_STEP\n",
    "class _NAMEError(ValueError):\n    pass\n",
    "class _NAMEBox:\n    def __init__(self, item):\n        self.item = item\n\n"
    "    @property\n    def size(self):\n        return len(self.item)\n",
    "class _NAMEBase:\n    depth = 0\n\n\nclass _NAMELeaf(_NAMEBase):\n    depth = 1\n",
)


def fetch_release(release, requirements, folder):
    """With an environment of its own beside it, in which it is installed editable."""
    name = release.partition("==")[0]
    folder.mkdir(parents=True, exist_ok=True)
    run(sys.executable, "-m", "venv", folder / "venv")
    pip = (folder / "venv/bin/python", "-m", "pip", "--quiet")
    run(*pip, "download", "--no-deps", "--no-binary", name, "--dest", folder, release)
    [archive] = folder.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    root = folder / archive.name.removesuffix(".tar.gz")
    run(*pip, "install", "--editable", root, *requirements)
    return root


_PYTEST = "../venv/bin/python -m pytest -q -p no:cacheprovider"

SUBJECTS = (
    Subject(
        name="cookiecutter 2.6.0",
        language="python",
        kind="application",
        fetch=partial(
            fetch_release,
            "cookiecutter==2.6.0",
            ("pytest==8.3.5", "pytest-cov", "pytest-mock", "freezegun", "click==8.1.8"),
        ),
        check=f"{_PYTEST} --no-cov tests",
        sources=("cookiecutter/*.py",),
        plants=PLANTS,
    ),
    Subject(
        name="marshmallow 4.0.0",
        language="python",
        kind="library",
        fetch=partial(
            fetch_release, "marshmallow==4.0.0", ("pytest==8.3.5", "simplejson", "tzdata")
        ),
        check=f"{_PYTEST} tests",
        sources=("src/marshmallow/*.py",),
        plants=PLANTS,
    ),
)
