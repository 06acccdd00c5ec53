"""Repositories as they really are."""

import pytest

from support.annotated import check

APP = """
    #- backend/requirements.txt
    #- backend/shop/__init__.py
    #- backend/shop/web.py
    from shop.pages import home
    site = [home]
    #- backend/shop/pages.py
    def home(): ...
    def spare(): ...  # <- dead-code spare
"""
LAUNCHERS = {
    "backend/Dockerfile": 'CMD ["gunicorn", "--bind", "0.0.0.0:80", "shop.web:site"]',
    "start.sh": "cd backend && exec python3 -m shop.web",
    "deploy/shop.service": "ExecStart=/srv/venv/bin/python /srv/shop/backend/shop/web.py",
    "vercel.json": '{"builds": [{"src": "backend/shop/web.py", "use": "@vercel/python"}]}',
}

CASES = {
    "three projects, each with its own requirements and its own `utils`": """
        #- worker/requirements.txt
        #- worker/main.py
        import utils
        utils.job()
        #- worker/utils.py
        def job(): ...
        def api(): ...  # <- dead-code api
        #- backend/requirements.txt
        #- backend/app.py
        import utils
        utils.api()
        #- backend/utils.py
        def api(): ...
        def job(): ...  # <- dead-code job
        #- training/requirements.txt
        #- training/utils.py
        def for_a_notebook_elsewhere(): ...
    """,
    "a manifest of another language makes no Python project": """
        from theme import colours
        colours.dark()
        #- theme/package.json
        {}
        #- theme/colours.py
        def dark(): ...
        def spare(): ...  # <- dead-code spare
    """,
    "one package under three names": """
        #- backend/app/__init__.py
        #- backend/app/main.py
        from app.text import a
        from .text import b
        print(a, b)
        #- backend/app/text.py
        a = 1
        b = 2
        c = 3
        d = 4
        e = 5  # <- dead-code e
        #- tests/test_text.py
        from backend.app.text import c
        import text
        print(c, text.d)
    """,
    "Vercel starts what is in api/": """
        #- vercel.json
        {"rewrites": [{"source": "/(.*)", "destination": "/api"}]}
        #- api/index.py
        from shop import app
        #- api/cron/nightly.py
        from shop import sweep
        def handler(request): sweep()
        #- shop.py
        app = []
        def sweep(): ...
        def spare(): ...  # <- dead-code spare
    """,
    "routers that a comment switches off, and all that they use, are for a person": """
        from fastapi import FastAPI
        from routes import orders
        # from routes import refunds
        # from routes import coupons
        app = FastAPI()
        app.include_router(orders.router)
        # app.include_router(refunds.router)
        # app.include_router(coupons.router)
        #- routes/orders.py
        import money
        router = money.total()
        #- routes/refunds.py
        import money  # <- orphan-file refunds.py ?
        router = [money.refund]
        #- routes/coupons.py
        import money  # <- orphan-file coupons.py ?
        router = [money.discount]
        #- money.py
        def total(): ...
        def refund(): ...  # <- dead-code refund ?
        def discount(): ...  # <- dead-code discount ?
    """,
    "scripts that are run or loaded by their path": """
        import importlib.util, runpy, subprocess, sys
        from pathlib import Path
        STEP = Path(__file__).parent / "steps" / "load.py"
        def hook():
            path = STEP.parent / "hook.py"
            return importlib.util.spec_from_file_location("hook", str(path))
        subprocess.run([sys.executable, "steps/fetch.py"])
        runpy.run_path(STEP), hook()
        #- steps/fetch.py
        from lib import used
        def main(): used()
        #- steps/load.py
        TARGET = 1
        #- steps/hook.py
        def before(): ...
        #- steps/unnamed.py
        def main(): ...  # <- orphan-file unnamed.py ?
        #- lib.py
        def used(): ...
        def spare(): ...  # <- dead-code spare ?
    """,
    "a path that is computed could be any": """
        import runpy
        def load(name):
            path = "steps/" + name + ".py"
            runpy.run_path(path)
        load(input())
        #- steps/any.py
        def main(): ...
    """,
    "a plain word does not name a module deep in another package": """
        #- web/main.py
        print({"user": 1, "jobs": 2})
        #- jobs.py
        def a(): ...
        #- store/__init__.py
        #- store/user.py
        def b(): ...  # <- orphan-file user.py ?
    """,
    "strings that name the file's own definitions": """
        import uvicorn
        def build(): ...
        def serve(): ...
        def formatter(): ...
        def job(): ...
        uvicorn.run("__main__:build"), uvicorn.run(f"{__name__}:serve")
        uvicorn.run(f"{__name__}.formatter", __name__ + ".job")
    """,
    "what a script keeps for the pickle that it loads": """
        import joblib
        import os  # <- unused-import os
        from steps import Scaler
        def tokenize(): ...  # <- dead-code tokenize ?
        joblib.load("model.pkl")
        #- steps.py
        class Scaler: ...
    """,
    "scripts with no main guard": """
        #- main.py
        #- tools/exits.py
        import lib
        raise SystemExit(lib.a())
        #- tools/assigns.py
        import lib
        def main(): lib.b()
        status = main()
        #- tools/loops.py
        import lib
        for name in "ab":
            lib.c(name)
        #- lib.py
        def a(): ...
        def b(): ...
        def c(name): ...
    """,
    "what a star import passes to a module that is looked into": """
        import commands, sys
        getattr(commands, sys.argv[1])()
        sys.configure("conf.live")
        #- commands/__init__.py
        from .files import *
        #- commands/files.py
        def copy(): ...
        #- conf/live.py
        from .common import *
        #- conf/common.py
        WORKERS = 2
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_repository(name):
    check(CASES[name])


@pytest.mark.parametrize("path", LAUNCHERS)
def test_an_app_that_only_a_launcher_starts(path):
    check(f"{APP}    #- {path}\n    {LAUNCHERS[path]}\n")


def test_many_files_that_edit_the_import_path():
    script = """
#- scripts/job{0}/run.py
import os, sys
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "..", "backend", "core"))
from steps import step{0}
step{0}()
"""
    steps = "".join(f"def step{number}(): ...\n" for number in range(44))
    check(
        "".join(map(script.format, range(44)))
        + f"#- backend/core/__init__.py\n#- backend/core/steps.py\n{steps}"
        + "def spare(): ...  # <- dead-code spare\n"
    )


@pytest.mark.parametrize(
    "folder", ["node_modules/gyp", "backend/staticfiles/admin", "htmlcov", ".claude/hooks"]
)
def test_committed_output_and_tool_folders_get_no_findings_and_no_edits(project, folder):
    project.write(f"#- main.py\nimport os\nprint()\n#- {folder}/a.py\nimport re\ndef _f(): ...\n")
    theirs = project.read(f"{folder}/a.py")
    assert project.symbols() == ["os"]
    project.goal("--no-model")
    assert (project.read("main.py"), project.read(f"{folder}/a.py")) == ("print()\n", theirs)
