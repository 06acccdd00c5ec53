"""The fingerprints by which copies of a file's code are found."""

from msgspec import Struct


class Prints(Struct, frozen=True, array_like=True):
    pass
