"""Pages for the editor to open. They are files of the user's own, outside every repository."""

from pathlib import Path

from deburr.rules.explain import explanation
from deburr.rules.registry import DETECTORS
from deburr.system.storage import replace_file, user_folder


def write_page(name: str, text: str) -> Path:
    file = user_folder("pages") / name
    data = text.encode(errors="replace")
    if not file.is_file() or file.read_bytes() != data:
        replace_file(file, data)
    return file


def detector_page(name: str) -> Path:
    return write_page(f"{name}.md", explanation(name))


def detector_link(name: str) -> str | None:
    """A linter's finding, or a review's, has no page."""
    try:
        return detector_page(name).as_uri() if name in DETECTORS else None
    except OSError:
        return None
