"""A kill, a full disk and a permission error at every write. The short form tries a sample."""

import itertools
import os
import shutil
from ast import literal_eval

import pytest

from support.faults import FAULTS, Fault, forked
from support.projects import CHAIN

DEAD_FEATURE = "#- old/__init__.py\n#- old/report.py\ndef report():\n    return 1\n"
COMMANDS = {
    "goal": ["goal", "--no-model", "--check", "true"],
    "refused goal": ["goal", "--no-model", "--check", "grep -q unused main.py"],
    "fix": ["fix", "dead-code:.", "--check", "true"],
    "remove": ["remove", "old/report.py", "--yes"],
    "undo": ["undo"],
    "scan": ["scan"],
    "wontfix": ["wontfix", "--reason", "meant"],
}
# A command, and how many writes lie between one fault and the next.
SWEEPS = [
    ("goal", 83),
    ("undo", 47),
    *(pytest.param(name, 1, marks=pytest.mark.long) for name in COMMANDS),
]


class Scene:
    """A workspace and a state folder that can be put back as they were."""

    def __init__(self, project, name):
        self.project, self.command = project, COMMANDS[name]
        self.original = project.write(CHAIN).write(DEAD_FEATURE).files()
        if name == "undo":
            forked(project, COMMANDS["goal"])
        if name == "wontfix":
            self.command = [*self.command, project.scan()["findings"][0]["id"]]
        self._copies = {
            folder: shutil.copytree(folder, project.root.parent / f"copy{number}")
            for number, folder in enumerate([project.root, os.environ["HOME"]])
        }

    def reset(self):
        for folder, copy in self._copies.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)

    def sources(self):
        return {path: text for path, text in self.project.files().items() if path.endswith(".py")}

    def run(self, *faults):
        """How it ended, the trees that it was seen to have, and those that passed its check."""

        def note(access):
            if access.kind == "check" or not faults:
                with log.open("a") as file:
                    print(repr((access.kind, self.sources())), file=file)

        log = self.project.root.parent / "log"
        log.write_text("")
        ended = forked(self.project, self.command, note, *faults)
        seen = [literal_eval(line) for line in log.read_text().splitlines()]
        checked = [tree for kind, tree in seen if kind == "check"]
        passing = [t for t in checked if "true" in self.command or b"unused" in t["main.py"]]
        return ended, {pair for _, tree in seen for pair in tree.items()}, passing

    def unbroken_run(self):
        """Every text that a file has in it, and every tree that it has verified."""
        first = self.sources()
        _, texts, passing = self.run()
        return texts | self.sources().items(), [first, *passing, self.sources()]


@pytest.mark.timeout(3000)
@pytest.mark.parametrize(("name", "stride"), SWEEPS)
def test_a_fault_at_any_write_leaves_whole_files_and_a_verified_tree(project, name, stride):
    scene = Scene(project, name)
    texts, trees = scene.unbroken_run()
    for offset, fault in enumerate(FAULTS):
        for at in itertools.count((15 + offset * 22) % stride, stride):
            scene.reset()
            # A batch that can't be written is halved, and so steps are made that are new.
            ended, new_texts, new_trees = scene.run(Fault(fault, at))
            if "(the fault struck)" not in ended.said:
                break
            where = f"{fault} at write {at}: {ended.said}"
            left = scene.sources()
            assert left.items() <= texts | new_texts, where
            scan = forked(project, ["scan"])
            assert scan.status == 0 and "damaged" not in scan.said, where + scan.said
            assert project.files() == left or "of the run" in scan.said or fault != "kill", where
            verified = project.files() in (*trees, *new_trees)
            assert verified or is_named(scene, trees, ended.said), where + scan.said
            forked(project, ["undo"])
            assert project.files() == scene.original, where
        assert at > 0


def is_named(scene, trees, said):
    """An undo that may not write one file restores what it can, and names the rest."""
    left = {path for path, text in scene.project.files().items() if text != trees[-1].get(path)}
    is_partial = scene.command == ["undo"] and "was not undone" in said
    return is_partial and all(path in said for path in left)
