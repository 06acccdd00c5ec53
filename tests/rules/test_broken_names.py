"""`undefined-name`, `unresolved-import` and `shadowed-definition`."""

import json

import pytest

from support.annotated import GUARD, check_only, snapshot_of
from support.goals import committed, git

UNDEFINED = {
    "in a function, an f-string, a class and the module": """
        def report(error):
            # logger is named in this comment first
            "and logger in this string"
            logger.error(error)  # <- undefined-name logger
            return f"{prefix}: {error}"  # <- undefined-name prefix
        class Job(Base):  # <- undefined-name Base
            def step(self): ...
            def run(self):
                return step()  # <- undefined-name step
        print(VERSION)  # <- undefined-name VERSION
    """,
    "all that binds a name": """
        import os.path
        for index in (): pass
        with open("f") as file: pass
        try: pass
        except OSError as error: print(error)
        match index:
            case [first, *rest] | {"a": first, **rest}: print(first, rest)
        def setup():
            global ready
            ready = (size := 1) + size
        class Box[T]:
            size = 1
            double = size * 2
            @property
            def value(self) -> T: ...
            @value.setter
            def value(self, new): ...
        def first_of[U](items: list[U]):
            class Inner:
                a = 1
                b = a
        type Pair[V] = tuple[V, V]
        print(os, file, ready, __file__, __spec__, WindowsError)
    """,
    "a name that is tested for, or only quoted": """
        try:
            text = legacy_text
        except NameError:
            text = str
        def f(a: "Later"): ...
    """,
    "a star import from outside": "from tkinter import *\nTk()",
    "a star import from inside": """
        #- main.py
        from names import *
        print(known, unknown)  # <- undefined-name unknown
        #- names.py
        known = 1
    """,
    "names that are made at run time": """
        #- main.py
        globals().update(a=1)
        print(a)
        #- start.py
        import builtins
        builtins.shared = 1
        #- other.py
        print(shared)
    """,
    "scripts": """
        #- a.tsx
        import { useState } from "react";
        export function A<Item>(props: { item: Item; el: HTMLElement }) {
          try { const result = load(); }  // <- undefined-name load
          catch { return result; }  // <- undefined-name result
          outer: for (const x of []) { continue outer; }
          if (typeof legacy !== "undefined") legacy();
          requestAnimationFrame(() => new IntersectionObserver(shared));
          return <Spin label={`${count}`} />;  // <- undefined-name Spin, undefined-name count
        }
        #- b.ts
        export const B = () => useState(A);  // <- undefined-name useState, undefined-name A
        window.shared = () => {};
        #- page.js
        fromAnotherScript();
    """,
}

UNRESOLVED = {
    "an ignored index file": """
        #- .gitignore
        src/icons/index.tsx
        #- src/main.ts
        import "./icons";
        import "./fonts";  // <- unresolved-import ./fonts
    """,
    "python": """
        #- requirements.txt
        Flask>=3
        PyYAML
        #- .gitignore
        machine.py
        #- app/__init__.py
        #- app/tools.py
        def parse(): ...
        #- app/lazy.py
        def __getattr__(name): ...
        #- app/fast.pyx
        #- app/views.py
        import yaml, werkzeug, json
        import requests  # <- unresolved-import requests ?
        import requests.auth
        from app.tools import parse, render  # <- unresolved-import render
        from app.gone import a, b  # <- unresolved-import app.gone
        from .missing import c  # <- unresolved-import .missing
        from app import tools, nothing  # <- unresolved-import nothing
        from app.lazy import anything
        from app.tools import __doc__
        from . import machine, fast, _version
        try:
            import ujson
        except ImportError:
            pass
    """,
    "no list of dependencies": "import requests",
    "typescript": """
        #- package.json
        {"private": true, "dependencies": {"react": "1"}}
        #- tsconfig.json
        {"compilerOptions": {"paths": {"@/*": ["src/*"]}}}
        #- src/data.json
        #- src/tools.ts
        export const parse = 1;
        #- src/old.js
        Object.assign(module.exports, { any: 1 });
        #- src/main.ts
        import "react/jsx-runtime";
        import "./style.css";
        import data from "./data";
        import { any } from "./old";
        import { db } from "./generated/client";
        import axios from "axios";  // <- unresolved-import axios ?
        import { parse, render } from "./tools";  // <- unresolved-import render
        import whole from "@/tools";  // <- unresolved-import default
        import { x } from "@/gone";  // <- unresolved-import @/gone
        const later = () => import("./Later");  // <- unresolved-import ./Later
        try { require("./optional"); } catch {}
    """,
    "launchers": """
        #- app/web.py
        #- tool.js
        #- start.sh
        python app/web.py
        python3 -u scripts/seed.py  # <- unresolved-import scripts/seed.py ?
        uvicorn app.main:app  # <- unresolved-import app.main:app ?
        node server.js  # <- unresolved-import server.js ?
        node dist/index.js
        echo "then run python old.py"
        cat > made.py
        python made.py
    """,
}

