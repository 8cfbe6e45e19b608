// What the page is told of a session: its rows, cards, conversation and state.
import type {
  AgentChoice,
  ApprovalRequest,
  Field,
  Piece,
  PlanStep,
  ProgramState,
  RequestPreview,
} from '../../agents/shown';
import type { Recipe, TRY_LIMITS } from '../../engine/copies/recipe';
import type { Fate } from '../../features/commits/fates';
import type { Verdict } from '../../tree/attempts';
import type { CallGist } from '../../tree/calls';
import type { Draft, Unsent } from '../../tree/draft';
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
