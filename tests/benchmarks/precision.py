"""`make precision`: plants dead code in real projects, runs the goal, and runs their checks.

Arguments choose subjects by language or by the start of their name.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import go_subjects, python_subjects, rust_subjects, typescript_subjects
from deburr.core.zone import Zone
from deburr.languages.zones import zone_by_path
from support.annotated import content

SUBJECTS = [
    subject
    for module in (python_subjects, typescript_subjects, go_subjects, rust_subjects)
    for subject in module.SUBJECTS
]
PLANTS_EACH = 40
LEAST_FOUND = 0.9


def gaps_in(root, path):
    """The offsets of the blank lines that follow a top-level definition."""
    source, facts, _ = content(path.relative_to(root).as_posix(), path.read_bytes())
    ends = {
        place.whole.end + 1
        for place in facts.definition_places
        if source.data[: place.whole.start][-1:] in (b"", b"\n")
    }
    return sorted(end for end in ends if source.data[end - 1 : end + 1] in (b"\n\n", b"\n"))


def plant(subject, root):
    """Returns, for each plant, its file and the names that it defines."""
    rng = random.Random(subject.name)
    paths = sorted({path for glob in subject.sources for path in root.glob(glob)})
    paths = [p for p in paths if zone_by_path(p.relative_to(root).as_posix()) is Zone.PRODUCTION]
    gaps = [(path, offset) for path in paths for offset in gaps_in(root, path)]
    planted = []
    for path, offset in sorted(rng.sample(gaps, min(PLANTS_EACH, len(gaps))), reverse=True):
        word = "".join(rng.choices("bcdfghklmnprstvz", k=8))
        code = rng.choice(subject.plants).replace("NAME", word)
        data = path.read_bytes()
        path.write_bytes(data[:offset] + f"\n{code}".encode() + data[offset:])
        names = set(re.findall(rf"\w*{word}\w*", code, re.IGNORECASE))
        planted.append((path.relative_to(root).as_posix(), names))
    return planted


def deburr(root, *arguments):
    command = [Path(sys.executable).parent / "deburr", *arguments, "--format", "json"]
    env = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    env |= {"HOME": str(root.parent / "home")}
    env |= {"ANTHROPIC_BASE_URL": "http://127.0.0.1:9", "ANTHROPIC_API_KEY": "dummy"}
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
    assert done.returncode in (0, 1) and done.stdout, done.stderr
    return json.loads(done.stdout)


def passes(subject, root):
    env = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")}
    done = subprocess.run(
        subject.check, shell=True, cwd=root, env=env, capture_output=True, text=True
    )
    if done.returncode:
        print(done.stdout[-3000:], done.stderr[-3000:], file=sys.stderr)
    return done.returncode == 0


def measure(subject, root):
    """Returns how many plants there were, how many were found, and whether the check passed."""
    assert passes(subject, root), f"{subject.name} fails its check before any change"
    (root / "deburr.toml").touch()
    planted = plant(subject, root)
    findings = [f for f in deburr(root, "scan")["findings"] if f["detector"] == "dead-code"]
    reported = {(f["file"], f["symbol"].rpartition(".")[2]) for f in findings}
    missed = [plant for plant in planted if any((plant[0], n) not in reported for n in plant[1])]
    for path, names in missed:
        print(f"  missed in {path}: {', '.join(sorted(names))}", file=sys.stderr)
    fixed = deburr(root, "goal", "--no-model")["resolved"]
    left = [path for path, names in planted if min(names) in (root / path).read_text()]
    passed, found = passes(subject, root), len(planted) - len(missed)
    cells = (subject.name, subject.language, subject.kind, f"{found} of {len(planted)}")
    cells += (len(planted) - len(left), fixed, "passes" if passed else "FAILS")
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return len(planted), found, passed


def main():
    wanted = tuple(sys.argv[1:]) or ("",)
    print("| Project | Language | Kind | Plants found | Plants deleted | All fixes | Check |")
    results = []
    for subject in SUBJECTS:
        if subject.language in wanted or subject.name.startswith(wanted):
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                results.append(measure(subject, subject.fetch(Path(folder).resolve())))
    planted, found, passed = zip(*results, strict=True)
    print(f"Found {sum(found)} of {sum(planted)}. {sum(passed)} of {len(passed)} checks pass.")
    return 0 if all(passed) and sum(found) >= LEAST_FOUND * sum(planted) else 1


if __name__ == "__main__":
    sys.exit(main())
