"""Makes text safe to show as Markdown."""

import re

_CODE_OR_MARKUP = re.compile(r"(?<!`)(`[^`]+`)(?!`)|([\\`*_\[\]<>&~|#$])")
_CODE_ESCAPE_OR_BOLD = re.compile(r"\\(.)|(`[^`]+`)|\*\*")


def escaped(words: str) -> str:
    """Escapes Markdown outside backticks, so that a file or a model can't inject markup."""
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[2]}", " ".join(words.split()))


def plain(markdown: str) -> str:
    """Takes out the escapes and the bold marks, for an editor that would show them."""
    return _CODE_ESCAPE_OR_BOLD.sub(lambda found: found[1] or found[2] or "", markdown)
