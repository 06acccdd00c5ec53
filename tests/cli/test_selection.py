"""Commands as people type them."""

import json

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


def test_scan_leads_with_large_bugs_and_lists_the_heaviest_of_a_cluster_first(project):
    handler = "try:\n{}except Exception:\n    pass\n"
    project.write(
        '#- main.py\nimport jobs.a, jobs.b, small.c\n'
        + 'if __name__ == "__main__":\n    print(jobs, small)\n'
        "#- jobs/a.py\nimport store\n" + handler.format("    store.write()\n")
        + "#- jobs/b.py\nimport store\n" + handler.format("    store.write()\n" * 8)
        + "#- small/c.py\nimport store\n" + handler.format("    store.write()\n")
        + "#- spare.py\ndef spare():\n    return 1\n"
    )  # fmt: skip
    said = project.run("scan").stdout
    order = [
        "Probable bugs",
        "jobs/b.py:",
        "jobs/a.py:",
        "spare.py:",
        "Smaller bugs",
        "small/c.py:",
    ]
    assert sorted(order, key=said.index) == order
