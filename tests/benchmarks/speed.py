"""`make bench`: deburr beside its peers, behind a typist, and at ten times the size.

Arguments choose among the parts: scans, editor, turns, shapes, scale, application, typescript.
"""

import asyncio
import itertools
import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks import editing
from benchmarks.timing import cold_scan, django, install, measured, show
from benchmarks.typescript_subjects import fetch_release
from support.projects import Project

VULTURE, KNIP, FALLOW = "vulture==2.16", "knip@5", "fallow@3.3.0"
APPLICATION = "calibreweb==0.6.24"
ROUNDS = 5
LARGE = (
    *("django==5.2.7", "sympy==1.13.3", "sqlalchemy==2.0.36", "twisted==24.11.0"),
    *("ansible-core==2.17.7", "networkx==3.4.2"),
)


def scans(scratch):
    project, peer = django(scratch), install(scratch / "peer", VULTURE)
    vulture = [sys.executable, "-m", "vulture", project.root / "django"]
    runs = defaultdict(list)
    ignoring = Project(shutil.copytree(project.root, scratch / "ignoring"))
    patterns = (f"*.ext{n}\nfolder{n}/\n.tool{n}_cache\n" for n in range(50))
    cold_scan(ignoring.write(f"#- .gitignore\n{''.join(patterns)}"))
    for number in range(ROUNDS):
        runs["vulture"].append(measured(vulture, peer))
        runs["cold scan"].append(cold_scan(project))
        runs["warm scan"].append(measured(["deburr", "scan"], project.root))
        runs["warm, 150 ignore patterns"].append(measured(["deburr", "scan"], ignoring.root))
        project.append(editing.EDITED, f"\n\ndef _added{number}():\n    pass\n")
        runs["one file changed"].append(measured(["deburr", "scan"], project.root))
        project.write(f"#- django/utils/added{number}.py\nimport os\n")
        runs["one file added"].append(measured(["deburr", "scan"], project.root))
        runs["hook"].append(_hook(project, number))
    medians = {name: statistics.median(r.seconds for r in some) for name, some in runs.items()}
    for name, median in medians.items():
        memory = max(one.megabytes for one in runs[name])
        show(name, f"{median:.2f} s, {median / medians['vulture']:.2f} x vulture, {memory} MB")


def _hook(project, number):
    def call(event, **more):
        sent = {"session_id": "bench", "cwd": str(project.root), "hook_event_name": event, **more}
        return measured(["deburr", "hook"], project.root, json.dumps(sent))

    call("UserPromptSubmit")
    project.append(editing.EDITED, f"\n\ndef _hooked{number}():\n    pass\n")
    return call("PostToolUse", tool_name="Edit", tool_input={"file_path": editing.EDITED})


def editor(scratch):
    asyncio.run(editing.time_session(django(scratch)))


def turns(scratch):
    """Unread variables in the largest file, each uncovered by the turn before."""
    project = django(scratch)
    chain = "".join(f"    step{number + 1} = step{number}\n" for number in range(9))
    project.append(editing.EDITED, f"\n\ndef stepped(step0):\n{chain}    return step0\n")
    with project.start("goal", "--no-model", "--format", "stream-json") as goal:
        events = ((time.perf_counter(), json.loads(line)["event"]) for line in goal.stdout)
        times = [when for when, event in events if event == "turn"]
    taken = [f"{(end - start) * 1000:.0f}" for start, end in itertools.pairwise(times)]
    show("mechanical turns", f"{', '.join(taken)} ms")


def _function(name, index):
    steps = "".join(f"    total += item[{step}] * rate({step})\n" for step in range(7))
    return f"def {name}{index}(item, rate):\n    total = 0\n{steps}    return total\n\n\n"


SHAPES = {
    "one file of {:,} lines": (
        20_000,
        lambda n: {
            "a.py": "".join(f"def f{i}(a):\n    return f{i // 2}(a)\n" for i in range(n // 2))
        },
    ),
    "{:,} copies": (2_000, lambda n: {f"m{i}.py": _function("sum", i) for i in range(n)}),
    "a cycle of {:,}": (
        1_000,
        lambda n: {f"m{i}.py": f"import m{(i + 1) % n}\n" for i in range(n)},
    ),
}


def shapes(scratch):
    """Each at its size and at four times that. A quadratic step would take 16 times as long."""
    for index, (name, (size, make)) in enumerate(SHAPES.items()):
        taken = []
        for count in (size, 4 * size):
            project = Project(scratch / f"shape-{index}-{count}")
            for path, text in make(count).items():
                (project.root / path).write_text(text)
            taken.append(cold_scan(project).seconds)
        show(
            name.format(size), f"{taken[0]:.1f} s; four times the size {taken[1] / taken[0]:.1f} x"
        )


def scale(scratch):
    small, large = django(scratch), Project(scratch / "large")
    for release in LARGE:
        folder = install(large.root / release.partition("=")[0], release)
        (folder / "pyproject.toml").write_text(small.read("pyproject.toml"))
    for project, edited in ((small, editing.EDITED), (large, f"django/{editing.EDITED}")):
        lines = sum(path.read_bytes().count(b"\n") for path in project.root.rglob("*.py"))
        (project.root / "deburr.toml").touch()
        cold = cold_scan(project)
        show(f"{lines:,} lines", f"{cold.seconds:.1f} s, {cold.megabytes} MB")
        asyncio.run(editing.time_changes(project, edited))


def application(scratch):
    """A real one, with megabytes of bundled scripts, translations and tables."""
    project = Project(install(scratch / "application", APPLICATION))
    cold = cold_scan(project)
    show(APPLICATION, f"{cold.seconds:.1f} s, {cold.megabytes} MB")
    asyncio.run(editing.time_changes(project, "calibreweb/cps/web.py"))


def typescript(scratch):
    tools = [KNIP, FALLOW, "typescript@5", "@types/node@20"]
    project = Project(fetch_release("rxjs@7.8.2", tools, scratch / "rxjs"))
    project.write(
        '#- knip.json\n{"entry": ["src/index.ts", "src/*/index.ts"], "project": "src/**"}'
    )
    peers = {KNIP: ["--no-progress", "--no-config-hints"], FALLOW: ["--no-cache", "--quiet"]}
    for name, options in peers.items():
        command = [project.root.parent / "node_modules/.bin" / name.partition("@")[0], *options]
        pairs = [(measured(command, project.root), cold_scan(project)) for _ in range(ROUNDS)]
        peer, own = (
            statistics.median(one.seconds for one in some) for some in zip(*pairs, strict=True)
        )
        show("rxjs, cold", f"{own:.2f} s, {own / peer:.2f} x {name}")


def main():
    parts = {
        part.__name__: part
        for part in (scans, editor, turns, shapes, scale, application, typescript)
    }
    for variable in [name for name in os.environ if name.startswith(("ANTHROPIC_", "DEBURR_"))]:
        del os.environ[variable]
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_STATE_HOME"] = f"{scratch}/state"
            parts[name](Path(scratch).resolve())


if __name__ == "__main__":
    main()
