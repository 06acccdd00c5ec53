// The side view of scheduled loops and past runs.
import * as vscode from "vscode";
import type { Loop, Run } from "./protocol";
import type { Server } from "./server";
import { type Row, rowCommand, sideView } from "./tree";

const ICONS: Record<string, string> = {
  met: "pass",
  running: "sync~spin",
  cancelled: "debug-stop",
  blocked: "error",
  crashed: "error",
};

function loopRow(folder: string, loop: Loop): Row {
  const next = loop.running ? `Next round: ${loop.due}` : "Paused: no round runs until you resume it.";
  return {
    label: loop.running ? loop.scope : `Paused: ${loop.scope}`,
    description: loop.when.replace(/ \(.*/, ""),
    tooltip: `${loop.scope}\n${loop.when}\n${next}`,
    iconPath: new vscode.ThemeIcon(loop.running ? "watch" : "debug-pause"),
    contextValue: loop.running ? "loop" : "loop paused",
    folder,
    target: loop.id,
  };
}

function whatHappened(run: Run): string {
  if (run.state === "running") {
    return "Running";
  }
  const done = run.fixes ? `Fixed ${run.fixes}` : run.files.length ? "Changed files" : "No change";
  if (run.undone || run.partly_undone) {
    return `${run.undone ? "Undone" : "Partly undone"}: ${done.toLowerCase()}`;
  }
  return done;
}

function runRow(folder: string, run: Run): Row {
  const started = new Date(run.started);
  const isToday = started.toDateString() === new Date().toDateString();
  const when = started.toLocaleString(vscode.env.language, isToday ? { timeStyle: "short" } : { dateStyle: "short" });
  const goal = run.state === "done" ? run.condition : `until ${run.condition}`;
  const icon = ICONS[run.state] ?? (run.files.length ? "pass" : "circle-large-outline");
  return {
    label: whatHappened(run),
    description: `${when} · ${goal}`,
    tooltip: `${goal}\n${run.state}: ${run.reason}`,
    iconPath: new vscode.ThemeIcon(run.undone ? "discard" : icon),
    contextValue: run.undoable ? "run undoable" : "run",
    command: { title: "Show summary", command: "deburr.showSummary", arguments: [run.id, folder] },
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
  return [
    ...sideView("deburr.runs", server, list),
    rowCommand("undo", (row) => server.run("deburr.undoGoal", row.target, row.folder)),
    rowCommand("cancelLoop", (row) => server.run("deburr.cancelLoop", row.target, row.folder)),
    rowCommand("resumeLoops", (row) => server.run("deburr.resumeLoops", row.folder)),
  ];
}
