import os
import random
import subprocess
import sys

import pytest
from msgspec.structs import replace

from deburr.rules.registry import DETECTORS
from deburr.tracking.scan import open_disk, scan
from deburr.workspace import discovery, reading
from support.projects import CHAIN

DEAD = ["capitals", "shout", "unused"]


def scanned(project):
    report = scan(open_disk(project.root))
    return sorted(finding.symbol for finding in report.actionable), report.skipped


def add_hostile_files(root, megabytes):
    bundle = "".join(f"function a{n}(b){{if(b)return a{n + 1}(b-1)}};" for n in range(30_000))
    (root / "bundle.js").write_text(bundle)
    (root / "huge.py").write_text("value = [1, 2, 3]  #\n" * 50_000 * megabytes + "shout()\n")
    (root / "nested.py").write_text(f"x = {'(' * 10_000}{')' * 10_000}\n")
    (root / "open.scala").write_text("val x = " + "[{(" * 10_000)
    (root / "binary.js").write_bytes(b"\xff" + random.Random(0).randbytes(500_000))
    os.mkfifo(root / "pipe.py")
    (root / "loop.py").symlink_to("loop.py")
    (root / "endless.py").symlink_to("/dev/zero")
    (root / "self").symlink_to(".")


def test_what_is_past_a_limit_is_skipped_and_keeps_its_words_alive(project):
    add_hostile_files(project.write(CHAIN).root, 20)
    symbols, skipped = scanned(project)
    assert symbols == ["unused"]
    assert {path: reason.partition(":")[0] for path, reason in skipped.items()} == {
        "binary.js": "can't be decoded",
        "bundle.js": "minified",
        "endless.py": "not a regular file",
        "huge.py": "larger than 20 MB",
        "loop.py": "not a regular file",
        "nested.py": "nested deeper than 2,000 brackets",
        "open.scala": "nested deeper than 2,000 brackets",
        "pipe.py": "not a regular file",
    }


@pytest.mark.long
def test_together_they_take_under_ten_seconds_of_cpu_and_a_gigabyte(project):
    add_hostile_files(project.write(CHAIN).root, 50)
    # A child's peak memory starts at its parent's, so the parent must be small, as pytest is not.
    measure = (
        "import os, subprocess\n"
        "scan = subprocess.Popen(['deburr', 'scan'], stdout=subprocess.DEVNULL)\n"
        "_, status, usage = os.wait4(scan.pid, 0)\n"
        "print(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)"
    )
    printed = subprocess.check_output([sys.executable, "-c", measure], cwd=project.root)
    status, seconds, kilobytes = map(float, printed.split())
    print(f"{seconds:.1f} s, {kilobytes // 1000} MB")
    assert status == 0 and seconds < 10 and kilobytes < 1_000_000


def test_a_long_string_is_no_minified_code(project):
    project.write(CHAIN).append("main.py", f"print('{'QUJD' * 50_000}')\n" + "print(())\n" * 1000)
    assert scanned(project) == (DEAD, {})


@pytest.mark.parametrize(
    ("module", "limit", "value"), [(discovery, "MOST_FILES", 3), (reading, "LARGEST_TOTAL", 1000)]
)
def test_past_the_limit_for_all_files_the_rest_is_named_and_nothing_is_sure(
    project, monkeypatch, module, limit, value
):
    project.write(CHAIN).write("#- more/a.py\n#- more/b.py\n" + "print(1)\n" * 100)
    monkeypatch.setattr(module, limit, value)
    report = scan(open_disk(project.root))
    [(path, reason)] = report.skipped.items()
    assert path.startswith("more/") and reason.startswith("past the limit")
    assert [f.applicability for f in report.actionable if f.symbol in DEAD] == ["unsafe"] * 3


def test_a_detector_that_crashes_costs_only_its_findings_in_that_file(project, monkeypatch, caplog):
    def detect(data, settings):
        assert data.path != "main.py"
        return working.detect(data, settings)

    working = DETECTORS["dead-code"]
    monkeypatch.setitem(DETECTORS, "dead-code", replace(working, detect=detect))
    project.write(CHAIN).append("main.py", "import os\n")
    assert scanned(project)[0] == ["capitals", "os", "shout"]
    assert "the detector dead-code crashed on main.py" in caplog.text
