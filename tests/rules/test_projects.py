"""`unused-dependency`, `test-only-code` and `layer-violation`."""

import pytest

from support.annotated import check, check_only, snapshot_of, split_files

DEPENDENCIES = {
    "python": """
        #- requirements.txt
        fastapi
        uvicorn[standard]
        PyYAML==6
        pandas>=2  # <- unused-dependency pandas ?
        django-cors-headers
        left-behind  # <- unused-dependency left-behind ?
        celery
        #- requirements-dev.txt
        faker
        #- Procfile
        worker: celery -A main worker
        #- main.py
        import fastapi, yaml
        APPS = ["corsheaders.middleware"]
    """,
    "what a dependency brings along": """
        #- requirements.txt
        passlib[bcrypt]==1.7
        pandas
        python-jose[cryptography]  # <- unused-dependency python-jose ?
        cryptography
        #- main.py
        import bcrypt, cryptography, numpy
    """,
    "the output of pip freeze": """
        #- requirements.txt
        asgiref==3.8.1
        Django==5.1
        sqlparse==0.5.1
        tzlocal==5.2
        #- main.py
        import django
    """,
    "pyproject": """
        #- pyproject.toml
        [project]
        description = "like requests"
        dependencies = [
          "requests",  # <- unused-dependency requests ?
          "attrs",
        ]
        #- main.py
        import attr
    """,
    "javascript": """
        #- package.json
        {"scripts": {"start": "serve"}, "devDependencies": {"vitest": "1"}, "dependencies": {
          "serve": "1", "react": "1", "react-dom": "1", "react-chartjs-2": "1", "chart.js": "1",
          "@scope/used": "1",
          "lodash": "1"  // <- unused-dependency lodash ?
        }}
        #- main.js
        import "react-chartjs-2";
        require("@scope/used/part");
    """,
    "go": """
        #- go.mod
        module example.com/m
        require (
            example.com/used v1.0.0
            example.com/idle v1.0.0  // <- unused-dependency example.com/idle ?
            example.com/far v1.0.0 // indirect
        )
        #- main.go
        package main
        import _ "example.com/used/part"
    """,
    "rust": """
        #- Cargo.toml
        [package]
        name = "m"
        edition = "2021"
        [dependencies]
        serde-json = "1"
        log = "1"
        tokio = "1"
        thiserror = "1"
        itertools = "1"  # <- unused-dependency itertools ?
        #- src/main.rs
        use serde_json::Value;
        #[derive(thiserror::Error)]
        struct E;
        #[tokio::main]
        async fn main() { log::info!("x"); }
    """,
}

TESTED = """
    #- main.py
    from prices import Cart, net
    net(Cart().size())
    @unknown
    def hook():
        from prices import hooked
        hooked()
    #- prices.py
    def net(a):
        BODY
    def discounted(a):  # <- test-only-code discounted ?
        BODY
        rounded(a)
    def rounded(a):
        BODY
    def hooked(a):
        BODY
    def reset_prices():
        BODY
    def short(): ...
    class Cart:
        def size(self):
            BODY
        def weigh(self):  # <- test-only-code Cart.weigh ?
            BODY
    class Coupon:  # <- test-only-code Coupon ?
        def __init__(self):
            BODY
        def apply(self):
            BODY
    #- test_prices.py
    from prices import Cart, Coupon, discounted, hooked, net, reset_prices, short
    def test_all():
        assert net(discounted(hooked(Cart().weigh(), Coupon().apply(), reset_prices(), short())))
""".replace("BODY", "(\n\n\n        )")


@pytest.mark.parametrize("name", DEPENDENCIES)
def test_unused_dependency(name):
    check_only("unused-dependency", DEPENDENCIES[name])


def test_code_that_only_tests_use():
    check_only("test-only-code", TESTED)


