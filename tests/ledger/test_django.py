"""The ledger and its report on a real project."""

import re
import shutil
import subprocess
import sys

import pytest

from benchmarks import timing
from support.commands import command_json
from support.ledgers import move, report
from support.pages import column, open_report
from support.projects import Project

pytestmark = [pytest.mark.long, pytest.mark.timeout(1200)]

STYLE = ["line-length=60", "format.quote-style='single'", "format.indent-style='tab'"]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return timing.django(tmp_path_factory.mktemp("release")).root


@pytest.fixture
def django(tmp_path, release):
    return Project(shutil.copytree(release, tmp_path / "django"))


def test_reformatting_every_file_and_moving_a_package_keeps_the_ids(django):
    before = {finding.id: finding for finding in report(django).actionable}
    move(django, "django/db", "django/data/base")
    (django.root / "django/data/__init__.py").touch()
    for file in django.root.rglob("*.py"):
        file.write_bytes(re.sub(rb"\bdjango\.db\b", b"django.data.base", file.read_bytes()))
    for file in django.root.rglob("*.js"):
        file.write_bytes(file.read_bytes().replace(b"    ", b"\t").replace(b"\n", b"\r\n"))
    options = [f"--config={setting}" for setting in STYLE]
    subprocess.run([sys.executable, "-m", "ruff", "format", *options, django.root], check=True)

    after = {finding.id: finding for finding in report(django).actionable}
    kept = before.keys() & after.keys()
    moved = sum(before[key].file != after[key].file for key in kept)
    print(f"{len(kept)} of {len(before)} ids kept, {moved} of them in moved files")
    print(
        *(f"lost {f.file}:{f.line} {f.message}" for f in before.values() if f.id not in kept),
        sep="\n",
    )
    assert len(kept) >= 0.99 * len(before) and moved > 100
    for key in kept:
        assert after[key].file == before[key].file.replace("django/db/", "django/data/base/")
        assert after[key].subject[::2] == before[key].subject[::2]


def test_the_report(django, tmp_path):
    findings = command_json(django, "scan")["findings"]
    with open_report(django) as page:
        assert page.inner_text("#count") == f"50 of {len(findings)}"
        cycles = sum(finding["detector"] == "import-cycle" for finding in findings)
        assert page.locator(".cycle").count() == cycles > 0
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=tmp_path / f"{scheme}.png", full_page=True)

        page.click("th[data-key=debt]")
        debts = list(map(float, column(page, 6)))
        assert debts == sorted(debts, reverse=True)
        assert debts[0] == pytest.approx(max(f["tier"] * f["impact"] for f in findings), abs=0.01)

        query = "django/db/models/sql/query.py"
        page.click(f'#treemap [data-path="{query}"]')
        assert len(column(page, 4)) == sum(finding["file"] == query for finding in findings)
        page.click(".row")
        assert page.inner_text("mark") in page.inner_text(".row code")
