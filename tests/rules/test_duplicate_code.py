import os
import re
import subprocess
import sys
import textwrap

import pytest

from deburr.clones import index
from support.annotated import GUARD, content, snapshot_of
from support.copies import ACROSS, REPORT, TOTAL, found_in
from support.model_server import rewrite


def copies(files, **settings):
    return found_in(files, "duplicate-code", **settings)


def edited(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert re.search(old, text)
        text = re.sub(old, new, text)
    return text


EXACT = "is an exact copy of"


@pytest.mark.parametrize(
    ("edits", "relation"),
    [
        ((), EXACT),
        (("Sums up an order", "Other words", r"= 0\n", "= 0  # to start with\n\n"), EXACT),
        (('"negative total"', "\n            'negative total',\n        "), EXACT),
        (("\n", "\r\n"), EXACT),
        (
            ("amount", "größe", r"\bitem\b", "line", "order", "cart"),
            "is a copy, but for its names, of",
        ),
        (
            ("negative total", "below zero", ", 2", ", 3"),
            "is a copy, but for its names and values, of",
        ),
        (("    rate =", "    audit.note(order.id, amount)\n    rate ="), "is a near copy of"),
        ((r"    if amount < 0:\n.*\n", "", "amount", "due"), "is a near copy of"),
    ],
)
def test_kinds_of_copies(edits, relation):
    other = edited(TOTAL, "def total", "def bill", *edits)
    first, second = copies({"a.py": TOTAL, "pay/b.py": other})
    assert first.message == f"`total` {relation} `bill` in pay/b.py"
    assert (first.cluster, first.count) == (second.cluster, 2)
    assert [(r.file, r.line) for r in first.related + second.related] == [
        ("pay/b.py", 1),
        ("a.py", 1),
    ]


def test_a_long_part_is_located():
    block = REPORT.partition("\n")[2].rpartition("    return len")[0]
    first, second = copies(
        {"a.py": TOTAL.replace("    rate =", f"{block}    rate ="), "b.py": REPORT}
    )
    assert first.message == "`total` shares code in lines 9 to 21 with `report` in b.py"
    assert second.message == "`report` shares code in lines 2 to 14 with `total` in a.py"


def test_each_group_is_a_cluster_and_owes_less_as_it_shrinks():
    files = {"a.py": TOTAL + REPORT, "b.py": REPORT, "x/c.py": TOTAL, "y/d.py": TOTAL}
    found = copies(files)
    assert {(f.symbol, f.cluster, f.count) for f in found} == {
        ("total", "duplicate-code:a.py:total", 3),
        ("report", "duplicate-code:a.py:report", 2),
    }
    del files["y/d.py"]
    assert copies(files)[0].impact < found[0].impact


def test_a_method_and_a_function_of_one_file():
    method = textwrap.indent(TOTAL.replace("(order,", "(self, order,"), "    ")
    first, _ = copies({"a.py": f"class Cart:\n{method}\n\n{TOTAL}"})
    assert first.message == "`Cart.total` is an exact copy of `total` at line 16"


def test_short_neighbours_may_be_meant_to_differ():
    short = edited(TOTAL, r"    if order.coupon.*\n.*\n", "")
    other = edited(short, "def total", "def bill", "    rate =", "    amount += 1\n    rate =")
    assert len(copies({"a.py": short, "b.py": other})) == 2
    assert not copies({"a.py": short + other})


STORES = "def __init__(self):\n" + "".join(f"    self.field_{n} = value_{n}\n" for n in range(10))
TABLE = "def table(t):\n" + "".join(f"    t.add('row {n}', {n})\n" for n in range(40))


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": TOTAL, "b.py": REPORT},
        {"a.py": TOTAL, "tests/test_a.py": TOTAL, "examples/b.py": TOTAL, "vendor/c.py": TOTAL},
        {"a.py": TOTAL, "b.py": edited(TOTAL, r"\.(\w+)", r".other_\1")},
        {"a.py": TOTAL, "b.py": edited(TOTAL, "def", "async def", "= rates", "= await rates")},
        {"a.py": STORES, "b.py": STORES},
        {"a.py": TABLE, "b.py": TABLE.replace("row", "line")},
        {"a.py": TOTAL + TOTAL},
    ],
    ids=["unlike", "zones", "other members", "coroutine", "constructor", "table", "shadowed"],
)
def test_what_is_no_copy(files):
    assert not copies(files)


