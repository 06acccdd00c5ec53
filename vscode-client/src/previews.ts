// Shows changes side by side: a model's fix before it is applied, or what a run has done.
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import type { Changes } from "./protocol";

const SCHEME = "deburr-changes";
const PAUSE_MILLISECONDS = 2000;

export class Previews implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private lastTyped = 0;
  /** Settles the question that is open. */
  private answer: ((apply: boolean) => void) | undefined;

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        this.lastTyped = document.isDirty ? Date.now() : this.lastTyped;
      }),
      vscode.commands.registerCommand("deburr.applyFix", () => this.answer?.(true)),
      vscode.commands.registerCommand("deburr.discardFix", () => this.answer?.(false)),
    ];
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.query) ?? "";
  }

  /** A diff takes the keyboard, and would swallow the keys of someone who is typing. */
  private async pause(): Promise<void> {
    while (Date.now() < this.lastTyped + PAUSE_MILLISECONDS) {
      await setTimeout(PAUSE_MILLISECONDS / 10);
    }
  }

  async show({ title, files, ask }: Changes): Promise<boolean> {
    await this.pause();
    const sides = files.map(({ path, uri, before, after }) => [
      vscode.Uri.parse(uri),
      this.store(path, before),
      this.store(path, after),
    ]);
    const [only, ...others] = sides;
    const label = `${title} (${files[0]?.path})`;
    await (only && others.length === 0
      ? vscode.commands.executeCommand("vscode.diff", only[1], only[2], label, { preview: false })
      : vscode.commands.executeCommand("vscode.changes", title, sides));
    const tab = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .findLast((open) => open.label.startsWith(title));
    const closed = this.closing(tab).then(() => {
      sides.flat().forEach((side) => this.texts.delete(side.query));
      return false;
    });
    if (!ask) {
      return false;
    }
    const apply = await this.ask(title, closed);
    if (tab && vscode.window.tabGroups.all.some((group) => group.tabs.includes(tab))) {
      await vscode.window.tabGroups.close(tab);
    }
    return apply;
  }

  private store(path: string, text: string): vscode.Uri {
    const query = String(++this.count);
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
  }

  private closing(tab: vscode.Tab | undefined): Promise<void> {
    return new Promise((resolve) => {
      const listener = vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (tab && closed.includes(tab)) {
          listener.dispose();
          resolve();
        }
      });
    });
  }

  /** A notification fades while the diff is read, so the editor's title has the buttons too. */
  private async ask(title: string, closed: Promise<boolean>): Promise<boolean> {
    this.answer?.(false);
    let mine: typeof this.answer;
    const pressed = new Promise<boolean>((resolve) => (this.answer = mine = resolve));
    void vscode.commands.executeCommand("setContext", "deburr.previewing", true);
    void vscode.window
      .showInformationMessage(`Apply ${title}?`, "Apply", "Discard")
      .then((choice) => choice && mine?.(choice === "Apply"));
    const apply = await Promise.race([pressed, closed]);
    if (this.answer === mine) {
      this.answer = undefined;
      void vscode.commands.executeCommand("setContext", "deburr.previewing", false);
    }
    return apply;
  }
}
