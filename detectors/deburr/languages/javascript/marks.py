"""What a statement tells the last pass over its file. Any other mark is a name used as a value."""

ES_MODULE = ":es-module"
COMMON_JS = ":commonjs"
# Its top level needs CommonJS, where others only use it if it is there.
LOADS_AS_COMMON_JS = ":loads-as-commonjs"
JSX = ":jsx"


def read_off_this(name: str) -> str:
    return f":this.{name}"


def read_off_module(name: str) -> str:
    """Outside a class, `this` is the module if the call is `module.run()`."""
    return f":module.{name}"


def fresh(name: str) -> str:
    """The top-level name holds a value that was made for it."""
    return f":fresh {name}"


DEFAULT = "default"
# The module that a file is itself.
OWN_MODULE = "<self>"
NAMED_IN_DECLARATIONS = "the compiler may need to name it in other modules' declarations"
SHARED_EXPORT = "one `export` covers several names"
GLOBAL = "in a plain script it is a global, which any page can use"
