// The status bar item, and the menu behind it.
import * as vscode from "vscode";
import { unlisted } from "./counts";
import type { FolderStatus } from "./protocol";
import type { Server } from "./server";

function textOf(server: Server, folder: FolderStatus | undefined): string {
  if (!server.folders || folder?.fault) {
    return "$(warning) deburr";
  }
  const scores = folder?.score && `${folder.score.lenient} · strict ${folder.score.strict}`;
  const activity = server.folders.find((other) => other.activity)?.activity;
  const icon = activity || (folder && !scores) ? "$(sync~spin) " : "";
  const detail = activity || (folder?.findings ? `${folder.findings} open` : "");
  return `${icon}deburr ${scores ?? ""}${detail ? ` · ${detail}` : ""}`.trim();
}

function tooltipOf(server: Server, folder: FolderStatus | undefined): string {
  if (!server.folders) {
    return 'The server is not running. Click to install or restart it.';
  }
  if (!folder?.score || folder.fault) {
    return folder ? folder.fault || "Scanning…" : "Open a folder to get a score and goals.";
  }
  return [
    `${folder.name}: ${folder.findings} open findings in the saved files. Probable bugs: ${folder.bugs}.`,
    ...unlisted(folder),
    "Problems also counts unsaved text, and what other extensions report.",
    "100 is clean. The strict score also counts what was declined or can't be confirmed.",
    vscode.workspace.isTrusted ? "" : "Restricted Mode: diagnostics only.",
  ]
    .filter(Boolean)
    .join("\n");
}

async function showMenu(server: Server): Promise<void> {
  const busy = server.folders?.some((folder) => folder.activity);
  const working = Boolean(server.folders?.length) && vscode.workspace.isTrusted;
  const entries: [boolean | undefined, string, string][] = [
    [working && busy, "$(debug-stop) Cancel goal", "deburr.cancelGoal"],
    [working && !busy, "$(play) Run goal until clean", "deburr.runGoal"],
    [working && !busy, "$(target) Run goal…", "deburr.describeGoal"],
    [working, "$(checklist) Review changes of last goal", "deburr.showSummary"],
    [working, "$(question) Answer questions", "deburr.showQuestions"],
    [working, "$(list-ordered) Show the queue", "deburr.queue.focus"],
    [working, "$(graph) Show report", "deburr.showReport"],
    [!server.folders, "$(cloud-download) Install server", "deburr.installServer"],
    [true, "$(output) Show log", "deburr.showLog"],
    [true, "$(refresh) Restart server", "deburr.restartServer"],
  ];
  const items = entries.flatMap(([shown, label, command]) => (shown ? { label, command } : []));
  const chosen = await vscode.window.showQuickPick(items, { title: "deburr" });
  if (chosen) {
    await vscode.commands.executeCommand(chosen.command);
  }
}

export function statusItem(server: Server): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "deburr";
  item.command = "deburr.showMenu";
  const update = () => {
    item.text = textOf(server, server.current);
    item.tooltip = tooltipOf(server, server.current);
    if (server.isWanted) {
      item.show();
    }
  };
  return [
    item,
    server.onChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.commands.registerCommand("deburr.showMenu", () => showMenu(server)),
  ];
}