def test_a_test_hook_is_told_by_its_structure_and_not_by_its_name():
    check_only(
        "test-only-code",
        """
        #- main.py
        from shop import Store
        Store()
        #- shop.py
        _orders = []
        def start_over():
            _orders.clear()
            BODY
        def latest_order(user):  # <- test-only-code latest_order ?
            BODY
        class Store:
            def forget(self):
                self.items = []
                BODY
            def clear_debt(self, user):  # <- test-only-code Store.clear_debt ?
                BODY
        class Base: ...
        class Shelf(Base):
            def __init__(self):
                BODY
        #- test_shop.py
        from shop import Shelf, Store, latest_order, start_over
        def test_all():
            assert (start_over(), latest_order(1), Store().forget(), Shelf().clear_debt(1))
        """.replace("BODY", "(\n\n\n        )"),
    )


def test_what_a_library_publishes_is_for_others():
    files = split_files(TESTED) | {"pyproject.toml": '[build-system]\n[project]\nname = "prices"'}
    findings = snapshot_of(files, ["test-only-code"]).findings
    assert not [finding for finding in findings if finding.detector == "test-only-code"]


def test_an_import_may_only_point_down():
    check_only(
        "layer-violation",
        """
        #- web/views.py
        from core.rules import LIMIT
        #- cli/main.py
        import web.views
        #- core/rules.py
        import loose
        def late():
            from web.views import a, b  # <- layer-violation web/views.py
        #- loose.py
        import web.views
        #- core/test_rules.py
        import web.views
        #- core/a.ts
        import "../web/b";  // <- layer-violation web/b.ts
        #- web/b.ts
        """,
        layers=(("web/", "cli/"), "core/"),
    )


def test_a_class_that_production_uses_keeps_what_its_constructor_uses():
    check_only(
        "test-only-code",
        """
        #- manage.py
        import serve
        if __name__ == "__main__":
            print(serve.Command())
        #- serve.py
        from framework import BaseCommand
        def process(message):
            first = message.strip()
            second = first.lower()
            return second
        class Handler:
            def __init__(self):
                self.process = process
        class Command(BaseCommand):
            def handle(self):
                return Handler()
        #- test_serve.py
        from serve import Handler, process
        def test_it():
            assert Handler() and process("a")
    """,
    )


def test_pages_with_no_manifest_and_a_bundle():
    check("""
        #- app/shop/layout.tsx
        import "../../bundle.js";
        export default function Layout() {}
        #- bundle.js
        var __defProp = Object.defineProperty;
        function unused() {}
    """)


def test_a_script_block_of_a_template_and_a_mounted_program():
    check(
        """
        #- helpers.js
        function confirmAction() {}
        #- page.html
        {% block js %}{% include "helpers.js" %} confirmAction() {% endblock %}
        #- run.sh
        docker run -v "$RUNNER:/work/job.js" image node job.js
        """,
        also=["unresolved-import"],
    )


def test_a_test_uses_only_what_it_names():
    body = "(a) {\n  const b = a + 1;\n  return b;\n}"
    check_only(
        "test-only-code",
        f"""#- package.json
{{"private": true, "scripts": {{"start": "node main.js"}}}}
#- main.js
import {{ net }} from "./prices.js";
console.log(net(1));
#- prices.js
export function net{body}
export function gross(a) {{  // <- test-only-code gross ?
  const b = a + 1;
  return b;
}}
export function rounded{body}
#- prices.test.js
import {{ gross }} from "./prices.js";
test("gross", async () => expect(gross(await import("./prices.js"))).toBe(1));
""",
    )


def test_what_only_looks_like_a_fault():
    check(
        """
        #- package.json
        {"private": true, "dependencies": {"next": "16"}}
        #- app/page.tsx
        export default function Home() {}
        #- app/archive/page.tsx
        export default function Archive() {
          interface row { size: number }
          const rows: row[] = [];
          for (const row of rows) console.log(row);
        }
        #- static/app.7d3ce5a98007.js
        function unused() {}
        #- routers/test.py
        router = None
        @router.get("/ping")
        async def test_ping():
            return "pong"
        #- settings/development.py
        SECRET_KEY = "hunter2-hunter2"
        """,
        also=["leftover-version", "hollow-test", "undefined-name", "hardcoded-secret"],
        disable=("orphan-file", "dead-code"),
    )
