"""The project on which both real editors play the same scenario."""

from support.annotated import split_files
from support.model_server import code
from support.projects import TANGLE, UNTANGLED

# The check hangs once `hang` exists beside the project and a fix is on disk, until it is cancelled.
SCENARIO = """
    #- deburr.toml
    checks = ["test ! -e ../hang || grep -q json tools.py || { touch ../hung; sleep 300; }"]
    #- main.py
    from grades import grade
    from notes import note
    from tools import greet, shout

    if __name__ == "__main__":
        print(greet("you"), grade(1, 2, 3), note())
        print(shout("hey"))
    #- tools.py
    import json
    import string


    def greet(name):
        return f"hello {name}"


    def shout(text):
        return capitals(text) + "!"


    def capitals(text):
        return string.capwords(text)
    #- grades.py
    def grade(a, b, c):
        if a:
            if b:
                if c:
                    if a > b:
                        if b > c:
                            if c > 1:
                                return "top"
        return "plain"
    #- notes.py
    def note():
        return "a note"
"""
UNSAVED = "import os  # never saved"


def prepare(project, model):
    model.replies = [code(UNTANGLED)]
    (project.root.parent / "hang").touch()
    return project.write(SCENARIO)


# The check hangs once `hang` exists beside the project and `json` is gone, until it is cancelled.
_UNMEANT = """
    #- deburr.toml
    disable = ["duplicate-code"]
    checks = ["test ! -e ../hang || grep -q json api/slow.py || { touch ../hung; sleep 300; }"]
    #- main.py
    import csv
    import first, joined, latin, second
    from api import slow

    print(first.grade, joined, latin, second.rank, slow)
    #- joined.py
    from os import sep, \\
        linesep

    print(len(sep))
    #- api/slow.py
    import json
    import os

    print(len(os.sep))
    print(len("one"))
    print(len("two"))
"""
LATIN = "# coding: latin-1\nimport os\n\nprint(len('é'))\n".encode("latin-1")


def prepare_unmeant(project, model):
    """For the edits that a user could make without meaning to."""
    tangle = split_files(TANGLE)["main.py"].partition("\n\n")[0] + "\n"
    project.write(_UNMEANT)
    (project.root / "first.py").write_text(tangle)
    (project.root / "second.py").write_text(_renamed(tangle))
    (project.root / "latin.py").write_bytes(LATIN)
    model.replies = [code(UNTANGLED), code(_renamed(UNTANGLED))]
    return project


def _renamed(text):
    return text.replace("grade", "rank").replace('"top"', "[a, b]")


# It has safe fixes, a question, a probable bug for the model, a manifest's finding, and tests.
WHOLE_JOB = """
    #- requirements.txt
    flask
    #- main.py
    import json
    from store import save


    def spare():
        return "kept on purpose"


    def main():
        # total = compute(1)
        # print(total)
        return save([])


    if __name__ == "__main__":
        main()
    #- store.py
    def save(items):
        try:
            items.append(1)
        except Exception:
            pass
        return items
    #- tests/test_main.py
    from main import main


    def test_main():
        assert main() == [1]
    #- pytest.ini
    [pytest]
    pythonpath = .
    addopts = -p no:cacheprovider
"""
SAVES = "def save(items):\n    items.append(1)\n    return items\n"


def prepare_whole_job(project, model):
    model.replies = [code(SAVES)]
    return project.write(WHOLE_JOB)
