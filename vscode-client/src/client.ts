// The language client, with what it tells the server of VS Code.
import { homedir } from "node:os";
import { delimiter } from "node:path";
import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { projectPrograms } from "./locate";
import { modelVariables } from "./model";
import { launch } from "./programs";
import { languagesOf } from "./sources";

// The server's advice names these in place of shell commands and environment variables.
const NAMES = {
  setKey: '"deburr: Set Anthropic API key"',
  model: "the setting deburr.model.name",
  smallModel: "the setting deburr.model.smallName",
  baseUrl: "the setting deburr.model.baseUrl",
  trust: `"deburr: Trust this project's commands"`,
  forget: '"deburr: Ask again about Claude and tests"',
  undo: '"deburr: Undo last goal"',
  summary: '"deburr: Review changes of last goal"',
  reopen: '"deburr: Reopen a finding"',
  resumeLoops: '"deburr: Resume paused loops"',
  log: '"deburr: Show log"',
};

class Client extends LanguageClient {
  /** The extension registers the commands itself, so that they outlive the server. */
  override registerFeature(feature: Parameters<LanguageClient["registerFeature"]>[0]): void {
    const method = "registrationType" in feature && feature.registrationType.method;
    if (method !== ExecuteCommandRequest.method) {
      super.registerFeature(feature);
    }
  }
}

export function preferences(): { codeLens: unknown; maxUnopened: unknown } {
  const settings = vscode.workspace.getConfiguration("deburr");
  return { codeLens: settings.get("codeLens"), maxUnopened: settings.get("maxUnopened") };
}

function documents(extension: vscode.Extension<unknown>): LanguageClientOptions["documentSelector"] {
  const languages = languagesOf(extension);
  // A file of any kind may have findings, such as a manifest or a leftover log.
  return [{ scheme: "file" }, ...languages.map((language) => ({ scheme: "untitled", language }))];
}

export async function createClient(
  context: vscode.ExtensionContext,
  command: string,
  log: vscode.LogOutputChannel,
): Promise<LanguageClient> {
  const env = { ...process.env, ...(await modelVariables(context.secrets)) };
  if (vscode.workspace.workspaceFolders?.length === 1) {
    // A check such as `pytest` is then the project's own, as in its terminal.
    const name = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
    env[name] = [...projectPrograms(), env[name]].join(delimiter);
  }
  const started = launch(command, ["server"]);
  const executable = { ...started, options: { ...started.options, env, cwd: homedir() } };
  return new Client("deburr", "deburr", executable, {
    documentSelector: documents(context.extension),
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    initializationOptions: () => ({
      ...preferences(),
      restricted: !vscode.workspace.isTrusted,
      announceStatus: true,
      dialogs: true,
      sheets: true,
      watchesDisk: true,
      names: NAMES,
    }),
    middleware: {
      window: {
        async showDocument(params, token, next) {
          if (!params.uri.endsWith(".md")) {
            return (await next(params, token)) as { success: boolean };
          }
          const page = vscode.Uri.parse(params.uri);
          await vscode.commands.executeCommand("markdown.showPreviewToSide", page);
          return { success: true };
        },
      },
    },
  });
}
