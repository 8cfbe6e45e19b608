// Random use of a real store, against a model that is little more than a list of lists.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contextAt } from '../../../src/engine/model-context/path';
import { moveLeaf } from '../../../src/engine/move';
import { planRewind } from '../../../src/tree/rewind';
import {
  anotherWindow,
  ask,
  fork,
  newSession,
  openSession,
  said,
  scratchStore,
} from '../../support/sessions';

/** A turn, or a compaction that keeps the last `keeps` turns. Its id is that of its last entry. */
type Step = { id: string | null; text: string; keeps?: number };
type Path = Step[];

function expectedContext(path: Path): string[] {
  const turns = (steps: Path) => steps.filter((step) => step.keeps === undefined);
  const texts = (steps: Path) => turns(steps).flatMap(({ text }) => [text, `re: ${text}`]);
  const index = path.findLastIndex((step) => step.keeps !== undefined);
  if (index < 0) return texts(path);
  const { text, keeps = 0 } = path[index];
  const kept = keeps > 0 ? turns(path.slice(0, index)).slice(-keeps) : [];
  return [
    `The earlier part of this conversation, summarised:\n\n${text}`,
    ...texts([...kept, ...path.slice(index)]),
  ];
}

const endOf = (path: Path) => path.at(-1)?.id ?? null;
const text = fc.string({ unit: 'binary', maxLength: 12 }).map((text) => `t${text}`);
const action = <const Type>(type: Type) => fc.record({ type: fc.constant(type), pick: fc.nat(), text });
const actions = fc.array(
  fc.oneof(
    { arbitrary: action('prompt'), weight: 4 },
    ...(['branch', 'rewind', 'fork', 'compact', 'name', 'reopen'] as const).map(action),
  ),
  { maxLength: 30, size: 'max' },
);

test('committed bytes never change, the leaf survives, and a fork has the context of its source', async () => {
  await fc.assert(
    fc.asyncProperty(actions, async (actions) => {
      let store = scratchStore();
      let session = await newSession(store);
      let path: Path = [];
      let paths: Path[] = [[]];
      let [name, depth] = [null as string | null, 0];
      const committed = new Map<string, Buffer>();
      const grow = (step: Step) => paths.push((path = [...path, step]));

      for (const { type, pick, text } of actions) {
        const picked = paths[pick % paths.length];
        const turns = path.filter((step) => step.keeps === undefined);
        if (type === 'prompt') grow({ id: await ask(session, text), text });
        else if (type === 'branch') await moveLeaf(session, endOf(path), endOf((path = picked)), 'branch');
        else if (type === 'rewind' && turns.length > 0) {
          const by = 1 + (pick % turns.length);
          const { from, to } = planRewind(session.id, session.tree, endOf(path), String(by));
          await moveLeaf(session, from, to, 'rewind');
          path = path.slice(0, path.indexOf(turns[turns.length - by - 1]) + 1);
        } else if (type === 'compact' && turns.length > 0) {
          const keeps = Math.min(pick % 3, turns.length);
          const firstKeptId = session.tree.turn(turns[turns.length - keeps]?.id ?? null)?.id ?? null;
          const id = await session.append({
            type: 'compaction',
            parentId: endOf(path),
            firstKeptId,
            body: { text },
          });
          grow({ id, text, keeps });
        } else if (type === 'name')
          await session.append({ type: 'title', parentId: endOf(path), title: (name = text) });
        else if (type === 'fork') {
          const copy = await fork(store, session, endOf(picked));
          expect(await contextAt(copy, copy.tree.leafId)).toEqual(await contextAt(session, endOf(picked)));

          if (name || picked.length > 0) name = expect.stringMatching(/^Fork( \d+)?: /);
          await store.close(session);
          [session, path, depth] = [copy, picked, depth + 1];
          paths = [[], ...picked.map((_, index) => picked.slice(0, index + 1))];
        } else if (type === 'reopen') {
          await store.close(session);
          store = anotherWindow(store);
          session = await openSession(store, session.id);
        }

        const { tree, header, warnings } = session;
        expect([tree.leafId, tree.turns.length, tree.name, header.spawnDepth, warnings]).toEqual([
          endOf(path),
          paths.length - 1,
          name,
          depth,
          [],
        ]);
        expect(await said(session)).toEqual(expectedContext(path));
        if (!committed.has(session.id)) committed.set(session.id, Buffer.alloc(0));
        for (const [id, before] of committed) {
          const now = readFileSync(store.home.journal(id));
          expect(before.equals(id === session.id ? now.subarray(0, before.length) : now)).toBe(true);
          committed.set(id, now);
        }
      }

      await store.close(session);
      await store.using(session.id, async (reopened) => {
        expect(reopened.tree.leafId).toBe(endOf(path));
        for (const path of paths) expect(await said(reopened, endOf(path))).toEqual(expectedContext(path));
      });
    }),
    { numRuns: 40 },
  );
});
