"""Python's entry in the language registry."""

import builtins

from deburr.languages.deferred import TreeHooks, deferred
from deburr.languages.hooks import Language
from deburr.languages.packages import toml_problem
from deburr.languages.python import conventions, text
from deburr.languages.python.layout import PythonLayout
from deburr.languages.python.manifests import is_manifest
from deburr.languages.python.packages import PACKAGES, REFLECTION_WORDS
from deburr.languages.python.rivals import rivals
from deburr.languages.python.supply import PythonSupply
from deburr.languages.uses import UseFinder

_PROSE = (
    rb"#.*|(?:\b[a-zA-Z]{1,2})?(?:'{3}(?s:\\.|.)*?'{3}|\"{3}(?s:\\.|.)*?\"{3}"
    rb"|'(?:\\(?s:.)|[^'\\\n])*'|\"(?:\\(?s:.)|[^\"\\\n])*\")"
)


def _tree_hooks() -> TreeHooks:
    from deburr.languages.python.extract import PythonExtractor
    from deburr.languages.python.inspector import PythonInspector
    from deburr.languages.python.nodes import grammar
    from deburr.languages.python.removal import remove
    from deburr.languages.python.rewrite import rewrite
    from deburr.syntax.parsing import parse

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
    is_manifest=is_manifest,
    builtins=frozenset(dir(builtins)) | {"__file__", "__path__", "__class__"},
    decode=text.decode,
    count_lines=text.count_lines,
    layout=PythonLayout,
    zone=conventions.zone_of,
    import_risk=conventions.import_risk,
    submodules_bound=conventions.submodules_bound,
    outside_base=conventions.outside_base,
    syntax_error=text.syntax_error,
    reflection_words=REFLECTION_WORDS,
    packages=PACKAGES,
    manifest_problem=toml_problem,
    explicit_exports=False,
    line_comment="#",
    supply=PythonSupply,
    rivals=rivals,
    first_use=UseFinder(_PROSE, rb"(?i)r?[ft]"),
    **deferred(_tree_hooks),
)
