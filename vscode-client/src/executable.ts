import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import * as vscode from "vscode";

export const SERVER_PATH = "deburr.serverPath";

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Only absolute paths count: a relative one would find a program in the opened repository. */
export function findServer(): string | undefined {
  const configured = vscode.workspace.getConfiguration().get<string>(SERVER_PATH);
  const name = process.platform === "win32" ? "deburr.exe" : "deburr";
  // pipx and uv install there, and an editor that is started from a dock often lacks it on PATH.
  const folders = [...(process.env["PATH"] ?? "").split(delimiter), join(homedir(), ".local/bin")];
  const onPath = folders.map((folder) => join(folder, name));
  return (configured ? [configured] : onPath).filter(isAbsolute).find(isExecutable);
}
