// CodeWhale's session files, and the containers that carry a session's tree.
import * as z from 'zod';
import { joinTexts, readBlocks } from '../common/blocks';
import { fieldsOf, items } from '../common/documents';
import { growTree, type LinkedRecord } from '../common/linked-records';
import { fits, kindOf, maybe, maybeText, maybeTime } from '../common/schemas';
import { replySteps, resultSteps } from '../common/steps';
import { skipped, type Step, Thread, unread } from '../common/thread';
import type { Reader } from '../reader';

const metadata = z.object({
  id: z.string(),
  title: maybeText,
  created_at: maybeTime,
  model: maybeText,
  workspace: maybeText,
  parent_session_id: maybeText,
});
export const session = z.object({ metadata: metadata.extend({ message_count: z.number() }) });
const container = z.object({ format_version: z.number(), entries: items });

const contents = z.object({
  metadata: maybe(metadata),
  leaf_id: maybeText,
  'journal.leaf_id': maybeText,
  entries: items,
  'journal.entries': items,
  messages: items,
});

const message = z.object({ role: z.string(), content: z.unknown() });
const link = z.object({ id: z.string(), parent_id: maybeText, created_at: maybeTime });
const entry = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('message'), message }),
  z.object({ kind: z.literal(['user', 'assistant']), text: z.string() }),
  z.object({ kind: z.literal(['compaction', 'branch_summary']), summary: z.string() }),
]);

const TURN_META = /^\s*<turn_meta>[^]*?<\/turn_meta>\s*/;
const RUNTIME_EVENT = /^\s*<codewhale:runtime_event\b/;
const SUMMARY =
  /^[^]{0,200}?(Another language model started to solve this problem|Conversation Summary \(Auto-Generated\))/;

export const codewhaleReader: Reader = {
  agent: 'codewhale',
  recognises: ({ document }) => fits(session, document) || fits(container, document),

  async *read(file) {
    const lists = ['entries.*', 'journal.entries.*', 'messages.*'];
    const found = contents.parse(await fieldsOf(file, 'metadata', 'leaf_id', 'journal.leaf_id', ...lists));
    const { title, model, workspace, created_at: time, parent_session_id: parentId } = found.metadata ?? {};
    const entries = [...found.entries, ...found['journal.entries']];
    const records = entries.flatMap((value) => recordOf(value, model) ?? []);
    const id = found.metadata?.id ?? records[0]?.id;
    if (id === undefined) return;

    yield { type: 'conversation', id, time, workspace, parentId };
    if (title) yield { type: 'title', title };
    for (let lost = records.length; lost < entries.length; lost++) yield unread('entry without an id');
    const leafKey = found['journal.leaf_id'] ?? found.leaf_id;
    if (records.length > 0 && (leafKey !== undefined || found.messages.length === 0)) {
      yield* growTree(records, leafKey);
      return;
    }
    const thread = new Thread();
    for (const value of found.messages)
      yield* thread.add('', entrySteps({ kind: 'message', message: value }, thread, model));
  },
};

function recordOf(value: unknown, model: string | undefined): LinkedRecord | undefined {
  const place = link.safeParse(value).data;
  if (!place) return undefined;
  const { id, parent_id: parentId = null, created_at: time } = place;
  return { id, parentId, time, steps: (thread) => entrySteps(value, thread, model) };
}

function entrySteps(value: unknown, thread: Thread, model: string | undefined): Step[] {
  const known = entry.safeParse(value).data;
  if (!known) return kindOf(value) === 'system' ? [] : [unread(`${kindOf(value)} entry`)];
  if ('summary' in known) {
    const { kind, summary: text } = known;
    return [kind === 'compaction' ? compaction(text, thread) : { type: kind, text, fromId: null }];
  }

  const { role, content: blocks } =
    'message' in known ? known.message : { role: known.kind, content: known.text };
  const content = readBlocks(blocks);
  if (role === 'assistant') return replySteps(content, { model });
  if (role === 'assistant_interrupted') return replySteps(content, { model, status: 'interrupted' });

  const typed = content.texts
    .map((text) => text.replace(TURN_META, ''))
    .filter((text) => !RUNTIME_EVENT.test(text));
  const text = joinTexts(typed);
  if (SUMMARY.test(text)) return [compaction(text, thread)];
  if (role !== 'user') return role === 'system' ? [] : [unread(`${role} message`)];
  return [
    ...resultSteps(content),
    {
      type: text || content.results.length === 0 ? 'prompt' : 'note',
      text,
      attachments: content.attachments,
    },
    ...content.skipped.map(skipped),
  ];
}

/** CodeWhale compacts by starting a shorter branch, so a summary hides nothing on its own path. */
function compaction(text: string, thread: Thread): Step {
  return { type: 'compaction', text, firstKeptId: thread.rootId };
}