SHADOWED = {
    "python": """
        def total(): return 1  # <- shadowed-definition total
        def user(): return total()
        def total(): return 2
        class Shop:
            def open(self): ...  # <- shadowed-definition Shop.open
            @property
            def size(self): ...
            @size.setter
            def size(self, value): ...
            def open(self, now): ...
            if WINDOWS:
                def path(self): ...
            else:
                def path(self): ...
        @overload
        def read(a: int): ...
        def read(a): ...
        def step(): ...
        first_step = step
        def step(): ...
    """,
    "routes": """
        @app.get("/items/{id}")
        def one(id): ...
        @app.get("/items/search")
        def search(): ...  # <- shadowed-definition GET /items/search
        @app.post("/items/search")
        def find(): ...
        @other.get("/items/{id}")
        def another(id): ...
        @site.route("/a/<name>", methods=["GET", "POST"])
        def a(name): ...
        @site.route("/a/new")
        def new(): ...
        @site.route('/a/<name>')
        def b(name): ...  # <- shadowed-definition GET /a/<name>
    """,
    "scripts": """
        #- a.ts
        import express from "express";
        function read(a: string): void;
        function read(a) {}
        class A {
          get size() { return 1; }
          set size(value) {}
          static make() {}
          make() {}
          run() {}  // <- shadowed-definition A.run
          run() { this.make(); }
        }
        app.get("/all", (req, res, next) => { res.status(200); next(); });
        app.get("/all", (req, res) => res.json([]));
        app.get("/:id", (req, res) => res.json({}));
        app.get("/new", (req, res) => res.json({}));  // <- shadowed-definition GET /new
    """,
}


@pytest.mark.parametrize("name", UNDEFINED)
def test_undefined_name(name):
    check_only("undefined-name", UNDEFINED[name])


@pytest.mark.parametrize("name", UNRESOLVED)
def test_unresolved_import(name):
    check_only("unresolved-import", UNRESOLVED[name])


@pytest.mark.parametrize("name", SHADOWED)
def test_shadowed_definition(name):
    check_only("shadowed-definition", SHADOWED[name])


def test_a_label_in_a_type_is_no_read_and_a_key_excuses_no_read():
    check_only(
        "undefined-name",
        """
        #- main.ts
        export function send(...args: [
          id: string,
          limit?: number,
        ]) {
          const seen: { [key: string]: number } = { first: 1, total: 2 };
          return [args, seen, total];  // <- undefined-name total
        }
    """,
    )


def test_prose_in_an_annotation_and_the_place_of_a_use_out_of_scope():
    check_only(
        "undefined-name",
        """
        #- main.py
        from typing import Annotated
        from typer import Argument
        def prepare(bump: Annotated[str, Argument(help="The bump to make")]):
            return bump
        #- main.js
        export function rate(kind) {
          if (kind) {
            const risk = 1;
            return risk;
          }
          console.log(risk);  // <- undefined-name risk
          {
            const risk = 2;
            return risk;
          }
        }
    """,
    )


def test_a_reactive_declaration_and_a_keyword_argument_of_the_same_name():
    check_only(
        "undefined-name",
        """
        #- Total.svelte
        <script>
          $: total = 2;
          $: ({ net } = window.prices);
          console.log(total, net, gross);  // <- undefined-name gross
        </script>
        #- main.py
        def send():
            print(end="")
            return end  # <- undefined-name end
    """,
    )


def test_a_plain_module_off_the_import_path_is_no_parent_of_a_package():
    check_only(
        "unresolved-import",
        """
        #- requirements.txt
        django-money
        #- shop/__init__.py
        #- shop/fields/__init__.py
        #- shop/fields/djmoney.py
        #- main.py
        from djmoney.models.fields import MoneyField
    """,
    )


def test_a_quoted_annotation_of_a_name_that_the_function_imports_does_not_fail():
    check_only(
        "undefined-name",
        """
        def reset(state: "Context"):
            from flows import Context as Alias
            return Alias(state)
        reset(1)
        """,
    )


def test_a_stub_of_builtins_declares_the_names_that_a_loader_injects():
    check_only(
        "undefined-name",
        """
        logger.info(traits)  # <- undefined-name traits
        #- __builtins__.pyi
        logger: object
        """,
    )


def test_a_launcher_may_start_the_server_that_next_builds_in_another_folder():
    check_only(
        "unresolved-import",
        """
        #- web/package.json
        {"private": true, "dependencies": {"next": "15"}}
        #- web/app/page.js
        export default () => null;
        #- Procfile
        web: node web/server.js
        jobs: node web/jobs.js  # <- unresolved-import web/jobs.js ?
        """,
    )


