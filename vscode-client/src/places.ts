// Opens the file that a tab of deburr's points to.
import * as vscode from "vscode";

/** `line` counts from 0. */
export async function openAt(file: vscode.Uri, line: number): Promise<void> {
  const options = { selection: new vscode.Range(line, 0, line, 0) };
  await vscode.commands.executeCommand("vscode.open", file, options);
}
