import pytest

from support.annotated import check_fixes

APP = '#- package.json\n{"private": true, "type": "module", "scripts": {"start": "tsx main"}}\n'


def check(before, after, path="main.ts", *, unsafe=False):
    check_fixes(f"{APP}#- {path}\n{before}\n", f"#- {path}\n{after}\n", unsafe=unsafe)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('import a, { b, c } from "fs";\nb();', 'import { b } from "fs";\nb();'),
        ('import a, { b, c } from "fs";\na();', 'import a from "fs";\na();'),
        ('import a, * as b from "fs";\na();', 'import a from "fs";\na();'),
        (
            'import {\n  a,\n  b, // why\n  type C,\n} from "fs";\nb();',
            'import {\n  b, // why\n} from "fs";\nb();',
        ),
        ('import {\n  a,\n  b,\n} from "fs";\nb();', 'import { b } from "fs";\nb();'),
        (
            f'import {{\n  a,\n  b,\n}} from "node:{"x" * 60}";\nb();',
            f'import {{\n  b,\n}} from "node:{"x" * 60}";\nb();',
        ),
        (
            'import {c} from "os";\nimport {\n  a,\n  b,\n} from "fs";\nb(c);',
            'import {c} from "os";\nimport {b} from "fs";\nb(c);',
        ),
        (
            'import {\n  a,\n  b,\n  c,\n  d,\n  e,\n} from "fs";\nb(c, d, e);',
            'import {\n  b,\n  c,\n  d,\n  e,\n} from "fs";\nb(c, d, e);',
        ),
        ('"use client";\n\nimport a from "fs";\n\nb();', '"use client";\n\nb();\nexport {};'),
        ('const { a, b: c } = require("fs");\na();', 'const { a } = require("fs");\na();'),
        ('const a = require("fs"), b = require("os");\nb();', 'const b = require("os");\nb();'),
        ('const { a } = require("fs");\nb();', "b();"),
    ],
)
def test_imports(before, after):
    check(before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("const a = 1; // note", ""),
        ("const a = await load();", "await load();"),
        ("const { a, b } = load();", "load();"),
        ("const { a, z } = p;", "const { z } = p;"),
        ("const { a: { b }, z } = p;", "const { z } = p;"),
        ("const [a, z, b] = load();", "const [, z] = load();"),
        ("const [a, b] = useState(0);", ""),
        ("const a = p.filter((x) => x.on).length;", ""),
        ("const a = p.map((x) => save(x));", "p.map((x) => save(x));"),
        ("const a = { b: load() };", "const a = { b: load() };"),
        ("const [a, z] = useState(0);", "const [a, z] = useState(0);"),
        ("let a = 1, z = 2, b;", "let z = 2;"),
        ("let a = load(), /* c */ z = 2, b = 3;", "load();\n  /* c */\n  let z = 2;"),
        ("let z = 2, { a } = load();", "let z = 2;\n  load();"),
        ("/** Says hello. */\n  const hello = () => {\n    say();\n  };", ""),
    ],
)
def test_locals_keep_their_effects(before, after):
    def function(code):
        return "run(async (p) => {\n" + (f"  {code}\n" if code else "") + "  return z;\n});"

    check(function(before), function(after), unsafe=True)


def test_an_iterator_that_a_pattern_advances_is_still_advanced():
    code = "run((p) => {\n  const [a] = p.entries();\n  return p;\n});"
    check(code, code.replace("const [a] = ", ""), unsafe=True)


def test_lines_without_semicolons_stay_apart():
    check("run()\nconst a = 1\n;[1].map(run)", "run()\n;[1].map(run)")
    check("run()\nfunction a() {}\n[1].map(run)", "run()\n;[1].map(run)")


def test_definitions_go_with_their_comments_overloads_properties_and_exports():
    check_fixes(
        APP
        + """#- main.ts
import { live } from "./barrel";
live();
#- barrel.ts
export { live, dead, Card } from "./lib";
#- lib.ts
// Copyright the authors.

/** Gone. */
export function dead(a: string): void;
export function dead(a: unknown) {}

const Card = () => 1;
Card.displayName = "Card";

export interface Unused {}

export default function helper() {}

export const live = () => new Tool(helper());

class Tool {
  /** Gone too. */
  private idle() {}

  constructor() {}
}

export { Card };
""",
        """#- barrel.ts
export { live } from "./lib";
#- lib.ts
// Copyright the authors.

function helper() {}

export const live = () => new Tool(helper());

class Tool {
  constructor() {}
}
""",
    )


def test_commonjs_exports():
    check_fixes(
        APP
        + """#- main.js
require("./a").one();
require("./b");
#- a.js
function one() {}
function two() {}
module.exports = { one, two, three: () => 3 };
#- b.js
/** Counts. */
exports.count = () => 1;

module.exports = { four() {} };
""",
        """#- a.js
function one() {}
module.exports = { one };
#- b.js
module.exports = {};
""",
    )


def test_a_component_keeps_its_markup():
    check_fixes(
        APP
        + '#- main.js\nimport A from "./A.vue";\nrun(A);\n'
        + '#- A.vue\n<p>é</p>\n<script setup>\nimport { ref } from "vue";\nrun();\n</script>\n',
        "#- A.vue\n<p>é</p>\n<script setup>\nrun();\n</script>\n",
    )


@pytest.mark.parametrize("path", ["main.tsx", "main.jsx"])
def test_an_ampersand_in_jsx_is_parsed_and_kept(path):
    page = 'run(<a href="?a=1&b=2">Terms & more &amp; {b && 1 & 2}</a>);'
    check(f'import {{ a /* x & y */ }} from "fs";\n{page}', f"{page}\nexport {{}};", path)


def test_a_debugger_statement_that_parts_two_others_leaves_its_semicolon():
    before = "#- main.js\nrun(() => {\n  go()\n  debugger;\n  `a`.trim()\n})\n"
    check_fixes(APP + before, before.replace("debugger;", ";"), ["debug-leftover"])


def test_a_word_in_a_documentation_comment_does_not_make_it_a_licence():
    kept = "console.log(1);\n"
    check_fixes(
        f"#- main.ts\n{kept}\n/** For license plates */\ntype Plate = string;\nexport {{}};\n",
        f"#- main.ts\n{kept}\nexport {{}};\n",
    )


def test_a_comment_on_several_statements_stays_above_one_with_a_type_comment():
    rest = "  /** @type {number} */\n  const b = go();\n  return b;\n});"
    check(f"run(() => {{\n  // Count.\n  let a = 0;\n{rest}", f"run(() => {{\n  // Count.\n{rest}")
