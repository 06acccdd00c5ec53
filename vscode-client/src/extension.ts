import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findServer, SERVER_PATH } from "./executable";

const LANGUAGES = [
  "python",
  "javascript",
  "javascriptreact",
  "typescript",
  "typescriptreact",
  "vue",
  "svelte",
  "go",
  "rust",
];
const DOCUMENTS = [
  ...LANGUAGES.map((language) => ({ scheme: "file", language })),
  // These have no language of their own until another extension gives them one.
  { scheme: "file", pattern: "**/*.{vue,svelte}" },
];

let client: LanguageClient | undefined;

async function explainMissingServer(): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    `The deburr executable was not found. Install it on PATH, or set ${SERVER_PATH} to its full path.`,
    "Open settings",
  );
  if (choice) {
    await vscode.commands.executeCommand("workbench.action.openSettings", SERVER_PATH);
  }
}

async function restart(): Promise<void> {
  await deactivate();
  const command = findServer();
  if (!command) {
    void explainMissingServer();
    return;
  }
  // The client registers the server's commands, the palette's among them.
  client = new LanguageClient(
    "deburr",
    "deburr",
    { command, args: ["server"] },
    { documentSelector: DOCUMENTS },
  );
  await client.start();
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("deburr.restartServer", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(SERVER_PATH)) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.dispose();
  }
}
