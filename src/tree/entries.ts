// The journal's vocabulary. An entry is a small head, which stays in memory, and for conversation
// entries a body, which is read on demand. docs/journal.md describes each field.
import * as z from 'zod';
import { entryId, project } from './header';
import { BLOB_HASH } from './ids';

export const blobHash = z.string().regex(BLOB_HASH);

/** A blob, or null where the file did not exist. A link's content is its target. */
const content = z.union([blobHash, z.literal('unknown')]).nullable();
const fileMode = z.enum(['file', 'executable', 'link']);
const permissions = z.int().min(0).max(0o777);
const bothSides = <Side extends z.ZodType>(
  side: Side,
): z.ZodObject<Record<'before' | 'after', z.ZodOptional<Side>>> =>
  z.object({ before: side.optional(), after: side.optional() });

const fileState = z.object({
  content,
  /** Left out where nobody looked. */
  mode: fileMode.optional(),
  /** Left out where they are those that a new file gets. */
  permissions: permissions.optional(),
  /** The permissions of the folders that exist on its path, outermost first. */
  folders: z.array(permissions).optional(),
  /** Why the content is unknown. */
  cause: z.string().optional(),
  /** Of unknown content: its size, times and inode, by which a change is still noticed. */
  stamp: z.string().optional(),
});

export const fileChange = z.object({
  /** From the session's folder, with forward slashes. */
  path: z.string(),
  before: content,
  after: content,
  /** These three are as in a file's state. */
  modes: z.object({ before: fileMode, after: fileMode }).optional(),
  permissions: bothSides(permissions).optional(),
  folders: bothSides(z.array(permissions)).optional(),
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
  /** Some of it may be the user's, so it is taken out only if they say so. */
  isShared: z.literal(true).optional(),
});

const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);
const repositoryState = z.object({
  /** From the session's folder, which is the empty path. */
  path: z.string(),
  commit: commitId.nullable(),
  branch: z.string().optional(),
  /** The size of the reflog of `HEAD`. What follows is what git did next. */
  reflog: z.int().optional(),
  /** The newest stashes, and the commits of a merge that is under way. */
  stashes: z.array(commitId).optional(),
  merging: z.array(commitId).optional(),
});

/** How a folder stood, as its difference from an earlier listing. What is left out has not changed. */
export const listing = z.object({
  repositories: z.array(repositoryState).optional(),
  /** Folders whose permissions are not those that a new one gets. */
  folders: z.array(z.tuple([z.string(), permissions])).optional(),
  /** Files that the commits do not give. */
  files: z.array(fileState.extend({ path: z.string() })).optional(),
  /** Files and whole folders that are not recorded, such as the ignored. */
  skipped: z.array(z.string()).optional(),
  /** Paths that have left `files` or `skipped`. */
  dropped: z.array(z.string()).optional(),
});

/** Files that something other than a turn renamed, as `[from, to]`. */
const renames = z.array(z.tuple([z.string(), z.string()]));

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
export const usage = z.object({ input: z.number(), output: z.number(), cost: z.number().optional() });

/** A turn that ran in a scratch copy, `folder`, as one way of a race. A follow-up has the same race and way. */
const attempt = z.object({ raceId: z.string(), way: z.int(), agent: z.string(), folder: z.string() });

const transfer = z.object({
  kind: z.enum(['revert', 'pick', 'merge']),
  /** The session that has the turns, if it is another. */
  sessionId: z.string().optional(),
  turnIds: z.array(entryId),
  /** From here on, the agent does not see them. */
  isDrop: z.literal(true).optional(),
  /** Only some of their changes were taken. */
  isPartial: z.literal(true).optional(),
});

export const attachment = z.object({ name: z.string(), mime: z.string(), blob: blobHash });

