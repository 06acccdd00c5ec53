import pytest

from support.annotated import check_only

VIEW = """#- main.py
from flask import render_template
def home():
    return render_template("shop/home.html")
"""


@pytest.mark.parametrize(
    ("other", "is_missing"),
    [
        ("templates/shop/home.html", False),
        ("web/views/shop/home.html", False),
        ("templates/home.html", True),
        ("templates/shop/base.html", True),
    ],
)
def test_a_template_may_be_in_any_folder(project, other, is_missing):
    project.write(f"{VIEW}#- {other}\n<p></p>\n")
    assert missing_in(project) == ["shop/home.html"] * is_missing


def missing_in(project):
    return [f["symbol"] for f in project.scan()["findings"] if f["detector"] == "missing-file"]


def test_the_finding_follows_the_file(project):
    project.write(VIEW)
    assert missing_in(project)
    project.write("#- templates/shop/home.html\n<p></p>\n")
    assert not missing_in(project)
    (project.root / "templates/shop/home.html").unlink()
    assert missing_in(project)


def test_a_file_that_may_appear_at_run_time_is_spared():
    check_only(
        "missing-file",
        """
        #- .gitignore
        private.json
        #- main.py
        prices = open("prices.csv").read()  # <- missing-file prices.csv ?
        private = open("private.json").read()
        login = open("credentials.json").read()
        open("state.json", "w").write("{}")
        state = open("state.json").read()
        try:
            extra = open("extra.csv").read()
        except OSError:
            extra = ""
        # open("commented.csv")
    """,
    )


def test_a_script_that_a_build_makes_from_its_source():
    check_only(
        "missing-file",
        """
        #- main.ts
        readFileSync(path.join(__dirname, "inject.js"));
        readFileSync(path.join(__dirname, "lost.js"));  // <- missing-file lost.js ?
        #- inject.ts
        run();
        """,
    )
