"""Makes text safe to show as Markdown."""

import re

_CODE_OR_MARKUP = re.compile(r"(?<!`)(`[^`]+`)(?!`)|([\\`*_\[\]<>&~|#$])")


def escaped(words: str) -> str:
    """Escapes Markdown outside backticks, so that a file or a model can't inject markup."""
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[2]}", " ".join(words.split()))
