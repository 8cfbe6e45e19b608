import * as z from 'zod';
import { recipe } from '../../engine/copies/recipe';
import { unsent } from '../../tree/draft';
import { place } from './place';

const chatInUse = z.object({
  /** The mark on its last response, and on the one before. */
  markId: z.string(),
  previousMarkId: z.string().optional(),
  /** Where its last request acted, and where that left it. */
  askedAt: place,
  place,
  isAnswering: z.boolean(),
  /** The editor does not bring such a chat back after a reload. */
  isRedrawn: z.boolean(),
});

/** The mode, model and effort of each. */
const byProgram = z.record(z.string(), z.record(z.string(), z.string().optional()));

const kept = z.object({
  /** The session that the window is in. The title lets the status bar show it without reading a journal. */
  current: z.object({ id: z.string(), title: z.string(), followedFile: z.string().optional() }).optional(),
  /** For `/resume last`; unlike `current`, it outlasts `/new`. */
  lastId: z.string().optional(),
  /** The agent or model last chosen, which new sessions get. */
  agentId: z.string().optional(),
  /** The same for each of the latest sessions that had a choice. */
  sessionAgents: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** What the chat's picker showed at its last prompt. */
  chatModelId: z.string().optional(),
  /** The options last chosen, which new sessions get. */
  defaultOptions: byProgram.default({}),
  /** Those of each of the latest sessions. */
  sessionOptions: z.array(z.tuple([z.string(), byProgram])).default([]),
  /** By session or attempt: the kinds of request that need no approval. Never in a journal, which anyone may write. */
  allowed: z.record(z.string(), z.array(z.string())).default({}),
  /** What was last tried in this workspace, and the checks that the user has run in it. */
  trying: z.object({ recipe, agents: z.array(z.string()), seenChecks: z.array(z.string()) }).optional(),
  /** An earlier version kept the draft here. It moves to its file when the navigator next opens. */
  unsent: unsent.optional(),
  chatInUse: chatInUse.optional(),
  /** By session: the mark of the chat that was last at its leaf. */
  markAtLeaf: z.record(z.string(), z.string()).default({}),
  /** Where the latest chats began, by the editor's id for each. */
  chatOrigins: z.array(z.tuple([z.string(), place])).default([]),
});
type Kept = z.infer<typeof kept>;

/** The shape of the editor's `Memento`. */
export interface Storage {
  get(key: string): unknown;
  update(key: string, value: unknown): unknown;
}

const KEY = 'desk';

/** An earlier version had the default options under another name. */
const upgraded = (stored: unknown): unknown =>
  typeof stored === 'object' && stored !== null && 'wishes' in stored
    ? { defaultOptions: stored.wishes, ...stored }
    : stored;

/** What a window keeps across a reload. Losing it loses no turn. */
export class WindowState {
  values: Kept;

  constructor(private storage?: Storage) {
    // This runs once, at activation, where generating a fast parser would cost more than it saves.
    const stored = kept.safeParse(upgraded(storage?.get(KEY)), { jitless: true }).data;
    this.values = stored ?? {
      sessionAgents: [],
      defaultOptions: {},
      sessionOptions: [],
      allowed: {},
      markAtLeaf: {},
      chatOrigins: [],
    };
  }

  update(change: Partial<Kept>): void {
    const isSame = (key: string): boolean =>
      JSON.stringify(change[key as keyof Kept]) === JSON.stringify(this.values[key as keyof Kept]);
    if (Object.keys(change).every(isSame)) return;
    this.values = { ...this.values, ...change };
    void this.storage?.update(KEY, this.values);
  }

  /** What happens while the window closes is not what the user last saw, so it is not kept. */
  freeze(): void {
    this.storage = undefined;
  }
}
