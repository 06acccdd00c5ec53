"""Python's entry in the language registry."""

import builtins
import io
import tokenize
import warnings

from deburr.languages.hooks import Language
from deburr.languages.python import conventions
from deburr.languages.python.extract import PythonExtractor, count_lines
from deburr.languages.python.layout import PythonLayout
from deburr.languages.python.manifests import is_manifest
from deburr.languages.python.nodes import grammar
from deburr.languages.python.removal import remove
from deburr.languages.python.rewrite import brief, rewrite
from deburr.languages.python.rivals import rivals
from deburr.languages.python.supply import PythonSupply
from deburr.languages.uses import UseFinder
from deburr.syntax.parsing import parse
from deburr.syntax.source import Source

_PROSE = (
    rb"#.*|(?:\b[a-zA-Z]{1,2})?(?:'{3}(?s:\\.|.)*?'{3}|\"{3}(?s:\\.|.)*?\"{3}"
    rb"|'(?:\\(?s:.)|[^'\\\n])*'|\"(?:\\(?s:.)|[^\"\\\n])*\")"
)


def _decode(raw: bytes) -> Source:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(raw).readline)
        return Source(raw.decode(encoding).encode(), encoding)
    except (SyntaxError, LookupError) as error:
        raise ValueError(str(error)) from error


def _syntax_error(source: Source) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            # Compiling runs nothing, and sees what the grammar lets pass, such as bad indentation.
            compile(source.data.decode(), "<fix>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return str(error).replace("<fix>, ", "")
    return ""


PYTHON = Language(
    name="python",
    family="python",
    suffixes=(".py",),
    is_manifest=is_manifest,
    builtins=frozenset(dir(builtins)) | {"__file__", "__path__", "__class__"},
    decode=_decode,
    extractor=PythonExtractor,
    count_lines=count_lines,
    layout=PythonLayout,
    zone=conventions.zone_of,
    import_risk=conventions.import_risk,
    submodules_bound=conventions.submodules_bound,
    outside_base=conventions.outside_base,
    syntax_error=_syntax_error,
    remove=remove,
    brief=brief,
    rewrite=rewrite,
    explicit_exports=False,
    line_comment="#",
    supply=PythonSupply,
    rivals=rivals,
    first_use=UseFinder(_PROSE, rb"(?i)r?[ft]"),
    tree=lambda source: parse(grammar(), source).tree.root_node,
)
