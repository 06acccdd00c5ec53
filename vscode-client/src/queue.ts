// The side view of the queue, by cluster.
import * as vscode from "vscode";
import type { Cluster, Finding } from "./protocol";
import type { Server } from "./server";
import { type Row, sideView } from "./tree";

const FIXERS = {
  mechanical: { icon: "wrench", words: "no model" },
  model: { icon: "sparkle", words: "with Claude" },
  manual: { icon: "person", words: "for you" },
};

function findingRow(folder: string, finding: Finding): Row {
  const { line, character } = finding.position;
  const selection = new vscode.Range(line, character, line, character);
  const facts = `T${finding.tier} · impact ${finding.impact.toFixed(2)} · ${finding.message}`;
  return {
    id: `${folder} ${finding.id}`,
    label: finding.symbol || finding.detector,
    description: `${finding.file}:${line + 1}`,
    tooltip: finding.blocked ? `${facts}\nA goal gave up: ${finding.blocked}` : facts,
    iconPath: finding.blocked ? new vscode.ThemeIcon("circle-slash") : undefined,
    contextValue: `finding ${finding.fix}`,
    command: {
      title: "Open",
      command: "vscode.open",
      arguments: [vscode.Uri.parse(finding.uri), { selection }],
    },
    folder,
    target: finding.id,
  };
}

function clusterRow(folder: string, cluster: Cluster, place: number): Row {
  const { icon, words } = FIXERS[cluster.fix];
  return {
    id: `${folder} ${cluster.name}`,
    label: cluster.title.replace(/ in \.\/$/, ""),
    description: `T${cluster.tier} · ${cluster.size} to fix · ${words}`,
    iconPath: new vscode.ThemeIcon(icon),
    contextValue: `cluster ${cluster.fix}`,
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    children: cluster.findings.map((finding) => findingRow(folder, finding)),
    folder,
    target: cluster.name,
    place,
  };
}

export function queueView(server: Server): vscode.Disposable[] {
  const list = async (folder: string) => {
    const clusters = (await server.run<Cluster[]>("deburr.queue", folder)) ?? [];
    return clusters.map((cluster, index) => clusterRow(folder, cluster, index + 1));
  };
  const move = (row: Row, to: number) =>
    server.run("deburr.reorder", row.target, Math.max(to, 1), row.folder);
  const commands: Record<string, (row: Row) => unknown> = {
    fix: (row) => server.run(`deburr.fix${row.place ? "Cluster" : "Finding"}`, row.target, row.folder),
    wontfix: (row) => server.run("deburr.wontfix", row.target, null, row.folder),
    moveToTop: (row) => move(row, 1),
    moveUp: (row) => move(row, (row.place ?? 0) - 1),
    moveDown: (row) => move(row, (row.place ?? 0) + 1),
  };
  return [
    ...sideView("deburr.queue", server, list),
    ...Object.entries(commands).map(([name, act]) =>
      vscode.commands.registerCommand(`deburr.row.${name}`, act),
    ),
  ];
}
