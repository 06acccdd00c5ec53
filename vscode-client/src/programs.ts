// How programs are named and started on each system.
import { accessSync, constants, statSync } from "node:fs";
import { join } from "node:path";

export const WINDOWS = process.platform === "win32";

const SUFFIXES = [".exe", ".cmd", ".bat"];

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The program at this path. On Windows its suffix may be left out. */
export function programAt(path: string): string | undefined {
  const isComplete = !WINDOWS || SUFFIXES.some((suffix) => path.toLowerCase().endsWith(suffix));
  return (isComplete ? [path] : SUFFIXES.map((suffix) => path + suffix)).find(isExecutable);
}

export function findIn(folders: string[], name: string): string | undefined {
  return folders.map((folder) => programAt(join(folder, name))).find(Boolean);
}

/** Node runs a batch file only through a shell, which gets `args` unquoted: pass only plain words. */
export function launch(program: string, args: string[]) {
  const shell = WINDOWS && /\.(cmd|bat)$/i.test(program);
  return { command: shell ? `"${program}"` : program, args, options: { shell } };
}
