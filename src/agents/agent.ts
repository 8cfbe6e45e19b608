// Whatever answers a prompt. An agent knows no surface and writes no journal: it yields events.
import type { Branch } from '../formats/writer';
import type { Blobs } from '../store/blobs';
import type { Body, ConversationEntry, FileChange, ProviderState, ToolCall, Usage } from '../tree/entries';
import type { ApprovalRequest, ContextUse, Piece, PlanStep, RequestPreview } from './shown';

export interface Agent {
  readonly name: string;
  /** The id of an agent that is a program with sessions of its own. Each of its runs opens with something to say. */
  readonly program?: string;
  /** Throws why it cannot work there, before anything is journalled. */
  admit?(folder: Folder | undefined): void;
  /** Each event is in the journal before the agent goes on. A failure is thrown. */
  work(task: Task): AsyncIterable<AgentEvent>;
  /** The request that `work` would send, where Coppice is the one that builds it. */
  preview?(situation: Situation): Promise<RequestPreview>;
}

/** The agents that a window or a command line can reach. */
export interface AgentDirectory {
  /** The user's usual one when no id is given. Throws what to do when there is none. */
  find(id?: string): Promise<Agent>;
  /** Whether a session that came from this program goes on with it. */
  takesOn?(program: string): Promise<boolean>;
  /** Ends the agents' processes in a folder, or everywhere. */
  release?(folder?: string): Promise<void>;
}

export interface Situation {
  path: Path;
  /** Undefined in a window with no folder. */
  folder: Folder | undefined;
}

export interface Task extends Situation {
  goal: Goal;
  link: AgentSessionLink;
  approve(request: ApprovalRequest): Promise<boolean>;
  signal: AbortSignal;
}

export type Goal =
  /** Goes on from the end of the path. */
  | { type: 'answer' }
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
}

export type ToolResult = Pick<Body, 'text' | 'isError' | 'attachments'> & { changes?: FileChange[] };

export interface ReplyEnd {
  toolCalls?: ToolCall[];
  usage?: Usage;
  providerState?: ProviderState;
}

export type AgentEvent =
  | Piece
  /** Ends the reply that the text so far belongs to. */
  | ({ type: 'reply' } & ReplyEnd)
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
