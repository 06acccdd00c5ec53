// Finds programs. No file of an untrusted workspace is ever chosen.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve, sep } from "node:path";
import * as vscode from "vscode";
import { findIn, programAt, WINDOWS } from "./programs";

export const SERVER_PATH = "deburr.serverPath";

function roots(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}

export function programsOf(environment: string): string {
  return join(environment, WINDOWS ? "Scripts" : "bin");
}

/** The program folders of the workspace's virtual environments. */
export function projectPrograms(): string[] {
  return (vscode.workspace.isTrusted ? roots() : [])
    .flatMap((root) => [".venv", "venv", "env"].map((name) => join(root, name)))
    .filter((environment) => existsSync(join(environment, "pyvenv.cfg")))
    .map(programsOf);
}

/** Only absolute folders count: a relative one would find a program in the opened repository. */
export function searchPath(): string[] {
  const barred = vscode.workspace.isTrusted ? [] : roots();
  // pipx and uv install there, and an editor that is started from a dock often lacks it on PATH.
  return [...(process.env["PATH"] ?? "").split(delimiter), join(homedir(), ".local/bin")]
    .filter(isAbsolute)
    .filter((folder) => !barred.some((root) => `${folder}${sep}`.startsWith(`${root}${sep}`)));
}

/** In Restricted Mode, VS Code leaves out the workspace's value of the setting. */
export function configuredServer(): string {
  return vscode.workspace.getConfiguration().get<string>(SERVER_PATH, "").trim();
}

export function findServer(): string | undefined {
  const configured = configuredServer().replace(/^~(?=[/\\])/, homedir);
  if (!configured) {
    return findIn([...projectPrograms(), ...searchPath()], "deburr");
  }
  const bases = vscode.workspace.isTrusted ? roots() : [];
  const files = isAbsolute(configured) ? [configured] : bases.map((to) => resolve(to, configured));
  return files.map(programAt).find(Boolean) ?? findIn(searchPath(), configured);
}
