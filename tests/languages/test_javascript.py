"""What is alive in JavaScript and TypeScript."""

import pytest

from support.annotated import check as check_files
from support.annotated import content, snapshot_of

APP = """
    #- package.json
    {"private": true, "type": "module", "scripts": {"start": "tsx main"}}
"""


def check(text, **settings):
    check_files(APP + text.lstrip("\n"), **settings)


def test_dead_code_follows_imports_aliases_and_barrels():
    check("""
    #- main.ts
    import { a, unused } from "./lib";  // <- unused-import unused
    import * as all from "./lib/more";
    import other, { default as again } from "./lib/other";  // <- unused-import again
    a(all.picked, other);
    #- lib/index.ts
    export { first as a, second as unused } from "./impl";
    export * from "./more";
    #- lib/impl.ts
    export function first() { return inner(); }
    export function second() { return helper(); }  // <- dead-code second
    export function inner() {}  // <- unused-export inner
    function helper() { return helper(); }  // <- dead-code helper
    #- lib/more.ts
    export const picked = 1, left = 2;  // <- dead-code left
    export default class {}  // <- dead-code default
    #- lib/other.ts
    const a = () => 1;  // <- dead-code a
    export default function other() {}
    #- lib/lost.ts
    export const x = 1;  // <- orphan-file lost.ts ?
    """)


@pytest.mark.parametrize(
    "use",
    [
        "run({ thing })",
        "run(`${thing}`)",
        "run(<thing.Part />)",
        "run(<a b={thing} />)",
        "run((a = thing) => a)",
        "run(({ [thing]: a }) => a)",
        "run((thing: thing) => thing)",
        "run(1 as typeof thing)",
        "run(1 as thing.Inner)",
        "{ const thing = 1; run(thing); } run(thing)",
        "for (const thing of [1]) run(thing); run(thing)",
        "try { run() } catch (thing) { run(thing) } run(thing)",
        "run(class extends thing {})",
        "run(class { m(@Inject(thing) thing) {} })",
        "run(class { [thing](thing) {} })",
        "run(() => { ({ a: thing.a } = run()); })",
        "run(thing?.a!.b)",
        "run(thing`a`)",
        "/** @type {thing} */ run()",
        "/** See {@link thing}. */ run()",
        "run(() => eval('thing'))",
        "declare global { interface Window { a: thing } }",
        "namespace Space { export const a = thing; }",
        "export = thing",
    ],
)
def test_an_import_is_used(use):
    check(f"""
    #- main.tsx
    import thing from "node:thing";
    {use};
    """)


@pytest.mark.parametrize(
    "code",
    [
        "run((thing) => thing)",
        "run(function thing() { thing(); })",
        "run(({ a: [thing] }) => thing)",
        "run(() => { run(thing); if (a) { var thing = 1; } })",
        "run({ thing: 1 }.thing, <thing thing='1' />)",
        "run(1 as (thing: number) => void)",
        "for (const thing of []) run(thing)",
    ],
)
def test_a_name_that_only_looks_the_same_is_no_use(code):
    check(f"""
    #- main.tsx
    import thing from "node:thing";  // <- unused-import thing
    {code};
    """)


def test_a_string_is_no_use_of_an_import_and_makes_its_removal_unsafe():
    check("""
    #- main.tsx
    import thing from "node:thing";  // <- unused-import thing ?
    run("thing");
    """)


def test_an_export_that_settles_a_clash_between_stars_stays():
    check("""
    #- main.ts
    import { a } from "./index";
    import { Same } from "./one";
    import { Same as Other } from "./two";
    a(Same, Other);
    #- index.ts
    export * from "./one";
    export * from "./two";
    export { Same } from "./one";
    #- one.ts
    export const a = 1, Same = 1;
    #- two.ts
    export const Same = 2;
    """)


