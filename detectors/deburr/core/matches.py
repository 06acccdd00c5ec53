"""What a syntax detector finds in a file's tree, before the config and the file's path have a say.

Matches are cached with the file's facts, so they hold names and places, and no literal's text.
"""

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.span import Span


class MatchFix(Struct, frozen=True, array_like=True, gc=False):
    """A mechanical fix. Its spans count from the start of its match."""

    span: Span
    # What replaces the span: new text, and parts of the old.
    parts: tuple[str | Span, ...] = ()
    # The bytes of indentation that each line after the first loses.
    dedent: int = 0
    # The span holds statements, which the language deletes in its own way.
    deletes_statements: bool = False
    # Why the fix may change what the code does, or lose something that a person wants.
    risk: str = ""
    # The built-in names that must have their usual meaning.
    relies_on: tuple[str, ...] = ()


class SyntaxMatch(Struct, frozen=True, array_like=True, gc=False):
    span: Span
    # The function that it is in, or the name that it is about.
    symbol: str
    # Which of its detector's cases it is.
    kind: str = ""
    # A few words for the message.
    detail: str = ""
    fix: MatchFix | None = None
    # Names that the detector looks up in the rest of the file.
    names: tuple[str, ...] = ()
    # The span holds a secret, which the file's other facts must not repeat.
    secret: bool = False
    # The symbol is a member, which the file's outline then lists for the graph.
    declares_member: bool = False
    # The extractor fills this in.
    detector: str = ""

    def shifted(self, by: int) -> "SyntaxMatch":
        return replace(self, span=self.span.shifted(by)) if by else self
