// What a reader is given and what it gives back. Ids here are the source's own, any string;
// the import maps them to entry ids, so the same record always becomes the same entry.
import type { Body, Usage } from '../tree/entries';

export interface Reader {
  /** Stored with each imported entry, such as `claude-code`. */
  agent: string;
  /** Its files are an account's conversations, so one with no messages is passed over. */
  readsAccounts?: true;
  recognises(sample: Sample): boolean;
  /** Each conversation opens with a `conversation` event; the events after it belong to it. */
  read(file: SourceFile): AsyncIterable<ImportEvent>;
  /**
   * For a log that only grows. The file's records start at the line of an entry that had this `state`, and
   * the events start with that entry. What lies before it is named by an id that no event gives.
   */
  readOn?(file: SourceFile, state: unknown): AsyncIterable<ImportEvent>;
  /** For an agent that keeps all its sessions in one SQLite database. */
  readDatabase?: (path: string, isWanted: (id: string) => boolean) => AsyncIterable<ImportEvent>;
}

/** A bounded look at a file's start, enough to tell its format. */
export interface Sample {
  /** The lines there that are a JSON object or array on their own. */
  records: unknown[];
  /** The first JSON value, or as much of it as the start of the file holds. */
  document: unknown;
  /** Why that value is not valid JSON, in a sentence. */
  damage?: string;
  /** A longer look may find the end of a record. */
  endsInLongLine: boolean;
}

/** A file's content, already unpacked and decoded. Reading reports progress and honours Cancel. */
export interface SourceFile {
  path: string;
  /** What messages call it. */
  name: string;
  /** JSON Lines. Garbled lines are reported and left out; a half-written last line waits. */
  records(): AsyncIterable<{ value: unknown; line: number }>;
  /** One JSON document, streamed: the values at JSONPaths such as `$` or `$.*`, in file order. */
  values(...paths: string[]): AsyncIterable<{ value: unknown; path: (string | number)[] }>;
  /** The same for a caller that holds them all, so that they count together against the limit on values. */
  valuesToKeep: SourceFile['values'];
  /** Reads about `bytes` of the start, 256 KB unless told. */
  sample(bytes?: number): Promise<Sample>;
  /** A file that this one points to, such as a subagent's log. A relative path starts beside this one. */
  open(path: string): Promise<SourceFile>;
}

export type ImportEvent =
  | ({ type: 'conversation' } & ForeignConversation)
  | { type: 'entry'; entry: ForeignEntry }
  | { type: 'title'; title: string }
  | { type: 'label'; targetId: string; label: string | null }
  /** Without one, the leaf is the last entry. */
  | { type: 'leaf'; id: string | null }
  /** What a request cost, where its reply does not say so or it gave none. Give each once. */
  | { type: 'usage'; usage: Usage }
  /** Typed, but not for the model. It gives a turn to a conversation that has no prompt. */
  | { type: 'command'; text: string }
  /** A record that gives no entry, though an earlier reading may have made one. The heir takes its place. */
  | { type: 'retraction'; id: string; heirId: string | null }
  /** Something unknown or out of reach; equal `what`s are counted together. Known bookkeeping is no event. */
  | { type: 'skipped'; what: string; isMessage?: true }
  | { type: 'warning'; message: string };

export interface ForeignConversation {
  /** With the agent, this identifies the session across imports. */
  id: string;
  time?: number;
  workspace?: string;
  /** The same agent's session that this one was forked from. */
  parentId?: string;
  origin?: HandBackOrigin;
}

/** The Coppice session and entry that were handed back as an agent's session. */
export interface HandBackOrigin {
  sessionId: string;
  entryId: string | null;
}

export interface ForeignAttachment {
  name: string;
  mime: string;
  bytes: Uint8Array;
}

interface ForeignBase {
  /** Unique in the conversation, and the same when the file has grown. Up to a `#`, it names the record. */
  id: string;
  /** An entry given earlier. One that is unknown is bridged to the previous entry, and reported. */
  parentId: string | null;
  time?: number;
  line?: number;
  /** The source's records for this entry, for agents that can take a branch back. */
  native?: unknown[];
  /** On a prompt or compaction: what `readOn` has to know of the lines before it, as JSON. */
  state?: object;
  text: string;
  attachments?: ForeignAttachment[];
}

export type ForeignEntry = ForeignBase &
  (
    | { type: 'prompt' }
    /** Replies in a row are one message to the model, so a reader need not merge them. */
    | ({
        type: 'reply';
        model?: string;
        status?: 'interrupted' | 'failed';
        edited?: string[];
        usage?: Usage;
        /** Of replies in a row that name the same request, only the last keeps its usage. */
        request?: string;
      } & Pick<Body, 'reasoning' | 'toolCalls' | 'error'>)
    | ({ type: 'tool_result'; callId: string } & Pick<Body, 'isError' | 'subagent'>)
    /** Seen by the model inside a turn, but not typed as a prompt: a shell command's output, say. */
    | { type: 'note' }
    /** With empty text, as when the summary is encrypted, it hides nothing from the model. */
    | { type: 'compaction'; firstKeptId: string | null }
    | { type: 'branch_summary'; fromId: string | null }
  );

/** Where to look. Tests point all of it at a scratch folder. */
export interface Surroundings {
  workspace: string;
  home: string;
  env: Record<string, string | undefined>;
  /** The editor's storage folder for this workspace, which holds `chatSessions`. */
  editorWorkspaceStorage?: string;
  /** The editor's `globalStorage` folder, where other extensions keep their tasks. */
  editorGlobalStorage?: string;
}
