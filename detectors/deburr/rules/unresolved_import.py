"""`unresolved-import`: an import that nothing provides, or a launcher's missing file."""

import re
from collections.abc import Iterator

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.rules.detector import Detector, Example, FileData, Loss

_RUNS = (
    rb"(?m)^(?![ \t]*(?:#|echo|print|REM|::))[^\n#]*?(?<![\w./-])"
    rb"(?:python[\d.]*|node|nodemon|tsx|ts-node|bun|streamlit run|[ghu]\w*corn)"
    rb"""["\s,]+(?:-(?![cme]\b)[\w=-]+["\s,]+)*(%b)(?![\w.])"""
)
_BUILT = re.compile(
    r"\b(?:dist|build|out|lib|bin|node_modules|tmp|target|standalone)/|/\.\w|^\.\w|^/"
)
# A launcher that does any of this may make the file first, or look before it starts it.
_BRINGS_FILES = rb"git clone|\.next/standalone|(?:>|tee|-[of]|(?:cp|mv|COPY|ADD) +\S+) +\S*%b"


def detect_unresolved_import(data: FileData, config: Settings) -> list[RawFinding]:
    by_module: dict[str, list[int]] = {}
    for index in data.verdicts.broken:
        by_module.setdefault(data.facts.outline.imports[index].module, []).append(index)
    return [*(_import(data, indexes) for indexes in by_module.values()), *_programs(data)]


def _import(data: FileData, indexes: list[int]) -> RawFinding:
    index, imports = indexes[0], data.facts.outline.imports
    found, broken = imports[index], data.verdicts.broken[index]
    symbol, message = found.module, f"the module `{found.module}` does not exist"
    if broken.member:
        names = ", ".join(f"`{imports[other].member}`" for other in indexes)
        symbol, message = found.member, f"`{found.module}` has no {names} to import"
    elif broken.package:
        symbol, message = broken.package, f"no manifest declares the package `{broken.package}`"
    return {
        "span": data.facts.import_spans[index],
        "symbol": symbol,
        "message": message,
        "confidence": (0.85 if broken.package else 0.95) if broken.certain else 0.6,
        "severity": 0.5 if broken.package else 0.9,
        "basis": "it fails in a fresh install" if broken.package else "it fails whenever it loads",
        "count": len(indexes),
        # No fix may touch a manifest.
        "fix": Fix.MANUAL if broken.package else Fix.MODEL,
    }


def _programs(data: FileData) -> Iterator[RawFinding]:
    text, seen = data.source.parsable, set()
    for program in data.verdicts.programs:
        name = re.escape(program.rpartition("/")[2].encode())
        started = re.search(_RUNS % re.escape(program.encode()), text)
        made = _BUILT.search(program) or re.search(_BRINGS_FILES % name, text)
        if started and not made and started.span(1) not in seen:
            seen.add(started.span(1))
            yield {
                "span": Span(*started.span(1)),
                "symbol": program,
                "message": f"this starts `{program}`, which is not in the workspace",
                "confidence": 0.85,
                "severity": 0.6,
                "fix": Fix.MANUAL,
            }


_TOOLS = "#- tools.py\ndef parse(text):\n    return text.split()\n"

UNRESOLVED_IMPORT = Detector(
    name="unresolved-import",
    tier=3,
    category="bug",
    finds="a module or name that neither the workspace nor a declared dependency provides; "
    "a launcher that starts a missing file",
    why="The file can't load, or loads only on a machine that happens to have the package.",
    how="Point the import at the code that it means, or declare the package.",
    spares="Imports in a `try`; modules that git ignores, or that look generated or compiled; "
    "packages that a declared one is known to bring along. An undeclared package is reported once "
    "for a project, and hidden in a library, where it may be optional. The compilers of Go and "
    "Rust refuse such an import themselves.",
    fixed_by="model; a person for a manifest or a launcher",
    example=Example(
        f'{_TOOLS}#- main.py\nfrom tools import parse_text\n\nprint(parse_text("a b"))\n',
        f'{_TOOLS}#- main.py\nfrom tools import parse\n\nprint(parse("a b"))\n',
    ),
    detect=detect_unresolved_import,
    zones=frozenset({Zone.PRODUCTION, Zone.TEST}),
    needs_graph=True,
    may_lose=frozenset({Loss.CALLS, Loss.STRINGS}),
)
