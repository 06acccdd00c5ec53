// What the server says beyond the Language Server Protocol: see docs/protocol.md.

export type Fix = "mechanical" | "model" | "manual";

export interface FolderStatus {
  uri: string;
  name: string;
  score: { lenient: number; strict: number } | null;
  findings: number | null;
  withheld: number;
  activity: string;
  fault: string;
  revision: number;
}

export interface Finding {
  id: string;
  detector: string;
  tier: number;
  impact: number;
  file: string;
  symbol: string;
  message: string;
  fix: Fix;
  blocked: string;
  uri: string;
  position: { line: number; character: number };
}

export interface Cluster {
  name: string;
  title: string;
  tier: number;
  fix: Fix;
  size: number;
  findings: Finding[];
}

export interface Run {
  id: string;
  started: string;
  condition: string;
  state: string;
  reason: string;
  resolved: number;
  undoable: boolean;
}

export interface Loop {
  id: string;
  when: string;
  condition: string;
  running: boolean;
  due: string;
}

export interface Changes {
  title: string;
  files: { path: string; uri: string; before: string; after: string }[];
  ask: boolean;
}
