// All that passes between the extension host and the navigator's page. The page imports only types.
// It gets every turn's place in the tree once, then changes; cards and bodies it asks for.
import * as z from 'zod';
import type {
  AgentChoice,
  ApprovalRequest,
  Field,
  Option,
  Piece,
  PlanStep,
  ProgramState,
  RequestPreview,
} from '../../agents/shown';
import { type Recipe, recipe, type TRY_LIMITS } from '../../engine/copies/recipe';
import type { Fate } from '../../features/commits/fates';
import type { Verdict } from '../../tree/attempts';
import type { CallGist } from '../../tree/calls';
import { type Draft, draft, type Unsent, unsent } from '../../tree/draft';
import type { Attachment, Usage } from '../../tree/entries';
import type { Transfer } from '../../tree/transfers';
import type { Command, CommandOf } from '../commands';
import type { SlashCommand } from '../slash';

export type { Attachment, Command, CommandOf, Draft, Fate, Field, Piece };
export type { ProgramState, Recipe, Unsent, Usage, Verdict };

export type TurnKind = 'prompt' | 'retry' | 'compaction' | 'branch_summary' | 'preamble' | Transfer['kind'];

/**
 * `parent` is the index of an earlier row, or -1. `number` is 0 for an unnumbered node. A long turn comes
 * in several `parts`, each a row of the conversation. `day` is its time, if that is on another day than its parent's.
 */
export type Row = [id: string, parent: number, kind: TurnKind, number: number, parts: number, day?: number];

/** A change of the files that the turn did not make: one since the turn before, or one while it ran. */
export interface Mark extends NonNullable<CommandOf<'diff'>['mark']> {
  text: string;
  isBefore: boolean;
}

export interface GitFacts {
  branch?: string;
  /** Those that the turn made. */
  commits?: { id: string; subject: string }[];
}

export interface BisectResult {
  command: string;
  message: string;
  offers: Notice['offers'];
  /** It names a mark, and not the turn. */
  isAtMark: boolean;
}

export interface Card extends GitFacts {
  id: string;
  prompt: string;
  reply: string;
  time: number;
  duration: number;
  usage?: Usage;
  model?: string;
  status?: 'interrupted' | 'failed' | 'too-long';
  tools: number;
  files: number;
  /** Those before it. */
  marks?: Mark[];
  isAttempt?: boolean;
  isSideQuestion?: boolean;
  check?: Verdict;
  /** It grew from this step of the turn above, not from that turn's end. */
  fromStep?: number;
  /** It was copied only as far as this step. */
  lastStep?: number;
}

/** A way into a fork of this session, or back to its source, at the turn where they part. */
export interface ForkLink {
  kind: 'fork' | 'source';
  sessionId: string;
  title: string;
  turnId: string | null;
}

export type Access =
  | { type: 'writable' }
  | { type: 'held'; holder: string }
  | { type: 'followed' }
  | { type: 'deleted' }
  | { type: 'read-only'; reason: string };

/** A run of this window. */
export interface RunState {
  id: string;
  /** It is beside the user's work: an attempt or a side question, or with no agent, a bisect or the like. */
  isInCopy: boolean;
  isSideQuestion: boolean;
  takesSteers: boolean;
  agent?: string;
  turnId: string | null;
  progress?: string;
  plan?: PlanStep[];
  approvals: (ApprovalRequest & { id: string })[];
}

export interface SessionState {
  id: string;
  title: string;
  /** The turn that the leaf is in, and the entry that it is on. */
  leafId: string | null;
  leafEntryId: string | null;
  /** The leaf is at a step before its turn's end. */
  isMidTurn: boolean;
  /** The turns that are being answered, here or elsewhere. */
  liveIds: string[];
  runs: RunState[];
  /** One that `isSteering` is on its way into the running turn. */
  queue: (Draft & { id: string; isSteering: boolean })[];
  isQueuePaused: boolean;
  access: Access;
  isSample: boolean;
  isInWorktree: boolean;
  /** It began outside the folder that is open, and so can change no file. */
  isElsewhere: boolean;
  warnings: string[];
  labels: [turnId: string, label: string][];
  /** Each revert, pick and merge whose source is in this tree. */
  transfers: [turnId: string, sourceId: string][];
  /** The turns that the agent no longer sees at Current. */
  droppedIds: string[];
  forkLinks: ForkLink[];
  /** A rewind that waits to be confirmed. */
  armed: { turnId: string | null; message: string; token: string } | null;
  canUndo: boolean;
  canRedo: boolean;
  canContinue: boolean;
}

export interface Choice extends AgentChoice {
  /** Only a program has one. */
  presence?: 'ready' | 'needs an adapter' | 'not installed';
}

/** What the prompt box needs, whatever the session. */
export interface Setup {
  commands: SlashCommand[];
  agents: Choice[];
  agentId: string | undefined;
  /** Where that one is a program. */
  program?: ProgramState;
  /** Why an endpoint has no models. */
  problems: string[];
  /** The name of the editor's selection, if there is one. */
  selection: string | undefined;
  /** The title of another session whose agent is at work in this one's folder. */
  company?: string;
}

