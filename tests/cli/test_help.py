import pkgutil
import shlex
import subprocess
import sys

import pytest

from deburr.cli import commands
from deburr.cli.arguments import COMMANDS, GROUPS, command_module, command_parser, parse
from deburr.cli.reference import reference
from support.projects import REPOSITORY


def test_the_reference_page_is_up_to_date():
    assert (REPOSITORY / "docs/commands.md").read_text() == reference(), "run `make docs`"


def test_every_command_module_is_listed_in_a_group(project):
    modules = {module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)}
    assert modules == set(COMMANDS)
    shown = project.run("--help").stdout
    assert all(f"\n{title}:\n" in shown for title in GROUPS)
    assert all(f"\n  {name} " in shown for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_describes_its_arguments_and_its_examples_parse(name):
    parser = command_parser(name)
    assert all(action.help for action in parser._actions)
    assert f"examples:\n  deburr {name}" in parser.format_help()
    for example in command_module(name).EXAMPLES.splitlines():
        assert parse(shlex.split(example.partition(" > ")[0], comments=True)[1:]).command == name


@pytest.mark.parametrize("words", ["-C goal scan", "-Cgoal scan", "scan -C goal"])
def test_a_folder_may_be_named_like_a_command(words):
    arguments = parse(words.split())
    assert (arguments.command, arguments.folder.name) == ("scan", "goal")


def test_a_scan_imports_neither_the_server_nor_the_model(project):
    program = (
        "import sys; from deburr.cli.main import main; main(['scan']);"
        "sys.exit(bool({'pygls', 'lsprotocol', 'anthropic'} & set(sys.modules)))"
    )
    subprocess.run(
        [sys.executable, "-c", program], cwd=project.write("import os\n").root, check=True
    )
