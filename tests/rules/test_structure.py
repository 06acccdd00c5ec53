"""`orphan-file`, `import-cycle` and `complexity`."""

import pytest

from deburr.core.settings import Thresholds
from support.annotated import GUARD, check, snapshot_of, split_files
from support.projects import TANGLE


def test_an_orphan_gets_one_finding_and_holds_what_it_uses():
    check("""
        import lib
        lib.used()
        #- lib.py
        def used(): ...
        def for_old(): ...  # <- dead-code for_old ?
        #- pkg/__init__.py
        #- pkg/old.py
        from lib import for_old  # <- orphan-file old.py ?
        def a(): return for_old()
        def b(): ...
    """)


@pytest.mark.parametrize(
    "loader",
    [
        "import importlib; importlib.import_module(input())",
        "import importlib; importlib.import_module(f'plugins.{input()}')",
        "import subprocess; subprocess.run('python plugins/csv_out.py --fast')",
        "print(['plugins.csv_out'])",
    ],
)
def test_a_file_that_may_be_loaded_is_no_orphan(loader):
    check(f"{loader}\n#- plugins/csv_out.py\ndef export(): ...\n")


def test_a_script_with_no_guard_is_no_orphan():
    check("print(1)\n#- report.py\ndef report(): ...\nreport()\n")


def test_a_cycle_is_one_finding_that_names_its_ring():
    files = split_files("""
        import a
        #- a.py
        import b
        #- b.py
        from c import C
        #- c.py
        import a
        C = 1
    """)
    [cycle] = [f for f in snapshot_of(files).findings if f.detector == "import-cycle"]
    assert (cycle.file, cycle.count, cycle.tier) == ("a.py", 3, 4)
    assert "a.py → b.py → c.py → a.py" in cycle.message
    assert [(place.file, place.line) for place in cycle.related] == [("b.py", 1), ("c.py", 1)]


def test_imports_that_do_not_run_on_load_make_no_cycle():
    check("""
        import pkg
        pkg.a.f()
        #- pkg/__init__.py
        from . import a
        #- pkg/a.py
        from . import b
        def f(): return b.g()
        #- pkg/b.py
        import typing
        if typing.TYPE_CHECKING:
            from .a import f
        def g() -> "f":
            from . import a
            return a.f
    """)


@pytest.mark.parametrize(
    ("requirements", "is_cycle"),
    [("hl7>=0.4\n", False), ("six\r\nHL7\r\n", False), ("hl7apy\n", True), ("# hl7\n", True)],
)
def test_a_dependency_may_be_meant_in_place_of_its_namesake(requirements, is_cycle):
    files = {
        "backend/requirements.txt": requirements,
        "backend/__init__.py": "",
        "backend/hl7/__init__.py": "from .parser import parse\n",
        "backend/hl7/parser.py": "import hl7\ndef parse(text): return hl7.parse(text)\n",
    }
    assert any(f.detector == "import-cycle" for f in snapshot_of(files).findings) == is_cycle


def test_a_cycle_of_a_thousand_modules():
    files = {f"m{n:04}.py": f"import m{(n + 1) % 1000:04}\n" for n in range(1000)}
    assert [f.count for f in snapshot_of(files).findings if f.tier == 4] == [1000]


@pytest.mark.parametrize(
    ("body", "cyclomatic", "cognitive", "nesting"),
    [
        ("return x", 1, 0, 0),
        ("if x: pass\n elif x: pass\n else: pass", 3, 3, 1),
        ("for y in x:\n  while y:\n   if y: pass", 4, 6, 3),
        ("return x and x and x or x", 4, 2, 0),
        ("try: pass\n except A: return 1 if x else 2", 3, 3, 2),
        ("match x:\n  case 1: pass\n  case 2: pass", 2, 1, 1),
        ("def g():\n  if x: pass\n return [y for y in g() if y]", 2, 1, 0),
    ],
)
def test_measures(body, cyclomatic, cognitive, nesting):
    function = snapshot_of({"a.py": f"def f(x):\n {body}\n"}).facts["a.py"].functions[-1]
    assert (function.cyclomatic, function.cognitive) == (cyclomatic, cognitive)
    assert function.nesting == nesting


def test_thresholds_decide_what_is_reported_but_not_its_impact():
    files = split_files(TANGLE)
    [usual] = snapshot_of(files).findings
    [strict] = snapshot_of(files, thresholds=Thresholds(cyclomatic=2)).findings
    assert (usual.symbol, usual.tier, usual.fix) == ("grade", 3, "model")
    assert strict.impact == usual.impact and "cyclomatic" in strict.message
    assert snapshot_of(files, thresholds=Thresholds(cognitive=21, nesting=6)).findings == []


def test_a_function_made_half_as_tangled_owes_less():
    def impact(branches):
        body = "".join(f"    if x == {n}: print()\n" for n in range(branches))
        return snapshot_of({"a.py": f"def f(x):\n{body}"}).findings[-1].impact

    assert impact(30) < impact(60) < impact(120) < 1


