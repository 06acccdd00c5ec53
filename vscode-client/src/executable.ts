import { accessSync, constants } from "node:fs";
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
  const onPath = (process.env["PATH"] ?? "").split(delimiter).map((folder) => join(folder, name));
  return (configured ? [configured] : onPath).filter(isAbsolute).find(isExecutable);
}
