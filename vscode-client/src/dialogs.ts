// Answers what the server asks of the user.
import * as vscode from "vscode";
import {
  type LanguageClient,
  MessageType,
  ShowMessageNotification,
  ShowMessageRequest,
} from "vscode-languageclient/node";
import type { Previews } from "./previews";
import type { Changes } from "./protocol";

const SET_KEY = "Set API key";

/** The server knows only of its environment, so a message about the key gets a button here. */
async function notify(type: MessageType, message: string, ...titles: string[]) {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  const show = [showErrorMessage, showWarningMessage][type - 1] ?? showInformationMessage;
  const remedies = message.includes("ANTHROPIC_API_KEY") ? [SET_KEY] : [];
  const chosen = await show(message, ...titles, ...remedies);
  if (chosen === SET_KEY) {
    await vscode.commands.executeCommand("deburr.setKey");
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
