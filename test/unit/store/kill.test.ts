// Real processes, killed with SIGKILL at a random moment. `npm run test:crash` runs many more rounds.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { SessionStore } from '../../../src/sessions/session-store';
import { hashOf } from '../../../src/store/blobs';
import { ask, said, scratchStore, storedSession } from '../../support/sessions';
import { startWorker } from './processes';

const ROUNDS = import.meta.env.MODE === 'thorough' ? 1000 : 8;
const ROUNDS_PER_STORE = 10;
const LONGEST_LIFE_MS = 200;

const seen = { acknowledged: 0, tornLines: 0, unfinishedFiles: 0 };

async function killOnce(store: SessionStore, id: string, round: number) {
  const path = store.home.journal(id);
  const committed = readFileSync(path);
  const worker = await startWorker(store, id, 'churn', round);
  await sleep((round * 61) % LONGEST_LIFE_MS);
  expect(await worker.kill()).toBe('SIGKILL');
  const { reports } = worker;

  expect(readFileSync(path).subarray(0, committed.length).equals(committed)).toBe(true);
  await store.using(id, async (session) => {
    const { tree } = session;
    await session.journal.verify();
    expect(session.warnings.filter((warning) => !warning.includes('unfinished'))).toEqual([]);
    seen.tornLines += session.warnings.length;
    for (const { entry, hash, leaf, position } of reports) {
      if (entry) expect(hashOf(Buffer.from(await session.textOf(tree.node(entry))))).toBe(hash);
      if (!leaf) continue;
      const last = tree.log[Number(position) - 1];
      expect('to' in last ? last.to : last.id).toBe(leaf);
    }
    await ask(session, 'still here');
  });

  const ids = (await store.rows()).map((row) => row.id);
  expect(ids).toEqual(expect.arrayContaining(reports.flatMap(({ session }) => session ?? [])));
  for (const copy of ids.filter((other) => other !== id)) {
    await store.using(copy, async (session) => {
      expect([await said(session), session.tree.log.at(-1)?.type, session.warnings]).toEqual([
        ['first', 're: first'],
        'move',
        [],
      ]);
    });
  }
  seen.acknowledged += reports.filter((report) => report.entry ?? report.session).length;
}

test(`all that was acknowledged survives ${ROUNDS} kills`, { timeout: ROUNDS * 15_000 }, async () => {
  for (let round = 0; round < ROUNDS;) {
    const store = scratchStore();
    const id = await storedSession(store, ['first']);
    do await killOnce(store, id, round++);
    while (round % ROUNDS_PER_STORE > 0 && round < ROUNDS);
    seen.unfinishedFiles += readdirSync(store.home.sessions).filter((name) => name.endsWith('.tmp')).length;
    rmSync(store.home.root, { recursive: true });
  }
  if (ROUNDS >= 1000) console.log(seen);
  expect(seen.acknowledged).toBeGreaterThan(0);
});
