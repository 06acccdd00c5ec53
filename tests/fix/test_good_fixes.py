"""What a good fixer needs: the right context, short replies, and gates that let it pass."""

import pytest

from deburr.core.errors import RefusedError
from deburr.fix.fixer import context_for
from deburr.model.prompts import prompt
from support import shop
from support.annotated import snapshot_of, split_files
from support.fixes import gated
from support.goals import run
from support.model_server import Reply, code
from support.projects import TANGLE, UNTANGLED

TABLE = "".join(f'            "column number {n}": {n},\n' for n in range(12))
SHOWN = f'''def grade(a, b, c):
    if a:
        print({{
{TABLE}        }}, """one
  two""")
        if b:
            if c:
                if a > b:
                    if b > c:
                        if c > 1:
                            return "top"
    return "plain"


print(grade)
'''


def asked(text, detector):
    snapshot = snapshot_of(split_files(text), also=(detector,))
    return prompt(context_for(snapshot, [f for f in snapshot.findings if f.detector == detector]))


@pytest.fixture
def fix(project, model):
    return lambda text, *replies: gated(
        project.root, model, snapshot_of(split_files(text)), "complexity", *replies
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_folded_lines_are_put_back_where_the_reply_has_their_placeholder(fix, model, line_end):
    helper = "def _show():\n    @@1@@\n"
    reply = helper + UNTANGLED.replace("    if a and", "    if a:\n        _show()\n    if a and")
    new = (
        fix(SHOWN.replace("\n", line_end), code(reply))
        .new("main.py")
        .data.decode()
        .replace("\r\n", "\n")
    )
    assert "column number 7" not in model.prompt(0)
    assert '\n        "column number 7": 7,\n' in new and '\n    }, """one\n  two""")\n' in new


def test_an_unknown_placeholder_is_refused(fix):
    with pytest.raises(RefusedError, match="@@9@@, which is not a known placeholder"):
        fix(SHOWN, code("def grade(a, b, c):\n    @@9@@\n"))


def test_a_retry_is_shown_what_the_fixer_has_read(project, model):
    model.replies = [Reply("READ notes.py"), Reply("I give up."), code(UNTANGLED)]
    project.write(TANGLE).write("#- notes.py\nprint('a note')\n")
    assert run(project, detectors=("complexity",)).outcome == "met"
    assert ["a note" in model.prompt(n) for n in range(3)] == [False, True, True]


def test_a_hollow_test_comes_with_the_code_under_test():
    assert "def return_note" in asked(shop.SHOP, "hollow-test")


def test_a_missing_export_comes_with_its_module():
    files = (
        '#- package.json\n{"main": "a.ts"}\n#- a.ts\nimport { total } from "./b";\ntotal();\n'
        "#- b.ts\nfunction total() { return 4711; }\nexport const other = total();\n"
    )
    assert "return 4711" in asked(files, "unresolved-import")


def test_the_reply_may_leave_out_an_import_that_the_project_has(fix):
    files = TANGLE + "    #- other.py\n    from operator import gt\n    print(gt)\n"
    new = fix(files, code(UNTANGLED.replace("a > b > c", "gt(a, b) and b > c"))).new("main.py")
    assert new.data.startswith(b"from operator import gt\n")


@pytest.mark.parametrize(("other", "is_added"), [("pathlib", True), ("zipfile", False)])
def test_an_undefined_name_is_imported_if_it_has_one_source(project, other, is_added):
    project.write(
        "#- main.py\nimport a, b\n\nprint(a, b, Path)\n#- a.py\nfrom pathlib import Path\n"
        f"print(Path)\n#- b.py\nfrom {other} import Path\nprint(Path)\n"
    )
    run(project, no_model=True, checks=("true",))
    assert ("from pathlib import Path" in project.read("main.py")) == is_added


@pytest.mark.parametrize(
    "line",
    [
        'password = "Xk9' + '#mQ2"  # the password of the production database, keep it',
        'mail_server_smtp_app_password = "qzk7 wm3h' + ' xb9t pl2n"',
    ],
)
def test_the_preview_of_a_fold_shows_no_part_of_a_secret(line):
    shown = asked(
        SHOWN.replace("        print({", f"        {line}\n        print({{"), "complexity"
    )
    assert "@@1@@" in shown and "Xk9" not in shown and "qzk7" not in shown
