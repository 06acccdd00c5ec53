"""`unreferenced-script`: a module that only its own main guard keeps alive, and nothing names."""

from deburr.core.finding import RawFinding
from deburr.core.settings import Settings
from deburr.graph.confidence import Caution, Confidence
from deburr.rules.dead_files import file_finding
from deburr.rules.detector import Detector, Example, FileData


def detect_unreferenced_script(data: FileData, config: Settings) -> list[RawFinding]:
    if not data.verdicts.script:
        return []
    name = data.path.rpartition("/")[2]
    claim = f"no code, manifest, launcher or document names the script `{name}`"
    return [file_finding(name, claim, data.facts.code_lines, Caution(Confidence.HELD))]


UNREFERENCED_SCRIPT = Detector(
    name="unreferenced-script",
    tier=3,
    category="unused",
    finds="a script that no code, manifest, launcher or document names",
    why="It may have been written for one occasion, and it keeps alive all that it uses.",
    how="Remove it, or say in a document or a manifest what it is for.",
    spares="A project's only script.",
    fixed_by="`deburr remove`, after a confirmation",
    example=Example(
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n#- fix_dates.py\n'
        'if __name__ == "__main__":\n    print("fixed")\n',
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n',
    ),
    detect=detect_unreferenced_script,
    needs_graph=True,
    whole_file=True,
)
