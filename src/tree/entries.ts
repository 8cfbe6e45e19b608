// The journal's vocabulary. An entry is a small head, which stays in memory, and for conversation
// entries a body, which is read on demand. docs/journal.md describes each field.
import * as z from 'zod';
import { BLOB_HASH, SESSION_ID } from './ids';

export const FORMAT_VERSION = 1;

/** Starts with a letter, so it is never taken for a turn number. */
export const entryId = z.string().regex(/^[A-Za-z][\w-]{0,63}$/);
export const sessionId = z.string().regex(SESSION_ID);
export const blobHash = z.string().regex(BLOB_HASH);

export const header = z.looseObject({
  format: z.literal('coppice'),
  version: z.literal(FORMAT_VERSION),
  id: sessionId,
  time: z.number(),
  workspace: z.string().nullable(),
  spawnDepth: z.int().nonnegative(),
  forkedFrom: z.object({ sessionId, entryId: entryId.nullable() }).optional(),
  importedFrom: z.object({ agent: z.string(), id: z.string(), path: z.string() }).optional(),
});

/** A file's content that Coppice could not record or work out. */
export const UNKNOWN = 'unknown';
/** A blob, or null where the file did not exist. A link's content is its target. */
const content = z.union([blobHash, z.literal(UNKNOWN)]).nullable();
const fileMode = z.enum(['file', 'executable', 'link']);

export const fileChange = z.object({
  /** From the session's folder, with forward slashes. */
  path: z.string(),
  before: content,
  after: content,
  /** Left out where they were not looked at. */
  modes: z.object({ before: fileMode, after: fileMode }).optional(),
  /** Where a side is unknown: why, and the hunks of the change if the transcript has them. */
  cause: z.string().optional(),
  patch: blobHash.optional(),
  /** The file was renamed from this path, whose deletion is a change of its own. */
  from: z.string().optional(),
  /**
   * The lines that differ are right, but nothing confirms the rest of the two sides. They serve for a diff, for
   * blame and for merging, and are never given out or written as the file.
   */
  isGuess: z.literal(true).optional(),
});

export const link = z.object({ type: z.string(), id: entryId, parentId: entryId.nullable() });

const head = {
  id: entryId,
  parentId: entryId.nullable(),
  time: z.number(),
  /** It came from another agent's file, and gives way to what was done here. */
  imported: z.literal(true).optional(),
  /** It comes from a run beside the user's own work, and leaves the leaf where it is. */
  aside: z.literal(true).optional(),
};
const spoken = { ...head, preview: z.string().optional() };

/** What one request cost, as reported. `input` counts cached tokens too, and `cost` is in US dollars. */
const usage = z.object({ input: z.number(), output: z.number(), cost: z.number().optional() });

/** A turn that ran in a scratch copy, `folder`, as one way of a race. A follow-up has the same race and way. */
const attempt = z.object({ raceId: z.string(), way: z.int(), agent: z.string(), folder: z.string() });

const conversationHeads = [
  z.object({ type: z.literal('prompt'), ...spoken, attempt: attempt.optional() }),
  z.object({
    type: z.literal('reply'),
    ...spoken,
    model: z.string().optional(),
    status: z.enum(['interrupted', 'failed']).optional(),
    /** It failed because the context does not fit the model. */
    isTooLong: z.literal(true).optional(),
    tools: z.array(z.string()).optional(),
    usage: usage.optional(),
    /** Files that another agent's calls edited. Their content is unknown, so they cannot be restored. */
    edited: z.array(z.string()).optional(),
  }),
  z.object({ type: z.literal('tool_result'), ...spoken, changes: z.array(fileChange).optional() }),
  z.object({ type: z.literal('note'), ...spoken }),
  z.object({ type: z.literal('compaction'), ...spoken, firstKeptId: entryId.nullable() }),
  z.object({ type: z.literal('branch_summary'), ...spoken, fromId: entryId.nullable() }),
] as const;

