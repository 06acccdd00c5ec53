"""The TypeScript projects of the precision benchmark: npm releases that ship their sources."""

import json
import shutil
import tarfile
from functools import partial

from benchmarks.subject import Subject, run

PRIVATE_PLANTS = (
    "function NAME(value: number): number[] {\n  return [value, value];\n}\n",
    "const NAMEOf = <T>(items: T[]): T => items[0];\n",
    "function NAMEDepth(n: number): number {\n  return n && 1 + NAMEDepth(n - 1);\n}\n",
    "function NAMEEven(n: number): boolean {\n  return !n || NAMEOdd(n - 1);\n}\n\n"
    "function NAMEOdd(n: number): boolean {\n  return !!n && NAMEEven(n - 1);\n}\n",
    "const NAME_LIMIT = 3 * 1024;\n",
    "const NAMETable = new Map<string, number>();\n",
    "interface NAMEShape {\n  width: number;\n}\n\ntype NAMEList = NAMEShape[];\n",
    "enum NAMEMode {\n  Fast,\n  Slow,\n}\n",
    "class NAMEError extends Error {\n  describe() {\n    return this.message;\n  }\n}\n",
    "const NAMEView = () => 1;\nNAMEView.label = 'view';\n",
)
EXPORTED_PLANTS = (
    "export function NAME(text: string): string {\n  return text.trim();\n}\n",
    "export const NAMEDefaults = { retries: 2 };\n",
    "export type NAMEId = string | number;\n",
    "class NAMEBox {}\n\nexport { NAMEBox };\n",
)


def fetch_release(release, tools, folder):
    """Without its build output, which its repository does not hold either."""
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(
        folder / run("npm", "pack", "--silent", release, cwd=folder).strip()
    ) as files:
        files.extractall(folder, filter="data")
    root = folder / "package"
    shutil.rmtree(root / "dist")
    needed = json.loads((root / "package.json").read_text())["dependencies"]
    packages = [*(f"{name}@{version}" for name, version in needed.items()), *tools]
    run("npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", *packages)
    return root


_TSC = "../node_modules/.bin/tsc --noEmit --incremental false"
_TYPES = ("is-glob@4", "js-yaml@4", "minimist@1", "cli-color@2", "lodash@4.17.7", "node@20.12.7")

SUBJECTS = (
    Subject(
        name="json-schema-to-typescript 15.0.4",
        language="typescript",
        kind="application",
        fetch=partial(
            fetch_release,
            "json-schema-to-typescript@15.0.4",
            ("typescript@5.4.5", *(f"@types/{name}" for name in _TYPES)),
        ),
        check=_TSC,
        sources=("src/[!ic]*.ts", "src/types/*.ts"),
        plants=PRIVATE_PLANTS + EXPORTED_PLANTS,
    ),
    Subject(
        name="rxjs 7.8.2",
        language="typescript",
        kind="library",
        fetch=partial(fetch_release, "rxjs@7.8.2", ("typescript@4.2.4",)),
        check=f"{_TSC} --project src/tsconfig.esm.json --types tslib",
        sources=("src/internal/**/*.ts",),
        plants=PRIVATE_PLANTS,
    ),
)
