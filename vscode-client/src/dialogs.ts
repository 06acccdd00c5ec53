// Answers what the server asks of the user.
import * as vscode from "vscode";
import {
  type LanguageClient,
  MessageType,
  ShowMessageNotification,
  ShowMessageRequest,
  State,
} from "vscode-languageclient/node";
import type { Previews } from "./previews";
import type { Changes } from "./protocol";

const BUTTONS = [
  // The server's message suggests a variable, but here the key goes in secret storage.
  { about: /ANTHROPIC_API_KEY/, title: "Set API key", command: "deburr.setKey" },
  // How a goal's condition was parsed. Without a button, a notification is cut to one line.
  { about: /^deburr: goal: /, title: "Cancel goal", command: "deburr.cancelGoal" },
];

async function notify(type: MessageType, message: string, ...titles: string[]) {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  const show = [showErrorMessage, showWarningMessage][type - 1] ?? showInformationMessage;
  const buttons = BUTTONS.filter(({ about }) => about.test(message));
  const chosen = await show(message, ...titles, ...buttons.map(({ title }) => title));
  const pressed = buttons.find(({ title }) => title === chosen);
  if (pressed) {
    await vscode.commands.executeCommand(pressed.command);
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

export function answerQuestions(client: LanguageClient, previews: Previews): void {
  client.onDidChangeState(({ newState }) => {
    if (newState === State.Stopped) {
      previews.discardAll();
    }
  });
  client.onRequest("deburr/showChanges", async (changes: Changes) => {
    return (await previews.show(changes)) ? "apply" : null;
  });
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
