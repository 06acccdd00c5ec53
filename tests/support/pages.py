"""The HTML report in a real Chromium."""

import shutil
from contextlib import contextmanager

from support.commands import command

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def open_report(project):
    """It fails if the page asks for anything, or if the browser has a complaint."""
    from playwright.sync_api import sync_playwright

    command(project, "report")
    address, troubles = (project.root / ".deburr/report.html").as_uri(), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        page = browser.new_page(viewport={"width": 1200, "height": 900}, offline=True)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda request: request.url == address or troubles.append(request))
        page.goto(address)
        yield page
    assert troubles == []


def column(page, number):
    return page.locator(f".row td:nth-child({number})").all_inner_texts()
