"""`use` trees, `mod` declarations and `extern crate`, all of which become imports of their file."""

from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from deburr.core.facts import EVERYTHING, DynamicUse, Import, Timing
from deburr.core.span import Span
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import field, parts, span
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.rust.attributes import UNMARKED, UNUSED_IMPORTS, ItemAttributes
from deburr.languages.rust.nodes import EXTERN, flattened, is_public, name_of, steps_of, visibility
from deburr.languages.rust.shapes import Says, Shape
from deburr.languages.rust.vocabulary import TRAIT_MEMBERS

MEANT = "an attribute says that it is meant"
# A sheet's mark: a macro or an attribute whose expansion is not known is at work in its file.
EXPANDS_UNSEEN = "expands-unseen"
_DECLARES = "it declares a module or a crate"


class Site(Struct, frozen=True):
    """Where in its file an item stands. Inline modules share the names of their file."""

    file: ParsedFile
    facts: FactsBuilder
    # One folder for each inline module around it.
    folders: tuple[str, ...] = ()
    marks: ItemAttributes = UNMARKED

    def inside(self, name: str, marks: ItemAttributes) -> "Site":
        folder = marks.paths[0] if marks.paths else name
        return Site(self.file, self.facts, (*self.folders, folder), marks.within(self.marks))

    def tell(self, says: Says, name: str = "", detail: str = "") -> str:
        shape = Shape(says, name, detail, "/".join(self.folders)).encoded()
        self.facts.hint(DynamicUse.MODULE_LAYOUT, [shape])
        return shape

    def bind(
        self,
        name: str,
        where: Span,
        *,
        public: bool,
        path: str = "",
        module: str = "",
        purpose: str = _DECLARES,
    ) -> None:
        member = EVERYTHING if name == EVERYTHING else ""
        found = Import(name, name, module, member, "", Timing.NEVER, purpose, False, public, path)
        self.facts.imports.append((found, where))


def use_leaves(tree: Node, prefix: list[str]) -> Iterator[tuple[str, list[str], Node]]:
    """Each name that a `use` tree binds, with its path and its node."""
    if tree.type == "use_list":
        for child in parts(tree):
            yield from use_leaves(child, prefix)
    elif tree.type == "scoped_use_list":
        steps = steps_of(field(tree, "path"))[0] or [EXTERN]
        yield from use_leaves(field(tree, "list") or tree.children[-1], prefix + steps)
    elif tree.type == "use_wildcard":
        yield EVERYTHING, prefix + steps_of(next(iter(parts(tree)), None))[0], tree
    else:
        steps = prefix + steps_of(field(tree, "path") if tree.type == "use_as_clause" else tree)[0]
        steps = steps[:-1] if steps[1:] and steps[-1] == "self" else steps
        yield name_of(field(tree, "alias")) or steps[-1], steps, tree


def read_use(site: Site, item: Node, marks: ItemAttributes, in_macro: Span | None = None) -> None:
    marks, tree = marks.within(site.marks), field(item, "argument")
    meant = MEANT if UNUSED_IMPORTS in marks.allowed else marks.doubt
    for name, steps, leaf in use_leaves(tree, []) if tree else ():
        path = flattened(".".join(steps), len(site.folders))
        if not (name and all(steps) and path) or (name, path) == (EVERYTHING, "self"):
            continue
        purpose = "a macro is given it" if in_macro else meant
        if name.startswith("_") or (steps == [name] and name.islower()):
            purpose = "it is there for its traits, or to be linked"
        elif path in TRAIT_MEMBERS and visibility(item):
            purpose = "other modules may call its methods"
        site.bind(name, in_macro or span(leaf), public=is_public(item), path=path, purpose=purpose)


def declare_module(
    site: Site, name: str, where: Span, marks: ItemAttributes, *, public: bool
) -> None:
    for lint in marks.within(site.marks).allowed:
        site.tell(Says.ALLOWS, lint, name)
    # A `#[path]` under `cfg_attr` leaves the usual file to the other builds.
    for path in ("", *marks.paths):
        site.bind(name, where, public=public, module=site.tell(Says.MODULE, name, path))


def read_extern_crate(site: Site, item: Node) -> None:
    crate = name_of(field(item, "name"))
    name = name_of(field(item, "alias")) or crate
    if name != crate:
        site.tell(Says.CRATE_ALIAS, name, crate)
    path = "crate" if crate == "self" else f"{EXTERN}.{crate}"
    site.bind(name, span(item), public=is_public(item), path=path)
