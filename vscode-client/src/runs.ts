// The side view of scheduled loops and past runs.
import * as vscode from "vscode";
import type { Loop, Run } from "./protocol";
import type { Server } from "./server";
import { type Row, sideView } from "./tree";

const ICONS: Record<string, string> = {
  met: "pass",
  running: "sync~spin",
  cancelled: "debug-stop",
  blocked: "error",
  crashed: "error",
};

function loopRow(folder: string, loop: Loop): Row {
  return {
    label: loop.condition || "until clean",
    description: `${loop.when} · ${loop.running ? `next ${loop.due}` : "paused"}`,
    iconPath: new vscode.ThemeIcon("watch"),
    contextValue: loop.running ? "loop" : "loop paused",
    folder,
    target: loop.id,
  };
}

function runRow(folder: string, run: Run): Row {
  const started = new Date(run.started).toLocaleString(vscode.env.language, {
    dateStyle: "short",
    timeStyle: "short",
  });
  return {
    label: run.state === "done" ? run.condition : `until ${run.condition || "clean"}`,
    description: `${run.state} · fixed ${run.resolved} · ${started}`,
    tooltip: run.reason,
    iconPath: new vscode.ThemeIcon(ICONS[run.state] ?? "circle-large-outline"),
    contextValue: run.undoable ? "run undoable" : "run",
    command: { title: "Review changes", command: "deburr.showRun", arguments: [run.id, folder] },
    folder,
    target: run.id,
  };
}

export function runsView(server: Server): vscode.Disposable[] {
  const list = async (folder: string) => {
    const loops = (await server.run<Loop[]>("deburr.loops", folder)) ?? [];
    const runs = (await server.run<Run[]>("deburr.runs", folder)) ?? [];
    return [...loops.map((loop) => loopRow(folder, loop)), ...runs.map((run) => runRow(folder, run))];
  };
  const forRow = (name: string, command: string) =>
    vscode.commands.registerCommand(name, (row: Row) => server.run(command, row.target, row.folder));
  return [
    ...sideView("deburr.runs", server, list),
    forRow("deburr.row.undo", "deburr.undoGoal"),
    forRow("deburr.row.cancelLoop", "deburr.cancelLoop"),
    vscode.commands.registerCommand("deburr.row.resumeLoops", (row: Row) =>
      server.run("deburr.resumeLoops", row.folder),
    ),
  ];
}
