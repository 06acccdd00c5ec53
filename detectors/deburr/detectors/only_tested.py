"""`test-only-file`: a module of an application that nothing loads but its own tests."""

from deburr.detectors.dead_files import ONLY_TESTED, file_finding, in_feature
from deburr.detectors.detector import Detector, FileData, with_reason
from deburr.schema.finding import RawFinding
from deburr.schema.settings import Settings


def detect_test_only_file(data: FileData, config: Settings) -> list[RawFinding]:
    caution, membership = data.verdicts.orphan, data.verdicts.membership
    if caution is None or membership is None or not membership.only_tested:
        return []
    name = data.path.rpartition("/")[2]
    claim, remark = f"only its own tests load `{name}`", with_reason("", caution.reason)
    return [in_feature(file_finding(name, claim, data.facts.code_lines, caution, remark), data)]


TEST_ONLY_FILE = Detector(
    name=ONLY_TESTED,
    tier=3,
    category="unused",
    why="Its passing tests make it look like part of the application, which never runs it.",
    how="Wire it in, or remove it with its tests.",
    detect=detect_test_only_file,
    needs_graph=True,
    whole_file=True,
)
