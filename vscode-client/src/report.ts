// The report, in a tab.
import * as vscode from "vscode";
import type { Server } from "./server";

let panel: vscode.WebviewPanel | undefined;

export async function showReport(server: Server): Promise<void> {
  const page = await server.run<{ html: string }>("deburr.report", server.current?.uri);
  if (!page) {
    return;
  }
  if (!panel) {
    const column = vscode.ViewColumn.Active;
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    panel = vscode.window.createWebviewPanel("deburr", "deburr report", column, options);
    panel.onDidDispose(() => (panel = undefined));
  }
  panel.webview.html = page.html;
  panel.reveal();
}