/** Text as far as it is sent; `more` counts the characters left out. */
export interface Excerpt {
  text: string;
  more: number;
}

export interface Said extends Excerpt {
  entryId: string;
  attachments: Attachment[];
}

export interface CallLine extends CallGist {
  type: 'call';
  entryId: string;
  index: number;
  resultId?: string;
  isError: boolean;
  isRefused?: boolean;
}

export type Remark = { type: 'reasoning' | 'note' } & Said;

export type TurnItem =
  | ({ type: 'prompt' | 'steer' | 'reply' | 'summary' | 'transfer' } & Said)
  | ({ type: 'error'; isUsageLimit: boolean } & Said)
  | Remark
  | CallLine
  /** Several calls in a row, with the reasoning between them. */
  | { type: 'activity'; summary: string; steps: (CallLine | Remark)[] };

export interface CallDetail {
  input: Excerpt & { language?: string };
  result?: Said;
  subagent: { role: string; text: string }[];
}

export interface ChangedFile {
  path: string;
  status?: 'added' | 'deleted' | 'modified';
  /** It was renamed from this path. */
  from?: string;
  lines?: { added: number; removed: number };
  /** Why its content is not known. */
  gap?: string;
  hasDiff: boolean;
}

export interface ChangeList {
  files: ChangedFile[];
  /** What the list may lack, or wrongly include. */
  doubts: string[];
}

export interface Part {
  steps: TurnItem[];
  /** Of the turn as far as it is shown, up to the entry `endId`. Only its last part has them. */
  changes?: ChangeList & { endId: string };
  /** The first part has those before the turn, and the last has the others. */
  marks?: Mark[];
  bisect?: BisectResult;
  check?: CheckResult;
  cut?: Cut;
}

/** Where the branch shown leaves a turn before its end, and what the turn had taken by then. */
export interface Cut extends Pick<Card, 'model' | 'usage' | 'duration' | 'time'> {
  step: number;
  steps: number;
}

export interface CheckResult {
  command: string;
  verdict: Verdict;
  ending: string;
  duration: number;
  output: string;
}

/** One attempt of a race with its follow-ups. Time, tokens and files are of all its turns, the rest of its last. */
export interface Way {
  turnIds: string[];
  agent: string;
  model?: string;
  duration: number;
  usage?: Usage;
  changes: ChangeList;
  /** Where its changes begin, if not with its last turn. */
  from?: string;
  check?: CheckResult;
  reply?: Said;
  error?: string;
}

export type TryLimits = typeof TRY_LIMITS;
export type CopyCommand =
  CommandOf<'try'> | CommandOf<'bisect'> | CommandOf<'openInWindow'> | CommandOf<'worktree'>;
/** A side question's pane ends at `turnId`. */
export type CopyPane = { type: 'form'; command: CopyCommand } | { type: 'race' | 'aside'; turnId: string };

export interface Hit {
  turnId: string;
  entryId: string;
  part: number;
  snippet: string;
}

export interface ContextPage {
  model?: { name: string; window: number };
  tokens: number;
  total: number;
  messages: (Excerpt & Pick<RequestPreview['parts'][number], 'role' | 'tokens'>)[];
}

export interface Notice {
  message: string;
  failed: boolean;
  offers: { title: string; command: Command }[];
}

const id = z.string().min(1).max(128);
const path = z.string().min(1).max(4096);
const index = z.int().nonnegative();
/** Makes a long text's excerpt include its first match. */
const around = z.string().max(1000).optional();

const sessionQuestion = z.discriminatedUnion('type', [
  z.object({ type: z.literal('cards'), turnIds: z.array(id).max(2000) }),
  /** `nextId` is what ends the turn on the branch shown, if early: the turn that follows, or one of its own steps. */
  z.object({ type: z.literal('part'), turnId: id, part: index, nextId: id.optional(), around }),
  z.object({ type: z.literal('call'), entryId: id, index, resultId: id.optional(), around }),
  z.object({ type: z.literal('prompt'), turnId: id }),
  z.object({ type: z.literal('search'), query: z.string().min(1).max(1000) }),
  /** With no `left`, it is what the turn `right` changed. */
  z.object({ type: z.literal('files'), left: id.optional(), right: id }),
  z.object({ type: z.literal('race'), turnId: id }),
  z.object({ type: z.literal('usage') }),
  z.object({ type: z.literal('sideThread'), turnId: id }),
]);

