"""The manual's commands are ones that deburr and make take, and its links lead somewhere."""

import re
import shlex

import pytest

from deburr.cli.arguments import parse
from support.projects import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_command_in_a_shell_block_parses():
    manual = "".join(page.read_text() for page in PAGES)
    blocks = re.findall(r"(?s)```(?:sh|console)\n(.*?)```", manual)
    commands = re.findall(r"(?m)^(?:\$ )?deburr ([^>\n]*)", "".join(blocks))
    assert len(commands) > 20
    for command in commands:
        assert parse(shlex.split(command, comments=True)).function


def test_every_make_target_exists():
    named = {t for page in PAGES for t in re.findall(r"`make ([\w-]+)", page.read_text())}
    targets = set(re.findall(r"(?m)^([\w-]+):", (REPOSITORY / "Makefile").read_text()))
    assert len(named) > 10 and named <= targets


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
