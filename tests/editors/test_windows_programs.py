"""How the extension finds and starts a program, with Node told that it runs on Windows."""

import json
import subprocess

import pytest

from support.projects import REPOSITORY

SCRIPT = """
const { findIn, launch } = require(process.argv[1]);
const found = ["deburr", "deburr.exe", "shim", "script"].map((name) => findIn(["bin"], name));
console.log(JSON.stringify(found.map((one) => one && launch(one, []))));
"""


@pytest.mark.editors
def test_a_suffix_is_added_once_and_a_shim_gets_a_shell(tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("deburr.exe", "shim.cmd", "script"):
        (tmp_path / "bin" / name).touch(0o755)
    built = tmp_path / "programs.js"
    options = ["--format=cjs", '--define:process.platform="win32"', f"--outfile={built}"]
    source = REPOSITORY / "vscode-client/src/programs.ts"
    subprocess.run([REPOSITORY / "node_modules/.bin/esbuild", source, *options], check=True)
    *found, script = json.loads(
        subprocess.check_output(["node", "-e", SCRIPT, built], cwd=tmp_path)
    )
    assert script is None and [(one["command"], one["options"]["shell"]) for one in found] == [
        ("bin/deburr.exe", False),
        ("bin/deburr.exe", False),
        ('"bin/shim.cmd"', True),
    ]