def test_a_table_is_a_copy_by_its_values():
    assert len(copies({"a.py": TABLE, "b.py": TABLE})) == 2


SCRIPT = """\
export function load(url, options) {
  const headers = { ...options.headers, accept: "text/plain" };
  if (options.token && !options.anonymous) headers.authorization = sign(options.token);
  for (const hook of options.hooks ?? []) hook.before(url, headers);
  return fetch(url, { headers, signal: AbortSignal.timeout(options.ms * 1) }).then((reply) => {
    if (!reply.ok || reply.status > 299) throw new Error(reply.statusText);
    for (const [name, value] of reply.headers.entries()) {
      if (name.startsWith("x-") && value.length > 0) options.seen.set(name.slice(2), value.trim());
    }
    return reply.text();
  });
}
"""


def test_an_inner_function_is_told_only_where_the_outer_is_not():
    assert [f.symbol for f in copies({"a.js": SCRIPT, "b.ts": SCRIPT})] == ["load", "load"]
    callback = SCRIPT[SCRIPT.index("(reply) =>") : SCRIPT.rindex(");")]
    found = copies({"a.js": SCRIPT, "b.js": f"export const read = {callback};\n"})
    assert [f.symbol for f in found] == ["load.<anonymous>", "read"]


def test_a_function_whose_inner_one_differs_is_no_exact_copy():
    found = copies({"a.js": SCRIPT, "b.js": SCRIPT.replace("reply.text()", "reply.blob(1)")})
    assert found and not any(EXACT in finding.message for finding in found)


STEPS = [
    "sum = start(items.size, 0)",
    "left = items.first + items.offset * 2",
    'log("it\'s // no # comment -- at all", left - sum)',
    "right = clamp(left / items.scale, items.limit)",
    "sum = merge(sum, right % items.step) + weight(items.last)",
    "store(items.owner, sum > left, check(right))",
    "return finish(sum * items.rate, items.unit)",
]


@pytest.mark.parametrize(
    ("suffix", "frame", "end"),
    [
        ("go", "package p\nfunc NAME(items T) int {\nBODY}\n", " // NAME"),
        ("rs", "fn NAME<'a>(items: &'a T) -> i32 {\nBODY}\n", "; // NAME"),
        ("tsx", "export const NAME = (items: T): number => {\nBODY};\n", "; /* NAME */"),
        ("java", "class A {\nint NAME(T items) {\nBODY}\n}\n", "; // NAME"),
        ("kt", "fun NAME(items: T): Int {\nBODY}\n", " // NAME"),
        ("cs", "class A {\nint NAME(T items) {\nBODY}\n}\n", "; // NAME"),
        ("c", "int NAME(T items) {\nBODY}\n", "; /* NAME */"),
        ("cpp", "int A::NAME(const T& items) const {\nBODY}\n", "; // NAME"),
        ("rb", "def NAME(items)\nBODYend\n", " # NAME"),
        ("php", "<?php\nfunction NAME($items) {\nBODY}\n", "; # NAME"),
        ("swift", "func NAME(items: T) -> Int {\nBODY}\n", " // NAME"),
        ("scala", "object A {\ndef NAME(items: T): Int = {\nBODY}\n}\n", " // NAME"),
        ("lua", "local function NAME(items)\nBODYend\n", " -- NAME"),
    ],
)
def test_every_language(suffix, frame, end):
    text = frame.replace("BODY", "".join(f"  {step}{end}\n" for step in STEPS))
    if suffix == "php":
        text = re.sub(r"(?<!\$)\b(sum|left|right|items)\b", r"$\1", text).replace("s.", "s->")
    renamed = text.replace("NAME", "two").replace("left", "low")
    other = re.sub(r"(?<=[.>])(?=[a-z])", "my_", text.replace("NAME", "three"))
    found = copies(
        {f"a.{suffix}": text.replace("NAME", "one"), f"b.{suffix}": renamed, f"c.{suffix}": other},
        disable=("dead-code",),
    )
    assert [f.file for f in found] == [f"a.{suffix}", f"b.{suffix}"]
    assert "is a copy, but for its names, of" in found[0].message


