"""A fix of the model's that creates a file."""

from support.model_server import create, rewrite
from support.projects import TANGLE

RULES = "def is_top(a, b, c):\n    return a and b and c and a > b > c > 1\n"


def prepare_a_new_file(project, model):
    """The model moves the rule of `grade` into a folder that does not exist yet."""
    body = '    return "top" if is_top(a, b, c) else "plain"'
    grade = f"from grading.rules import is_top\n\n\ndef grade(a, b, c):\n{body}\n"
    model.replies = [rewrite("main.py", grade) + create("grading/rules.py", RULES)]
    return project.write(TANGLE)
