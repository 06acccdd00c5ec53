"""The fingerprints by which copies of a file's code are found. All are the same in any process."""

from msgspec import Struct

# The kinds of tokens. Each operator and keyword has its own. From `FIRST_NAME` on they are hashes
# of the names that a copy keeps: members, calls and types.
VARIABLE, LITERAL, FIRST_KEYWORD, FIRST_NAME = 0, 1, 20, 48


class Body(Struct, frozen=True, array_like=True, gc=False):
    """One function's code, less its signature. An inner function may have a body of its own."""

    # The same for bodies that differ only in their variables. Those of like size sort together.
    form: int
    # For each token, its kind; and for a literal a hash of its value, or else 0.
    shape: bytes
    values: bytes
    # Its own tokens come first. Those of its inner bodies follow, unless they are many.
    own: int
    # Hashes of some runs of its own tokens, as 4-byte numbers. Bodies that share one are compared.
    keys: bytes
    # With its inner functions: its tokens, and hashes of its shape, its values and its text.
    size: int
    outline: int
    literals: int
    text: int


class Fingerprints(Struct, frozen=True, array_like=True):
    bodies: tuple[Body, ...] = ()
    # For each body, the index of its function in the file's facts.
    functions: tuple[int, ...] = ()
    # For each body, its strings and comments: the start and the end of each, from the start of the
    # function, and 1 for a string. With these, its tokens can be found again with no parse.
    lexemes: tuple[tuple[tuple[int, int, int], ...], ...] = ()
    # The symbols whose names have the mark of a version.
    marked: tuple[str, ...] = ()
