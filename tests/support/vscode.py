"""Real VS Code: code-server with the built extension, in a headless Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect, sync_playwright

from support.projects import REPOSITORY, wait_for

PATIENCE_SECONDS = 120
SETTINGS = {
    # code-server's own default would hide every fault about unsaved buffers.
    "files.autoSave": "off",
    "workbench.startupEditor": "none",
    "workbench.editor.enablePreview": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
    "workbench.reduceMotion": "on",
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off"},
    "extensions.ignoreRecommendations": True,
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
}
_OFFLINE = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Workbench:
    def __init__(self, page, folder):
        self.page, self._folder = page, folder
        self.editor = page.locator(".editor-group-container.active .editor-instance")
        self.status = page.locator('[id="deburr.deburr.status"]')

    def find(self, selector, text=None):
        return self.page.locator(selector, has_text=text).first

    def snap(self, name):
        """Leaves a picture for a person to look at."""
        self.page.screenshot(path=self._folder / f"{name}.png")

    def pick(self, text):
        self.find(".quick-input-list .monaco-list-row", text).click()

    def palette(self, title):
        """An open palette does not gain the commands that a starting window enables later."""

        def is_listed():
            self.page.keyboard.press("F1")
            self.find(".quick-input-widget input").fill(f">{title}")
            with suppress(PlaywrightTimeoutError):
                self.find(".quick-input-list .monaco-list-row", title).wait_for(timeout=5000)
                return True
            self.page.keyboard.press("Escape")
            return False

        wait_for(is_listed, PATIENCE_SECONDS)
        self.pick(title)

    def open(self, name, line=1, column=1):
        """The picker closes if the focus moves, as it does when a dialog has just closed."""

        def is_typed():
            self.page.keyboard.press("Control+P")
            with suppress(PlaywrightTimeoutError):
                self.find(".quick-input-widget input").fill(f"{name}:{line}:{column}", timeout=5000)
                return True
            return False

        wait_for(is_typed, PATIENCE_SECONDS)
        self.pick(name)
        self.is_editing(name)

    def is_editing(self, name):
        expect(self.find(".tab.active")).to_contain_text(name)
        expect(self.editor.locator(".monaco-editor.focused")).to_be_visible()

    def act(self, title):
        """Chooses from the light bulb."""
        # It is drawn when the cursor moves.
        self.page.keyboard.press("ArrowRight")
        self.editor.locator(".lightBulbWidget:visible, [class*=gutter-lightbulb]").first.wait_for()
        self.page.keyboard.press("Control+.")
        row = self.find(".action-widget .monaco-list-row.action", title)
        row.wait_for()
        # A sheet over the menu takes the pointer's first move.
        self.page.mouse.move(1, 1)
        row.click()

    def enter(self, asked, text):
        expect(self.find(".quick-input-widget")).to_contain_text(asked)
        self.find(".quick-input-widget input").fill(text)
        self.page.keyboard.press("Enter")

    def tab_page(self, title):
        """The page in a tab of deburr's, such as a summary, once that is the active one."""
        expect(self.find(".tab.active")).to_contain_text(title)
        outer = self.page.locator("iframe.webview:visible").content_frame
        return outer.frame_locator("#active-frame").locator("body")

    def row(self, text):
        """In a side view."""
        return self.find(".pane-body .monaco-list-row", text)

    def press_in_row(self, text, icon):
        """A row's buttons show under the pointer, and go whenever the view is drawn again."""

        def is_pressed():
            self.row(text).hover()
            with suppress(PlaywrightTimeoutError):
                self.row(text).locator(f".codicon-{icon}").click(timeout=2000)
                return True
            return False

        wait_for(is_pressed, PATIENCE_SECONDS)

    def toast(self, text):
        return self.find(".notification-toast", text)

    def press(self, within, button):
        within.locator(".monaco-button", has_text=button).first.click()

    def shows(self, text, *, shown=True):
        lines = expect(self.editor.locator(".view-lines").last)
        pattern = re.compile(re.escape(text).replace(r"\ ", r"\s"))
        (lines.to_contain_text if shown else lines.not_to_contain_text)(pattern)


def press_in_sheet(sheet, heading, button):
    sheet.locator("summary", has_text=heading).get_by_role("button", name=button).first.click()


def _code_server(folder, *arguments):
    home = REPOSITORY / ".tools/code-server"
    # Its own Node, whatever is first on PATH.
    start = [home / "bin/node", home / "share/code-server/out/node/entry.js"]
    places = ["--user-data-dir", folder / "data", "--extensions-dir", folder / "extensions"]
    return [*start, *places, *arguments]


@contextmanager
def _serving(folder, flags, variables):
    # VSCODE_CLI keeps it from taking its environment from a login shell.
    environment = {**os.environ, "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1", **variables}
    install = ["--install-extension", REPOSITORY / "vscode-client/deburr.vsix"]
    subprocess.run(_code_server(folder, *install), env=environment, check=True, capture_output=True)
    quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    command = _code_server(folder, "--bind-addr", "127.0.0.1:0", "--auth", "none", *quiet, *flags)
    log = folder / "code-server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, env=environment, stdout=output, stderr=output, start_new_session=True
        )
    try:
        address = re.compile(r"listening on (http://127\.0\.0\.1:\d+)")
        yield wait_for(lambda: address.search(log.read_text()), PATIENCE_SECONDS)[1]
    finally:
        # Closing the browser would leave the extension host running.
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@contextmanager
def open_vscode(root, folder, *, trusted=True, settings=None, variables=None):
    """`folder` takes VS Code's own files, and the screenshots."""
    (folder / "data/User").mkdir(parents=True)
    (folder / "data/User/settings.json").write_text(json.dumps(SETTINGS | (settings or {})))
    flags = ["--disable-workspace-trust"] * trusted
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with _serving(folder, flags, variables or {}) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=_OFFLINE
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        try:
            page.goto(f"{address}/?folder={root}")
            page.wait_for_selector(".explorer-folders-view .monaco-list-row")
            yield Workbench(page, folder)
        except Exception as error:
            page.screenshot(path=folder / "failure.png")
            error.add_note(f"see {folder / 'failure.png'}")
            raise
        finally:
            browser.close()
