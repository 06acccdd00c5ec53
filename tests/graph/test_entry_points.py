import pytest

from support.annotated import check

LIBRARY = """
    #- pyproject.toml
    [build-system]
    requires = ["hatchling"]
    [project]
    name = "kit"
"""

CASES = {
    "with no entry point no public name is dead": """
        #- lib.py
        def public(): return _used()
        def _used(): ...
        def _spare(): ...  # <- dead-code _spare
    """,
    "tests alone may be a library's": """
        #- lib.py
        def tested(): ...
        def untested(): ...  # <- dead-code untested ?
        #- test_lib.py
        import lib
        def test_it(): lib.tested()
    """,
    "what a library ships is alive": LIBRARY
    + """
    #- kit/__init__.py
    from ._core import *
    from ._extra import extra
    #- kit/_core.py
    class Engine:
        def start_up(self): ...
        def _spare(self): ...  # <- dead-code Engine._spare
    #- kit/_extra.py
    def extra(): ...
    def unexported(): ...  # <- dead-code unexported
    #- kit/tools.py
    import os  # <- unused-import os
    from ._tools import tool
    def anyone(): ...
    #- kit/_tools.py
    def tool(): ...
    """,
    "a deployed library's public names are for a person": LIBRARY
    + """
    #- Dockerfile
    CMD ["uvicorn", "kit.web:app"]
    #- kit/__init__.py
    #- kit/web.py
    from kit.views import home
    app = home
    def not_the_served_name(): ...  # <- dead-code not_the_served_name ?
    #- kit/views.py
    def home(): ...
    def unused(): ...  # <- dead-code unused ?
    """,
    "each manifest is a project": """
        #- service/requirements.txt
        #- service/main.py
        def spare(): ...  # <- dead-code spare
        print("up")
        #- shared/requirements.txt
        #- shared/text.py
        def public(): ...
    """,
    "launchers": """
        #- run.sh
        python -m jobs.nightly && python3 "$HERE/jobs/weekly.py"
        # python jobs/_yearly.py
        #- jobs/nightly.py
        from jobs.steps import one
        def main(): one()
        #- jobs/weekly.py
        def main(): ...
        #- jobs/steps.py
        def one(): ...
        def two(): ...  # <- dead-code two
    """,
    "an ambiguous import keeps the name alive wherever it could be": """
        #- tools/main.py
        import sys
        sys.path.append(input())
        from helpers import go
        go()
        #- a/helpers.py
        def go(): ...
        #- b/helpers.py
        def go(): ...
        def stay(): ...  # <- dead-code stay
    """,
    "a sibling is what a script imports": """
        #- a/main.py
        from helpers import go
        go()
        #- a/helpers.py
        def go(): ...
        #- b/main.py
        from helpers import other
        other()
        #- b/helpers.py
        def other(): ...
        def go(): ...  # <- dead-code go
    """,
    "one package under three names, the folder's own among them": """
        #- main.py
        from workspace.backend.app.text import a
        from backend.app.text import b
        from app.text import c
        from renamed_on_install.text import d
        print(a, b, c, d)
        #- backend/app/text.py
        a = 1
        b = 2
        c = 3
        d = 4
        e = 5  # <- dead-code e
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_entry_points(name):
    check(CASES[name], started=False)


def test_config_names_entry_points_and_the_kind_of_project():
    code = "#- job.py\ndef run(): ...\ndef spare(): ...{}\n"
    check(code.format("  # <- dead-code spare"), entry_points=("job:run",))
    check(code.format(""), entry_points=("job:run",), kind="library")
