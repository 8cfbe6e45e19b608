// Whatever answers a prompt. An agent knows no surface and writes no journal: it yields events.
import type { Branch } from '../formats/writer';
import type { Blobs } from '../store/blobs';
import type { Draft } from '../tree/draft';
import type { Body, ConversationEntry, FileChange, ProviderState, ToolCall, Usage } from '../tree/entries';
import type {
  AgentOptions,
  ApprovalAnswer,
  ApprovalRequest,
  ContextUse,
  Option,
  Piece,
  PlanStep,
  RequestPreview,
} from './shown';

export interface Agent {
  /** What `find` takes for it, if that will mean the same agent later. */
  readonly id?: string;
  readonly name: string;
  /** The id of an agent that is a program with sessions of its own. Each of its runs opens with something to say. */
  readonly program?: string;
  /** Throws why it cannot work there, before anything is journalled. */
  admit?(folder: Folder | undefined): void;
  /** Each event is in the journal before the agent goes on. A failure is thrown. */
  work(task: AgentTask): AsyncIterable<AgentEvent>;
  /** The request that `work` would send, where Coppice is the one that builds it. */
  preview?(situation: Situation): Promise<RequestPreview>;
}

/** The agents that a window or a command line can reach. */
export interface AgentDirectory {
  /** The user's usual one when no id is given. Throws what to do when there is none. */
  find(id?: string): Promise<Agent>;
  /** The id of whoever answered a turn, if they can go on here. */
  idOf?(answerer: Answerer): Promise<string | undefined>;
  /** Those that `PROGRAM:MODEL` can name. */
  modelsOf?(program: string, folder: Folder | undefined): Promise<Option[]>;
  /** Ends the agents' processes in a folder, or everywhere. */
  release?(folder?: string): Promise<void>;
}

/** What a journal says of who answered: an id, or in an imported or older turn a program or a model's name. */
export interface Answerer {
  id?: string;
  program?: string;
  model?: string;
}

export interface Situation {
  path: Path;
  /** Undefined in a window with no folder. */
  folder: Folder | undefined;
}

export interface AgentTask extends Situation {
  goal: Goal;
  link: AgentSessionLink;
  /** A program's, as they stood in the session when the run began. */
  options: AgentOptions;
  /** `withdrawal` aborts if the agent no longer waits for the answer. */
  approve(request: ApprovalRequest, withdrawal?: AbortSignal): Promise<ApprovalAnswer>;
  /** For an agent that can be steered. It yields each steer when its model gets it, and may never get to one. */
  onSteer(listener: (steer: Steer) => void): void;
  /** Asks for a run that goes on from this one, for work that a program took up by itself. False if there can be none. */
  wake: (agent: Agent) => Promise<boolean>;
  signal: AbortSignal;
}

/** What the user says into a running turn. One from the queue has the id that its entry will get. */
export type Steer = Draft & { id?: string };

export type Goal =
  /** Goes on from the end of the path. */
  | { type: 'answer' }
  /** The same for a side question, which may change nothing. */
  | { type: 'aside' }
  /** Summarises the earlier turns, then gives any answer that was waiting for the room. */
  | { type: 'compact'; focus: string }
  /** Summarises the branch that ends at `fromId`. */
  | { type: 'carry'; fromId: string; entries: ConversationEntry[] };

/** The conversation so far. It grows as the agent's events are journalled. */
export interface Path {
  blobs: Blobs;
  /** What a model sees of it, oldest first. */
  context(): Promise<ConversationEntry[]>;
}

/** How a program's own session is tied to the tree. */
export interface AgentSessionLink {
  /** What it is to answer: the last entry of the path. */
  opening(): Promise<ConversationEntry>;
  /** All that comes before that. */
  branch(): Promise<Branch>;
  /** Its session whose last turn that branch ends on. An unfinished turn may not be whole there. */
  tip(): Promise<{ id: string; isWhole: boolean } | undefined>;
  /** Takes in what a session's file has gained, and says whether it still ends where the branch does. */
  catchUp(file: string): Promise<boolean>;
  /** Journals which session gets the prompt. `records` is asked for its file once the turn is over. */
  begin(id: string, records: () => Promise<string | undefined>): Promise<void>;
}

export interface Folder {
  root: string;
  /** An agent changes and runs things only in the session's own folder, and only if the user trusts it. */
  standing: 'own' | 'other' | 'untrusted';
  /** Of a scratch copy or a task's worktree: the user's folder. */
  origin?: string;
}

export type ToolResult = Pick<Body, 'text' | 'isError' | 'isRefused' | 'attachments'> & {
  changes?: FileChange[];
};

export interface ReplyEnd {
  toolCalls?: ToolCall[];
  usage?: Usage;
  providerState?: ProviderState;
}

export type AgentEvent =
  | Piece
  /** Ends the reply that the text so far belongs to. */
  | ({ type: 'reply' } & ReplyEnd)
  | ({ type: 'steer' } & Steer)
  /** A program has changed these, or no longer has what was chosen. */
  | { type: 'options'; options: AgentOptions }
  /** These files are about to be written. */
  | { type: 'editing'; changes: FileChange[] }
  /** An agent that does not wait for Coppice says, when asked, since when another of its calls may have been running. */
  | ({ type: 'result'; callId: string; otherCallBegan?: () => number } & ToolResult)
  | { type: 'compaction'; text: string; firstKeptId: string | null; isAnswerWaiting?: boolean }
  | { type: 'branch_summary'; text: string; fromId: string }
  /** What it is busy with, until the next event. */
  | { type: 'progress'; text: string }
  /** Who answers and what it may do, before it has the prompt. */
  | { type: 'introduction'; text: string }
  | { type: 'plan'; steps: PlanStep[] }
  | ({ type: 'context' } & ContextUse)
  /** Something that the user should know when the run is over. A session hears of each `topic` once. */
  | { type: 'notice'; text: string; topic?: string };
