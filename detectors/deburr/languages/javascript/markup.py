"""Vue and Svelte components: their scripts are code, and the rest uses that code's names."""

import re

from deburr.core.source import Source

COMPONENTS = ("vue", "svelte")
_SCRIPT = re.compile(
    rb"""<!--.*?-->|<script\b((?:"[^"]*"|'[^']*'|[^>"'])*)(?<!/)>(.*?)</script\s*>""", re.DOTALL
)
_DATA_TYPE = re.compile(rb"""\stype=["']?[\w/+-]*(?:json|template|html)""")
_BLANKED = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))
# Plain words between two tags.
_TEXT = re.compile(r">[\w\s.,!?]+<(?=/)")
_WORD = re.compile(r"(?:[^\W\d]|\$)[\w$-]*")


def _scripts(data: bytes) -> list[tuple[int, int]]:
    return [
        match.span(2)
        for match in _SCRIPT.finditer(data)
        if match[2] is not None and not _DATA_TYPE.search(match[1])
    ]


def scripts_only(data: bytes) -> bytes:
    masked = bytearray(data.translate(_BLANKED))
    for start, end in _scripts(data):
        masked[start:end] = data[start:end]
    return bytes(masked)


def markup_of(source: Source) -> str:
    data = source.data
    for start, end in reversed(_scripts(data)):
        data = data[:start] + data[end:]
    return data.decode()


def members_in_tags(markup: str, namespace: str) -> set[str] | None:
    """For `<Card.Title>`, "Title". None if the markup may also use the namespace in another way."""
    code = _TEXT.sub("><", markup)
    name = rf"{re.escape(namespace)}(?![\w$])"
    members = re.findall(rf"</?{name}\.(\w+)", code)
    is_only_in_tags = len(members) == len(re.findall(rf"(?<![\w$]){name}", code))
    return set(members) if members and is_only_in_tags else None


def names_in_markup(markup: str) -> set[str]:
    """Every name that it could mean: `<lap-badge>` is `LapBadge`, and `$count` is `count`."""
    names: set[str] = set()
    for word in set(_WORD.findall(markup)):
        pieces = word.split("-")
        pascal = "".join(piece[:1].upper() + piece[1:] for piece in pieces)
        names.update(pieces, (pascal, pascal[:1].lower() + pascal[1:]))
    return names | {name.removeprefix("$") for name in names}
