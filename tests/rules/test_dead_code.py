import pytest

from deburr.rules.dead_code import DEAD_CODE
from support.annotated import check, snapshot_of

CASES = {
    "every kind of definition": """
        LIMIT = 3  # <- dead-code LIMIT
        async def fetch(): ...  # <- dead-code fetch
        class Gone:  # <- dead-code Gone
            def method(self): ...
        class Kept:
            def __repr__(self): return self._used()
            def _used(self): ...
            def _spare(self): ...  # <- dead-code Kept._spare
            @property
            def size(self): ...  # <- dead-code Kept.size
            @size.setter
            def size(self, value): ...
        def outer():
            def inner(): ...  # <- dead-code outer.inner
        Kept(), outer()
    """,
    "a look-alike keeps nothing alive": """
        import json
        from a import load
        import b
        def run(parse, thing):
            # clean is no longer called
            return load(), parse(), thing.fetch(), "clean", b.VERSION, json.dumps(1)
        run(1, b.Codec())
        #- a.py
        def load(): ...
        #- b.py
        VERSION = 1
        def load(): ...  # <- dead-code load
        def parse(): ...  # <- dead-code parse
        def fetch(): ...  # <- dead-code fetch ?
        def clean(): ...  # <- dead-code clean ?
        class Codec:
            def dumps(self): ...  # <- dead-code Codec.dumps ?
            def load(self): ...  # <- dead-code Codec.load ?
    """,
    "what only dead code calls is dead, across files and through methods": """
        from lib import Shape, step, used
        def start(): return step(Shape().area())  # <- dead-code start
        class Unused:  # <- dead-code Unused
            def draw(self): return helper()
        def helper(): ...  # <- dead-code helper
        used().draw()
        #- lib.py
        def used(): ...
        def step(x): return last(x)  # <- dead-code step
        def last(x): ...  # <- dead-code last
        class Shape:  # <- dead-code Shape
            def area(self): ...
    """,
    "a method that only a dead method calls": """
        class K:
            def _a(self): return self._b()  # <- dead-code K._a
            def _b(self): return self._b()  # <- dead-code K._b
        K()
    """,
    "overrides live together, and strangers do not": """
        class Base:
            def go(self): return self._step(), self._hook()
            def _step(self): ...
        class Mixin:
            def _step(self): ...
            def _hook(self): ...
        class Child(Mixin, Base): ...
        class Stranger:
            def _step(self): ...  # <- dead-code Stranger._step ?
        Child().go(), Stranger()
    """,
    "read in the class body, mangled, or named in a format string": """
        class K:
            def _get(self): ...
            value = property(_get)
            def __secret(self): ...
            @property
            def label(self): ...
        K()._K__secret(), "{0.label}".format(K())
    """,
    "a base that registers or lists its subclasses": """
        class Plugin:
            def __init_subclass__(cls): print(cls)
        class Csv(Plugin): ...
        class Meta(type): ...
        class Node(metaclass=Meta): ...
        class Leaf(Node): ...
        class Plain: ...
        class Spare(Plain): ...  # <- dead-code Spare ?
        Plain()
    """,
    "__subclasses__": """
        class Command: ...
        class Quit(Command): ...
        print(Command.__subclasses__())
    """,
    "an outside base may call a mixin": """
        from django.views import View
        class Guard:
            def dispatch(self): ...
        class Page(Guard, View): ...
    """,
    "an object that outside code is given": """
        import sys, fire
        from xml.parsers import expat
        class Cli:
            def build(self): ...
        class Tee:
            def write(self, text): ...
        class Own:
            def spare(self): ...  # <- dead-code Own.spare ?
        fire.Fire(Cli)
        sys.stdout = Tee()
        print(Own(), expat)
    """,
    "names that are looked up": """
        import sys
        import commands, handlers
        class Shell:
            def run(self, name): return getattr(self, name)()
            def _quit(self): ...
        class Walker:
            def walk(self, node):
                name = "visit_%s" % node
                return getattr(node, name)
            def visit_leaf(self): ...
        getattr(commands, sys.argv[1])(), Shell().run(1), Walker().walk(1), handlers.go()
        #- commands.py
        def _hidden(): ...
        #- handlers.py
        def go(): return globals()[input()]
        def _any(): ...
    """,
    "a module that is passed around": """
        import options
        print(options)
        #- options.py
        DEBUG = True
        def _spare(): ...  # <- dead-code _spare
    """,
    "defining it has an effect": """
        def connect(): ...
        def make(): ...
        client = connect()
        def query(session=make()): ...
    """,
    "a value that may do work": """
        import functools, os, threading
        from pathlib import Path
        worker = threading.Thread()
        moved = os.replace("a", "b")
        done = worker.join()
        total = functools.reduce(print, [])
        KEY = os.environ["KEY"]
        warm = worker.name
        HERE = Path(__file__).resolve().parent  # <- dead-code HERE
        WORDS = " ".join(["a"])  # <- dead-code WORDS
    """,
    "a package's submodules are among its names": """
        from pkg import *
        listed.a()
        #- pkg/__init__.py
        from .inner import b
        __all__ = ["listed", "b"]
        inner.c(b)
        #- pkg/listed.py
        def a(): ...
        #- pkg/inner.py
        def b(): ...
        def c(x): ...
    """,
    "a computed __all__, and a protocol": """
        from typing import Protocol
        from lib import *
        class Quacks(Protocol):
            def quack(self): ...
        class Duck:
            def quack(self): ...
        isinstance(Duck(), Quacks)
        #- lib.py
        NAMES = ("a",)
        __all__ = list(NAMES)
        def a(): ...
    """,
    "handed over as self, or by a factory": """
        from xmlrpc.server import SimpleXMLRPCServer as Server
        class Api:
            def ping(self): ...
        class Own:
            def serve(self): Server().register_instance(self)
            def pong(self): ...
        def make(): return Api()
        Server().register_instance(make()), Own().serve()
    """,
    "code in a string, and __main__": """
        import cProfile, helper
        def work(): ...
        FLAG = 1
        cProfile.run("work()"), helper.FLAG
        #- helper.py
        from __main__ import FLAG
    """,
    "with no lookup anywhere, a string calls no method": """
        class Job:
            def status(self): ...  # <- dead-code Job.status ?
        def show(args): print({"status": Job()}, vars(args))
        show(1)
    """,
    "a file that is only run by its path": """
        def spare(): ...  # <- dead-code spare
        #- test_main.py
        import subprocess
        subprocess.run(["python", "main.py"])
    """,
    "stored objects": """
        import pickle
        class Model: ...  # <- dead-code Model ?
        pickle.loads(input())
    """,
    "named by commented-out code or by __all__": """
        __all__ = ["listed"]
        def listed(): ...  # <- dead-code listed ?
        def nightly(): return tidy()  # <- dead-code nightly ?
        def tidy(): ...  # <- dead-code tidy ?
        # schedule(nightly)
    """,
    "templates, notebooks, stubs and config": """
        import lib
        lib.User()
        #- lib.py
        class User:
            def initials(self): ...
        def explore(): ...
        def job(): ...
        def prose(): ...  # <- dead-code prose ?
        #- page.html
        <p>prose {{ user.initials() }}</p>
        #- study.ipynb
        {"cells": [{"source": ["from lib import x\\nexplore()"]}]}
        #- jobs.yaml
        nightly: lib.job
        #- README.md
        Call `prose()`.
    """,
    "a broken file keeps alive what it mentions, and gets no findings": """
        import os, lib
        lib.used(1,
        #- lib.py
        def used(): ...
        def spare(): ...  # <- dead-code spare
    """,
    "quiet zones keep code alive and get no findings": """
        import lib
        lib.A
        #- lib.py
        A = B = 1
        def for_vendor(): ...
        def for_generated(): ...
        #- vendor/x.py
        import os, lib
        def f(): lib.for_vendor()
        #- api.py
        # Code generated by a tool. DO NOT EDIT.
        from lib import for_generated
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_dead_code(name):
    check(CASES[name])


def test_a_comment_that_holds_another_files_method_is_left_to_a_person():
    check(
        """
        #- main.py
        from shop import Shop
        def run(shop):
            shop.open()
            # shop.refund(1)
            return shop
        run(Shop())
        #- shop.py
        class Shop:
            def open(self): ...
            def refund(self, sum): ...  # <- dead-code Shop.refund ?
    """.replace("refund(1)", "refund(1)  # <- commented-out-code run ?")
    )


def test_the_removals_of_a_fix_are_sorted_so_that_its_reason_is_the_same_in_every_process():
    names = [f"_step{number}" for number in range(9)]
    calls = "".join(f"def {name}():\n    _last()\n" for name in names)
    snapshot = snapshot_of({"main.py": f"{calls}def _last(): ...\nprint(1)\n"})
    [last] = [finding for finding in snapshot.findings if finding.symbol == "_last"]
    spans = [removal.span for _, removal in DEAD_CODE.plan_fix([last], snapshot.code)]
    assert len(spans) == 10 and spans[1:] == sorted(spans[1:])


def test_what_a_large_vendored_file_imports_is_used():
    padding = "# padding\n" * 11_000
    check(f"""
from vendor import kit
kit.run()
#- conf.py
from os import sep
#- vendor/__init__.py
#- vendor/kit.py
from conf import sep as mark
def run():
    print(mark)
{padding}""")


def test_a_module_s_logger_stays_by_convention():
    check("""
        import logging
        logger = logging.getLogger(__name__)
        audit = logging.getLogger("audit")  # <- dead-code audit
    """)
