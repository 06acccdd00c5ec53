"""What a file's syntax shows by itself, for the detectors that need no graph.

These are cached on disk, so they hold names and places, and never the text of a literal.
"""

from enum import StrEnum

from msgspec import Struct

from deburr.core.span import Span


class Sign(StrEnum):
    DEBUGGER = "debugger"
    COMMENTED_CODE = "commented-code"
    # Commented-out code that someone may want back: an import, a registration, one with a note.
    SWITCHED_OFF = "switched-off"
    BOOLEAN_BRANCHES = "boolean-branches"
    SAME_BRANCHES = "same-branches"
    RETHROW = "rethrow"
    WRAPPER = "wrapper"
    SILENT_HANDLER = "silent-handler"
    EMPTY_RESULT = "empty-result"
    FAKED_SUCCESS = "faked-success"
    STUB = "stub"
    MADE_UP_DATA = "made-up-data"
    NO_ASSERTION = "no-assertion"
    TAUTOLOGY = "tautology"
    ACCEPTS_ERROR = "accepts-error"
    CAUGHT_ASSERTION = "caught-assertion"
    # A credential in a format that its issuer is known by; and any other.
    ISSUED_SECRET = "issued-secret"
    SECRET = "secret"


class NameKind(StrEnum):
    FUNCTION = "function"
    METHOD = "method"
    TYPE = "type"
    VARIABLE = "variable"
    CONSTANT = "constant"


class Style(StrEnum):
    SNAKE = "snake_case"
    CAMEL = "camelCase"
    PASCAL = "PascalCase"
    UPPER = "UPPER_CASE"
    ANY = "any"


class Mend(Struct, frozen=True, array_like=True, gc=False):
    """A mechanical fix. Its spans count from the start of its sighting."""

    span: Span
    # What takes the span's place: new text, and parts of the old.
    parts: tuple[str | Span, ...] = ()
    # The bytes of indentation that each line after the first loses.
    dedent: int = 0
    # The span holds statements, which the language deletes in its own way.
    by_language: bool = False
    # Why it may change what the code does, or lose something that a person wants.
    risk: str = ""
    # The built-in names that must have their usual meaning.
    relies_on: tuple[str, ...] = ()


class Sighting(Struct, frozen=True, array_like=True, gc=False):
    sign: Sign
    span: Span
    # The function that it is in, or the name that it is about.
    symbol: str
    # A few words for the message.
    detail: str = ""
    mend: Mend | None = None
    # The names that it calls or reads, where the rest of the file has a say.
    names: tuple[str, ...] = ()


class Name(Struct, frozen=True, array_like=True, gc=False):
    """A name that the file's author was free to choose."""

    kind: NameKind
    text: str
    start: int
    owner: str = ""


class Sightings(Struct, frozen=True, array_like=True):
    found: tuple[Sighting, ...] = ()
    names: tuple[Name, ...] = ()
    # The language's own convention.
    styles: dict[NameKind, tuple[Style, ...]] = {}
