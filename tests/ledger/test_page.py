import itertools
import random

import pytest

from deburr.report.html.treemap import Box, squarified
from support.commands import command
from support.goals import run
from support.ledgers import TANGLED, edit, ids
from support.pages import column, open_report

MARKUP = "</script><img src=x onerror=alert(1)><!--"
ODD_FILE = "<b onclick=alert(2)>\"'&.py"
APP = f"""#- main.py
import os
from shop import a
{TANGLED.format(name="route").replace("shipped", MARKUP)}
if __name__ == "__main__":
    print(route(1, 2, 3), a, "😀", missing)
#- shop/a.py
from shop import b
print(b)
#- shop/b.py
from shop import a
print(a)
"""


def test_a_treemap_fills_its_box_with_areas_in_proportion():
    sizes = sorted((random.Random(n).uniform(0.01, 50) for n in range(60)), reverse=True)
    boxes = list(squarified(sizes, Box(10, 20, 300, 100)))
    areas = [box.width * box.height for box in boxes]
    assert areas == pytest.approx([size * 30_000 / sum(sizes) for size in sizes])
    assert max(box.x + box.width for box in boxes) == pytest.approx(310)
    assert max(box.y + box.height for box in boxes) == pytest.approx(120)
    for a, b in itertools.combinations(boxes, 2):
        clone_index = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
        down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
        assert min(clone_index, down) < 1e-6


def test_a_diff_shows_no_secret_that_has_since_left_the_file(project):
    def page():
        command(project, "report")
        return project.read(".deburr/report.html")

    project.write('import os\nDB_PASSWORD = "plum-Tree-41"\nprint(DB_PASSWORD, "kept")\n')
    run(project, no_model=True)
    edit(project, '"plum-Tree-41"', "input()")
    assert "-import os" in page() and "plum" not in page()
    edit(project, "input()", '"plum-Tree-41"')
    project.run("undo")
    edit(project, '"plum-Tree-41"', "input()")
    assert "undone" in page() and "&quot;kept&quot;" in page() and "plum" not in page()


def test_an_empty_workspace_has_a_report(project):
    command(project, "report", "-o", "out.html")
    assert "There is no debt." in project.read("out.html")


@pytest.mark.browser
def test_the_report_in_chromium(project):
    (project.write(APP).root / ODD_FILE).write_text("def unused():\n    return 1\n")
    command(project, "scan")
    run(project, no_model=True)
    command(project, "wontfix", ids(project)[ODD_FILE], "--reason", MARKUP)
    with open_report(project) as page:
        assert column(page, 3) == ["undefined-name", "import-cycle", "complexity"]
        assert page.locator(".trend circle.strict").count() == 2 * 3
        assert page.locator(".cycle rect").count() == 2

        page.click("th[data-key=detector]")
        assert column(page, 3) == ["complexity", "import-cycle", "undefined-name"]
        page.click("th[data-key=detector]")
        assert column(page, 3)[0] == "undefined-name"
        page.click(".row")
        assert page.inner_text("mark") == "missing"

        page.fill("[name=text]", "HARD follow")
        page.click(".row")
        assert MARKUP in page.inner_text(".detail pre") and page.inner_text("#count") == "1 of 1"

        page.click("#treemap .t2")
        page.click(".row")
        assert column(page, 4) == [f"{ODD_FILE}:1"] and MARKUP in page.inner_text(".detail")
        assert page.locator("img, b").count() == 0

        page.click(".run summary")
        assert page.inner_text(".run .removed") == "-import os"

        def background():
            return page.evaluate("getComputedStyle(document.body).backgroundColor")

        light = background()
        page.emulate_media(color_scheme="dark")
        assert background() != light
        page.click("#theme")
        assert background() == light

        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.browser
def test_the_probable_bugs_can_be_listed_alone_and_a_reload_keeps_the_filter(project):
    with open_report(project.write(APP)) as page:
        assert len(column(page, 3)) > 1
        page.locator("#bugs").click()
        assert column(page, 3) == ["undefined-name"]
        page.reload()
        assert column(page, 3) == ["undefined-name"]
