// Random journals, with every kind of entry in any order: more than a well-behaved model would write.
import fc from 'fast-check';
import { hashOf } from '../../../src/store/blobs';
import { storedPreview } from '../../../src/tree/text';
import { entry, HEADER, lines } from '../../support/sessions';

export const BLOBS = [Buffer.of(0, 255, 10), Buffer.from('notes')];
const [PICTURE, NOTES] = BLOBS.map(hashOf);

const AWKWARD = ['\uD83C', '\uDF33', '🌳', '\u2028', '\0', '\n', '"', '\\', ' ', 'a', ',"body":'];
const text = fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 5 });
const callId = fc.constantFrom('call_1', 'call_1_1', 'a.b', '', 'x'.repeat(50));
const toolCall = fc.record({
  id: callId,
  name: fc.oneof(fc.constantFrom('read', 'n'.repeat(70)), text),
  arguments: fc.oneof(
    text,
    text.map((path) => JSON.stringify({ path })),
    fc.constant('[]'),
  ),
});
const attachments = fc.subarray([
  { name: 'a.png', mime: 'image/png', blob: PICTURE },
  { name: '../notes\uD83C', mime: 'text/plain', blob: NOTES },
]);

const TYPES =
  'prompt prompt reply reply reply tool_result tool_result tool_result note compaction branch_summary move label title pin restore draft later';
const step = fc.record({
  type: fc.constantFrom(...TYPES.split(' ')),
  /** Mostly the newest entry is the parent. */
  back: fc.oneof({ arbitrary: fc.constant(0), weight: 4 }, fc.nat()),
  pick: fc.nat(),
  text,
  callId,
  toolCalls: fc.array(toolCall, { maxLength: 3 }),
  attachments,
  isForeign: fc.nat(7).map((roll) => roll === 7),
});

export const journals = fc.array(step, { maxLength: 25, size: 'max' }).map((steps) => {
  const nodes: (string | null)[] = [null];
  const entries = steps.map(
    ({ type, back, pick, text, callId, toolCalls, attachments, isForeign }, index) => {
      const id = `e${index}`;
      const parentId = nodes[nodes.length - 1 - (back % nodes.length)];
      const other = nodes[pick % nodes.length];
      const source = isForeign ? { agent: 'pi', id, native: [{ text, n: [1.5, null] }] } : undefined;
      const spoken = (fields: object, body: object = {}) => {
        nodes.push(id);
        return { preview: storedPreview(text), ...fields, body: { text, ...body, source } };
      };
      const changes = [{ path: 'a.txt', before: null, after: NOTES }];
      const fields: Record<string, () => object> = {
        prompt: () => spoken({ mood: text }, { attachments }),
        reply: () => spoken({ model: text, tools: toolCalls.map((call) => call.name) }, { toolCalls }),
        tool_result: () => spoken({ changes }, { callId, attachments }),
        note: () => spoken({}),
        compaction: () => spoken({ firstKeptId: other }),
        branch_summary: () => spoken({ fromId: other }),
        move: () => ({ to: other, reason: 'branch' }),
        label: () => ({ targetId: other ?? id, label: text || null }),
        title: () => ({ title: text }),
        pin: () => ({ pinned: pick % 2 === 0 }),
        restore: () => ({ reason: 'undo', changes }),
        draft: () => ({
          type: 'checkpoint',
          id: `k${index}`,
          replyId: id,
          ...spoken({}, {}),
          body: { text },
        }),
        later: () => ({ body: [text] }),
      };
      return entry(type, id, parentId, fields[type]());
    },
  );
  const origin = { spawnDepth: 2, forkedFrom: { sessionId: 'source', entryId: 'e0' }, colour: 'green' };
  return lines({ ...HEADER, workspace: '/project', ...origin }, ...entries);
});
