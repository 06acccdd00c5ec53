// What the server says beyond the Language Server Protocol: see docs/protocol.md.

export type Fix = "mechanical" | "model" | "manual";
export type Fixer = "deburr" | "a goal" | "Claude" | "your answer" | "you";

export interface FolderStatus {
  uri: string;
  name: string;
  score: { lenient: number; strict: number } | null;
  findings: number | null;
  bugs: number;
  hints: number;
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
  fixer: Fixer;
  blocked: string;
  /** The reason, for a finding that was set aside. */
  declined?: string;
  uri: string;
  position: { line: number; character: number };
}

export interface Cluster {
  name: string;
  title: string;
  tier: number;
  fix: Fix;
  fixer: Fixer;
  bug: boolean;
  position: number;
  size: number;
  findings: Finding[];
}

export interface Run {
  id: string;
  started: string;
  condition: string;
  state: string;
  reason: string;
  fixes: number;
  files: string[];
  undoable: boolean;
  undone: boolean;
  partly_undone: boolean;
}

export interface Loop {
  id: string;
  when: string;
  scope: string;
  running: boolean;
  due: string;
}

export interface Changes {
  title: string;
  files: { path: string; uri: string; before: string; after: string }[];
  ask: boolean;
}

/** Only `media/sheet.js` reads the sheet itself. */
export interface ShownSheet {
  name: string;
  sheet: unknown;
  reveal: boolean;
}

/** What `media/sheet.js` sends. */
export interface SheetMessage {
  ready?: boolean;
  place?: { uri: string; line: number };
  button?: { command: string; arguments: unknown[] };
}
