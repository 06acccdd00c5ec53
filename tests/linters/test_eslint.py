"""Real ESLint, installed by name."""

import subprocess

import pytest

PROJECT = """
    #- package.json
    {"private": true, "type": "module", "scripts": {"start": "node main.js"}}
    #- eslint.config.js
    export default [{ rules: { eqeqeq: 1, "no-unused-vars": 2, "no-console": 2 } }];
    #- deburr.toml
    [linters.eslint]
    command = "npx --no-install eslint --format @microsoft/eslint-formatter-sarif {files}"
    files = ["*.js"]
    tiers = { no-console = 4 }
    #- broken.js
    let (
    #- main.js
    function run(text) {
      const spare = 1;
      // eslint-disable-next-line no-console
      console.log(text);
      return "😀" == text;
    }
    run("1");
"""


@pytest.mark.releases
def test_eslint_feeds_the_ledger(project):
    project.write(PROJECT)
    subprocess.run(
        [
            "npm",
            "install",
            "--no-save",
            "--no-audit",
            "eslint",
            "@microsoft/eslint-formatter-sarif",
        ],
        cwd=project.root,
        check=True,
    )
    project.run("trust")

    def findings():
        found = (f for f in project.scan("--all")["findings"] if f["file"] == "main.js")
        return {f["detector"]: (f["tier"], f["line"], f["column"], f["status"]) for f in found}

    assert findings() == {
        "unused-variable": (1, 2, 9, "open"),
        "eslint:no-console": (4, 4, 3, "wontfix"),
        "eslint:eqeqeq": (2, 5, 14, "open"),
    }
    (project.root / "main.js").write_text(project.read("main.js").replace("==", "==="))
    assert findings()["eslint:eqeqeq"][-1] == "resolved"
