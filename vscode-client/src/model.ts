// The model's settings. They are the user's own: their scope keeps a workspace from setting them.
import * as vscode from "vscode";

export const MODEL_SETTINGS = "deburr.model";

const KEY = "anthropic-api-key";

/** What the server gets in its environment. What is not set here is inherited. */
export async function modelVariables(secrets: vscode.SecretStorage): Promise<NodeJS.ProcessEnv> {
  const settings = vscode.workspace.getConfiguration(MODEL_SETTINGS);
  const variables = {
    ANTHROPIC_API_KEY: vscode.workspace.isTrusted ? await secrets.get(KEY) : undefined,
    ANTHROPIC_BASE_URL: settings.get<string>("baseUrl"),
    DEBURR_MODEL: settings.get<string>("name"),
    DEBURR_SMALL_MODEL: settings.get<string>("smallName"),
  };
  return Object.fromEntries(Object.entries(variables).filter(([, value]) => value));
}

export async function askForKey(secrets: vscode.SecretStorage): Promise<void> {
  const key = await vscode.window.showInputBox({
    title: "Anthropic API key",
    prompt: "It is kept in VS Code's secret storage. Leave it empty to remove the stored key.",
    password: true,
    ignoreFocusOut: true,
  });
  if (key !== undefined) {
    await (key.trim() ? secrets.store(KEY, key.trim()) : secrets.delete(KEY));
    void vscode.window.showInformationMessage(
      `deburr: the key was ${key.trim() ? "stored" : "removed"}.`,
    );
  }
}