def test_only_the_type_that_is_given_to_cast_has_to_be_defined():
    check_only(
        "undefined-name",
        """
        from typing import Literal, NewType, cast
        Id = NewType("Other", int)
        print(cast("str", "".join(line for line in "two words".split("-"))))
        print(cast(Literal["a", "b"], "a"), cast(int, Missing))  # <- undefined-name Missing
        """,
    )


def test_a_bundler_decides_what_an_import_with_a_query_gives():
    check_only(
        "unresolved-import",
        """
        #- package.json
        {"private": true, "scripts": {"start": "vite main.ts"}}
        #- main.ts
        import text from "./lib.ts?raw";
        import other from "./lib.ts";  // <- unresolved-import default
        #- lib.ts
        export const one = 1;
        """,
    )


def test_a_decorator_in_a_function_sees_its_locals():
    check_only(
        "undefined-name",
        """
        #- setup.ts
        export function mock(load) {
          const { Module } = load();
          @Module({})
          class Runner {}
          return Runner;
        }
        """,
    )


def test_a_launcher_may_download_what_it_starts():
    check_only(
        "unresolved-import",
        """
        #- main.py
        #- Dockerfile
        RUN wget https://example.com/get-pip.py && python3 get-pip.py
        CMD python3 serve.py  # <- unresolved-import serve.py ?
        """,
    )


def test_a_page_or_a_style_sheet_may_load_a_dependency_by_a_path():
    check_only(
        "unused-dependency",
        """
        #- package.json
        {"private": true, "main": "main.js", "dependencies": {
          "htmx.org": "1", "normalize.css": "1",
          "left-pad": "1"  // <- unused-dependency left-pad ?
        }}
        #- main.js
        run();
        #- base.html
        <script src="{% static 'node/htmx.org/dist/htmx.min.js' %}"></script>
        #- style.less
        @import (inline) "../node_modules/normalize.css/normalize.css";
        """,
    )


def test_a_service_that_only_pulls_an_image_starts_that_image_s_files():
    check_only(
        "unresolved-import",
        """
        #- main.py
        #- compose.yml
        services:
          site:
            image: example/site

            command: ["python", "manage.py", "run"]
          worker:
            image: example/worker
            build: .
            command: python work.py  # <- unresolved-import work.py ?
          # See https://example.com/mail.py
          mailer:
            image: built-above
            command: python mail.py  # <- unresolved-import mail.py ?
        """,
    )


def test_a_top_level_part_of_the_project_that_is_missing_or_ignored():
    check_only(
        "unresolved-import",
        """
        from services.mail import send  # <- unresolved-import services.mail
        from lib.money import cents  # <- unresolved-import lib/
        from wandb import init
        #- .gitignore
        lib/
        wandb/
        """,
    )


def test_an_import_whose_letter_case_differs_from_the_file_s():
    check_only(
        "unresolved-import",
        """
        #- main.js
        import a from "./models/user.js";  // <- unresolved-import ./models/user.js
        import b from "./Parts";  // <- unresolved-import ./Parts
        import c from "./models/User";
        import d from "./parts/";
        #- models/User.js
        export default 1;
        #- parts/index.js
        export default 2;
        """,
    )


def test_an_orphan_s_undefined_names_are_shown_only_until_git_tracks_it():
    files = {"main.py": f"print(totl){GUARD}", "draft.py": "def add(a):\n    return b\n"}
    snapshot = snapshot_of(files, ["undefined-name"])
    for tracked, names in ((frozenset(), {"totl", "b"}), (frozenset(files), {"totl"})):
        findings = snapshot.with_committed(tracked).findings
        assert {f.symbol for f in findings if f.actionable and f.category == "bug"} == names


def test_a_mapped_type_s_key_and_a_browserify_bundle():
    check_only(
        "undefined-name",
        """
        #- rule.ts
        export type Actions = {
            [type in Action]: boolean
        }
        #- site/words.js
        (function(f){f()})(function(){var define,module,exports;return missing});
        module.exports = 1;
        """,
    )


@pytest.mark.parametrize(("has_lockfile", "unused"), [(True, ["expo-camera"]), (False, [])])
def test_a_native_module_is_unused_only_if_a_lockfile_shows_that_it_is_no_peer(
    project, has_lockfile, unused
):
    declared = dict.fromkeys(("expo", "expo-updates", "expo-camera", "expo-blur", "shelf"), "1")
    packages = {f"node_modules/{name}": {} for name in declared}
    packages["node_modules/shelf"] = {"peerDependencies": {"expo-blur": "1"}}
    manifest = json.dumps({"private": True, "dependencies": declared})
    project.write(f'#- package.json\n{manifest}\n#- App.js\nimport "shelf";\n')
    if has_lockfile:
        project.write(f"#- package-lock.json\n{json.dumps({'packages': packages})}\n")
    found = project.scan("--detector", "unused-dependency")["findings"]
    assert [one["symbol"] for one in found] == unused


