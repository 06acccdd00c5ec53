// A tab that opens takes focus, and would swallow the keystrokes of someone who is typing.
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";

const PAUSE_MILLISECONDS = 2000;

let lastTyped = 0;

export function watchTyping(): vscode.Disposable {
  return vscode.workspace.onDidChangeTextDocument(({ document }) => {
    lastTyped = document.isDirty ? Date.now() : lastTyped;
  });
}

export async function pauseInTyping(): Promise<void> {
  while (Date.now() < lastTyped + PAUSE_MILLISECONDS) {
    await setTimeout(PAUSE_MILLISECONDS / 10);
  }
}
