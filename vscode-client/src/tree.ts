// What the side views share: rows that the server lists for each folder.
import * as vscode from "vscode";
import type { FolderStatus } from "./protocol";
import type { Server } from "./server";

export interface Row extends vscode.TreeItem {
  children?: Row[];
  /** The folder's URI, and what the row's commands act on. */
  folder: string;
  target: string;
  /** Its cluster's place in the queue, from 1. */
  place?: number;
  /** The places of the rows above and below it. */
  neighbours?: (number | undefined)[];
}

type Lister = (folder: string) => Promise<Row[]>;

async function topRows(folders: FolderStatus[], list: Lister): Promise<Row[]> {
  const scanned = folders.filter((folder) => folder.score && !folder.fault);
  const rows = await Promise.all(
    scanned.map(async ({ uri, name }) => ({
      id: uri,
      label: name,
      iconPath: new vscode.ThemeIcon("root-folder"),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      children: await list(uri),
      folder: uri,
      target: "",
    })),
  );
  return folders.length > 1 ? rows : rows.flatMap((row) => row.children);
}

/** Registers a command of a row's buttons and menu. */
export function rowCommand(name: string, act: (row: Row) => unknown): vscode.Disposable {
  // VS Code passes no row if the view is drawn again at the moment of the click.
  return vscode.commands.registerCommand(`deburr.row.${name}`, (row?: Row) =>
    row ? act(row) : vscode.window.showInformationMessage("deburr: the list has just changed. Try again."),
  );
}

/**
 * From the moment it is told of a change, VS Code ignores clicks on the rows that it still shows.
 * So it is told only once the new rows are here, and only if they differ.
 */
export function sideView(id: string, server: Server, list: Lister): vscode.Disposable[] {
  const load = async () => {
    const rows = await topRows(server.folders ?? [], list);
    return { rows, text: JSON.stringify(rows) };
  };
  let shown: ReturnType<typeof load> | undefined;
  const changes = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Row>(id, {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row,
      getChildren: async (row) => (row ? row.children : (await (shown ??= load())).rows),
    },
  });
  let latest = "";
  const refresh = async (revisions: string) => {
    latest = revisions;
    // A hidden view loads its rows when it is next shown.
    const next = view.visible ? load() : undefined;
    const isSame = next && (await next).text === (await shown)?.text;
    if (revisions === latest && !isSame) {
      shown = next;
      changes.fire();
    }
  };
  const listener = server.onChange(() => {
    const revisions = JSON.stringify(server.folders?.map(({ uri, revision }) => [uri, revision]) ?? null);
    const waiting = server.folders?.find((folder) => folder.fault || !folder.score);
    view.message = waiting && (waiting.fault || "Scanning…");
    if (revisions !== latest) {
      void refresh(revisions);
    }
  });
  return [view, changes, listener];
}
