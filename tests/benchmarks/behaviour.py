"""Puts one small mistake into each of many tangled functions, and asks the behaviour gate about it.

The arguments are groups of releases, or folders of source code. Nothing in them is run.
"""

import argparse
import random
import statistics
import sys
import tarfile
import tempfile
import time
from collections import Counter, defaultdict
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

from benchmarks.mutations import mutations_in
from benchmarks.subject import run
from deburr.behaviour.compare import compare
from deburr.core.settings import Settings
from deburr.core.source import Source
from deburr.core.span import apply_edits
from deburr.core.verdict import Verdict, overall
from deburr.languages.common.parsing import parse
from deburr.languages.registry import source_language
from deburr.workspace.disk import Disk

FEWEST_DIFFERING, MOST_SAME = 0.9, 0.05
SEED = 17
GROUPS = {
    "tuning": [
        *("mkdocs==1.6.1", "pelican==4.11.0", "beets==2.2.0", "aiohttp==3.11.11"),
        *("@tanstack/query-core@5.62.7", "ra-ui-materialui@5.4.2", "@react-aria/selection@3.21.0"),
        *("hls.js@1.5.17", "maplibre-gl@4.7.1", "@xterm/xterm@5.5.0", "prosemirror-view@1.37.1"),
    ],
    "held-out": [
        *("wagtail==6.3.2", "sphinx==8.1.3", "tornado==6.4.2", "celery==5.4.0"),
        *("@tanstack/router-core@1.120.3", "ra-core@5.4.2", "@wordpress/components@29.0.0"),
        *("@tiptap/core@2.11.0", "@react-navigation/core@7.3.1"),
        *("matrix-js-sdk@34.13.0", "livekit-client@2.7.3", "vega-lite@5.21.0"),
        *("@deck.gl/core@9.0.36", "mobx@6.13.5", "@reduxjs/toolkit@2.5.0", "rxjs@7.8.2"),
        *("@tanstack/table-core@8.20.5", "prosemirror-model@1.24.1", "@trpc/server@10.45.2"),
    ],
}
_workspaces = {}


class Mutant(NamedTuple):
    workspace: Path
    path: str
    kind: str
    line: int
    source: Source


def fetched(release, scratch):
    folder = scratch / release.replace("/", "-")
    folder.mkdir()
    if "==" in release:
        run(
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-deps",
            "--no-compile",
            "--only-binary",
            ":all:",
            "--target",
            folder,
            release,
        )
        return folder
    archive = run("npm", "pack", "--silent", release, cwd=folder).strip()
    with tarfile.open(folder / archive) as opened:
        opened.extractall(folder, filter="data")
    return folder / "package/src"


def tangled_functions(root):
    """By language, the functions that are over a default limit of complexity."""
    snapshot = Disk(root, Settings(), use_cache=False).refresh()
    _workspaces[root] = snapshot.code
    limits = snapshot.settings.thresholds
    for path in sorted(snapshot.graph.production_files(snapshot.sources)):
        for function in snapshot.facts[path].functions if not snapshot.facts[path].problem else ():
            if function.cognitive > limits.cognitive or function.cyclomatic > limits.cyclomatic:
                yield source_language(path).name, (root, path, function)


def mutant_of(chance, root, path, function):
    """Each kind of mistake that the function allows is as likely as any other."""
    source, language = _workspaces[root].sources[path], source_language(path)
    file = parse(language, source)
    node = file.root.descendant_for_byte_range(*function.place.whole)
    edits = mutations_in(file, node.child_by_field_name("definition") or node)
    while True:
        kind = chance.choice(sorted(edits))
        edit = chance.choice(edits[kind])
        mutated = Source(apply_edits(source.data, [edit]))
        if not parse(language, mutated).root.has_error:
            return Mutant(root, path, kind, source.line_of(edit.start) + 1, mutated)


def judged(mutant):
    before = _workspaces[mutant.workspace]
    after = before._replace(sources={**before.sources, mutant.path: mutant.source})
    started = time.process_time()
    verdicts = compare(before, after, [mutant.path])
    reason = next((one.example for one in verdicts if one.verdict is Verdict.UNKNOWN), "")
    return overall(verdicts), time.process_time() - started, reason


def measure(language, functions, count, seed):
    chance = random.Random(seed)
    chosen = chance.sample(functions, min(count, len(functions)))
    mutants = [mutant_of(chance, *function) for function in chosen]
    with Pool() as pool:
        results = pool.map(judged, mutants, 1)
    for mutant, (verdict, _, reason) in zip(mutants, results, strict=True):
        if verdict is not Verdict.DIFFERS:
            line = mutant.source.line(mutant.line - 1).decode().strip()[:90]
            print(f"  {verdict}: {mutant.path}:{mutant.line}, {mutant.kind}: {line}  {reason}")
    counts = Counter(verdict for verdict, *_ in results)
    shares = ", ".join(f"{counts[one]} {one} ({counts[one] / len(results):.1%})" for one in Verdict)
    seconds = [seconds for _, seconds, _ in results]
    timing = f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.1f} s"
    print(f"{language}: {len(results)} functions: {shares}; {timing}")
    enough = counts[Verdict.DIFFERS] >= FEWEST_DIFFERING * len(results)
    return enough and counts[Verdict.SAME] <= MOST_SAME * len(results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", default=["held-out"])
    parser.add_argument("--functions", type=int, default=250)
    parser.add_argument("--seed", type=int, default=SEED)
    arguments = parser.parse_args()
    functions = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.subjects:
            roots = [fetched(release, Path(scratch)) for release in GROUPS.get(name, ())]
            for root in roots or [Path(name).resolve()]:
                for language, function in tangled_functions(root):
                    functions[language].append(function)
    languages = ("python", "typescript")
    passed = [
        measure(one, functions[one], arguments.functions, arguments.seed) for one in languages
    ]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
