// All that passes between the extension host and the graph's page. The page imports only types.
// It gets every turn's place in the tree once, then changes; cards and bodies it asks for.
import * as z from 'zod';

export type TurnKind = 'prompt' | 'retry' | 'compaction' | 'branch_summary' | 'preamble';

/** `parent` is the index of an earlier row, or -1. `number` is 0 for an unnumbered node. */
export type Row = [id: string, parent: number, kind: TurnKind, number: number];

export interface Card {
  id: string;
  prompt: string;
  reply: string;
  time: number;
  model?: string;
  status?: 'interrupted' | 'failed';
  tools: number;
  files: number;
}

/** A way into a fork of this session, or back to its source, at the turn where they part. */
export interface Door {
  kind: 'fork' | 'source';
  sessionId: string;
  title: string;
  turnId: string | null;
}

export type Access =
  | { type: 'writable' }
  | { type: 'held'; holder: string }
  | { type: 'followed' }
  | { type: 'read-only'; reason: string };

export interface SessionState {
  id: string;
  title: string;
  /** The turn that the leaf is in, and the entry that it is on. */
  leafId: string | null;
  leafEntryId: string | null;
  /** The turn whose reply is streaming. */
  liveId: string | null;
  access: Access;
  isSample: boolean;
  warnings: string[];
  labels: [turnId: string, label: string][];
  doors: Door[];
  /** A rewind that waits to be confirmed. */
  armed: { turnId: string | null; message: string; token: string } | null;
  canUndo: boolean;
  canRedo: boolean;
}

/** Text as far as it is sent; `more` counts the characters left out. */
export interface Excerpt {
  text: string;
  more: number;
}

export interface Attached {
  name: string;
  mime: string;
  blob: string;
}

export interface Said extends Excerpt {
  entryId: string;
  attachments: Attached[];
}

export interface Call {
  name: string;
  input: Excerpt;
  result?: Said & { isError: boolean };
  subagent: { role: string; text: string }[];
}

export type Step =
  | ({ type: 'prompt' | 'reply' | 'note' } & Said)
  | ({ type: 'reasoning' | 'error' } & Excerpt)
  | ({ type: 'call' } & Call);

export interface ChangedFile {
  path: string;
  /** False for another agent's edits, whose content was not recorded. */
  hasDiff: boolean;
}

export interface TurnDetail {
  steps: Step[];
  files: ChangedFile[];
}

export interface Hit {
  turnId: string;
  snippet: string;
}

export interface ContextPage {
  model?: { name: string; window: number };
  tokens: number;
  total: number;
  messages: (Excerpt & { role: string; tokens: number })[];
}

export interface Outcome {
  message: string;
  failed: boolean;
  /** Names of what may be done next; `accept` answers with an index. */
  offers: string[];
}

const id = z.string().min(1).max(128);
const path = z.string().min(1).max(4096);

const question = z.discriminatedUnion('type', [
  z.object({ type: z.literal('cards'), turnIds: z.array(id).max(2000) }),
  z.object({ type: z.literal('turn'), turnId: id }),
  z.object({ type: z.literal('image'), blob: z.string().regex(/^[0-9a-f]{64}$/) }),
  z.object({ type: z.literal('search'), query: z.string().min(1).max(1000) }),
  z.object({ type: z.literal('files'), left: id, right: id }),
  z.object({ type: z.literal('context'), turnId: id, from: z.int().nonnegative() }),
]);

export interface Answers {
  cards: Card[];
  turn: TurnDetail;
  /** Base64. */
  image: string;
  search: { hits: Hit[]; isCut: boolean };
  files: ChangedFile[];
  context: ContextPage;
}

const intent = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['branch', 'fork', 'rewind', 'edit', 'retry', 'label']), turnId: id }),
  z.object({ type: z.enum(['disarm', 'undo', 'redo', 'name', 'export', 'takeOver']) }),
  z.object({ type: z.enum(['new', 'resume', 'sample', 'chat']) }),
  z.object({ type: z.literal('confirm'), token: id }),
  z.object({ type: z.literal('enter'), sessionId: id }),
  z.object({ type: z.literal('handBack'), turnId: id, agent: z.enum(['claude-code', 'codex', 'pi']) }),
  z.object({ type: z.literal('diff'), turnId: id, path }),
  z.object({ type: z.literal('diffBetween'), left: id, right: id, path }),
  z.object({ type: z.literal('openText'), entryId: id }),
  z.object({ type: z.literal('accept'), offer: z.int().nonnegative() }),
]);

export const viewMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('ask'), serial: z.int(), sessionId: id, question }),
  /** Carries what the view was showing, so that an action on a stale view is refused. */
  z.object({ type: z.literal('act'), sessionId: id.nullable(), leafEntryId: id.nullable(), intent }),
]);

export type Question = z.infer<typeof question>;
export type Intent = z.infer<typeof intent>;
export type ViewMessage = z.infer<typeof viewMessage>;
export type Act = Extract<ViewMessage, { type: 'act' }>;

export interface Delta {
  session: SessionState;
  /** Turns that the view does not have yet, parents first. */
  rows: Row[];
  cards: Card[];
  /** Turns that it has, and that have grown. */
  stale: string[];
}

/** A turn that a search of all sessions led to. */
export interface Found {
  turnId: string;
  query: string;
}

export type HostMessage =
  | { type: 'empty' }
  | ({ type: 'open' | 'update' } & Delta)
  | { type: 'live'; text: string }
  | { type: 'reveal'; found?: Found }
  | { type: 'outcome'; outcome: Outcome }
  | { type: 'answer'; serial: number; value: Answers[keyof Answers] }
  | { type: 'refusal'; serial: number; message: string };

/** What crosses to the page. Rows sent `ahead` belong to the next message. */
export type Parcel = HostMessage | { type: 'ahead'; rows: Row[] };