@pytest.mark.parametrize(
    ("other", "text", "cycles"),
    [
        ("b.ts", 'import { a } from "./a";\nexport default () => a;', 1),
        ("b.vue", '<script>\nimport { a } from "./a";\nexport default { a };\n</script>', 0),
        (
            "b.ts",
            'import { forwardRef } from "@nestjs/common";\nimport { a } from "./a";\n'
            "export default forwardRef(() => a);",
            0,
        ),
    ],
)
def test_a_cycle_that_a_framework_handles_is_spared(other, text, cycles):
    files = {"a.ts": f'import b from "./{other}";\nexport const a = () => b;\n', other: text}
    assert sum(f.detector == "import-cycle" for f in snapshot_of(files).findings) == cycles


def test_a_cycle_between_a_package_and_its_own_module_is_hidden():
    files = {
        "shop/__init__.py": "class Base: ...\nfrom .cart import Cart\n",
        "shop/cart.py": "from . import Base\nclass Cart(Base): ...\n",
    }
    [cycle] = [f for f in snapshot_of(files).findings if f.detector == "import-cycle"]
    assert not cycle.shown


@pytest.mark.parametrize(
    "files",
    [
        {"app.py": "app = object()\nimport views\n", "views.py": "from app import app\n"},
        {
            "a.ts": 'import "typeorm";\nimport { B } from "./b";\nexport const A = () => B;\n',
            "b.ts": 'import "typeorm";\nimport { A } from "./a";\nexport const B = () => A;\n',
        },
    ],
)
def test_a_late_import_and_an_orm_relation_make_a_hidden_cycle(files):
    [cycle] = [f for f in snapshot_of(files).findings if f.detector == "import-cycle"]
    assert not cycle.shown


@pytest.mark.parametrize(
    ("comment", "shown"),
    [("", True), ("# noqa: E501", True), ("# noqa: PLR0913", False), ("# noqa: C901", True)],
)
def test_complexity_that_another_linter_was_told_to_accept_is_hidden(comment, shown):
    files = {"main.py": f"def f({', '.join('abcdefghijkl')}):  {comment}\n    pass\nf()\n"}
    assert [f.shown for f in snapshot_of(files).findings if f.detector == "complexity"] == [shown]


@pytest.mark.parametrize(
    "files",
    [
        {
            "app/__init__.py": "VERSION = 1\nfrom app.routes import index\ndb = object()\n",
            "app/routes.py": "from app import db\nindex = db\n",
        },
        {
            "a.js": 'export const a = 1;\nimport { b } from "./b.js";\nconsole.log(b);\n',
            "b.js": 'import { a } from "./a.js";\nexport const b = a;\n',
        },
    ],
)
def test_a_cycle_that_fails_as_it_loads_is_shown(files):
    [cycle] = [f for f in snapshot_of(files).findings if f.detector == "import-cycle"]
    assert cycle.shown


@pytest.mark.parametrize(
    ("branches", "more", "settings", "shown"),
    [
        (24, "", {}, False),
        (41, "", {}, True),
        (24, "    a()\n" * 60, {}, True),
        (14, "".join(f"{'    ' * n}if a:\n" for n in range(1, 5)) + "    " * 5 + "a()\n", {}, True),
        (24, "", {"thresholds": Thresholds(cognitive=21)}, True),
    ],
    ids=["flat", "far over", "long", "deep", "the user's limit"],
)
def test_a_short_flat_function_must_be_well_over_the_limit(branches, more, settings, shown):
    code = "def f(a):\n" + "    if a:\n        a()\n" * branches + more + "f(1)\n"
    assert [f.shown for f in snapshot_of({"main.py": code}, **settings).findings] == [shown]


def test_a_module_that_a_package_hides_is_in_no_cycle():
    files = {
        "shop.py": f"from shop.main import main\nmain(){GUARD}",
        "shop/__init__.py": "app = 1\n",
        "shop/main.py": "from . import app\ndef main(): print(app)\n",
    }
    assert not [f for f in snapshot_of(files).findings if f.detector == "import-cycle"]


@pytest.mark.parametrize(("order", "cycles"), [(1, 0), (-1, 1)])
def test_a_module_may_take_from_its_package_what_that_has_already_imported(order, cycles):
    files = {
        "shop/__init__.py": "".join(
            ["from .base import Base\n", "from .cart import Cart\n"][::order]
        ),
        "shop/base.py": "class Base: ...\n",
        "shop/cart.py": "from shop import Base\nclass Cart(Base): ...\n",
    }
    found = [f.shown for f in snapshot_of(files).findings if f.detector == "import-cycle"]
    assert found == [True] * cycles


def test_a_name_is_not_bound_while_its_own_import_loads_the_module():
    files = {
        "shop/__init__.py": "from .base import Base\n",
        "shop/base.py": "from .cart import Cart\nclass Base:\n    cart = Cart\n",
        "shop/cart.py": "from shop import Base\nclass Cart(Base): ...\n",
    }
    assert [f.shown for f in snapshot_of(files).findings if f.detector == "import-cycle"] == [True]
