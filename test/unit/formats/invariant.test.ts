import fc from 'fast-check';
import { expect, test } from 'vitest';
import { invariantFaults } from '../../../scripts/corpus/invariant';
import { AGENT_FORMATS } from '../../../src/formats/formats';
import { importFile } from '../../../src/ingest/import/import';
import type { Session } from '../../../src/sessions/session';
import { type Node, pathTo as nodesTo } from '../../../src/tree/turns';
import { anotherWindow, scratchStore } from '../../support/sessions';
import { dialogues, FORMATS, pathTo, type Turn } from './dialogues';
import { writeFixture } from './fixtures';

const wordsOf = ({ prompt, rounds, answer }: Turn) => [
  prompt,
  ...rounds.flatMap(({ text, calls }) => [text, ...calls, ...calls.map((id) => `of ${id}`)].sort()),
  answer,
];

/** The same from a session. Within a round, formats order calls and results differently. */
async function wordsTo(session: Session, node: Node | undefined) {
  const groups: string[][] = [];
  for (const { type, body } of await session.read(nodesTo(node))) {
    if (type === 'prompt' || (type === 'reply' && body.text)) groups.push([body.text]);
    else if (type === 'tool_result') groups.at(-1).push(body.text);
    groups.at(-1).push(...(body.toolCalls ?? []).map(({ id }) => id));
  }
  return groups.flatMap((group) => group.sort());
}

test('every reader is held to it', () => {
  expect(new Set(FORMATS.map(([, agent]) => agent))).toEqual(
    new Set(AGENT_FORMATS.map(({ agent }) => agent)),
  );
});

test.each(FORMATS)(
  'in %s, all that was said is on the path or on a branch that the user made, also when read as it grew',
  async (_, source, canRewind, write) => {
    const property = fc.asyncProperty(dialogues(canRewind), fc.nat(), async (drawn, cut) => {
      // Cursor records neither the ids of calls nor their results.
      const turns = source === 'cursor' ? drawn.map((turn) => ({ ...turn, rounds: [] })) : drawn;
      const [store, content] = [scratchStore(), write(turns)];
      const lines = typeof content === 'string' ? content.split(/(?<=\n)/) : [];
      const path = writeFixture(
        lines.length > 2 ? lines.slice(0, 2 + (cut % (lines.length - 1))).join('') : content,
      );
      await importFile(store, path);

      const reports = await importFile(store, writeFixture(content, path));
      expect(reports).toMatchObject([{ source, turns: turns.length, warnings: [] }]);
      expect(await invariantFaults(store, path, reports)).toEqual([]);
      await anotherWindow(store).using(reports[0].id, async (session) => {
        const { tree } = session;
        for (const [n, { answer }] of turns.entries()) {
          const end = tree.allNodes().find(({ head }) => head.preview === answer);
          expect(await wordsTo(session, end)).toEqual(pathTo(turns, n).flatMap(wordsOf));
        }
        expect(await wordsTo(session, tree.leaf)).toEqual(pathTo(turns, turns.length - 1).flatMap(wordsOf));
      });
      expect(await importFile(store, path)).toMatchObject([{ added: 0, revised: 0 }]);
    });
    await fc.assert(property, { numRuns: source === 'claude-code' ? 50 : 8 });
  },
);
