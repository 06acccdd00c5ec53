"""Other linters' pragmas keep unused code, in each form that those linters accept."""

import pytest

from deburr.rules.explain import example_files
from support.annotated import GUARD, snapshot_of

GO = "#- go.mod\nmodule m\n#- main.go\npackage main\nfunc main() {}\n"
TS = '#- package.json\n{"main": "main.ts"}\n#- main.ts\n'
UNUSED_TS = 'import { a } from "fs";\nexport function f() { const z = 1; return 2; }\n'

# Each has a `%s` for its pragma.
CASES = [
    (f"import os  %s\n{GUARD}", "# noqa registers the handlers"),
    (f"import os  %s\n{GUARD}", "# NOQA isort:skip"),
    (f"import os  %s\n{GUARD}", "# noqa (keep)"),
    (f"def f():\n    a = 1  %s\nf()\n{GUARD}", "# noqa -- keep"),
    (f"{GO}%s\n// spare is documented.\nfunc spare() {{}}\n", "//nolint"),
    (f"{GO}func spare() {{}} %s\n", "//nolint keep this"),
    (f"{TS}%s\n{UNUSED_TS}", "/* eslint-disable\n   no-console,\n   no-unused-vars */"),
    (f"{TS}%s\n{UNUSED_TS}", '/* eslint no-unused-vars: "off" */'),
    (f"{TS}%s\n{UNUSED_TS}", "/* eslint no-unused-vars: 0 */"),
    (f"{TS}%s\n{UNUSED_TS}", "// deno-lint-ignore-file no-unused-vars"),
]


def shown(text):
    return [finding for finding in snapshot_of(example_files(text)).findings if finding.shown]


@pytest.mark.parametrize(("code", "pragma"), CASES)
def test_a_pragma_keeps_unused_code(code, pragma):
    assert shown(code % "")
    assert shown(code % pragma) == []


def test_a_pragma_for_another_rule_keeps_nothing():
    assert shown(f"import os  # noqa: E501 too long\n{GUARD}")
    assert shown(f"{TS}/* eslint-disable\n   no-console */\n{UNUSED_TS}")
