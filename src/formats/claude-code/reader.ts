import * as z from 'zod';
import { fits, maybeText } from '../common/schemas';
import { skipped, unread } from '../common/thread';
import type { ImportEvent, Reader, SourceFile } from '../reader';
import { identify } from './identity';
import { isMessage, type Line } from './lines';
import { inCausalOrder } from './order';
import { Subagents } from './subagents';
import { ClaudeThread } from './thread';

const telling = z.union([
  z.object({
    type: z.enum(['user', 'assistant']),
    uuid: z.string(),
    parentUuid: z.string().nullable(),
    message: z.object({ content: z.unknown() }),
  }),
  z.object({
    type: z.enum(['attachment', 'progress', 'system']),
    uuid: z.string(),
    isSidechain: z.boolean(),
  }),
  z.object({ type: z.literal('summary'), leafUuid: z.string() }),
  z.object({ type: z.literal('file-history-snapshot'), messageId: z.string() }),
  z.object({ type: z.enum(['queue-operation', 'permission-mode', 'custom-title']), sessionId: z.string() }),
]);

/** Lines outside the tree that hold nothing of the conversation. */
const BOOKKEEPING =
  /^(file-history-.*|api-request.*|call-started|agent-.*|artifact-.*|.*-(mode|state|snapshot|link|latch)|mode|tag|tools-used|session-owner|bridge-session|relocated|content-replacement|task-summary|speculation-accept|custom-title|ai-title)$/;

export const claudeCodeReader: Reader = {
  agent: 'claude-code',
  recognises: ({ records }) => records.some((record) => fits(telling, record)),

  async *read(file) {
    const identity = await identify(file);
    if (!identity) return;
    yield { type: 'conversation', ...identity.conversation };
    yield* readLines(file, identity.isSubagent);
  },

  readOn: (file, state) => readLines(file, false, carried.parse(state)),
};

const carried = z.object({ customTitle: maybeText, aiTitle: maybeText, hasAttachments: z.boolean() });

async function* readLines(
  file: SourceFile,
  isSubagent: boolean,
  before?: z.infer<typeof carried>,
): AsyncGenerator<ImportEvent> {
  const subagents = new Subagents(file);
  const thread = new ClaudeThread(subagents);
  const { queue } = thread;
  queue.hasAttachments = before?.hasAttachments ?? false;
  const summaries: Line[] = [];
  let { customTitle, aiTitle } = before ?? {};
  let namedLeaf: string | undefined;

  for await (const { line, number, native } of inCausalOrder(file.records())) {
    if (!line) yield skipped('unknown');
    else if (line.customTitle) customTitle = line.customTitle;
    else if (line.aiTitle) aiTitle = line.aiTitle;
    else if (line.type === 'summary') summaries.push(line);
    else if (line.type === 'last-prompt') namedLeaf = line.leafUuid;
    else if (line.type === 'queue-operation') queue.take(line);
    else if (line.uuid === undefined && (line.coppice || BOOKKEEPING.test(line.type))) continue;
    else if (line.uuid === undefined) yield (line.message ? unread : skipped)(line.type);
    else if (line.isSidechain && !isSubagent) subagents.addInline(line.uuid, line);
    else {
      if (isMessage(line) && !thread.has(line.uuid)) namedLeaf = undefined;
      const canStartHere = line.type === 'user' && !isSubagent && queue.isEmpty && !subagents.unclaimedCount;
      const state = canStartHere ? { customTitle, aiTitle, hasAttachments: queue.hasAttachments } : undefined;
      const agentId = line.toolUseResult?.agentId;
      if (agentId !== undefined) await subagents.prepare(agentId, line);
      // `yield*` would wait a turn for each line, though most give nothing.
      for (const event of thread.add({ uuid: line.uuid, line, number, native }, state)) yield event;
    }
  }

  for (let left = subagents.unclaimedCount; left > 0; left--) {
    yield skipped('subagent without a result');
  }
  // A summary line can describe another session, whose leaf it then names.
  const title =
    customTitle ?? aiTitle ?? summaries.findLast(({ leafUuid }) => leafUuid && thread.has(leafUuid))?.summary;
  if (title) yield { type: 'title', title };
  const leafId = namedLeaf && (thread.leafBelow(namedLeaf) ?? (before && namedLeaf));
  if (leafId) yield { type: 'leaf', id: leafId };
}
