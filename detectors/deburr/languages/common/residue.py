"""Finds what a careless deletion leaves behind, and a person would not."""

from collections.abc import Iterator

from deburr.core.source import Source
from deburr.languages.common.comments_left import empty_sections
from deburr.languages.common.nodes import is_docstring, parts
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.parsing import parse
from deburr.languages.spec import Language

DISCARDED_VALUE = "a statement that only discards a value"
EMPTY_BLOCK = "an empty block"
EMPTY_FILE = "a file with no code"
_EMPTY_SECTION = "a heading with nothing under it"


def residue_in(language: Language, source: Source) -> Iterator[tuple[str, int]]:
    """Each kind of residue, with the offset where it starts."""
    file = parse(language, source)
    if language.residue:
        yield from ((kind, node.start_byte) for kind, node in language.residue(file))
        if _has_no_code(file):
            yield EMPTY_FILE, 0
    yield from ((_EMPTY_SECTION, start) for start in empty_sections(file))


def _has_no_code(file: ParsedFile) -> bool:
    return all(
        is_docstring(node) or "".join(file.text(node).split()) in ("export{};", "export{}", "pass")
        for node in parts(file.root)
    )
