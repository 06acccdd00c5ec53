"""A refactoring in each family of languages, from the prompt to the file."""

import pytest

from support.model_server import Reply

NESTED = "".join(f"if (a > {n}) {{\n" for n in range(7)) + "return 1;\n" + "}\n" * 7 + "return 0;"
FLAT = "if (a > 6) {\nreturn 1;\n}\nreturn 0;"


@pytest.mark.parametrize(
    ("path", "program", "head", "label", "advice"),
    [
        ("main.ts", "{}\ngrade(1);\n", "function grade(a: number)", "ts", "`export`"),
        (
            "main.go",
            "package main\n{}\nfunc main() {{ grade(1) }}\n",
            "func grade(a int) int",
            "go",
            "`defer`",
        ),
        ("main.rs", "{}\nfn main() {{ grade(1); }}\n", "fn grade(a: i32) -> i32", "rs", "`impl`"),
    ],
)
def test_the_prompt_and_the_reply_are_in_the_files_language(
    project, model, path, program, head, label, advice
):
    before, after = (f"{head} {{\n{body}\n}}" for body in (NESTED, FLAT))
    model.replies = [Reply(f"```{label}\n{after}\n```")]
    project.write(f"#- {path}\n{program.format(before)}")
    project.goal("--detector", "complexity", "--check", "true")
    assert project.read(path) == program.format(after)
    assert advice in str(model.requests[0]) and "`self`" not in str(model.requests[0])
