// VS Code hides a server's progress, and its Cancel button, in the status bar.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  type LanguageClient,
  WorkDoneProgress,
  WorkDoneProgressCancelNotification,
} from "vscode-languageclient/node";

/** Runs a command of the server, and shows any progress that it reports as a notification. */
export async function execute(
  client: LanguageClient,
  command: string,
  given: unknown[],
): Promise<unknown> {
  const token = randomUUID();
  let report: ((message?: string) => void) | undefined;
  let end: (() => void) | undefined;
  const listener = client.onProgress(WorkDoneProgress.type, token, (step) => {
    if (step.kind === "report") {
      report?.(step.message);
    } else if (step.kind === "end") {
      end?.();
    } else {
      const ended = new Promise<void>((resolve) => (end = resolve));
      const location = vscode.ProgressLocation.Notification;
      const options = { location, title: step.title, cancellable: true };
      void vscode.window.withProgress(options, (progress, cancelling) => {
        report = (message) => progress.report({ message });
        cancelling.onCancellationRequested(() =>
          client.sendNotification(WorkDoneProgressCancelNotification.type, { token }),
        );
        return ended;
      });
    }
  });
  try {
    const params = { command, arguments: given, workDoneToken: token };
    return await client.sendRequest(ExecuteCommandRequest.type, params);
  } finally {
    listener.dispose();
    end?.();
  }
}