def test_a_maintainer_s_script_may_use_an_undeclared_package():
    check_only(
        "unresolved-import",
        """
        import flask
        import boto3  # <- unresolved-import boto3 ?
        #- requirements.txt
        flask
        #- scripts/export.py
        import openpyxl
        if __name__ == "__main__": ...
        """,
    )


def test_a_crate_is_used_by_what_its_derive_macros_write():
    check_only(
        "unused-dependency",
        """
        #- Cargo.toml
        [package]
        name = "app"
        [dependencies]
        serde = "1"
        serde_derive = "1"
        #- src/main.rs
        #[derive(serde_derive::Serialize)]
        struct Order;
        fn main() {}
        """,
    )


@pytest.mark.parametrize(
    "files",
    [
        '#- .gitmodules\n[submodule "core"]\n  path = core\n#- main.py\n',
        "#- requirements.txt\ngit+https://example.com/platform.git\n#- main.py\n",
        '#- main.py\nimport sys\nsys.path.insert(0, "../shared")\n',
    ],
)
def test_a_top_level_part_may_come_from_outside_the_checkout(project, files):
    project.write(f"{files}from core.engine import run\nrun()\n")
    assert not project.scan("--detector", "unresolved-import")["findings"]


def test_an_exact_alias_and_a_folder_beside_a_file_have_the_right_case():
    check_only(
        "unresolved-import",
        """
        #- tsconfig.json
        {"compilerOptions": {"paths": {"@app/button": ["./ui/Button.ts"]}}}
        #- main.ts
        import a from "@app/button";
        import b from "./Card";
        #- ui/Button.ts
        export default 1;
        #- Card/index.ts
        export default 2;
        #- card.ts
        export default 3;
        """,
    )


def test_a_module_that_is_named_like_a_caught_error():
    check_only(
        "undefined-name",
        """
        def fetch(url):
            from urllib.error import HTTPError
            try:
                return open(url)
            except HTTPError as error:
                return error.read()
        """,
    )


def test_a_solidity_contract_uses_a_dependency(project):
    project.write(
        '#- package.json\n{"private": true, '
        '"dependencies": {"@vault/contracts": "1", "pad": "1"}}\n'
        '#- index.js\nconsole.log(1);\n#- Coin.sol\nimport "@vault/contracts/token/Coin.sol";\n'
    )
    found = project.scan("--detector", "unused-dependency")["findings"]
    assert [one["symbol"] for one in found] == ["pad"]


@pytest.mark.parametrize(
    "config",
    [
        '.eslintrc.json\n{"globals": {"use": true}}',
        ".eslintrc.js\nmodule.exports = { globals: { use: true } };",
    ],
)
def test_a_linter_s_config_declares_globals(project, config):
    project.write(f'#- {config}\n#- main.js\nmodule.exports = use("Env") + totl;\n')
    found = project.scan("--detector", "undefined-name")["findings"]
    assert [one["symbol"] for one in found] == ["totl"]


def test_a_plug_in_that_is_named_after_a_dependency_uses_it(project):
    project.write(
        "#- requirements.txt\npsutil\nhumanize\n"
        '#- settings.py\nINSTALLED_APPS = ["checks.contrib.psutil"]\n'
    )
    found = project.scan("--detector", "unused-dependency")["findings"]
    assert [one["symbol"] for one in found] == ["humanize"]


def test_a_translation_catalog_is_no_missing_module():
    check_only(
        "unresolved-import",
        """
        #- main.js
        import { messages } from "./en.po";
        import { users } from "./user.api";  // <- unresolved-import ./user.api
        """,
    )


def test_the_words_of_a_query_are_no_undefined_names():
    check_only(
        "undefined-name",
        """
        def pay(cursor, tips):
            cursor.run("SELECT sum(t.amount) FROM tips t")
            return any(t.paid for t in tips) or totl  # <- undefined-name totl
        """,
    )


def test_a_bundle_of_amd_modules_provides_its_own_imports():
    check_only(
        "unresolved-import",
        """
        #- site/editor.js
        /* Distributed under the BSD license. */
        define("ed/dom", function (require) {});
        define("ed/view", function (require) { require("./dom"); });
        """,
    )


def test_a_file_that_a_sparse_checkout_lacks_is_not_missing(project):
    code = 'console.log(require("./bird.png"), require("./gone.png"));'
    committed(project.write(f"#- main.js\n{code}\n#- bird.png\nx\n"))
    git(project, "update-index", "--skip-worktree", "bird.png")
    (project.root / "bird.png").unlink()
    found = project.scan("--detector", "missing-file")["findings"]
    assert [one["symbol"] for one in found] == ["./gone.png"]
