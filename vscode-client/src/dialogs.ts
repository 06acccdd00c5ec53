// Answers what the server asks of the user.
import * as vscode from "vscode";
import {
  type LanguageClient,
  MessageType,
  ShowMessageNotification,
  ShowMessageRequest,
  State,
} from "vscode-languageclient/node";
import { MODEL_SETTINGS } from "./model";
import type { Previews } from "./previews";
import type { Changes, ShownSheet } from "./protocol";
import type { Sheets } from "./sheets";

// Without a button, a notification is cut to one line.
const BUTTONS = [
  { about: /Set Anthropic API key/, title: "Set API key", command: ["deburr.setKey"] },
  { about: /the setting deburr\.model/, title: "Open settings", command: ["workbench.action.openSettings", MODEL_SETTINGS] },
  { about: /Trust this project's commands/, title: "Trust…", command: ["deburr.trust"] },
  { about: /Resume paused loops/, title: "Resume", command: ["deburr.resumeLoops"] },
  { about: /deburr: Show log/, title: "Show log", command: ["deburr.showLog"] },
  { about: /^deburr: (goal:|estimate) /, title: "Cancel goal", command: ["deburr.cancelGoal"] },
] as const;
const ONE_LINE = 55;

async function notify(type: MessageType, message: string, ...titles: string[]) {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  const show = [showErrorMessage, showWarningMessage][type - 1] ?? showInformationMessage;
  const buttons = BUTTONS.filter(({ about }) => about.test(message));
  const offered = [...titles, ...buttons.map(({ title }) => title)];
  const chosen = await show(message, ...(offered.length || message.length <= ONE_LINE ? offered : ["OK"]));
  const pressed = buttons.find(({ title }) => title === chosen);
  if (pressed) {
    const [command, ...given] = pressed.command;
    await vscode.commands.executeCommand(command, ...given);
  }
  return chosen;
}

/** Work waits for the answer, and a notification would slip out of sight. */
async function insist(message: string, titles: string[]): Promise<string | undefined> {
  const [heading = "", ...details] = message.split("\n");
  const options = { modal: true, detail: details.join("\n") };
  const buttons = titles.filter((title) => title !== "Cancel");
  return (await vscode.window.showWarningMessage(heading, options, ...buttons)) ?? "Cancel";
}

export function answerQuestions(client: LanguageClient, previews: Previews, sheets: Sheets): void {
  client.onDidChangeState(({ newState }) => {
    if (newState === State.Stopped) {
      previews.discardAll();
    }
  });
  client.onRequest("deburr/showChanges", async (changes: Changes) => {
    return (await previews.show(changes)) ? "apply" : null;
  });
  client.onNotification("deburr/showSheet", (shown: ShownSheet) => void sheets.show(shown));
  client.onRequest("deburr/input", async ({ prompt }: { prompt: string }) => {
    return (await vscode.window.showInputBox({ prompt, ignoreFocusOut: true })) ?? null;
  });
  client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
    void notify(type, message);
  });
  client.onRequest(ShowMessageRequest.type, async ({ type, message, actions = [] }) => {
    const titles = actions.map(({ title }) => title);
    const waits = type === MessageType.Warning;
    const title = await (waits ? insist(message, titles) : notify(type, message, ...titles));
    return title ? { title } : null;
  });
}
