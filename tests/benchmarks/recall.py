"""`make recall`: plants faults in real projects, scans them, and counts those that are shown.

Every `plants_*.py` beside this file gives `PLANTS`. Arguments choose languages or detectors.
"""

import json
import random
import re
import shutil
import string
import sys
import tempfile
import textwrap
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from benchmarks.plant import Plant, Where
from benchmarks.precision import SUBJECTS, deburr, gaps_in
from deburr.core.zone import Zone
from deburr.languages.zones import zone_by_path
from support.annotated import content

PLANTS = [
    plant
    for path in sorted(Path(__file__).parent.glob("plants_*.py"))
    for plant in import_module(f"benchmarks.{path.stem}").PLANTS
]
LEAST_FOUND = 0.8
# For a project that ships no tests: a file's name, and its first lines.
_NEW_TESTS = {
    "python": ("tests/test_planted.py", ""),
    "typescript": ("src/planted.test.ts", ""),
    "go": ("planted_test.go", 'package planted\n\nimport "testing"\n'),
    "rust": ("tests/planted.rs", ""),
}
_TEST_FILES = {
    "python": "test_*.py",
    "typescript": "*.test.ts",
    "go": "*_test.go",
    "rust": "tests/*.rs",
}
_STATEMENT = re.compile(rb"(?m)^([ \t]+)(?:if|for|return|let|const) ")


class Planted(NamedTuple):
    plant: Plant
    # Each file, with the plant's text in it. With no text, any finding in the file counts.
    places: list[tuple[str, str]]


def statements_in(root, path):
    """The offset and indentation of each statement that stands directly in a function."""
    source, facts, _ = content(path.relative_to(root).as_posix(), path.read_bytes())
    for function in facts.functions:
        start = function.place.name.start
        depth = len(re.match(rb"\s*", source.line(source.line_of(start)))[0])
        for match in _STATEMENT.finditer(source.data, start, function.place.whole.end):
            above = source.line(source.line_of(match.start()) - 1).strip()
            in_string = source.data.count(b'"""', 0, match.start()) % 2
            is_direct = 0 < len(match[1]) - depth <= (1 if b"\t" in match[1] else 4)
            attached = above.endswith((b"=", b"(", b",", b"=>")) or above[:1] in (b"#", b"/")
            if is_direct and not (in_string or attached):
                yield match.start(), match[1].decode()


def places_in(subject, root):
    """By `Where`: each file, offset and indentation at which code can go."""
    paths = sorted({path for glob in subject.sources for path in root.glob(glob)})
    paths = [p for p in paths if zone_by_path(p.relative_to(root).as_posix()) is Zone.PRODUCTION]
    # A file that waives a linter's rule throughout would rightly hide a plant.
    paths = [path for path in paths if not re.search(rb"(?m)^# ruff: noqa", path.read_bytes())]
    tests = [
        path for path in sorted(root.rglob(_TEST_FILES[subject.language])) if "{{" not in str(path)
    ]
    if not tests:
        name, head = _NEW_TESTS[subject.language]
        tests = [root / name]
        tests[0].parent.mkdir(exist_ok=True)
        tests[0].write_text(head)
    return {
        Where.TOP: [(path, offset, "") for path in paths for offset in gaps_in(root, path)],
        Where.BODY: [(path, *place) for path in paths for place in statements_in(root, path)],
        Where.TEST: [(path, path.stat().st_size, "") for path in tests],
    }


def plant_all(plants, subject, root):
    rng, places = random.Random(subject.name), places_in(subject, root)
    planted, insertions, later = [], [], []
    for plant in plants:
        word = "".join(rng.choice(letters) for letters in ("bdfgklmnprstvz", "aeiou") * 4)
        if callable(plant.code):
            later.append((plant, word))
            continue
        path, offset, indent = rng.choice(places[plant.where])
        noise = "".join(rng.choices(string.ascii_letters + string.digits, k=36))
        code = plant.code.replace("NAME", word).replace("Name", word.title())
        code = textwrap.indent(code.replace("NOISE", noise).strip("\n") + "\n", indent)
        insertions.append((path, offset, code if plant.where is Where.BODY else f"\n{code}"))
        planted.append(Planted(plant, [(path.relative_to(root).as_posix(), code)]))
    for path, offset, code in sorted(insertions, reverse=True):
        data = path.read_bytes()
        path.write_bytes(data[:offset] + code.encode() + data[offset:])
    for plant, word in later:
        planted.append(
            Planted(
                plant, [(p, "") if isinstance(p, str) else p for p in plant.code(root, rng, word)]
            )
        )
    return planted


def is_found(planted, findings, root):
    spots = [
        (place["file"], place["line"])
        for finding in findings
        if finding["detector"] == planted.plant.detector
        for place in (finding, *finding["related"])
    ]
    for path, code in planted.places:
        text = (root / path).read_text() if code else ""
        first = text.count("\n", 0, text.find(code)) + 1
        lines = range(first, first + code.count("\n"))
        if any(file == path and (not code or line in lines) for file, line in spots):
            return True
    return False


def measure(subject, root, plants):
    """Each detector's plants go into a fresh copy, so that none hides another's."""
    (root / "deburr.toml").touch()
    known = {finding["id"]: finding["fingerprint"] for finding in deburr(root, "scan")["findings"]}
    by_detector = defaultdict(list)
    for plant in plants:
        by_detector[plant.detector].append(plant)
    for detector, some in by_detector.items():
        copy = shutil.copytree(root, root.parent / f"{root.name}-{detector}", symlinks=True)
        # Nothing calls a plant, and most findings inside dead code are hidden.
        off = sorted({"dead-code", "orphan-file"} - {detector})
        (copy / "deburr.toml").write_text(f"disable = {json.dumps(off)}\n")
        planted = plant_all(some, subject, copy)
        findings = deburr(copy, "scan")["findings"]
        new = [found for found in findings if known.get(found["id"]) != found["fingerprint"]]
        for one in planted:
            found = is_found(one, new, copy)
            if not found:
                print(
                    f"missed {detector} in {subject.name}:",
                    *sum(one.places, ()),
                    sep="\n",
                    file=sys.stderr,
                )
            yield detector, found
        shutil.rmtree(copy)


def report(results):
    """Takes (language, detector, found) for each plant. Returns whether every detector passes."""
    languages = sorted({language for language, _, _ in results})
    planted, found = Counter(), Counter()
    for language, detector, hit in results:
        for column in (language, "all"):
            planted[detector, column] += 1
            found[detector, column] += hit
    detectors = dict.fromkeys(detector for _, detector, _ in results)
    print("| Detector |", " | ".join(languages), "| all |")
    for name in detectors:
        cells = (f"{found[name, c]} of {planted[name, c]}" for c in (*languages, "all"))
        print(f"| `{name}` |", " | ".join(cells), "|")
    return all(found[name, "all"] >= LEAST_FOUND * planted[name, "all"] for name in detectors)


def main():
    wanted = set(sys.argv[1:])
    languages = wanted & {plant.language for plant in PLANTS}
    chosen = [p for p in PLANTS if p.language in (languages or [p.language])]
    chosen = [p for p in chosen if p.detector in (wanted - languages or [p.detector])]
    results = []
    for subject in SUBJECTS:
        if plants := [plant for plant in chosen if plant.language == subject.language]:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                root = subject.fetch(Path(folder).resolve())
                results += ((subject.language, *one) for one in measure(subject, root, plants))
    return 0 if report(results) else 1


if __name__ == "__main__":
    sys.exit(main())
