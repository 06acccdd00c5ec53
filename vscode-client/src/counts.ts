// Explains why the Problems panel lists fewer findings than the status bar counts.
import * as vscode from "vscode";
import type { FolderStatus } from "./protocol";
import type { Server } from "./server";

// Its name sorts before those of files.
const NOTE = vscode.Uri.parse("deburr-counts:/(deburr)");
const SHORT_LIST = 10;

export function unlisted({ hints, withheld }: FolderStatus): string[] {
  return [
    hints ? `Problems leaves out ${hints} of tier 1, which show as faded code.` : "",
    withheld ? `It shows ${withheld} only when their file is open: see deburr.maxUnopened.` : "",
  ].filter(Boolean);
}

function explanation(folder: FolderStatus): string {
  const total = `${folder.name} has ${folder.findings} open, all in deburr's queue.`;
  return [total, ...unlisted(folder)].join(" ");
}

/** The panel sorts by severity, and a long list would bury anything less than a warning. */
function entry(folder: FolderStatus, line: number): vscode.Diagnostic {
  const { Warning, Information } = vscode.DiagnosticSeverity;
  const severity = (folder.findings ?? 0) - folder.hints > SHORT_LIST ? Warning : Information;
  return new vscode.Diagnostic(new vscode.Range(line, 0, line, 0), explanation(folder), severity);
}

/** The panel has no place for a remark, so it gets one as an entry. */
export function problemsNote(server: Server): vscode.Disposable[] {
  const entries = vscode.languages.createDiagnosticCollection("deburr-counts");
  const changes = new vscode.EventEmitter<vscode.Uri>();
  const differing = () => (server.folders ?? []).filter((folder) => unlisted(folder).length);
  const update = () => {
    entries.set(NOTE, differing().map(entry));
    changes.fire(NOTE);
  };
  return [
    entries,
    changes,
    server.onChange(update),
    vscode.workspace.registerTextDocumentContentProvider(NOTE.scheme, {
      onDidChange: changes.event,
      provideTextDocumentContent: () => differing().map(explanation).join("\n"),
    }),
  ];
}
