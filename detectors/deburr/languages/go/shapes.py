"""What a file tells the resolver, as values of `DynamicUse.MODULE_LAYOUT`."""

PROGRAM = "main"
HAS_MAIN = "func main"
# A build constraint keeps it out of every ordinary build.
FOR_A_TOOL = "for a tool"
_PACKAGE = "package "


def package_shape(name: str) -> str:
    return _PACKAGE + name


def package_in(shapes: frozenset[str]) -> str:
    named = (shape for shape in shapes if shape.startswith(_PACKAGE))
    return min(named, default="").removeprefix(_PACKAGE)
