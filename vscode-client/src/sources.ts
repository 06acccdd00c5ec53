// Tells whether a window has any code, so that the server starts only where it has work.
import * as vscode from "vscode";

const FILES = "**/*.{py,js,jsx,mjs,cjs,ts,tsx,vue,svelte,go,rs,java,kt,kts,cs,c,cpp,rb,php,swift,scala,sc,lua,sh}";

export function languagesOf(extension: vscode.Extension<unknown>): string[] {
  const events: string[] = extension.packageJSON.activationEvents;
  return events.flatMap((event) => /^onLanguage:(.+)/.exec(event)?.[1] ?? []);
}

/** The activation event `workspaceContains` would give up on a search after a few seconds. */
export function whenThereIsCode(extension: vscode.Extension<unknown>, start: () => void): vscode.Disposable {
  const selector = [...languagesOf(extension), { pattern: FILES }];
  const isCode = (document: vscode.TextDocument) => vscode.languages.match(selector, document) > 0;
  const listener = vscode.workspace.onDidOpenTextDocument((document) => isCode(document) && start());
  if (vscode.workspace.textDocuments.some(isCode)) {
    start();
  } else {
    void vscode.workspace.findFiles(FILES, undefined, 1).then((found) => found.length > 0 && start());
  }
  return listener;
}
