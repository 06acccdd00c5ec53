"""A dead method is safe to delete only while no object of its class gets out of sight."""

import pytest

from safety.test_applicability import APP, reasons

PYTHON = """\
import asyncio
from store import Store, store
print(getattr(asyncio, input()))
store.used()
USE
#- store.py
class Store:
    def used(self):
        OWN
    def spare(self): ...
store = Store()
"""
TYPESCRIPT = f"""{APP.replace("main.js", "main.ts")}#- main.ts
import give from 'some-package';
import shared, {{ Store, store }} from './store';
give(globalThis[give()]);
store.used(); shared.used(); Store.get().used();
USE
#- store.ts
export class Store {{
  private static one: Store | null = null;
  static get(): Store {{
    if (!Store.one) Store.one = new Store();
    return Store.one;
  }}
  used() {{ OWN }}
  spare() {{}}
}}
export const store = new Store();
export default new Store();
"""


def python(use="Store().used()", own="self.count = 1"):
    return reasons(PYTHON.replace("USE", use).replace("OWN", own), "Store.spare")


def typescript(use="", own="this.count = 1;"):
    return reasons(TYPESCRIPT.replace("USE", use).replace("OWN", own), "Store.spare")


@pytest.mark.parametrize(
    "use",
    [
        "Store().used()",
        "def make() -> Store:\n    return Store()\nmake().used()",
        "def run():\n    it = store or Store()\n    if it is not None: it.used()\nrun()",
        "class Shop:\n    def __init__(self): self.it = Store()\nShop().it.used()",
        "def run():\n    from store import Store as S\n    S().used()\nrun(Store.used)",
    ],
)
def test_python_objects_that_stay_in_sight(use):
    assert python(use) == [""]


@pytest.mark.parametrize(
    "use",
    [
        "asyncio.run(store)",
        "asyncio.run(Store)",
        "asyncio.run([Store()])",
        "getattr(store, input())()",
        "print(store.__class__)",
        "it = store\nasyncio.run(it)",
        "a = b = store\nasyncio.run(a)",
        "asyncio.it = store",
        "def make(): return Store()\nasyncio.run(make())",
        "def make(): return Store()\nasyncio.run(make)",
        "@asyncio.wrap\ndef make(): return Store()",
        "def make(): yield Store()\nasyncio.run(make())",
        "asyncio.run(lambda: store)",
        "def run():\n    it = Store()\n    asyncio.run(locals())\nrun()",
        "def run():\n    global it\n    it = Store()\nrun()\nasyncio.run(it)",
        "def run():\n    from store import Store as S\n    asyncio.run(S())\nrun()",
        "from store import store as other\nasyncio.run(other)",
        "import store as module\nasyncio.run(module.store)",
        "class Shop:\n    def __init__(self): self.it = Store()\nasyncio.run(Shop())",
        "class Shop:\n    def __init__(self): self.it = Store()\nasyncio.run(Shop().it)",
        "class Shop:\n    it = Store()\nasyncio.run(Shop)",
        "class Child(Store): ...\nasyncio.run(Child())",
        "@asyncio.route\ndef view(it: Store): ...",
        "class Form(asyncio.Model):\n    it: Store\nForm()",
        "import pickle\npickle.loads(input())",
        "import fire\nfire.Fire()",
        "with store as it: print(it)",
    ],
)
def test_python_objects_that_escape(use):
    assert "" not in python(use)


@pytest.mark.parametrize(
    "own",
    [
        "print(self)",
        "return getattr(self, input())",
        "return self\n    def more(this): print(this)",
        "...\n    @print\n    def more(self): ...",
        "return [self]",
    ],
)
def test_a_python_class_that_lets_its_object_out(own):
    assert "" not in python(own=own)


@pytest.mark.parametrize(
    "use",
    [
        "",
        "const it: Store = store ?? new Store(); if (it instanceof Store) it.used();",
        "const make = async () => new Store(); (await make()).used();",
    ],
)
def test_typescript_objects_that_stay_in_sight(use):
    assert typescript(use) == [""]


@pytest.mark.parametrize(
    "use",
    [
        "give(store);",
        "give(shared);",
        "give(Store.get());",
        "give({ store });",
        "store[give()]();",
        "give(Store.prototype);",
        "give(() => store);",
        "const make = () => store; give(make);",
        "let it; give((it = store));",
        "globalThis.it = store;",
        "const { ...all } = store; give(all);",
        "class Child extends Store {} give(new Child());",
        "give({ make() { return store; } });",
        "import * as all from './store'; give(all.default);",
        "import * as all from './store'; give(all.store);",
        "import { other } from './index'; give(other);\n"
        "#- index.ts\nexport { store as other } from './store';",
        "import { store as other } from './index'; give(other);\n"
        "#- index.ts\nexport * from './store';",
        "import('./store').then(give);",
    ],
)
def test_typescript_objects_that_escape(use):
    assert "" not in typescript(use)


@pytest.mark.parametrize("own", ["console.log(this);", "this[name]();", "return () => [this];"])
def test_a_typescript_class_that_lets_its_object_out(own):
    assert "" not in typescript(own=own)
