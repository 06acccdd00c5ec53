import pytest

from support.annotated import GUARD
from support.copies import REPORT, TOTAL, found_in


def versions(files, **settings):
    return found_in(files, "leftover-version", **settings)


def named(code, name):
    return f"def {name}{code[code.index('(') :]}"


@pytest.mark.parametrize(
    "name", ["total_v2", "totalV3", "total_old", "total_legacy", "total_old2", "_total_bak"]
)
def test_a_sure_mark_needs_no_likeness(name):
    (found,) = versions({"a.py": TOTAL + named(REPORT, name)})
    assert (found.symbol, found.line, found.related[0].line) == (name, 13, 1)


@pytest.mark.parametrize(
    "name",
    ["total_new", "total_fixed", "total2", "total_copy", "enhanced_total", "total_backup_2024_01"],
)
def test_a_doubtful_mark_needs_like_code(name):
    assert [f.symbol for f in versions({"a.py": TOTAL + named(TOTAL, name)})] == [name]
    assert not versions({"a.py": TOTAL + named(REPORT, name)})


def test_it_says_who_uses_which_and_absorbs_the_copy():
    files = {
        "main.py": "from shop import total_v2\ntotal_v2(1, 2)" + GUARD,
        "shop.py": TOTAL + named(TOTAL, "total_v2"),
        "tests/test_shop.py": "import shop\ndef test_total():\n    assert shop.total(1, 2)\n",
    }
    (found,) = versions(files)
    assert found.message == (
        "`total_v2` is another version of `total`; "
        "production uses `total_v2`, and the tests import `total`"
    )
    assert [r.file for r in found.related] == ["shop.py", "main.py", "tests/test_shop.py"]
    assert not found_in(files, "duplicate-code")
    assert len(found_in(files, "duplicate-code", disable=("leftover-version",))) == 2
    files["other.py"] = named(TOTAL, "third")
    files["main.py"] = f"from other import third\nthird(1, 2)\n{files['main.py']}"
    assert {f.symbol for f in found_in(files, "duplicate-code")} == {"total", "third"}


def test_methods_and_classes():
    found = versions(
        """
        class Cart:
            def add(self, item): return [item]
            def add_v2(self, item): return self.add_v2(item[1:])
        class CartOld:
            def clear(self): ...
        class Other:
            def add_old(self): ...
        if __name__ == "__main__":
            Cart().add(Other().add_old()); CartOld().clear()
    """.replace("\n        ", "\n")
    )
    assert [f.message.partition(", and")[0] for f in found] == [
        "`Cart.add_v2` is another version of `Cart.add`; production uses `Cart.add`",
        "`CartOld` is another version of `Cart`; production uses both",
    ]


@pytest.mark.parametrize(
    "name", ["shop_v2", "shop.old", "shop copy", "shop (1)", "shop_final_fixed", "old_shop"]
)
def test_a_file_stands_for_its_definitions(name):
    files = {
        "main.py": "import shop\nshop.total(1, 2)" + GUARD,
        "shop.py": TOTAL + REPORT,
        f"{name}.py": named(TOTAL, "total_v2") + REPORT,
    }
    (found,) = versions(files)
    assert (found.file, found.symbol) == (f"{name}.py", f"{name}.py")
    assert "production uses `shop.py`, and the tests import neither" in found.message
    assert not found_in(files, "duplicate-code")


@pytest.mark.parametrize("folder", ["shop_old", "shop-v2", "shop/backup"])
def test_a_folder_stands_for_its_files(folder):
    files = {"main.py": "from shop import bills, tables\nbills.total, tables.report" + GUARD}
    for top in ("shop", folder):
        files |= {f"{top}/bills.py": f"import shop.tables\n{TOTAL}", f"{top}/tables.py": REPORT}
    (found,) = versions(files)
    assert (found.file, found.count) == (f"{folder}/bills.py", 2)
    assert "is another version of `shop/`; production uses `shop/`" in found.message
    assert not found_in(files, "duplicate-code")


def test_a_language_with_no_graph_says_nothing_of_use():
    (found,) = versions({"a.rb": "def parse(x)\n  x\nend\ndef parse_v2(x)\n  [x]\nend\n"})
    assert found.message == "`parse_v2` is another version of `parse`"


@pytest.mark.parametrize(
    "text",
    [
        "def read_v1(x): ...\ndef read_v2(x): ...\nprint(read_v1, read_v2)" + GUARD,
        "def parse(x): ...\ndef parse_v2(x): return parse(x.strip())\n",
        "class Form:\n    def ready(self): ...\nclass FormV2(Form):\n    def ready(self): ...\n",
        "def remove(x): ...\ndef remove_old(x): ...\n",
        "def mark_read(x): ...\ndef mark_read_old(x): ...\n",
        "value = 1\nvalue_old = 2\n",
        named(TOTAL, "dot2") + named(TOTAL, "dot3"),
        named(TOTAL, "put_fixed32") + named(TOTAL, "put_fixed64"),
        "#- a.go\npackage a\ntype Cart struct{}\nfunc NewCart() *Cart { return nil }\n",
        f"#- db.py\n{TOTAL}#- db_backup.py\n{REPORT}",
        f"#- api/v1/bills.py\n{TOTAL}#- api/v2/bills.py\n{TOTAL}",
        f"#- http/client.py\n{TOTAL}#- http2/client.py\n{REPORT}",
        "#- a.c\nint addresses(int x) { return 1; }\nint addresses_v6(int x) { return 2; }\n",
        "#- app/page.js\nexport default 1\n#- app/new/page.js\nexport default 2\n",
        f"#- a.py\n{TOTAL}#- a_old.js\nfunction total() {{}}\n",
        f"#- tests/test_a.py\n{TOTAL}#- tests/test_a_v2.py\n{TOTAL}",
    ],
)
def test_what_is_no_leftover(text):
    assert not versions(text)


def test_a_long_series_is_a_scheme_of_numbering():
    files = {"a.py": TOTAL + "".join(named(TOTAL, f"total_v{n}") for n in range(12))}
    assert not versions(files) and len(found_in(files, "duplicate-code")) == 13


def test_a_dated_backup_is_one_and_a_legacy_path_in_use_is_not():
    assert versions({"a.py": TOTAL + named(REPORT, "total_backup_20251111_122051")})
    assert not versions({"a.py": TOTAL + named(TOTAL, "total_previous")})
    both = TOTAL + named(REPORT, "total_legacy") + "print(total, total_legacy)" + GUARD
    assert not versions({"a.py": both})
    assert versions({"a.py": both.replace("legacy", "old")})


def test_a_use_through_an_export_counts():
    (found,) = versions("""
        #- package.json
        {"private": true, "scripts": {"start": "node main.js"}}
        #- main.js
        import { total } from "./sums.js";
        console.log(total([]));
        #- sums.js
        export function total(rows) { return rows.length; }
        export function totalOld(rows) { return rows.size; }
    """)
    assert "production uses `total`" in found.message


def test_two_scripts_are_each_an_entry_point():
    (found,) = versions({"sums.py": TOTAL + GUARD, "sums_old.py": TOTAL + GUARD})
    assert "each is an entry point" in found.message


def test_versions_that_a_decorator_may_register_are_not_called_unused():
    filters = "".join(f"@register.filter\n{named(TOTAL, name)}" for name in ("total", "total_old"))
    (found,) = versions({"a.py": f"from kit import register\n{filters}{GUARD}"})
    assert "may look it up by name" in found.message
