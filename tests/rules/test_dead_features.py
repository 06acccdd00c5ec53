"""Dead features, kits, `test-only-file` and `unreferenced-script`."""

import pytest

from deburr.core.finding import Status
from support.annotated import GUARD, check, snapshot_of, split_files
from support.features import FEATURE, TESTED_FEATURE, TESTS


def shown(text, **settings):
    return {f.file: f for f in snapshot_of(split_files(text), **settings).findings if f.actionable}


def test_a_feature_is_one_cluster_across_folders_with_its_size():
    found = shown(FEATURE + "    #- stray.py\n    def alone(): ...\n")
    assert {path: (f.detector, f.cluster) for path, f in found.items()} == {
        "refunds/api.py": ("orphan-file", "dead-feature:refunds/api.py"),
        "refunds/rules.py": ("orphan-file", "dead-feature:refunds/api.py"),
        "shop/receipts.py": ("orphan-file", "dead-feature:refunds/api.py"),
        "stray.py": ("orphan-file", "orphan-file:."),
    }
    assert found["refunds/api.py"].message.endswith("a dead feature of 4 files and 10 lines")


def test_findings_inside_are_hidden_unless_the_cover_is_switched_off():
    [inner] = [f for f in snapshot_of(split_files(FEATURE)).findings if f.symbol == "os"]
    assert inner.status is Status.STALE
    assert shown(FEATURE, disable=("orphan-file",))["refunds/rules.py"].symbol == "os"


def test_a_new_file_that_nothing_imports_yet_keeps_its_findings():
    check("print()\n#- new.py\nimport os  # <- orphan-file new.py ?, unused-import os\n")


def test_unhooking_a_feature_takes_nothing_off_the_strict_debt(project):
    tangle = "".join(f"{'    ' * depth}if a > {depth}:\n" for depth in range(1, 20))
    project.write(f"#- lib.py\nimport end\ndef f(a):\n{tangle}{'    ' * 20}end.now()\n")
    project.write(f"import lib\nlib.f(1){GUARD}#- end.py\ndef now(): ...\n")
    before = project.scan()
    project.write(f"print(1){GUARD}")
    (project.root / ".deburr/state.json").unlink()
    after = project.scan()
    assert [[f["detector"] for f in scan["findings"]] for scan in (before, after)] == [
        ["complexity"],
        ["orphan-file", "orphan-file"],
    ]
    assert after["debt"]["strict"] > before["debt"]["strict"]


def components(folder, count):
    return "".join(f"#- {folder}/part{n}.py\ndef draw(): ...\n" for n in range(count))


@pytest.mark.parametrize(
    ("folder", "count", "findings"),
    [("components/ui", 4, 1), ("components/ui", 3, 3), ("parts", 12, 1), ("parts", 11, 11)],
)
def test_many_orphans_in_one_folder_are_one_finding(folder, count, findings):
    found = shown(f"print(){GUARD}{components(folder, count)}").values()
    assert (len(found), sum(finding.count for finding in found)) == (findings, count)


@pytest.mark.parametrize(
    ("config", "reported"),
    [
        ('{"tailwind": {}, "aliases": {"ui": "./components/ui"}}', ["components/ui/part0.tsx"]),
        ('{"load": "./components/ui"}', []),
    ],
)
def test_the_generators_own_config_keeps_no_kit_alive(config, reported):
    parts = "".join(f"#- components/ui/part{n}.tsx\nexport const a = 1;\n" for n in range(4))
    manifest = '#- package.json\n{"private": true, "main": "app.ts"}\n#- app.ts\nalert(1);\n'
    assert list(shown(f"{manifest}{parts}#- components.json\n{config}")) == reported


def test_a_kit_does_not_join_the_features_that_use_it():
    users = "".join(f"#- page{n}.py\nfrom components.ui import part{n}\n" for n in (1, 2))
    found = shown(f"print(){GUARD}{components('components/ui', 5)}{users}")
    assert found["page1.py"].cluster == "orphan-file:." and len(found) == 3


def test_files_that_only_their_own_tests_load_are_a_feature():
    found = shown(TESTED_FEATURE)
    assert {(f.detector, f.cluster) for f in found.values()} == {
        ("test-only-file", "dead-feature:refunds/api.py")
    }
    assert "tests/test_refunds.py" in [place.file for place in found["refunds/api.py"].related]


def test_a_test_that_patches_its_subject_is_still_its_own():
    assert shown(TESTED_FEATURE + "    print('refunds.api.allowed')\n")


@pytest.mark.parametrize(
    "text",
    [
        # The test exercises live code too.
        TESTED_FEATURE + "    from shop.money import cents\n    assert cents(1)\n",
        # It is a helper to tests of something else.
        FEATURE + TESTS.replace("test_refunds", "test_checkout"),
        FEATURE + TESTS.replace("test_refunds", "conftest"),
        TESTED_FEATURE + "    #- tests/test_more.py\n    from tests.test_refunds import *\n",
        TESTED_FEATURE + "    #- tests/test_shop.py\n    print('refunds.api.refund')\n",
        TESTED_FEATURE + "    #- jobs.yaml\n    job: refunds.api\n",
        # With no entry point it may be a library.
        TESTED_FEATURE.replace('__name__ == "__main__"', "cents").replace("#- main", "#- test_x"),
    ],
)
def test_files_that_tests_share_with_live_code_are_alive(text):
    assert not [f for f in shown(text).values() if f.detector == "test-only-file"]


def test_one_module_with_its_test_is_not_shown():
    check("print()\n#- new.py\ndef f(): ...\n#- test_new.py\nimport new\nnew.f()\n")


SCRIPT = f"#- jobs/fill_gaps.py\nprint(1){GUARD}"


def test_a_script_that_nothing_names():
    check("print()\n" + SCRIPT.replace("(1)", "(1)  # <- unreferenced-script fill_gaps.py ?"))


def test_one_in_a_folder_of_scripts_is_hidden():
    script = f"#- scripts/fill.py\nprint(1)%s{GUARD}"
    check(f"print()\n{script % ''}")
    check(f"print()\n{script % '  # <- unreferenced-script fill.py ?'}", with_hidden=True)


@pytest.mark.parametrize(
    "namer",
    [
        "#- README.md\nRun python jobs/fill_gaps.py once.\n",
        "#- docs/ops.rst\n    python -m jobs.fill_gaps\n",
        "#- README.md\nThe `fill_gaps` script mends it.\n",
        "#- Makefile\nfill:\n\tpython jobs/fill_gaps.py\n",
        "#- pyproject.toml\n[project]\nname = 'x'\n[project.scripts]\nx = 'jobs.fill_gaps:run'\n",
        "#- run.py\nimport os\nos.system('python jobs/fill_gaps.py')\n",
        "#- tests/test_it.py\nimport jobs.fill_gaps\nprint(jobs.fill_gaps)\n",
    ],
)
def test_a_script_that_something_names(namer):
    check(f"print()\n{SCRIPT}{namer}")


def test_a_projects_only_script_and_an_application_object_are_not_reported():
    check(SCRIPT)
    check(f"print()\n#- jobs/requirements.txt\n{SCRIPT}")
    check(f"print()\n#- web.py\nimport flask\napp = flask.Flask('x'){GUARD}")


def test_code_among_the_documents_is_not_shown_as_an_orphan():
    check("""
        #- package.json
        {"private": true, "scripts": {"start": "node main.js"}}
        #- main.js
        console.log(1);
        #- docs/design/sketch.js
        export const sketch = () => 1;
        #- lib/spare.js
        export const spare = () => 1;  // <- orphan-file spare.js ?
    """)
