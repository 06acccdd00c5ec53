"""Python's entry in the language registry."""

from deburr.languages.deferred import TreeHooks, deferred
from deburr.languages.python import text
from deburr.languages.python.module_system import MODULE_SYSTEM
from deburr.languages.python.rivals import rivals
from deburr.languages.spec import Language
from deburr.languages.uses import UseFinder

_PROSE = (
    rb"#.*|(?:\b[a-zA-Z]{1,2})?(?:'{3}(?s:\\.|.)*?'{3}|\"{3}(?s:\\.|.)*?\"{3}"
    rb"|'(?:\\(?s:.)|[^'\\\n])*'|\"(?:\\(?s:.)|[^\"\\\n])*\")"
)


def _tree_hooks() -> TreeHooks:
    from deburr.languages.common.parsing import parse
    from deburr.languages.python.extract import PythonExtractor
    from deburr.languages.python.inspector import PythonInspector
    from deburr.languages.python.nodes import grammar
    from deburr.languages.python.removal import remove
    from deburr.languages.python.rewrite import rewrite

    return {
        "extractor": PythonExtractor,
        "tree": lambda source: parse(grammar(), source).tree.root_node,
        "inspector": lambda source: PythonInspector(
            source, parse(grammar(), source).tree.root_node
        ),
        "remove": remove,
        "rewrite": rewrite,
    }


PYTHON = Language(
    name="python",
    family="python",
    suffixes=(".py",),
    module_system=MODULE_SYSTEM,
    decode=text.decode,
    count_lines=text.count_lines,
    syntax_error=text.syntax_error,
    line_comment="#",
    rivals=rivals,
    first_use=UseFinder(_PROSE, rb"(?i)r?[ft]"),
    **deferred(_tree_hooks),
)
