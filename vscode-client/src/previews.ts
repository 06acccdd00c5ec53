// Shows changes side by side: a model's fix before it is applied, or what a run has done.
import * as vscode from "vscode";
import type { Changes } from "./protocol";
import { pauseInTyping } from "./typing";

const SCHEME = "deburr-changes";

function tabsOf(label: string): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter((tab) => tab.label.startsWith(label));
}

/** A tab that moves to another group is closed in one and opened in the other. */
function closing(label: string): Promise<void> {
  return new Promise((resolve) => {
    const listener = vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      if (closed.some((tab) => tab.label.startsWith(label)) && tabsOf(label).length === 0) {
        listener.dispose();
        resolve();
      }
    });
  });
}

/** It gives only the number that starts the label, since a parenthesis would end the link. */
function link(text: string, command: string, label: string): string {
  return `[${text}](command:${command}?${encodeURIComponent(JSON.stringify([parseInt(label)]))})`;
}

export class Previews implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private shown = 0;
  /** The callback that answers each open preview, by its tab's unique label. */
  private readonly questions = new Map<string, (apply: boolean) => void>();

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.window.tabGroups.onDidChangeTabs(() => this.showButtons()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.showButtons()),
      vscode.commands.registerCommand("deburr.applyFix", (which) => this.answer(which, true)),
      vscode.commands.registerCommand("deburr.discardFix", (which) => this.answer(which, false)),
    ];
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.query) ?? "";
  }

  /** For when the server that made the fixes has stopped. */
  discardAll(): void {
    this.questions.forEach((settle) => settle(false));
  }

  async show({ title, files, ask }: Changes): Promise<boolean> {
    await pauseInTyping();
    const sides = files.map(({ path, uri, before, after }) => [
      vscode.Uri.parse(uri),
      this.store(path, before),
      this.store(path, after),
    ]);
    const [only, ...others] = sides;
    const label = `${++this.shown}. ${title}`;
    const name = `${label} (${files[0]?.path})`;
    await (only && others.length === 0
      ? vscode.commands.executeCommand("vscode.diff", only[1], only[2], name, { preview: false })
      : vscode.commands.executeCommand("vscode.changes", label, sides));
    const closed = closing(label).then(() => {
      sides.flat().forEach((side) => this.texts.delete(side.query));
      return false;
    });
    if (!ask) {
      return false;
    }
    const apply = await this.ask(label, closed);
    await vscode.window.tabGroups.close(tabsOf(label));
    return apply;
  }

  private store(path: string, text: string): vscode.Uri {
    const query = String(++this.count);
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
  }

  private async ask(label: string, closed: Promise<boolean>): Promise<boolean> {
    const pressed = new Promise<boolean>((resolve) => this.questions.set(label, resolve));
    const answered = Promise.race([pressed, closed]);
    this.showButtons();
    // A progress notification is the only kind that can be dismissed from code.
    const links = [link("Apply", "deburr.applyFix", label), link("Discard", "deburr.discardFix", label)];
    // The links come first, since the line may be cut off. The label must add none of its own.
    const title = [...links, label.replaceAll("](", "] (")].join(" · ");
    const apply = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title },
      () => answered,
    );
    this.questions.delete(label);
    this.showButtons();
    return apply;
  }

  /** A link names its preview. The editor's buttons and the palette act on the visible one. */
  private answer(which: unknown, apply: boolean): void {
    const labels = [...this.questions.keys()];
    const label = typeof which === "number" ? labels.find((one) => parseInt(one) === which) : this.inView();
    this.questions.get(label ?? "")?.(apply);
  }

  private inView(): string | undefined {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    return [...this.questions.keys()].find((label) => tab?.label.startsWith(label));
  }

  private showButtons(): void {
    void vscode.commands.executeCommand("setContext", "deburr.previewing", Boolean(this.inView()));
  }
}
