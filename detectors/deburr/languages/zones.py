"""What a file's path says about its zone, in every language."""

import re

from deburr.core.zone import Zone
from deburr.languages.registry import language_of

_ANY_LANGUAGE = [
    (zone, re.compile(rf"(?:^|/)(?:{folders})/", re.VERBOSE))
    for zone, folders in [
        (
            Zone.VENDORED,
            r"""_?vendor(ed|s)? | third[_-]?party | site-packages | staticfiles | bower_components
            | \.(claude|cursor|codex|gemini|agents?|windsurf|kiro|roo|opencode|specify|yarn)
            | plugins/(visual-edits|health-check) | (static|public|assets|www)/js/libs""",
        ),
        (
            Zone.GENERATED,
            r"""_*generated_* | htmlcov | lcov-report | playwright-report | storybook-static
            | \.(next|nuxt|svelte-kit|output|vercel|turbo|astro|expo|docusaurus|wrangler|vite)""",
        ),
    ]
]
_INSTALLED = re.compile(
    r"(?:^|/)(?:vendor|site-packages|bower_components|staticfiles|Pods|\.yarn)/"
)


def zone_by_path(path: str) -> Zone:
    language = language_of(path)
    shared = next((zone for zone, pattern in _ANY_LANGUAGE if pattern.search(path)), None)
    return shared or (language.module_system.zone(path) if language else None) or Zone.PRODUCTION


def is_build_output(folder: str) -> bool:
    """Whether some language's tools fill this folder, with their output or installed packages."""
    zones = {zone_by_path(f"{folder}any.{suffix}") for suffix in ("js", "py", "rs", "php", "cs")}
    return Zone.GENERATED in zones or bool(_INSTALLED.search(folder))