def test_commonjs():
    check("""
    #- main.cjs
    const { a, b: renamed } = require("./object");  // <- unused-import renamed
    const parts = require("./parts"), Whole = require("./whole");
    const path = require("path").posix;  // <- unused-import path
    a(parts.one(), new Whole().run(), require("./index").users.find);
    import("./loaded.cjs");
    #- object.js
    function a() {}
    function b() {}  // <- dead-code b
    function c() {}
    module.exports = {
      a, b,
      c,  // <- unused-export c
      d() { return 1; },  // <- dead-code d
    };
    c();
    #- parts.js
    exports.one = function () { return exports.two() + this.three(); };
    exports.two = () => 2;
    module.exports.three = () => 3;
    exports.four = () => 4;  // <- dead-code four
    #- whole.js
    class Whole {
      run() {}
      walk() {}  // <- dead-code Whole.walk
    }
    module.exports = Whole;
    #- index.js
    const users = require("./users");
    module.exports = { users };
    #- users.js
    exports.find = () => 1;
    exports.drop = () => 1;  // <- dead-code drop ?
    #- loaded.cjs
    exports.any = () => 1;
    """)


def test_a_default_import_of_commonjs_is_its_exports():
    check("""
    #- main.js
    import old from "./old.cjs";
    old.used();
    #- old.cjs
    exports.used = () => 1;
    exports.unused = () => 1;  // <- dead-code unused
    """)


def test_methods():
    check("""
    #- main.ts
    interface Shape { area(): number }
    class Square implements Shape {
      constructor() { this.#prepare(); }
      area() { return 1; }
      toJSON() {}
      #prepare() {}
      #idle() {}  // <- dead-code Square.#idle
      private tidy() {}  // <- dead-code Square.tidy ?
      static make() {}  // <- dead-code Square.make ?
      destructured() {}
      quoted() {}
    }
    class Page extends HTMLElement { connectedCallback() {} }
    class Router { go(name) { this[name](); } home() {} }
    @Injectable()
    class Service { ngOnInit() {} }
    const { destructured } = new Square();
    const square = new Square();
    square["quoted"](), destructured(), new Page(), new Router().go("x");
    export {};
    """)


def test_top_level_effects_stay_and_properties_go_with_their_owner():
    check("""
    #- main.tsx
    import { forwardRef } from "react";
    import { limit } from "./limit";
    const Card = forwardRef(() => <a />);  // <- dead-code Card
    Card.displayName = "Card";
    const server = listen(limit);  // <- dead-code server ?
    const shared = window.settings;
    shared.debug = true;
    class Registered { static { register(this); } }
    const drained = [...items];  // <- dead-code drained ?
    #- limit.ts
    export const limit = 1;
    """)


def test_an_import_that_loads_effects_is_held_where_it_runs():
    files = """
    #- main.{0}
    import {{ a }} from "./setup";  // <- unused-import a{1}
    run();
    #- setup.{0}
    export const a = 1;{2}
    register();
    """
    check(files.format("js", " ?", "  // <- dead-code a ?"))
    check(files.format("ts", "", "  // <- dead-code a"))


def test_dead_code_is_held_if_the_compiler_would_drop_effects_with_it():
    check("""
    #- main.ts
    import { a } from "./setup";
    function unused() { return a; }  // <- dead-code unused ?
    #- setup.ts
    export const a = 1;  // <- dead-code a ?
    register();
    """)


def test_locals():
    check("""
    #- main.ts
    export {};
    run((props, kind) => {
      const plain = 1;  // <- unused-variable plain
      const { a, b = 2, c: { d } } = props;  // <- unused-variable b ?, unused-variable d ?
      const { secret, ...rest } = props;
      const { e = register() } = props;
      const [value, setValue] = useState(0);  // <- unused-variable setValue ?
      const _ignored = 1, exhaustive: never = kind;
      const checked: Shape = props;  // <- unused-variable checked ?
      // eslint-disable-next-line no-unused-vars
      const kept = 1;
      const parked = 1;  // <- unused-variable parked ?
      // run(parked);
      const onClick = () => 1;  // <- dead-code <anonymous>.onClick
      try { const probe = props.x; } catch {}  // <- unused-variable probe ?
      return [a, rest, value];
    });
    """)


