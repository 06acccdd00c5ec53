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

export function sideView(id: string, server: Server, list: Lister): vscode.Disposable[] {
  const changes = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Row>(id, {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children : topRows(server.folders ?? [], list)),
    },
  });
  let shown = "";
  const listener = server.onChange(() => {
    const now = JSON.stringify(server.folders?.map(({ uri, revision }) => [uri, revision]) ?? null);
    const waiting = server.folders?.find((folder) => folder.fault || !folder.score);
    view.message = waiting && (waiting.fault || "Scanning…");
    if (now !== shown) {
      shown = now;
      changes.fire();
    }
  });
  return [view, changes, listener];
}
