// Shows the server's sheets, such as a run's summary, each in a tab of its own.
import * as vscode from "vscode";
import { openAt } from "./places";
import type { SheetMessage, ShownSheet } from "./protocol";
import { pauseInTyping } from "./typing";

type Run = (command: string, ...given: unknown[]) => Promise<unknown>;

function page(webview: vscode.Webview, media: vscode.Uri): string {
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(media, name));
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${address("sheet.css")}">
    <script defer src="${address("sheet.js")}"></script></head><body></body></html>`;
}

export class Sheets {
  private readonly panels = new Map<string, vscode.WebviewPanel>();
  private readonly latest = new Map<string, ShownSheet>();

  constructor(
    private readonly media: vscode.Uri,
    private readonly run: Run,
  ) {}

  async show(shown: ShownSheet): Promise<void> {
    this.latest.set(shown.name, shown);
    await this.panels.get(shown.name)?.webview.postMessage(shown);
    if (shown.reveal) {
      await pauseInTyping();
      (this.panels.get(shown.name) ?? this.create(shown.name)).reveal();
    }
  }

  private create(name: string): vscode.WebviewPanel {
    const title = `deburr: ${name.replace("-", " ")}`;
    const panel = vscode.window.createWebviewPanel("deburr.sheet", title, vscode.ViewColumn.Active, {
      enableScripts: true,
      enableFindWidget: true,
      retainContextWhenHidden: true,
      localResourceRoots: [this.media],
    });
    this.panels.set(name, panel);
    panel.onDidDispose(() => this.panels.delete(name));
    panel.webview.onDidReceiveMessage(async ({ ready, place, button }: SheetMessage) => {
      try {
        if (place) {
          await openAt(vscode.Uri.parse(place.uri), place.line);
        } else if (button) {
          await this.run(button.command, ...button.arguments);
        }
      } finally {
        // Any message enables the buttons again.
        await this.panels.get(name)?.webview.postMessage(ready ? this.latest.get(name) : {});
      }
    });
    panel.webview.html = page(panel.webview, this.media);
    return panel;
  }
}