const conversationHeads = [
  z.object({
    type: z.literal('prompt'),
    ...spoken,
    /** The id of the agent or model that it was sent to. */
    agent: z.string().optional(),
    /** Where it ran, if the session's folder had moved. */
    folder: z.string().optional(),
    attempt: attempt.optional(),
    isSideQuestion: z.literal(true).optional(),
  }),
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
  /** A steer is what the user said into a running turn. */
  z.object({ type: z.literal('note'), ...spoken, isSteer: z.literal(true).optional() }),
  z.object({ type: z.literal('compaction'), ...spoken, firstKeptId: entryId.nullable() }),
  z.object({
    type: z.literal('branch_summary'),
    ...spoken,
    fromId: entryId.nullable(),
    /** It is a revert, a pick or a merge, and these are the changes that it made. */
    transfer: transfer.optional(),
    changes: z.array(fileChange).optional(),
  }),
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
  /** The user has filed the session under a project, wherever it began. */
  z.object({ type: z.literal('project'), ...head, project }),
  z.object({ type: z.literal('pin'), ...head, pinned: z.boolean() }),
  z.object({ type: z.literal('archive'), ...head, archived: z.boolean() }),
  z.object({
    type: z.literal('restore'),
    ...head,
    reason: z.string(),
    changes: z.array(fileChange),
    /** The entry that the files were brought to. */
    to: entryId.nullable().optional(),
    /** The files followed a move of the conversation, on this git branch, but for those that were `skipped`. */
    move: z
      .object({
        branch: z.string().optional(),
        /** With the start of each one's hash. All of it would name a blob. */
        skipped: z.array(z.object({ path: z.string(), hash: z.string().nullable() })).optional(),
      })
      .optional(),
    /** It wrote the changes of this transfer, or takes them back. */
    transferId: entryId.optional(),
    /** It brought in a worktree's files, which are nowhere else. */
    isOnlyCopy: z.literal(true).optional(),
    /** By file: the entries whose changes were taken out of it, and put in. */
    merged: z.array(z.object({ path: z.string(), out: z.array(entryId), in: z.array(entryId) })).optional(),
    /** Files that got more than that: a conflict was overwritten or marked, or lost work came back. */
    overwritten: z.array(z.string()).optional(),
    /** Those of them that got both sides, with markers. */
    marked: z.array(z.string()).optional(),
    renames: renames.optional(),
    /** In a fork: what entries that stayed in the source changed, and the folder still holds. */
    left: z.array(z.object({ id: entryId, time: z.number(), change: fileChange })).optional(),
  }),
  /** What one call changed, as its transcript says. It replaces an earlier one of the same target and origin. */
  z.object({
    type: z.literal('files'),
    ...head,
    targetId: entryId,
    origin: z.enum(['derived', 'recorded']),
    changes: z.array(fileChange),
    /** The call is a command, and its agent has named every file that it changed. */
    isComplete: z.literal(true).optional(),
    /** These belong to `recorded`, which snapshots have replaced. */
    sinceId: entryId.optional(),
    isShared: z.literal(true).optional(),
    lookingIds: z.array(entryId).optional(),
  }),
  /** How the folder stood after an entry, and who had changed what since the snapshot `baseId`. */
  z.object({
    type: z.literal('snapshot'),
    ...head,
    targetId: entryId,
    /** `start` is taken before the agent goes to work, `step` after a call, and `end` when the run is over. */
    moment: z.enum(['start', 'step', 'end']),
    baseId: entryId.optional(),
    listing: listing.optional(),
    /** The turn's. */
    changes: z.array(fileChange),
    /** The results of the calls that made those, unless that is just the target. */
    writerIds: z.array(entryId).optional(),
    commits: z.array(z.object({ id: commitId, subject: z.string() })).optional(),
    /** What git brought in. The commits have the contents. */
    git: z.object({ summary: z.string(), files: z.int() }).optional(),
    /** The user's, and those of other runs, restores and branches. */
    user: z.array(fileChange).optional(),
    others: z.array(fileChange).optional(),
    renames: renames.optional(),
    /** Why the turn's changes may be too many, or too few. */
    doubt: z.string().optional(),
    /** Files of the repository that changed while the turn's calls ran, but lie outside the folder. */
    outside: z.array(z.string()).optional(),
  }),
  /** The user has reviewed what was done to these files, on any branch, up to the entry `targetId`. */
  z.object({ type: z.literal('review'), ...head, targetId: entryId, paths: z.array(z.string()) }),
  /** What a bisect of the path to its parent found. */
  z.object({
    type: z.literal('bisect'),
    ...head,
    command: z.string(),
    message: z.string(),
    /** The turn that broke it, or the one that shows the change which did. */
    targetId: entryId.optional(),
    mark: z.object({ snapshotId: entryId, by: z.enum(['git', 'user', 'others']) }).optional(),
  }),
  /** A run gave its parent, a prompt, to another agent, which keeps the turn in a session of its own. */
  z.object({
    type: z.literal('handover'),
    ...head,
    agent: z.string(),
    agentSessionId: z.string(),
    folder: z.string(),
  }),
  /** A prompt that waits until the entry `promptId` exists. A null `draft` takes it out of the queue. */
  z.object({
    type: z.literal('queue'),
    ...head,
    promptId: entryId,
    draft: z.object({ text: z.string(), attachments: z.array(attachment) }).nullable(),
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
  /** The user denied the call. */
  isRefused: z.boolean().optional(),
  subagent: z.array(subagentStep).optional(),
  source: source.optional(),
});

export type EntryLink = z.infer<typeof link>;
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
export type FileState = z.infer<typeof fileState>;
export type RepositoryState = z.infer<typeof repositoryState>;
export type SnapshotListing = z.infer<typeof listing>;
export type FileMode = z.infer<typeof fileMode>;

/** A whole line of the journal. */
export type Entry = Head & { body?: Body };
export type ConversationEntry = ConversationHead & { body: Body };

const typesOf = (heads: readonly { shape: { type: { value: string } } }[]): Set<string> =>
  new Set(heads.map(({ shape }) => shape.type.value));

const CONVERSATION_TYPES = typesOf(conversationHeads);
const BOOKKEEPING_TYPES = typesOf(bookkeepingHeads);

export function isConversation(entry: EntryLink): entry is ConversationHead {
  return CONVERSATION_TYPES.has(entry.type);
}

export function isKnown(entry: EntryLink): entry is Head {
  return CONVERSATION_TYPES.has(entry.type) || BOOKKEEPING_TYPES.has(entry.type);
}

export function needsBody(entry: EntryLink): boolean {
  return isConversation(entry) || (isKnown(entry) && entry.type === 'revision' && !!entry.replacesBody);
}