def test_unreachable_code_spares_what_is_hoisted():
    check("""
    #- main.js
    function a(x) {
      if (x) return 1; else throw x;
      run();  // <- unreachable-code a
    }
    function b() {
      return helper() + late;
      function helper() {}
      var late;
    }
    function c(x) {
      switch (x) { case 1: return 1; break; }
      return;
      run();  // <- unreachable-code c ?
    }
    a(b(c()));
    """)


def test_scripts_share_their_globals_with_pages_and_each_other():
    check_files("""
    #- templates/page.html
    <button onclick="save()"></button>
    <script src="{% static 'js/a.js' %}"></script><script src="/js/b.js?v=2"></script>
    #- web/js/a.js
    function save() {}
    function shared() {}
    function rendered() {}
    function forgotten() {}  // <- dead-code forgotten ?
    #- web/js/b.js
    document.body.innerHTML = `<a onclick="rendered(${shared()})">`;
    """)


def test_a_script_that_also_serves_node_keeps_its_globals():
    check_files("""
    #- index.html
    <script src="both.js"></script><script src="desktop.js"></script><script src="use.js"></script>
    #- both.js
    function shared() {}
    function lone() {}  // <- dead-code lone ?
    if (typeof module !== "undefined") module.exports = {};
    #- desktop.js
    const fs = require("fs");
    function onPage() { return fs; }
    function viaWindow() {}
    function rewired() {}
    function alike() {}  // <- dead-code alike ?
    #- use.js
    shared(onPage(), window.viaWindow, other.alike);
    #- desktop.test.js
    rewire("./desktop").__get__("rewired");
    """)


def test_components_use_names_in_their_markup():
    check("""
    #- main.js
    import App from "./App.vue";
    import Count from "./Count.svelte";
    run(App, Count);
    #- App.vue
    <script setup lang="ts" generic="T extends Array<string>">
    import { vFocus, colour, gone } from "./tools";  // <- unused-import gone
    const title = "a", lost = 1;  // <- dead-code lost
    </script>
    <template><p v-focus :title="title" /></template>
    <style>p { color: v-bind(colour) }</style>
    #- Count.svelte
    <script>
      import { count, total } from "./tools";
      export let property;
      $: log($total);
    </script>
    {$count}
    #- tools.js
    export const vFocus = {}, colour = "red", count = 1, total = 2;
    export const gone = 1;  // <- dead-code gone
    """)


def test_computed_imports_reach_what_they_could_mean():
    check("""
    #- main.js
    run(import.meta.glob("./pages/**/*.js"), require("./lang/" + code));
    run(require(path.join(__dirname, "jobs", name)), { entities: [__dirname + "/db/*.model.js"] });
    #- pages/deep/a.js
    export const a = 1;
    #- lang/fi.js
    export const a = 1;
    #- jobs/b.js
    export const a = 1;
    #- db/user.model.js
    export class User {}
    #- other.js
    export const a = 1;  // <- orphan-file other.js ?
    #- tailwind.config.js
    export default { content: ["./**/*.js"] };
    """)


def test_a_folder_that_is_given_to_a_library_is_loaded():
    check("""
    #- main.js
    run("./db/models", path.join(__dirname, "steps"), async () => {
      const name = "node:fs";
      await import(name);
    });
    #- db/models/user.js
    export class User {}
    #- steps/first.js
    export const up = 1;
    #- functions/pay.js
    export const handler = 1;
    #- db/old.js
    export const a = 1;  // <- orphan-file old.js ?
    """)


def test_a_wholly_computed_import_doubts_every_file_of_its_package():
    check("""
    #- main.js
    import(process.argv[2]);
    #- other/package.json
    {"private": true, "main": "index.js"}
    #- other/index.js
    run();
    #- other/lost.js
    export const a = 1;  // <- orphan-file lost.js ?
    #- plugin.js
    export const a = 1;
    """)


