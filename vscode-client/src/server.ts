// Starts and restarts the server. The rest of the extension calls it through this module.
import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { createClient, preferences } from "./client";
import { Installer } from "./install";
import { configuredServer, findServer, SERVER_PATH } from "./locate";
import { execute } from "./progress";
import type { FolderStatus } from "./protocol";

export class Server {
  /** Undefined while the server is not running. */
  folders: FolderStatus[] | undefined;
  /** False in a window that has no code, until a command is run there. */
  isWanted = false;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;
  private readonly installer: Installer;
  private client: LanguageClient | undefined;
  private starting = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly prepare: (client: LanguageClient) => void,
  ) {
    this.installer = new Installer(context, log);
  }

  restart(): Promise<void> {
    this.isWanted = true;
    this.starting = this.starting.then(() => this.start()).catch((error) => this.log.error(error));
    return this.starting;
  }

  async stop(): Promise<void> {
    const stopping = this.client;
    this.client = undefined;
    this.show(undefined);
    await stopping?.dispose().catch((error) => this.log.warn(String(error)));
  }

  async install(): Promise<void> {
    if (await this.installer.install()) {
      await this.restart();
    }
  }

  /** Undefined if it failed. The user has then been told why. */
  async run<Answer>(command: string, ...given: unknown[]): Promise<Answer | undefined> {
    await this.starting;
    if (!this.client?.isRunning()) {
      await this.restart();
    }
    const answer = this.client && (await execute(this.client, command, given));
    const failed = typeof answer === "object" && answer !== null && "error" in answer;
    return failed ? undefined : (answer as Answer | undefined);
  }

  async sendPreferences(): Promise<void> {
    const settings = { deburr: preferences() };
    await this.client?.sendNotification("workspace/didChangeConfiguration", { settings });
  }

  /** The folder of the file being edited, or else the first. */
  get current(): FolderStatus | undefined {
    const file = vscode.window.activeTextEditor?.document.uri.fsPath ?? "";
    const around = this.folders?.filter(({ uri }) => {
      const root = vscode.Uri.parse(uri).fsPath;
      return file.startsWith(root) && /[/\\]/.test(file.charAt(root.length));
    });
    return around?.toSorted((a, b) => b.uri.length - a.uri.length)[0] ?? this.folders?.[0];
  }

  private show(folders: FolderStatus[] | undefined): void {
    this.folders = folders;
    const busy = folders?.some((folder) => folder.activity);
    const clean = folders?.length && folders.every((folder) => folder.findings === 0);
    for (const [name, value] of Object.entries({ running: folders, busy, clean })) {
      void vscode.commands.executeCommand("setContext", `deburr.${name}`, Boolean(value));
    }
    this.changes.fire();
  }

  private async start(): Promise<void> {
    await this.stop();
    const command = findServer() ?? (configuredServer() ? undefined : this.installer.installed());
    if (!command) {
      void this.offerRemedy();
      return;
    }
    this.log.info(`starting ${command}`);
    // The client starts a server that has crashed again, unless it does so five times in a row.
    const client = (this.client = await createClient(this.context, command, this.log));
    client.onNotification("deburr/status", ({ folders }) => this.show(folders));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) {
        this.show(undefined);
      }
    });
    this.prepare(client);
    await client.start();
  }

  private async offerRemedy(): Promise<void> {
    const configured = configuredServer();
    const choice = await (configured
      ? vscode.window.showErrorMessage(`${SERVER_PATH} does not point to an executable.`, "Open settings")
      : vscode.window.showErrorMessage(
          "deburr needs its server. Install it with pip, into this extension's own storage?",
          "Install",
          "Open settings",
        ));
    if (choice === "Install") {
      await this.install();
    } else if (choice) {
      await vscode.commands.executeCommand("workbench.action.openSettings", SERVER_PATH);
    } else {
      const remedy = configured ? `correct the setting ${SERVER_PATH}` : 'run "deburr: Install server"';
      await vscode.window.showInformationMessage(`deburr is off until you ${remedy}.`, "OK");
    }
  }
}
