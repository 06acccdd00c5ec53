"""`orphan-file`: a module that no entry point loads."""

from deburr.core.finding import RawFinding
from deburr.core.settings import Settings
from deburr.graph.confidence import Caution, Confidence, Kit
from deburr.rules.dead_files import ORPHAN, file_finding, in_feature, lines_in
from deburr.rules.detector import Detector, Example, FileData, with_reason


def detect_orphan_file(data: FileData, config: Settings) -> list[RawFinding]:
    caution, membership = data.verdicts.orphan, data.verdicts.membership
    if caution is None or (membership and membership.only_tested):
        return []
    kit = membership.kit if membership else None
    if kit and kit.files[0] == data.path:
        return [in_feature(_kit_finding(data, kit, caution), data)]
    name = data.path.rpartition("/")[2]
    remark = with_reason("", "" if caution.standing is Confidence.HELD else caution.reason)
    claim = f"no entry point loads `{name}`"
    finding = file_finding(name, claim, data.facts.code_lines, caution, remark)
    finding["silenced"] |= kit is not None
    return [in_feature(finding, data)]


def _kit_finding(data: FileData, kit: Kit, caution: Caution) -> RawFinding:
    folder = f"{kit.folder or '.'}/"
    claim = f"no entry point loads {len(kit.files)} of the files in `{folder}`"
    finding = file_finding(folder, claim, lines_in(data, kit.files), caution)
    finding["count"] = len(kit.files)
    return finding


ORPHAN_FILE = Detector(
    name=ORPHAN,
    tier=2,
    category="unused",
    finds="a file, or a group of them, that nothing alive loads",
    why="It is either a leftover or a feature that was never wired in.",
    how="Remove it or import it. If something outside starts it, add it to `entry-points`.",
    spares="Files that a launcher, a config, a string or a convention names.",
    fixed_by="`deburr remove`, after a confirmation",
    example=Example(
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n#- exporter.py\n'
        "def export(rows):\n    return list(rows)\n",
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n',
    ),
    detect=detect_orphan_file,
    needs_graph=True,
    unnecessary=True,
    whole_file=True,
)
