"""From the command to the file: a model's refactoring, and what the gates refuse."""

import pytest

from support.model_server import Reply

NESTED = "".join(f"if (a > {n}) {{\n" for n in range(7)) + "return 1;\n" + "}\n" * 7 + "return 0;"
FLAT = "if (a > 6) {\nreturn 1;\n}\nreturn 0;"
SPLIT = '#ifdef WIDE\nif (wide("w")) {\n#else\nif (narrow("n")) {\n#endif\nreturn 2;\n}\n'


@pytest.mark.parametrize(
    ("path", "program", "function", "bodies"),
    [
        ("A.java", "class A {\n%s\n}\n", "int grade(int a) {\n%s\n}", (NESTED, FLAT)),
        (
            "a.rb",
            "%s\n",
            "def grade(a)\n%s\nend",
            [body.replace("{", "").replace("}", "end") for body in (NESTED, FLAT)],
        ),
    ],
)
def test_a_refactoring_takes_the_functions_place(project, model, path, program, function, bodies):
    before, after = (function % body for body in bodies)
    model.replies = [Reply(f"```\n{after}\n```")]
    project.write(f"#- {path}\n{program % before}")
    project.goal("--detector", "complexity", "--check", "true")
    assert project.read(path) == program % after


def test_a_fix_may_not_drop_a_branch_that_the_scan_did_not_read(project, model):
    function = "int grade(int a) {\n%s\n}\n"
    replies = ['if (wide("w")) {\nreturn 2;\n}\n' + FLAT, SPLIT + FLAT]
    model.replies = [Reply(f"```c\n{function % body}```") for body in replies]
    project.write(f"#- a.c\n{function % (SPLIT + NESTED)}")
    project.goal("--detector", "complexity", "--check", "true")
    assert project.read("a.c") == function % (SPLIT + FLAT)
    assert "honesty" in str(model.requests[1])
