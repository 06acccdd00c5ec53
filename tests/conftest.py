import os
import sys
from pathlib import Path

import pytest

from support.model_server import ModelServer
from support.projects import Project


@pytest.fixture(autouse=True)
def own_environment(tmp_path_factory, monkeypatch):
    """No test can find a real key, endpoint or state folder."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "XDG_", "DEBURR_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", f"127.0.0.1,{os.environ.get('no_proxy', '')}")
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve() / "project")


@pytest.fixture
def model(own_environment, monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        yield server
