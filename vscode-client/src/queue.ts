// The side view of the queue, by cluster.
import * as vscode from "vscode";
import type { Cluster, Finding, Fixer } from "./protocol";
import type { Server } from "./server";
import { type Row, rowCommand, sideView } from "./tree";

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const BUG = new vscode.ThemeIcon("bug", new vscode.ThemeColor("list.errorForeground"));
const FIXERS: Record<Fixer, { icon: string; short: string; long: string }> = {
  deburr: { icon: "wrench", short: "auto", long: "deburr can fix it, with no model." },
  "a goal": { icon: "play", short: "goal", long: "A goal can fix it, with no model." },
  Claude: { icon: "sparkle", short: "Claude", long: "Claude can fix it." },
  "your answer": { icon: "question", short: "ask", long: "Answer a question, and deburr fixes it." },
  you: { icon: "person", short: "you", long: "It needs your judgment." },
};

/** The file's name comes first, since a narrow view cuts off the rest. */
function findingRow(folder: string, finding: Finding, group = ""): Row {
  const { line, character } = finding.position;
  const selection = new vscode.Range(line, character, line, character);
  const isAside = Boolean(finding.declined || finding.blocked);
  return {
    id: `${folder} ${group} ${finding.id}`,
    label: finding.symbol || finding.detector,
    description: `${finding.file.split("/").at(-1)}:${line + 1}`,
    tooltip: [
      finding.message,
      `${finding.file}:${line + 1} · ${finding.detector} · T${finding.tier} · impact ${finding.impact.toFixed(2)}`,
      finding.declined ? `Declined: ${finding.declined}` : FIXERS[finding.fixer].long,
      finding.blocked && `A goal gave up: ${finding.blocked}`,
    ]
      .filter(Boolean)
      .join("\n"),
    iconPath: finding.blocked ? new vscode.ThemeIcon("circle-slash") : undefined,
    contextValue: isAside ? "aside" : `finding ${finding.fix}`,
    command: {
      title: "Open",
      command: "vscode.open",
      arguments: [vscode.Uri.parse(finding.uri), { selection }],
    },
    folder,
    target: finding.id,
  };
}

function clusterRow(folder: string, cluster: Cluster): Row {
  const { icon, short, long } = FIXERS[cluster.fixer];
  const [, kind = cluster.title, place = ""] = /^(.*?)(?: in |:)(.*)$/.exec(cluster.title) ?? [];
  return {
    id: `${folder} ${cluster.name}`,
    label: `${cluster.size} ${kind}`,
    description: [short, place.split("/").findLast((step) => step && step !== ".")]
      .filter(Boolean)
      .join(" · "),
    tooltip: `${cluster.title}\nT${cluster.tier}${cluster.bug ? ", a probable bug" : ""}. ${long}`,
    iconPath: cluster.bug ? BUG : new vscode.ThemeIcon(icon),
    contextValue: `cluster ${cluster.fix}${cluster.bug ? " bug" : ""}`,
    collapsibleState: Collapsed,
    children: cluster.findings.map((finding) => findingRow(folder, finding)),
    folder,
    target: cluster.name,
    place: cluster.position,
  };
}

function questionsRow(folder: string, clusters: Cluster[]): Row[] {
  const asked = clusters
    .flatMap(({ findings }) => findings)
    .filter(({ fixer, blocked }) => fixer === "your answer" && !blocked);
  const row = {
    label: "Answer questions…",
    description: `${asked.length}`,
    iconPath: new vscode.ThemeIcon("question"),
    command: { title: "Answer questions", command: "deburr.showQuestions", arguments: [folder] },
    folder,
    target: "",
  };
  return asked.length ? [row] : [];
}

async function rowsOf(server: Server, folder: string): Promise<Row[]> {
  const clusters = (await server.run<Cluster[]>("deburr.queue", folder)) ?? [];
  const aside = (await server.run<Finding[]>("deburr.setAside", folder)) ?? [];
  const group = (label: string, count: number, children: Row[], collapsibleState: typeof Expanded | typeof Collapsed) =>
    count
      ? [{ id: `${folder} ${label}`, label, description: `${count}`, children, collapsibleState, folder, target: "" }]
      : [];
  const ofClusters = (label: string, some: Cluster[]) => {
    const count = some.reduce((sum, { size }) => sum + size, 0);
    const rows = some.map((cluster) => clusterRow(folder, cluster));
    rows.forEach((row, at) => (row.neighbours = [rows[at - 1]?.place, rows[at + 1]?.place]));
    return group(label, count, rows, Expanded);
  };
  const ofFindings = (label: string, some: Finding[]) =>
    group(label, some.length, some.map((finding) => findingRow(folder, finding, label)), Collapsed);
  return [
    ...ofClusters("Probable bugs", clusters.filter(({ bug }) => bug)),
    ...questionsRow(folder, clusters),
    ...ofClusters("To clean up", clusters.filter(({ bug }) => !bug)),
    ...ofFindings("Blocked", aside.filter(({ declined }) => !declined)),
    ...ofFindings("Declined", aside.filter(({ declined }) => declined)),
  ];
}

export function queueView(server: Server): vscode.Disposable[] {
  const move = (row: Row, to: number | undefined) =>
    to && server.run("deburr.reorder", row.target, to, row.folder);
  const commands: Record<string, (row: Row) => unknown> = {
    fix: (row) => server.run(`deburr.fix${row.place ? "Cluster" : "Finding"}`, row.target, row.folder),
    wontfix: (row) => server.run("deburr.wontfix", row.target, null, row.folder),
    reopen: (row) => server.run("deburr.reopen", row.target, row.folder),
    moveToTop: (row) => move(row, 1),
    moveUp: (row) => move(row, row.neighbours?.[0]),
    moveDown: (row) => move(row, row.neighbours?.[1]),
  };
  return [
    ...sideView("deburr.queue", server, (folder) => rowsOf(server, folder)),
    ...Object.entries(commands).map(([name, act]) => rowCommand(name, act)),
  ];
}

/** The queue's last groups may be a long way down. */
export async function chooseToReopen(server: Server): Promise<void> {
  const folder = server.current?.uri;
  const aside = await server.run<Finding[]>("deburr.setAside", folder);
  if (aside?.length === 0) {
    void vscode.window.showInformationMessage("deburr: no finding is declined or blocked.");
  } else if (aside) {
    const items = aside.map(({ id, message, file, declined, blocked }) => ({
      id,
      label: message,
      description: file,
      detail: declined ? `Declined: ${declined}` : `Blocked: ${blocked}`,
    }));
    const options = { title: "Reopen a finding", matchOnDescription: true };
    const chosen = await vscode.window.showQuickPick(items, options);
    if (chosen) {
      await server.run("deburr.reopen", chosen.id, folder);
    }
  }
}