/** These have an answer with no session open, too. A `turnId` left out means Current. */
const windowQuestion = z.discriminatedUnion('type', [
  z.object({ type: z.literal('image'), blob: z.string().regex(/^[0-9a-f]{64}$/) }),
  z.object({ type: z.literal('context'), turnId: id.optional(), from: index }),
  z.object({ type: z.literal('meter'), turnId: id.optional() }),
  z.object({ type: z.literal('findFiles'), query: z.string().max(1000) }),
  z.object({ type: z.literal('findTurns'), query: z.string().max(1000) }),
  z.object({ type: z.literal('attachTurn'), sessionId: id, turnId: id.optional() }),
  z.object({ type: z.literal('fates') }),
  z.object({ type: z.literal('isFile'), path }),
  z.object({ type: z.literal('attachBytes'), name: path, mime: z.string().max(200), base64: z.string() }),
  z.object({ type: z.literal('attachFile'), path }),
  z.object({ type: z.literal('attachSelection') }),
  z.object({ type: z.literal('latest') }),
  z.object({ type: z.literal('models'), program: id }),
]);

export interface Answers {
  cards: Card[];
  part: Part;
  call: CallDetail;
  prompt: Draft;
  search: { hits: Hit[]; isCut: boolean };
  files: ChangeList;
  race: Way[];
  usage: { session?: Usage; branch?: Usage };
  /** By turn. */
  fates: [string, Fate][];
  /** A whole session has no `turnId`. */
  findTurns: { sessionId: string; turnId?: string; name: string; detail: string }[];
  attachTurn: Attachment;
  sideThread: string[];
  models: Option[];
  /** Base64. */
  image: string;
  context: ContextPage;
  /** Counting stops somewhere past the window. */
  meter: { tokens: number; window: number } | null;
  findFiles: string[];
  isFile: boolean;
  attachBytes: Attachment;
  attachFile: Attachment;
  attachSelection: Attachment;
  /** The newest session of another agent's. */
  latest: { id: string; title: string; agentName?: string } | null;
}

const opening = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), entryId: id }),
  z.object({ type: z.literal('file'), path, line: z.int().positive().optional() }),
]);

/** What the page was showing as Current, so that an action on a stale view is refused. */
const shown = z.object({ sessionId: id.nullable(), turnId: id.nullable() });

export const viewMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  /** The editor counts the page's tab as active even while the focus is in the chat, so the page has to say. */
  z.object({ type: z.literal('focused') }),
  z.object({
    type: z.literal('ask'),
    serial: z.int(),
    sessionId: id.nullable(),
    question: z.union([sessionQuestion, windowQuestion]),
  }),
  z.object({ type: z.literal('command'), shown, command: z.custom<Command>() }),
  /** What was typed in the prompt box: a prompt, or a slash command. Answered with how it was `Taken`. */
  z.object({
    type: z.literal('submit'),
    serial: z.int(),
    shown,
    draft,
    after: id.optional(),
    insteadOf: id.optional(),
    /** The prompt is to be tried several ways. */
    ways: z.object({ agents: z.array(z.string()), recipe }).optional(),
  }),
  z.object({ type: z.literal('open'), sessionId: id.nullable(), opening }),
  z.object({ type: z.literal('unsent'), unsent }),
]);

export type SessionQuestion = z.infer<typeof sessionQuestion>;
export type WindowQuestion = z.infer<typeof windowQuestion>;
export type Question = SessionQuestion | WindowQuestion;
export const isSessionQuestion = (question: Question): question is SessionQuestion =>
  sessionQuestion.options.some(({ shape }) => shape.type.value === question.type);

/** Only the host knows whose a slash command is, and an agent's own goes to it as a prompt. */
export type Taken = 'as prompt' | 'as command' | 'refused';

export type Opening = z.infer<typeof opening>;
export type ViewMessage = z.infer<typeof viewMessage>;

export interface Delta {
  session: SessionState;
  /** Turns that the view does not have yet, parents first. */
  rows: Row[];
  cards: Card[];
  /** Turns that it has, and that have grown. */
  grown: [id: string, parts: number][];
}

/** A turn that a search of all sessions led to. */
export interface Found {
  turnId: string;
  query: string;
}

export type HostMessage =
  | { type: 'empty' }
  /** A `glimpse` is the end of a very large tree's path, to show until the `open` that follows it. */
  | ({ type: 'glimpse' | 'open' | 'update' } & Delta)
  /** What is new of a streaming reply. */
  | { type: 'live'; turnId: string; replyId: string; pieces: Piece[] }
  | { type: 'setup'; setup: Setup }
  | { type: 'unsent'; unsent: Unsent }
  /** A prompt that a rewind gives back, or something to attach to the one being written. */
  | { type: 'offer-draft'; draft: Draft }
  | { type: 'attach'; attachment: Attachment }
  | { type: 'reveal'; found?: Found; takesFocus: boolean }
  | { type: 'select'; turnId: string }
  | { type: 'pane'; pane: CopyPane }
  | { type: 'notice'; notice: Notice }
  | { type: 'answer'; serial: number; value: unknown }
  | { type: 'refusal'; serial: number; message: string };

/** What crosses to the page. Rows sent `ahead` belong to the next message. */
export type Parcel = HostMessage | { type: 'ahead'; rows: Row[] };
