import type { HandBackOrigin } from './reader';

/** Tells what is in the files that `agents.ts` finds for one agent. It writes nothing. */
export interface Finder {
  /** The sessions in a file, from a bounded part of it. The answer is kept until the file changes. */
  describe(path: string): Promise<Description[]>;
  /** For a log that only grows, and so can be kept byte for byte. */
  sideFiles?: SideFiles;
}

/** The other files that a log's reader opens, such as its subagents'. */
export interface SideFiles {
  /** What names one in the log, as its first group. */
  pattern?: RegExp;
  /** The same in its file's name. */
  inName?: RegExp;
  /** Each by the name under which the reader will find it from the log's folder: its path, or its whole content. */
  find(log: string, named: string[]): Promise<Map<string, string | Buffer>>;
}

export const NO_SIDE_FILES: SideFiles = { find: () => Promise.resolve(new Map()) };

export interface Description extends Partial<FileState> {
  /** The id that its reader gives it. */
  id: string;
  title: string | undefined;
  workspace: string | undefined;
  branch?: string;
  isMidTurn?: boolean;
  origin?: HandBackOrigin;
}

/** A description gives its own where a file holds several sessions. */
export interface FileState {
  /** Tells one state from another. */
  stamp: string;
  updatedAt: number;
  bytes: number;
}

export interface FoundSession extends FileState {
  agent: string;
  id: string;
  path: string;
  title: string;
  workspace?: string;
  /** Git's, where the agent notes it. */
  branch?: string;
  /** Its file ends on something that the agent has yet to answer. */
  isMidTurn?: boolean;
  origin?: HandBackOrigin;
}