def test_aliases_and_workspaces():
    check("""
    #- web/package.json
    {"private": true, "imports": {"#own/*": "./src/own/*.ts"}, "dependencies": {"lodash": "4"}}
    #- web/index.html
    <script type="module" src="/src/start.ts"></script>
    #- web/tsconfig.app.json
    {"compilerOptions": {"baseUrl": "src", "paths": {"$lib/*": ["library/*"]}}}
    #- web/src/start.ts
    import { a } from "$lib/a"; import { b } from "#own/b"; import { c } from "base/c";
    import { d } from "@unknown/deep/d"; import { e } from "kit/e"; import map from "lodash/map";
    import { state } from "$app/state.svelte";
    run(a, b, c, d, e, map, state, require(path.resolve(root, "package.json")));
    #- web/src/state.svelte.ts
    export const state = 1;
    #- web/src/library/a.ts
    export const a = 1;
    #- web/src/own/b.ts
    export const b = 1;
    #- web/src/base/c.ts
    export const c = 1;
    #- web/src/map.ts
    export default 1;  // <- orphan-file map.ts ?
    #- shared/deep/d.ts
    export const d = 1;
    #- kit/package.json
    {"name": "kit", "private": true, "exports": {"./e": "./dist/esm/inner/e.mjs"}}
    #- kit/src/inner/e.ts
    export const e = 1;
    const f = 1;  // <- dead-code f
    """)


@pytest.mark.parametrize(
    ("manifest", "mark"),
    [
        ('"exports": "./dist/index.js"', "  // <- dead-code inner"),
        ('"main": "./dist/index.js"', "  // <- dead-code inner ?"),
        ('"main": "./src/index.ts", "files": ["src"]', ""),
        ('"main": "./unknown-bundle.js"', ""),
        ('"main": ', ""),
    ],
)
def test_what_a_library_offers(manifest, mark):
    check_files(f"""
    #- package.json
    {{"name": "kit", {manifest}}}
    #- src/index.ts
    export {{ Offered }} from "./parts";
    #- src/parts.ts
    export class Offered {{ method() {{}} }}
    export function inner() {{}}{mark}
    """)


@pytest.mark.parametrize(
    ("dependency", "path"),
    [
        ("next", "src/app/(shop)/[id]/page.tsx"),
        ("next", "pages/api/users.ts"),
        ("next", "middleware.ts"),
        ("vite", "vite.config.mts"),
        ("vitest", "src/sum.test.ts"),
        ("jest", "src/__mocks__/fs.js"),
        ("storybook", "src/Button.stories.tsx"),
        ("storybook", ".storybook/preview.ts"),
        ("nuxt", "composables/useUser.ts"),
        ("@sveltejs/kit", "src/routes/a/+page.server.ts"),
        ("@vercel/node", "api/hook.ts"),
        ("left-pad", "supabase/functions/pay/index.ts"),
        ("left-pad", "coverage/lcov-report/sorter.js"),
        ("left-pad", "types/global.d.ts"),
    ],
)
def test_conventions(dependency, path):
    check_files(f"""
    #- web/package.json
    {{"scripts": {{"start": "node main.js"}}, "devDependencies": {{"{dependency}": "1"}}}}
    #- web/main.js
    run();
    #- web/{path}
    export const meta = 1;
    export default function page() {{}}
    #- web/src/lib/page.ts
    export const meta = 1;  // <- orphan-file page.ts ?
    """)


def test_a_type_only_cycle_is_none_unless_the_compiler_keeps_imports():
    files = """
    #- main.ts
    import {{ Part }} from "./part";{0}
    export class Whole {{ part = new Part(); }}
    #- part.ts
    import {{ Whole }} from "./main";
    export class Part {{ whole?: Whole }}
    #- tsconfig.json
    {{"compilerOptions": {{"verbatimModuleSyntax": {1}}}}}
    """
    check(files.format("", "false"))
    check(files.format("  // <- import-cycle main.ts", "true"))


