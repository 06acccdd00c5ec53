"""The config's conventions and entry points, as docs/configuration.md gives them."""

import pytest

from deburr.core.settings import Convention
from support.annotated import check

PLUGINS = """
    #- main.py
    #- lib.py
    def helper(): ...
    def hook_elsewhere(): ...  # <- dead-code hook_elsewhere
    class Plugin: ...
    #- plugins/csv.py
    from lib import helper, Plugin as PLUGIN
    def hook_load(): helper()
    def other(): ...{other}
    def _private(): ...  # <- dead-code _private
    class Reader:
        def hook_row(self): ...
        def rewind(self): ...{rewind}
"""


def test_files_alone_keep_their_public_names_and_methods():
    code = PLUGINS.format(other="", rewind="")
    check(code, conventions=(Convention(files=("plugins/*.py",)),))


def test_files_and_names_keep_what_matches():
    code = PLUGINS.format(other="  # <- dead-code other", rewind="  # <- dead-code Reader.rewind")
    check(code, conventions=(Convention(("plugins/*.py",), ("PLUGIN", "hook_*")),))


@pytest.mark.parametrize(
    "code",
    [
        """
        #- main.py
        #- walk.py
        class TreeVisitor:
            def visit_leaf(self): ...
            def spare(self): ...  # <- dead-code TreeVisitor.spare
        def visit_leaf(): ...  # <- dead-code visit_leaf
        """,
        """
        #- main.py
        #- hooks.py
        from lib import start as on_boot
        #- lib.py
        def start(): ...
        """,
    ],
)
def test_names_alone_hold_in_any_file(code):
    check(code, conventions=(Convention(names=("*Visitor.visit_*", "on_boot")),))


@pytest.mark.parametrize(
    "entry",
    ["shop.hooks:Boot.go", "shop.hooks.Boot.go", "./shop/hooks.py:Boot", "shop/{hooks,x}.py:Boot"],
)
def test_an_entry_point_may_be_a_class_or_a_method(entry):
    code = """
        #- shop/hooks.py
        class Boot:
            def go(self): ...
        def spare(): ...  # <- dead-code spare
    """
    check(code, entry_points=(entry,))


def test_an_entry_point_that_names_nothing_is_reported(project):
    project.write("""
        #- deburr.toml
        entry-points = ["jobs/*.py:run", "jobs.a:run", "jobs.a:rn", "jobs/c.py", "job/*.py"]
        #- jobs/a.py
        def run(): ...
        #- jobs/b.py
    """)
    skipped = {entry["file"] for entry in project.scan()["skipped"]}
    assert skipped == {"jobs.a:rn", "jobs/c.py", "job/*.py"}
