// What a command's handler is given.
import { existsSync, realpathSync } from 'node:fs';
import { relative, sep } from 'node:path';
import type { Agent, AgentDirectory, Folder } from '../../agents/agent';
import type { Surroundings } from '../../formats/reader';
import { CoppiceError } from '../../tree/errors';
import type { ArmedRewind, RewindGate } from '../../tree/rewind';
import type { PlannedChange } from '../files/plan/types';
import type { ReadOptions } from '../../ingest/import/incoming';
import { sameFolder } from '../../sessions/listing';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import type { Runs, RunUpdate } from '../runs/runs';
import type { Copies } from '../copies/copies';
import type { CurrentSession } from '../../editor/window/current-session';
import type { Whereabouts } from '../../editor/window/place';
import type { Position } from '../../editor/window/position';
import type { WindowState } from '../../editor/window/window-state';

/** What the editor, or the command line, knows and the core does not. */
export interface Host {
  /** The folder that is open. */
  workspace: string | null;
  isTrusted(): boolean;
  surroundings(): Surroundings;
  agents: AgentDirectory;
  /** What a large sync runs on a thread of its own. */
  syncScript?: string;
  /** Without it, files change only on a command of their own. */
  files?: FileDialogs;
}

export type FilePolicy = 'ask' | 'always' | 'never';

export interface FileDialogs {
  policy(): FilePolicy;
  isUnsaved(absolutePath: string): Promise<boolean>;
  /** Undefined when the user backs out. */
  ask(question: {
    plan: PlannedChange[];
    when: string;
    otherBranch?: string;
  }): Promise<'bring' | 'overwrite' | 'leave' | undefined>;
}

/** Who asks. The palette says nothing, and acts at Current. */
export interface Origin {
  at?: Whereabouts;
  /** What a view was showing as Current. The command is refused if that has changed since. */
  shown?: { sessionId: string | null; turnId: string | null };
  /** An agent that only this request can reach, such as the model in a chat's picker. */
  agent?: (session: Session | undefined) => Promise<Agent>;
  onUpdate?: (update: RunUpdate) => void;
  /** Progress and Cancel, for a command that takes long. */
  reading?: ReadOptions;
}

export interface Scope {
  host: Host;
  store: SessionStore;
  state: WindowState;
  current: CurrentSession;
  runs: Runs;
  copies: Copies;
  gate: RewindGate;
  origin: Origin;
  here: Position;
  /** The rewind that was waiting when this command came. */
  armed: ArmedRewind | undefined;
}

/** The folder that an agent works in for a session, or for a new one. */
export function folderFor(host: Host, session: Session | undefined): Folder | undefined {
  const own = session?.header.workspace ?? null;
  const isOwn = session?.isInSampleFolder || isBelow(own, host.workspace);
  const root = isOwn ? own : host.workspace;
  if (root === null) return undefined;
  if (!host.isTrusted()) return { root, standing: 'untrusted' };
  return { root, standing: !session || isOwn || sameFolder(own, root) ? 'own' : 'other' };
}

/** A session begun in a subfolder belongs to the workspace too. Links are followed, since a journal may name any path. */
function isBelow(path: string | null, folder: string | null): boolean {
  if (path === null || folder === null || !existsSync(path) || !existsSync(folder)) return false;
  const parts = relative(realpathSync(folder), realpathSync(path)).split(sep);
  return !['', '..'].includes(parts[0] ?? '') && !parts.some((part) => /^\.git$|:/i.test(part));
}

/** For an argument that the editor asks for, and that any other caller has to give. */
export function required<T>(argument: T | undefined, name: string): T {
  if (argument === undefined) throw new CoppiceError(`This command needs ${name}.`);
  return argument;
}