@pytest.mark.parametrize(
    ("code", "is_cycle"),
    [
        ("import { Whole } from './main';\n/** See {@link Whole}. */", False),
        ("import { Whole } from './main';\nexport type Maker = typeof Whole;", False),
        ("import { Whole } from './main';\nlet a: typeof Whole; a = Whole;", True),
        ("import { Whole } from './main';\nalert(Whole); let a: typeof Whole;", True),
        ("import { Whole } from './main';\nlet a: Made<typeof Whole> = new Whole();", True),
        ("/** @jsx Whole */\nimport { Whole } from './main';", True),
        ("export { Shape } from './main';", False),
        ("export { Whole } from './main';", True),
    ],
)
def test_only_a_value_makes_an_import_run(code, is_cycle):
    main = "import './part';\nexport class Whole {}\nexport interface Shape {}\n"
    findings = snapshot_of({"main.ts": main, "part.ts": code}).findings
    assert any(finding.detector == "import-cycle" for finding in findings) == is_cycle


def test_a_file_with_a_syntax_error_keeps_what_it_mentions():
    check("""
    #- main.ts
    import { a } from "./lib"
    function (((
    #- lib.ts
    export const a = 1;
    """)


@pytest.mark.parametrize(
    "code",
    [
        "x = " + "(" * 900 + "1" + ")" * 900,
        "x = " + "a + " * 900 + "a",
        "x" + ".a()" * 3000,
        "require(" + "'a' + " * 3000 + "b)",
        "export type * from './a'",
        "type A = import('./a').B[]",
        "interface A {\n  a: string\n  in_reply?: string\n}",
        "await original<typeof import('./a')>()",
        "interface A {\n  <T>(a: T): B<T>\n  // Next.\n  <T>(): T\n}\nconst f =\n  <T>(a: T) => a",
        "export * as default from './a'; export { default, a as 'b c' } from './a'",
        "import a = require('a'); import b = a.b; import {} from 'c'; export {}",
    ],
)
def test_odd_code_is_analysed(code):
    assert content("main.ts", code).facts.problem == ""


@pytest.mark.parametrize("suffix", ["ts", "tsx"])
def test_a_template_tag_with_an_object_type(suffix):
    check_files(f"""
        #- package.json
        {{"private": true, "scripts": {{"start": "tsx main.{suffix}"}}}}
        #- main.{suffix}
        import styled from "styled-components";
        import type {{ Mode }} from "./mode";
        import {{ gap }} from "./mode";
        import {{ readFile }} from "fs";  // <- unused-import readFile
        const Bar = styled.div<{{
          mode: Mode;
        }}>`
          margin: ${{gap}};
        `;
        const Link = styled.a<{{ on?: boolean }}>`top: 0`;
        console.log(Bar, Link, `<a id=${{Bar}}>`, 1);
        #- mode.ts
        export type Mode = "wide";
        export const gap = 1;
    """)


def test_a_computed_path_into_a_folder_without_code_reaches_nothing():
    check("""
    #- main.js
    console.log(require(`./lang/${process.argv[2]}`));
    #- lib/spare.js
    exports.spare = () => 1;  // <- orphan-file spare.js ?
    """)


def test_an_awaited_import_uses_only_the_members_that_are_taken():
    check("""
    #- main.ts
    async function start() {
      const { one, default: first } = await import("./lazy");
      const { ...all } = await import("./whole");
      return [one, first, all, (await import("./lazy")).two];
    }
    start();
    #- lazy.ts
    export const one = 1;
    export const two = 2;
    export const three = 3;  // <- dead-code three
    export default 4;
    #- whole.ts
    export const five = 5;
    """)


def test_a_svelte_script_sees_the_snippets_of_its_markup():
    check("""
    #- main.ts
    import "./Menu.svelte";
    #- Menu.svelte
    <script>
      console.log(row);
      console.log(column);  // <- undefined-name column
    </script>
    {#snippet row(item)}<li>{item}</li>{/snippet}
    """)


