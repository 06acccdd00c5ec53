"""Plants for the detectors of unused code. Those of `dead-code` are in the precision benchmark."""

from functools import partial

from benchmarks.plant import Plant, Where
from support.annotated import split_files

_GUARD = 'if __name__ == "__main__":\n    print(1)\n'
_PYTHON_APP = f"#- requirements.txt\n#- main.py\n{_GUARD}"
_SCRIPT_APP = '#- package.json\n{"private": true, "scripts": {"a": "tsx main.ts"}}\n#- main.ts\n'
_IN_BODIES = {
    "unused-import": {"python": ["import colorsys as NAME", "from os import sep as NAME"]},
    "unused-variable": {
        "python": ["NAME = len('a')", "NAME: int = 1", "with open('a') as NAME: pass"],
        "typescript": ["const NAME = 1;", "let NAME = Date.now();", "const { NAME } = Math;"],
        "go": ["NAME := 1", 'var NAME = len("a")'],
        "rust": ["let NAME = 1;", "let mut NAME = String::new();"],
    },
}
_AT_THE_TOP = {
    "unused-import": {
        "python": ["import colorsys as NAME", "from json import loads as NAME"],
        "typescript": ["import { sep as NAME } from 'path';", "import * as NAME from 'node:os';"],
        "rust": ["use std::collections::BinaryHeap as Name;"],
    },
    "unreachable-code": {
        "python": [
            "def NAME():\n    raise OSError\n    f()",
            "def NAME(a):\n    for b in a:\n        break\n        f()",
        ],
        "typescript": [
            "function NAME() {\n  return 1;\n  f();\n}",
            "function NAME() {\n  throw 1;\n  f();\n}",
        ],
        "go": ["func NAME() {\n\treturn\n\tprintln()\n}"],
        "rust": ["fn NAME() {\n    return;\n    f();\n}"],
    },
}
# Each is an application of its own beside the real code. Its last file has the fault.
_APPLICATIONS = [
    ("orphan-file", "python", f"{_PYTHON_APP}#- NAME.py\ndef a(): ...\n"),
    ("orphan-file", "python", f"{_PYTHON_APP}#- old/__init__.py\n#- old/NAME.py\nclass A: ...\n"),
    ("orphan-file", "typescript", f"{_SCRIPT_APP}f();\n#- NAME.tsx\nexport default () => <a />;\n"),
    ("unreferenced-script", "python", f"{_PYTHON_APP}#- fix_NAME.py\n{_GUARD}"),
    (
        "unreferenced-script",
        "typescript",
        f"{_SCRIPT_APP}f();\n#- NAME.cjs\nif (require.main === module) f();\n",
    ),
    (
        "unused-export",
        "typescript",
        f"{_SCRIPT_APP}import {{ a }} from './NAME';\na();\n"
        "#- NAME.ts\nexport const b = 1;\nexport const a = () => b;\n",
    ),
    (
        "unused-export",
        "typescript",
        f"{_SCRIPT_APP}import a from './NAME';\na();\n"
        "#- NAME.ts\nfunction b() {}\nexport { b };\nexport default () => b();\n",
    ),
    (
        "test-only-file",
        "python",
        f"{_PYTHON_APP}#- test_NAME.py\nfrom NAME import a\ndef test_a():\n    assert a()\n"
        "#- NAME_rates.py\nb = 1\n#- NAME.py\nfrom NAME_rates import b\ndef a():\n    return b\n",
    ),
]


def _application(text, root, rng, word):
    for path, code in split_files(text.replace("NAME", word)).items():
        file = root / f"app_{word}" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(code)
    return [file.relative_to(root).as_posix()]


PLANTS = [
    *(
        Plant(detector, language, code, where)
        for where, table in ((Where.BODY, _IN_BODIES), (Where.TOP, _AT_THE_TOP))
        for detector, languages in table.items()
        for language, codes in languages.items()
        for code in codes
    ),
    *(Plant(name, language, partial(_application, text)) for name, language, text in _APPLICATIONS),
]
