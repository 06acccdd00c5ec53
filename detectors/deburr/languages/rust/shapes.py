"""What a file tells the resolver, in the strings of `DynamicUse.MODULE_LAYOUT`."""

from enum import StrEnum
from typing import NamedTuple


class Says(StrEnum):
    # `mod name;`, with the file of its `#[path]` as the detail.
    MODULE = "mod"
    # `include!("detail")`.
    INCLUDE = "include"
    MACRO = "macro"
    # `extern crate detail as name;`
    CRATE_ALIAS = "alias"
    # The lint of this name is allowed in the child module that the detail names, or in the file.
    ALLOWS = "allows"
    DENIES_UNUSED = "denies"


class Shape(NamedTuple):
    says: Says
    name: str = ""
    detail: str = ""
    # The folders of the inline modules around it.
    inside: str = ""

    def encoded(self) -> str:
        return "\n".join(self)


def decoded(text: str) -> Shape:
    says, *rest = text.split("\n", 3)
    return Shape(Says(says), *rest)
