"""Pages for the editor to open. They are files of the user's own, outside every repository."""

import os
from pathlib import Path

from deburr.core.source import content_hash
from deburr.rules.explain import explanation
from deburr.rules.registry import DETECTORS
from deburr.system.storage import replace_file, user_folder

_KEPT_PAGES = 20


def write_page(name: str, text: str) -> Path:
    file = user_folder("pages") / name
    data = text.encode(errors="replace")
    if not file.is_file() or file.read_bytes() != data:
        replace_file(file, data)
    return file


def write_new_page(name: str, text: str) -> Path:
    """Each text gets a name of its own, since an editor may not reload a file that it has open."""
    stem, suffix = name.split(".")
    older = sorted(user_folder("pages").glob(f"{stem}-*.{suffix}"), key=os.path.getmtime)
    for file in older[:-_KEPT_PAGES]:
        file.unlink(missing_ok=True)
    return write_page(f"{stem}-{content_hash(text.encode(errors='replace'))[:8]}.{suffix}", text)


def detector_page(name: str) -> Path:
    return write_page(f"{name}.md", explanation(name))


def detector_link(name: str) -> str | None:
    """A linter's finding, or a review's, has no page."""
    try:
        return detector_page(name).as_uri() if name in DETECTORS else None
    except OSError:
        return None
