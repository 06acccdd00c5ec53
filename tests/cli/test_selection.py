"""Commands as people type them."""

import json

import pytest

from support.copies import TOTAL

FILES = """
    #- main.py
    import os
    import api.views, web.pages
    print(api.views, web.pages)
    #- api/views.py
    import re
    print(missing_name)
    #- web/pages.py
    import sys
    print(1)
"""


def test_scan_takes_paths_and_detectors(project):
    def symbols(*arguments):
        return sorted(one["symbol"] for one in project.scan(*arguments)["findings"])

    project.write(FILES)
    assert symbols("api") == ["missing_name", "re"]
    assert symbols("api/", "web", "--detector", "unused-import") == ["re", "sys"]
    assert "1 finding: " in project.run("scan", "web").stdout
    project.run("scan", "nowhere", status=2)
    project.run("scan", "--detector", "nothing", status=2)


def test_next_offers_a_bug_first_unless_the_plan_is_ordered(project):
    def first():
        return json.loads(project.run("next", "--format=json").stdout)["findings"][0]["symbol"]

    project.write(FILES)
    assert first() == "missing_name"
    project.run("plan", "move", "unused-import:web")
    assert first() == "sys"


def test_copies_are_listed_once(project):
    copy = TOTAL.replace("def total", "def bill")
    project.write(f"#- main.py\nimport a, b\nprint(a, b)\n#- a.py\n{TOTAL}#- b.py\n{copy}")
    shown = project.run("scan", "--detector", "duplicate-code").stdout
    assert shown.count("copy of") == 1 and "b.py" in shown
    assert len(project.scan("--detector", "duplicate-code")["findings"]) == 2


@pytest.mark.parametrize("command", ["scan", "status"])
def test_large_bugs_lead_and_small_ones_follow_the_removable_code(project, command):
    handler = "import store\ndef run():\n    try:\n        store.write()\n    except Exception:\n"
    project.write(
        "#- main.py\nimport jobs.a, jobs.b, small.c\ndef unused(): ...\n"
        'if __name__ == "__main__":\n    jobs.a.run(), jobs.b.run(), small.c.run()\n'
        f"#- jobs/a.py\n{handler}        pass\n#- jobs/b.py\n{handler}        return True\n"
        f"#- small/c.py\n{handler}        pass\n#- spare.py\ndef spare():\n    return 1\n"
    )
    said = project.run(command).stdout
    order = ["Probable bugs", "jobs/b.py:", "spare.py:", "`unused`", "Smaller bugs", "small/c.py:"]
    assert "jobs/a.py:" not in said[: said.index("jobs/b.py:")]
    assert sorted(order, key=said.index) == order
