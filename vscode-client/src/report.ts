// The report, in a tab.
import * as vscode from "vscode";
import { openAt } from "./places";
import type { Server } from "./server";

let panel: vscode.WebviewPanel | undefined;
let root: vscode.Uri | undefined;

export async function showReport(server: Server): Promise<void> {
  const folder = server.current?.uri;
  const page = await server.run<{ html: string }>("deburr.report", folder);
  if (!page || !folder) {
    return;
  }
  if (!panel) {
    const column = vscode.ViewColumn.Active;
    const options = {
      enableScripts: true,
      enableFindWidget: true,
      retainContextWhenHidden: true,
      localResourceRoots: [],
    };
    panel = vscode.window.createWebviewPanel("deburr", "deburr report", column, options);
    panel.onDidDispose(() => (panel = undefined));
    panel.webview.onDidReceiveMessage(
      ({ file, line }: { file: string; line: number }) =>
        root && openAt(vscode.Uri.joinPath(root, file), line - 1),
    );
  }
  root = vscode.Uri.parse(folder);
  panel.webview.html = page.html;
  panel.reveal();
}
