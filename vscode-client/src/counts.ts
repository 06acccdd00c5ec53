// Explains why the Problems panel lists fewer findings than the status bar counts.
import * as vscode from "vscode";
import type { FolderStatus } from "./protocol";
import type { Server } from "./server";

const NOTE = vscode.Uri.parse("deburr-counts:/deburr");

export function unlisted({ hints, withheld }: FolderStatus): string[] {
  return [
    hints ? `Problems leaves out ${hints} of tier 1, which show as faded code.` : "",
    withheld ? `It shows ${withheld} only when their file is open: see deburr.maxUnopened.` : "",
  ].filter(Boolean);
}

function explanation(folder: FolderStatus): string {
  const total = `The queue and the status bar have all ${folder.findings} findings of ${folder.name}.`;
  return [total, ...unlisted(folder)].join(" ");
}

/** The panel has no place for a remark, so it gets one as an entry. */
export function problemsNote(server: Server): vscode.Disposable[] {
  const entries = vscode.languages.createDiagnosticCollection("deburr-counts");
  const changes = new vscode.EventEmitter<vscode.Uri>();
  const notes = () => (server.folders ?? []).filter((one) => unlisted(one).length).map(explanation);
  const update = () => {
    const severity = vscode.DiagnosticSeverity.Information;
    const entry = (text: string, line: number) =>
      new vscode.Diagnostic(new vscode.Range(line, 0, line, 0), text, severity);
    entries.set(NOTE, notes().map(entry));
    changes.fire(NOTE);
  };
  return [
    entries,
    changes,
    server.onChange(update),
    vscode.workspace.registerTextDocumentContentProvider(NOTE.scheme, {
      onDidChange: changes.event,
      provideTextDocumentContent: () => notes().join("\n"),
    }),
  ];
}
