"""`test-only-file`: a module of an application that nothing loads but its own tests."""

from deburr.core.finding import RawFinding
from deburr.core.settings import Settings
from deburr.rules.dead_files import ONLY_TESTED, file_finding, in_feature
from deburr.rules.detector import Detector, Example, FileData, with_reason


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
    finds="a feature of an application that only its own tests load",
    why="Its passing tests make it look like part of the application, which never runs it.",
    how="Wire it in, or remove it with its tests.",
    spares="A single file, which may be new work, and fixtures that other tests use.",
    fixed_by="`deburr remove`, after a confirmation",
    example=Example(
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n#- rates.py\n'
        "VAT = 0.2\n#- invoice.py\nfrom rates import VAT\n\n\ndef tax(net):\n"
        "    return net * VAT\n#- test_invoice.py\nfrom invoice import tax\n\n\n"
        "def test_tax():\n    assert tax(10) == 2\n",
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n',
    ),
    detect=detect_test_only_file,
    needs_graph=True,
    whole_file=True,
)