const bookkeepingHeads = [
  z.object({
    type: z.literal('move'),
    ...head,
    to: entryId.nullable(),
    reason: z.string(),
    /** In older forks: files that another agent edited in the turns left behind. */
    edited: z.array(z.string()).optional(),
  }),
  z.object({ type: z.literal('label'), ...head, targetId: entryId, label: z.string().nullable() }),
  z.object({ type: z.literal('title'), ...head, title: z.string().nullable() }),
  z.object({ type: z.literal('pin'), ...head, pinned: z.boolean() }),
  z.object({ type: z.literal('archive'), ...head, archived: z.boolean() }),
  z.object({ type: z.literal('restore'), ...head, reason: z.string(), changes: z.array(fileChange) }),
  /** What had changed by the end of an entry. It replaces an earlier one of the same target and origin. */
  z.object({
    type: z.literal('files'),
    ...head,
    targetId: entryId,
    /** `derived` is one call's change, read from the transcript. `recorded` is all that a run changed on disk. */
    origin: z.enum(['derived', 'recorded']),
    changes: z.array(fileChange),
    /** The call is a command, and its agent has named every file that it changed. */
    isComplete: z.literal(true).optional(),
    /** The entry that the run began after, where it did not begin with a prompt. */
    sinceId: entryId.optional(),
    /** Something else worked in the folder meanwhile, so some changes may be its own. */
    isShared: z.literal(true).optional(),
    /** The run's replies whose commands only look, such as `ls`. */
    lookingIds: z.array(entryId).optional(),
  }),
  /** A run gave its parent, a prompt, to another agent, which keeps the turn in a session of its own. */
  z.object({
    type: z.literal('handover'),
    ...head,
    agent: z.string(),
    agentSessionId: z.string(),
    folder: z.string(),
  }),
  /** A command that was run on the files as they stood at an entry. Coppice never runs it from here. */
  z.object({
    type: z.literal('check'),
    ...head,
    targetId: entryId,
    command: z.string(),
    /** Null when it did not end by itself. */
    exitCode: z.int().nullable(),
    timedOut: z.boolean(),
    duration: z.number(),
    output: blobHash,
  }),
  z.object({ type: z.literal('checkpoint'), ...spoken, replyId: entryId, model: z.string().optional() }),
  z.object({
    type: z.literal('revision'),
    ...head,
    /** Takes the place of the head with its id. */
    head: z.discriminatedUnion('type', conversationHeads),
    /** The revision's own body takes the place of that entry's. */
    replacesBody: z.literal(true).optional(),
  }),
  /** What hung from the target, or named it, passes to the heir. */
  z.object({ type: z.literal('withdrawal'), ...head, targetId: entryId, heirId: entryId.nullable() }),
] as const;

export const entryHead = z.discriminatedUnion('type', [...conversationHeads, ...bookkeepingHeads]);

export const attachment = z.object({ name: z.string(), mime: z.string(), blob: blobHash });
const toolCall = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
const subagentStep = z.object({ role: z.enum(['prompt', 'reply', 'tool']), text: z.string() });

/** Reasoning state that a provider wants back with its calls: fields of the message, and of each call by id. */
const providerState = z.object({
  message: z.record(z.string(), z.unknown()),
  calls: z.record(z.string(), z.record(z.string(), z.unknown())),
});

/** Where an imported entry came from, with the records that its own agent needs to take it back. */
const source = z.object({
  agent: z.string(),
  id: z.string(),
  line: z.number().optional(),
  /** Which edition of the readers made the entry. The first left it out. */
  edition: z.number().optional(),
  native: z.array(z.unknown()).optional(),
});

/** One shape for every type: `text` is the prompt, reply, tool output, note or summary. */
export const body = z.object({
  text: z.string(),
  attachments: z.array(attachment).optional(),
  /** prompt: what Coppice told the model along with it. */
  notice: z.string().optional(),
  /** reply */
  reasoning: z.string().optional(),
  toolCalls: z.array(toolCall).optional(),
  providerState: providerState.optional(),
  error: z.string().optional(),
  /** tool_result */
  callId: z.string().optional(),
  isError: z.boolean().optional(),
  subagent: z.array(subagentStep).optional(),
  source: source.optional(),
});

export type Header = z.infer<typeof header>;
export type Link = z.infer<typeof link>;
export type Head = z.infer<typeof entryHead>;
export type ConversationHead = z.infer<(typeof conversationHeads)[number]>;
export type HeadOf<Type extends Head['type']> = Extract<Head, { type: Type }>;
export type Body = z.infer<typeof body>;
export type Attachment = z.infer<typeof attachment>;
export type ToolCall = z.infer<typeof toolCall>;
export type Attempt = z.infer<typeof attempt>;
export type Usage = z.infer<typeof usage>;
export type ProviderState = z.infer<typeof providerState>;
export type SubagentStep = z.infer<typeof subagentStep>;
export type FileChange = z.infer<typeof fileChange>;
export type FileMode = z.infer<typeof fileMode>;

/** A whole line of the journal. */
export type Entry = Head & { body?: Body };
export type ConversationEntry = ConversationHead & { body: Body };

const typesOf = (heads: readonly { shape: { type: { value: string } } }[]): Set<string> =>
  new Set(heads.map(({ shape }) => shape.type.value));

const CONVERSATION_TYPES = typesOf(conversationHeads);
const BOOKKEEPING_TYPES = typesOf(bookkeepingHeads);

export function isConversation(entry: Link): entry is ConversationHead {
  return CONVERSATION_TYPES.has(entry.type);
}

export function isKnown(entry: Link): entry is Head {
  return CONVERSATION_TYPES.has(entry.type) || BOOKKEEPING_TYPES.has(entry.type);
}

export function needsBody(entry: Link): boolean {
  return isConversation(entry) || (isKnown(entry) && entry.type === 'revision' && !!entry.replacesBody);
}
