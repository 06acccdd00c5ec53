import pytest

from support.annotated import check

CASES = {
    "plain, aliased and dotted": """
        import os  # <- unused-import os
        import json as j  # <- unused-import j
        import xml.dom  # <- unused-import xml
        from sys import argv, exit  # <- unused-import exit
        print(argv)
    """,
    "a local, parameter, attribute or keyword of the same name is no use": """
        import os, re  # <- unused-import os, unused-import re
        import sys, json  # <- unused-import sys, unused-import json
        def f(os, thing):
            re = thing.sys
            return dict(json=re), os, [sys for sys in os], lambda json: json
        f(1, 2)
    """,
    "every kind of read": """
        import a, b, c, d, e, g, h, i, k, m
        @a.wrap
        def f(x: b.T = c.V, *, y=[z for z in d.L]) -> "e.R":
            match x:
                case g.Point(x=0) | h.ORIGIN:
                    return f"{x:{i.WIDTH}}"
            type(x).seen = k.NOW
            return y  # type: m.Result
        f()
    """,
    "a class body reads the outer name before it binds its own": """
        from datetime import date
        class Row:
            date = date
        Row()
    """,
    "in a function": """
        def f():
            import os  # <- unused-import os
            import re
            return lambda: re
        f()
    """,
    "meant to be there": """
        from __future__ import annotations
        import os  # noqa: F401
        import re  # noqa: E402  # <- unused-import re
        from json import (  # noqa
            dumps,
        )
        import sys as sys
        import readline
        from mpl_toolkits.mplot3d import Axes3D
        from string import *
    """,
    "probes": """
        import contextlib
        try:
            import ujson as json
        except ImportError:
            import json
        with contextlib.suppress(ImportError):
            import tkinter
    """,
    "an unknown package may be loaded for its effect": """
        import some_codec  # <- unused-import some_codec ?
        import numpy as np  # <- unused-import np
        from somewhere import Thing  # <- unused-import Thing ?
    """,
    "the only import of a module with effects": """
        import plugin
        from models import User  # <- unused-import User ?
        from pure import double  # <- unused-import double
        #- plugin.py
        import models
        #- models.py
        from orm import Base
        class User(Base): ...
        #- pure.py
        import logging
        log = logging.getLogger(__name__)  # <- dead-code log ?
        def double(x): log.info(x)  # <- dead-code double ?
    """,
    "another import loads the module anyway": """
        from noisy import a, b  # <- unused-import b
        print(a)
        #- noisy.py
        print("loaded")
        a = 1
        b = 2  # <- dead-code b
    """,
    "two unused imports do not excuse each other": """
        from noisy import a  # <- unused-import a ?
        from noisy import b  # <- unused-import b ?
        #- noisy.py
        print("loaded")
        a, b = 1, 2
    """,
    "it binds a submodule that other code reads off the package": """
        import urllib, pkg
        from urllib.request import urlopen
        from pkg.a import y  # <- unused-import y ?
        from datetime import datetime  # <- unused-import datetime
        print(urllib.request.Request, pkg.a.x)
        #- pkg/__init__.py
        #- pkg/a.py
        import datetime
        x = datetime.datetime.now()
        y = 1  # <- dead-code y ?
    """,
    "repeated": """
        import os, json
        import os  # <- unused-import os
        json = json.loads(os.sep)
        import json
    """,
    "patched by name in a test": """
        import time
        #- test_main.py
        from unittest import mock
        def test_it():
            with mock.patch("main.time.sleep"): ...
    """,
    "used only by a doctest or by commented-out code": '''
        import math
        import shutil  # <- unused-import shutil ?
        def f():
            """
            >>> math.pi
            """
            # shutil.rmtree("/tmp/x")
        f()
    ''',
    "tests collect what they import": """
        #- tests/test_a.py
        from tests.shared import Common, helper  # <- unused-import helper
        from tests.shared import SUITE  # <- unused-import SUITE ?
        def test_imports():
            import colorsys
        #- tests/shared.py
        class Common: ...
        def helper(): ...
        SUITE = Common
        #- tests/conftest.py
        from other_fixtures import database
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_unused_import(name):
    check(CASES[name])


@pytest.mark.parametrize(
    "effect",
    [
        "import logging\nlog = logging.getLogger()\nlog.propagate = False",
        "from registry import *\nTABLE['a'] = 1",
        "import registry\ntable = registry.TABLE\ntable['a'] = 1",
        "from registry import TABLE\nalias = TABLE['a'] = 1",
        "from registry import TABLE\ndel TABLE['a']",
        "from registry import TABLE\nTABLE += [1]",
        "from registry import thing\ntype(thing).size = 3",
        "import decimal\ndecimal.setcontext(decimal.Context())",
        "import readline",
    ],
)
def test_a_module_that_is_imported_for_its_effect(effect):
    check(f"import set_up\n#- set_up.py\n{effect}\n")


def test_the_type_of_a_required_module_is_a_use():
    check("""
        #- main.ts
        import type { Till } from "till";
        const till: Till = require("till");
        till.open();
    """)


def test_a_stub_that_startapp_wrote_is_reported_only_once_it_is_edited():
    check("""
        import views
        from limits import LIMIT
        print(views, LIMIT)
        #- views.py
        from django.shortcuts import render

        # Create your views here.
        #- limits.py
        from django.db import models  # <- unused-import models

        # Create your models here.
        LIMIT = 1
    """)
