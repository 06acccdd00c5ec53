"""`unreferenced-script`: a module that only its own main guard starts, and that nothing names."""

import re
from collections import Counter

from deburr.core.facts import FileFlag
from deburr.core.finding import RawFinding
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis
from deburr.graph.confidence import Confidence, Rating
from deburr.graph.dynamic_uses import UseKind
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.rules.dead_files import file_finding, plan_file_fixes
from deburr.rules.detector import Detector, Example, FileData

# A script in such a folder was put there to be run by hand.
_FOLDER_OF_SCRIPTS = re.compile(r"(?:^|/)(?:scripts?|tools|bin|migrations)/")
# And one that has options or explains its usage is a tool, and no one-off.
_USAGE = re.compile(rb"""(?im)(?:^|["'#*])\s*usage:""")
_OPTION_PARSERS = frozenset({"argparse", "click", "typer", "docopt", "commander", "yargs"})


class UnreferencedScripts(Analysis[None]):
    """Fills `FileAnalysis.script`."""

    def analyze(self) -> None:
        self._scripts = self.for_each_checked(_is_plain_script)
        # For each file that could be a program, its project.
        self._projects = self.graph.for_each_module(_project_of_program)
        self.run.fields["script"] = self.once(self._unreferenced)

    def _unreferenced(self) -> dict[str, bool]:
        flags = self.liveness.uses[UseKind.PRODUCTION_FLAG]
        if not self._scripts or FileFlag.LOADS_ANY_MODULE in flags:
            return {}
        users = self.run.needs.users(self._unnamed_scripts())
        return {path: True for path in users if not users[path]}

    def _unnamed_scripts(self) -> set[str]:
        """A project's only program is left out."""
        modules = self.graph.modules
        launched: set[str] = set()
        entry_files: set[str] = set()
        for path, files in self.run.started_by.items():
            launched |= files - {path}
            entry_files |= files
        programs = Counter(
            project for path in entry_files for project in self._projects.get(path, ())
        )
        return {
            path
            for path in self._scripts.keys() - launched
            if programs[modules[path].role.project] > 1 and not self._is_named(modules[path])
        }

    def _is_named(self, module: Module) -> bool:
        uses, name = self.liveness.uses, module.module_name
        by_path = module.path in uses[UseKind.NAMED] or module.path in uses[UseKind.ESCAPED]
        return by_path or name in uses[UseKind.WORD] or name in uses[UseKind.DOCUMENTED]


def _is_plain_script(module: Module, links: Links) -> bool:
    """It has a main guard, and neither its name nor its location makes it a program."""
    return (
        module.outline.has(FileFlag.SCRIPT)
        and module.zone is Zone.PRODUCTION
        and links.roots == {module.path}
        and not (module.role.main or module.role.loaded or module.role.public)
    )


def _project_of_program(module: Module, links: Links) -> list[str]:
    role = module.role
    may_be_program = module.zone is Zone.PRODUCTION and (role.main or not role.keeps_names)
    return [role.project] if may_be_program else []


def detect_unreferenced_script(data: FileData, config: Settings) -> list[RawFinding]:
    if not data.analysis.script:
        return []
    name = data.path.rpartition("/")[2]
    claim = f"no code, manifest, launcher or document names the script `{name}`"
    finding = file_finding(name, claim, data.facts.code_lines, Rating(Confidence.LIKELY_DEAD))
    has_options = any(found.module in _OPTION_PARSERS for found in data.facts.outline.imports)
    if has_options or _USAGE.search(data.source.data) or _FOLDER_OF_SCRIPTS.search(data.path):
        finding["confidence"] = 0.6
    return [finding]


UNREFERENCED_SCRIPT = Detector(
    name="unreferenced-script",
    tier=3,
    category="unused",
    finds="a script that no code, manifest, launcher or document names",
    why="It may be a one-off, and the code that it uses is not reported as dead while it exists.",
    how="Remove it, or say in a document or a manifest what it is for.",
    spares="A project's only script. One that parses options, explains its usage, or is in a "
    "folder that is meant for scripts, is hidden.",
    fixed_by="mechanical, once you have answered a question",
    example=Example(
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n#- fix_dates.py\n'
        'if __name__ == "__main__":\n    print("fixed")\n',
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n',
    ),
    detect=detect_unreferenced_script,
    analyses=(UnreferencedScripts,),
    needs_graph=True,
    whole_file=True,
    fixed_on_disk=True,
    plan_fix=plan_file_fixes,
)
