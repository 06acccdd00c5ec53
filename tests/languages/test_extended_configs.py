"""A `tsconfig.json` that extends a file which can't be read."""

import pytest

APP = """\
#- package.json
{"private": true, "main": "src/index.ts"}
#- src/index.ts
function idle() {}
console.log(1);
export {};
"""


def scanned(project, base, more):
    return project.write(f'{APP}#- tsconfig.json\n{{"extends": "{base}"}}\n{more}').scan()


@pytest.mark.parametrize(
    ("base", "more", "reason"),
    [
        ("./tsconfig.base", "", "it extends tsconfig.base.json, which is missing"),
        ("./base.json", "", "it extends base.json, which is missing or has no `compilerOptions`"),
        (
            "./base.json",
            '#- base.json\n{"compilerOptions": {}}\n"x\n',
            "it extends base.json, which does not parse: Extra data: line 2 column 1 (char 24)",
        ),
        (
            "./conf/base.json",
            '#- conf/base.json\n{"extends": ["../tsconfig.old.json"], "compilerOptions": {}}\n',
            "it extends tsconfig.old.json, which is missing",
        ),
    ],
)
def test_a_base_that_cannot_be_read_is_named(project, base, more, reason):
    report = scanned(project, base, more)
    assert report["skipped"] == [{"file": "tsconfig.json", "reason": reason}]


@pytest.mark.parametrize(
    ("base", "more"),
    [
        ("./base", '#- base.json\n{"compilerOptions": {}}\n'),
        ("./tsconfig.base.jsonc", "#- tsconfig.base.jsonc\n{}\n"),
        ("./.nuxt/tsconfig.json", ""),
        (
            "./.svelte-kit/tsconfig.json",
            "#- .gitignore\n.svelte-kit\n#- .svelte-kit/tsconfig.json\n",
        ),
        ("./made/tsconfig.json", "#- .gitignore\n/made/\n"),
        ("./node_modules/gts/tsconfig-google.json", ""),
        ("@tsconfig/node20/tsconfig.json", ""),
        ("../tsconfig.json", ""),
    ],
)
def test_a_base_that_is_sound_or_comes_from_elsewhere_leaves_fixes_safe(project, base, more):
    report = scanned(project, base, more)
    assert report["skipped"] == []
    assert [(f["symbol"], f["applicability"]) for f in report["findings"]] == [("idle", "safe")]
