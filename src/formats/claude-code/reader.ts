import * as z from 'zod';
import { fits } from '../common/schemas';
import type { Reader } from '../reader';
import { identify } from './identity';
import { claudeLine, isMessage, type Line, titleIn } from './lines';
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

export const claudeCodeReader: Reader = {
  agent: 'claude-code',
  name: 'Claude Code',
  recognises: ({ records }) => records.some((record) => fits(telling, record)),

  async *read(file) {
    const identity = await identify(file);
    if (!identity) return;
    yield { type: 'conversation', ...identity.conversation };

    const subagents = new Subagents(file);
    const thread = new ClaudeThread(subagents);
    const titles: Line[] = [];
    let namedLeaf: string | undefined;

    for await (const { value, line: number } of file.records()) {
      const line = claudeLine.safeParse(value).data;
      if (!line) yield { type: 'skipped', what: 'unknown' };
      else if (line.customTitle || line.aiTitle || line.type === 'summary') titles.push(line);
      else if (line.type === 'last-prompt') namedLeaf = line.leafUuid;
      else if (line.coppice) continue;
      else if (line.uuid === undefined) yield { type: 'skipped', what: line.type };
      else if (line.isSidechain && !identity.isSubagent) subagents.addInline(line.uuid, line);
      else if (thread.has(line.uuid)) yield { type: 'skipped', what: 'repeated line' };
      else {
        if (isMessage(line)) namedLeaf = undefined;
        yield* thread.add({ uuid: line.uuid, line, number, native: value });
      }
    }

    for (let left = subagents.unclaimedCount; left > 0; left--) {
      yield { type: 'skipped', what: 'subagent without a result' };
    }
    // A summary line can describe another session, whose leaf it then names.
    const title =
      titleIn(titles) ?? titles.findLast(({ leafUuid }) => leafUuid && thread.has(leafUuid))?.summary;
    if (title) yield { type: 'title', title };
    const leafId = namedLeaf && thread.leafBelow(namedLeaf);
    if (leafId) yield { type: 'leaf', id: leafId };
  },
};