def test_a_glob_after_a_runner_does_not_start_its_folder():
    check_files("""
    #- package.json
    {"private": true, "scripts": {"start": "node main.js", "test": "tsx --test lib/**/*.test.js"}}
    #- main.js
    import { used } from "./lib/index.js";
    used();
    #- lib/index.js
    export function used() {}
    export function spare() {}  // <- dead-code spare
    """)


def test_a_copied_library_and_a_bundle_under_a_long_licence_get_no_findings():
    licence = "/* " + "All the usual terms apply. " * 40 + "*/"
    check(f"""
    #- main.js
    import "./static/js/libs/viewer.js";
    import "./bundle.js";
    import "./static/js/own.js";
    #- static/js/libs/viewer.js
    import {{ join }} from "node:path";
    #- static/d3-3.2.2/d3.js
    import {{ join }} from "node:path";
    #- static/js/own.js
    import {{ join }} from "node:path";  // <- unused-import join
    #- bundle.js
    {licence}
    var __webpack_modules__ = {{}};
    import {{ join }} from "node:path";
    """)


def test_exports_that_are_reached_through_this_or_by_await_are_used():
    check("""
    #- main.js
    import * as tasks from "./tasks.js";
    const { db } = await import("./db.js");
    console.log(tasks.run(), db);
    #- tasks.js
    export function run() { return this.helper(); }
    export function helper() {}
    export function spare() {}  // <- dead-code spare
    #- db.js
    export const db = {};
    export function then(resolve) { resolve({ db }); }
    """)


@pytest.mark.parametrize(
    ("markup", "unused"),
    [
        ("<Card.Root><Card.Title>Card number</Card.Title></Card.Root>", ["Footer"]),
        ("<Card.Root><Card.Title /><Page parts={Card} /></Card.Root>", []),
        ("<Card.Root {...Card}><Card.Title /></Card.Root>", []),
        ("<Card.Root><Card.Title />{#if a > Card[b]}</Card.Root>", []),
    ],
)
def test_markup_uses_only_the_members_of_a_namespace_that_its_tags_name(markup, unused):
    files = {
        "package.json": '{"private": true, "main": "main.js"}',
        "main.js": 'import Page from "./Page.svelte";\nrun(Page);\n',
        "Page.svelte": f'<script>\nimport * as Card from "./card.js";\n</script>\n{markup}\n',
        "card.js": "export const Root = 1;\nexport const Title = 2;\nexport const Footer = 3;\n",
    }
    assert [found.symbol for found in snapshot_of(files).findings if found.shown] == unused


def test_an_unused_export_that_has_to_stay_is_hidden():
    files = {
        "package.json": '{"private": true, "main": "main.ts"}',
        "tsconfig.json": '{"compilerOptions": {"declaration": true}}',
        "main.ts": 'import { cache, signIn } from "./auth";\nrun(cache, signIn);\n',
        "auth.ts": "export class Cache {}\nexport const cache = new Cache();\n"
        "export const { signIn, signOut } = client();\n",
    }
    found = [(one.detector, one.symbol, one.shown) for one in snapshot_of(files).findings]
    assert found == [("unused-export", "Cache", False), ("unused-export", "signOut", False)]


def test_the_type_argument_of_a_call_that_makes_an_export_is_offered_with_it():
    files = {
        "package.json": '{"private": true, "main": "main.ts"}',
        "main.ts": 'import { View } from "./view";\nrun(View);\n',
        "view.ts": "export type Props = {};\nexport const View = make<Props>();\n",
    }
    assert [(one.symbol, one.shown) for one in snapshot_of(files).findings] == [("Props", False)]


@pytest.mark.parametrize("path", ["main.js", "main.ts"])
def test_a_parameter_does_not_hide_the_decorator_of_its_method(path):
    files = {
        "package.json": f'{{"private": true, "type": "module", "main": "{path}"}}',
        path: "function cache(f) { return f; }\nclass A { @cache load(cache) { return cache; } }\n"
        "new A().load();\n",
    }
    assert not snapshot_of(files).findings
