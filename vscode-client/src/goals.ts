// Asks what a goal or a scheduled loop is to do.
import * as vscode from "vscode";
import type { Loop } from "./protocol";
import type { Server } from "./server";

interface Goal {
  /** The URI of a file or folder to keep to. */
  within?: string;
  maxTier?: number;
  noModel?: boolean;
  condition?: string;
}

async function askForGoal(title: string): Promise<Goal | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  const file = document?.uri.scheme === "file" ? document.uri : undefined;
  const place = (label: string, uri: vscode.Uri) => ({
    label,
    description: vscode.workspace.asRelativePath(uri),
    goal: { within: uri.toString() },
  });
  const choices: (vscode.QuickPickItem & { goal?: Goal })[] = [
    { label: "$(root-folder) Everything", goal: {} },
    ...(file ? [place("$(file) This file", file)] : []),
    ...(file ? [place("$(folder) This file's folder", vscode.Uri.joinPath(file, ".."))] : []),
    { label: "$(shield) Only what is mechanical and safe", description: "T1", goal: { maxTier: 1 } },
    { label: "$(wrench) Everything that needs no model", goal: { noModel: true } },
    { label: "$(comment) A condition in words…" },
  ];
  const chosen = await vscode.window.showQuickPick(choices, { title });
  if (!chosen || chosen.goal) {
    return chosen?.goal;
  }
  const condition = await vscode.window.showInputBox({
    title,
    prompt: "What must be true when the goal ends, or what is to be done?",
    placeHolder: "remove unused imports from src/, and stop after 10 turns",
    ignoreFocusOut: true,
  });
  return condition?.trim() ? { condition } : undefined;
}

/** With a file or folder from the explorer, there is nothing to ask. */
export async function describeGoal(server: Server, within?: unknown): Promise<void> {
  const goal =
    within instanceof vscode.Uri ? { within: within.toString() } : await askForGoal("Run goal");
  if (goal) {
    await server.run("deburr.runGoal", { folder: server.current?.uri, ...goal });
  }
}

export async function scheduleLoop(server: Server): Promise<void> {
  const title = "Schedule a loop";
  const when = await vscode.window.showInputBox({
    title,
    prompt: "How often, while this window is open? Such as every 15 min, at 15:30, or a cron line.",
    value: "every 15 min",
  });
  const goal = when !== undefined && (await askForGoal(title));
  if (goal) {
    await server.run("deburr.startLoop", when.trim(), { folder: server.current?.uri, ...goal });
  }
}

export async function chooseLoop(server: Server): Promise<void> {
  const folder = server.current?.uri;
  const loops = await server.run<Loop[]>("deburr.loops", folder);
  if (loops?.length === 0) {
    void vscode.window.showInformationMessage("deburr: no loop is scheduled.");
  } else if (loops) {
    const items = loops.map(({ id, scope, when, running }) => ({
      id,
      label: scope,
      description: running ? when : `paused · ${when}`,
    }));
    const chosen = await vscode.window.showQuickPick(items, { title: "Cancel a scheduled loop" });
    if (chosen) {
      await server.run("deburr.cancelLoop", chosen.id, folder);
    }
  }
}
