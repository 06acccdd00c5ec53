import os
import sys
import sysconfig

import pytest

from support import windows_tools
from support.model_server import ModelServer
from support.platforms import set_home
from support.projects import Project


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("needs POSIX")


@pytest.fixture(scope="session")
def search_path(tmp_path_factory):
    folders = [sysconfig.get_path("scripts"), os.path.dirname(sys.executable), os.environ["PATH"]]
    if sys.platform == "win32":
        folders.append(tools := tmp_path_factory.mktemp("tools"))
        windows_tools.install(tools)
    return os.pathsep.join(dict.fromkeys(map(str, folders)))


@pytest.fixture(autouse=True)
def own_environment(tmp_path_factory, monkeypatch, search_path):
    """No test can find a real key, endpoint or state folder."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "XDG_", "DEBURR_", "CLAUDE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", f"127.0.0.1,{os.environ.get('no_proxy', '')}")
    set_home(monkeypatch, tmp_path_factory.mktemp("home"))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    monkeypatch.setenv("PATH", search_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve() / "project")


@pytest.fixture
def model(own_environment, monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        yield server
