"""The project on which both real editors play the same scenario."""

from support.model_server import code
from support.projects import UNTANGLED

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
