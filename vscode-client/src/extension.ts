import * as vscode from "vscode";
import { problemsNote } from "./counts";
import { answerQuestions } from "./dialogs";
import { chooseLoop, describeGoal, scheduleLoop } from "./goals";
import { SERVER_PATH } from "./locate";
import { askForKey, MODEL_SETTINGS } from "./model";
import { Previews } from "./previews";
import { chooseToReopen, queueView } from "./queue";
import { showReport } from "./report";
import { runsView } from "./runs";
import { Server } from "./server";
import { Sheets } from "./sheets";
import { whenThereIsCode } from "./sources";
import { statusItem } from "./status";
import { watchTyping } from "./typing";

// The server's commands that its actions and lenses name, with all their arguments.
const PASSED_ON = "fixCluster fixFinding removeFiles explain wontfix ignoreHere".split(" ");

let running: Server | undefined;

/** A view's title bar passes its focused row, which must not reach the server. */
function isGoal(given: unknown): given is object {
  return typeof given === "object" && given !== null && !("target" in given);
}

function commands(context: vscode.ExtensionContext, server: Server, log: vscode.OutputChannel) {
  const here = () => server.current?.uri;
  const forRun = (command: string) => (run?: unknown, folder?: unknown) =>
    server.run(command, ...(typeof run === "string" ? [run, folder ?? here()] : [null, here()]));
  const table: Record<string, (...given: unknown[]) => unknown> = {
    runGoal: (goal) => server.run("deburr.runGoal", { folder: here(), ...(isGoal(goal) && goal) }),
    describeGoal: (within) => describeGoal(server, within),
    cleanThis: (within) => describeGoal(server, within),
    cancelGoal: () => server.run("deburr.cancelGoal"),
    undoGoal: forRun("deburr.undoGoal"),
    showRun: forRun("deburr.showRun"),
    showSummary: forRun("deburr.showSummary"),
    showQuestions: (uri) => server.run("deburr.showQuestions", typeof uri === "string" ? uri : here()),
    chooseToReopen: () => chooseToReopen(server),
    resumeLoops: () => server.run("deburr.resumeLoops", here()),
    scheduleLoop: () => scheduleLoop(server),
    chooseLoop: () => chooseLoop(server),
    reviewFile: () =>
      server.run("deburr.reviewFile", vscode.window.activeTextEditor?.document.uri.toString() ?? ""),
    trust: () => server.run("deburr.trust", here()),
    forgetAnswers: () => server.run("deburr.forgetAnswers", here()),
    showReport: () => showReport(server),
    setKey: () => askForKey(context.secrets),
    installServer: () => server.install(),
    restartServer: () => server.restart(),
    showLog: () => log.show(),
  };
  for (const name of PASSED_ON) {
    table[name] = (...given) => server.run(`deburr.${name}`, ...given);
  }
  return Object.entries(table).map(([name, act]) =>
    vscode.commands.registerCommand(`deburr.${name}`, act),
  );
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("deburr", { log: true });
  const previews = new Previews();
  const media = vscode.Uri.joinPath(context.extensionUri, "media");
  const sheets = new Sheets(media, (command, ...given) => server.run(command, ...given));
  const server: Server = new Server(context, log, (client) => answerQuestions(client, previews, sheets));
  running = server;
  const restart = () => server.isWanted && server.restart();
  context.subscriptions.push(
    log,
    watchTyping(),
    ...previews.register(),
    ...commands(context, server, log),
    ...statusItem(server),
    ...problemsNote(server),
    ...queueView(server),
    ...runsView(server),
    context.secrets.onDidChange(restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if ([SERVER_PATH, MODEL_SETTINGS].some((name) => change.affectsConfiguration(name))) {
        await server.restart();
      } else if (change.affectsConfiguration("deburr")) {
        await server.sendPreferences();
      }
    }),
    whenThereIsCode(context.extension, () => server.isWanted || void server.restart()),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
