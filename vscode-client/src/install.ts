// Installs the wheel that this extension bundles into the extension's own storage.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { programsOf, searchPath } from "./locate";
import { findIn, launch } from "./programs";

const run = promisify(execFile);
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const PATH_IF_NEW_ENOUGH =
  "import sys; sys.version_info >= (3, 11) and sys.stdout.buffer.write(sys.executable.encode())";
const ADVICE = [
  {
    sign: /No matching distribution|Connection|Proxy|SSL|timed out/,
    text: "Its packages could not be downloaded. Check your connection and the setting http.proxy, then try again.",
  },
  { sign: /ensurepip/, text: "This Python lacks its venv module. Add that to it, then try again." },
];

/** The interpreter itself, since a shim such as pyenv's `python.bat` can't be run without a shell. */
async function findPython(): Promise<string> {
  for (const name of PYTHONS.flatMap((one) => findIn(searchPath(), one) ?? [])) {
    const { command, args, options } = launch(name, ["-I", "-"]);
    const asking = run(command, args, options);
    asking.child.stdin?.on("error", () => undefined).end(PATH_IF_NEW_ENOUGH);
    const python = (await asking.catch(() => undefined))?.stdout.trim();
    if (python) {
      return python;
    }
  }
  throw new Error(
    "It needs Python 3.11 or later, and none is on PATH. Install Python, then restart VS Code.",
  );
}

export class Installer {
  private readonly wheel: string;
  private readonly environment: string;
  /** Holds the hash of the wheel, once that is wholly installed. */
  private readonly receipt: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const bundled = context.asAbsolutePath("dist");
    this.wheel = join(bundled, readdirSync(bundled).find((name) => name.endsWith(".whl")) ?? "");
    this.environment = join(context.globalStorageUri.fsPath, "server");
    this.receipt = join(this.environment, "installed");
  }

  private hash(): string {
    return createHash("sha256").update(readFileSync(this.wheel)).digest("hex");
  }

  /** The server, if it came with this version of the extension. */
  installed(): string | undefined {
    const current = existsSync(this.receipt) && readFileSync(this.receipt, "utf8") === this.hash();
    return current ? findIn([programsOf(this.environment)], "deburr") : undefined;
  }

  async install(): Promise<boolean> {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: "deburr: installing the server",
      cancellable: true,
    };
    const aborting = new AbortController();
    try {
      await vscode.window.withProgress(options, (_, token) => {
        token.onCancellationRequested(() => aborting.abort());
        return this.build(aborting.signal);
      });
      return true;
    } catch (error) {
      if (!aborting.signal.aborted) {
        void this.explain(error as Error & { stdout?: string; stderr?: string });
      }
      return false;
    }
  }

  private async build(signal: AbortSignal): Promise<void> {
    const python = await findPython();
    rmSync(this.environment, { recursive: true, force: true });
    mkdirSync(this.environment, { recursive: true });
    const options = { cwd: this.environment, signal };
    await run(python, ["-I", "-m", "venv", this.environment], options);
    const own = join(programsOf(this.environment), "python");
    const pip = ["-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check"];
    const proxy = vscode.workspace.getConfiguration("http").inspect<string>("proxy")?.globalValue;
    const env = { ...process.env, ...(proxy && { PIP_PROXY: proxy }) };
    this.log.info((await run(own, [...pip, this.wheel], { ...options, env })).stdout);
    writeFileSync(this.receipt, this.hash());
  }

  private async explain(error: Error & { stdout?: string; stderr?: string }): Promise<void> {
    this.log.error(error.message, error.stdout ?? "");
    const output = (error.stderr || error.stdout || error.message).trim();
    const advice = ADVICE.find(({ sign }) => sign.test(output))?.text ?? output.split("\n").at(-1);
    const message = `deburr's server was not installed. ${advice}`;
    const choice = await vscode.window.showErrorMessage(message, "Try again", "Show log");
    if (choice === "Try again") {
      await vscode.commands.executeCommand("deburr.installServer");
    } else if (choice) {
      this.log.show();
    }
  }
}