def test_overloads_are_no_copies():
    body = "".join(f"  {step};\n" for step in STEPS)
    text = f"class A {{\nint sum(T items) {{\n{body}}}\nint sum(U items) {{\n{body}}}\n}}\n"
    assert not copies({"A.java": text})
    assert len(copies({"A.java": text.replace("sum(U", "add(U")})) == 2


BACKUP = """\
NAME() {
  local target="$1" stamp=$(date +%F)  # NAME
  if [ ! -d "$target" ]; then mkdir -p "$target" || return 1; fi
  for file in $(find . -name '*.db' -newer $target/last); do
    gzip -c $file > $target/$(basename $file).$stamp.gz
    echo "saved ${#file}" | tee -a $target/log
  done
  touch $target/last && sync
}
"""


def test_a_shell_function_keeps_its_commands():
    renamed = edited(BACKUP, "NAME", "two", "stamp", "day")
    other = edited(
        BACKUP, "NAME", "three", r"\b(date|mkdir|find|gzip|echo|tee|touch|basename)", r"my\1"
    )
    found = copies({"a.sh": BACKUP.replace("NAME", "one"), "b.sh": renamed, "c.sh": other})
    assert [f.symbol for f in found] == ["one", "two"]


@pytest.mark.parametrize("varied", ["total", "amount", "negative"])
def test_many_copies_cost_a_bounded_number_of_comparisons_each(varied, monkeypatch):
    compared = []
    compare = index.similarity
    monkeypatch.setattr(index, "similarity", lambda *pair: compared.append(1) or compare(*pair))
    files = {f"m{n}.py": TOTAL.replace(varied, f"{varied}_{n}x") for n in range(200)}
    before = snapshot_of(files, ACROSS)
    found = [f for f in before.findings if f.detector == "duplicate-code"]
    assert len(found) == 200 and len({f.cluster for f in found}) == 1
    assert len(compared) <= 4 * 200 and max(len(f.related) for f in found) == 6
    after = before.changed({"m0.py": content("m0.py", f"\n{files['m0.py']}")})
    assert sum(after.detections[p] is not before.detections[p] for p in files) <= 9


def test_prints_are_the_same_in_every_process():
    program = (
        "from support.annotated import content\n"
        f"print(content('a.py', {TOTAL!r}).facts.fingerprints)"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.strip() == str(content("a.py", TOTAL).facts.fingerprints)


def test_a_goal_merges_a_group(project, model):
    main = "from a import total\nfrom b import bill\nprint(total, bill)" + GUARD
    project.write(
        f"#- main.py\n{main}#- a.py\n{TOTAL}#- b.py\n{TOTAL.replace('f total', 'f bill')}"
    )
    merged = "from a import total\n\n\ndef bill(order, rates):\n    return total(order, rates)\n"
    model.replies = [rewrite("b.py", merged)]
    result = project.goal("--detector", "duplicate-code", "--check", "python main.py")
    assert (result["outcome"], result["resolved"], project.read("b.py")) == ("met", 2, merged)
    assert len(model.requests) == 1 and model.prompt(0).count("negative total") == 1
    assert "as in the first copy" in model.prompt(0)


def test_a_function_is_no_copy_of_the_function_inside_it():
    inner = textwrap.indent(TOTAL, "    ")
    assert not copies({"a.py": f"def outer():\n{inner}    return total\n"})
