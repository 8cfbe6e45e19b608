// Real processes, killed with SIGKILL at a random moment. `npm run test:crash` runs many more rounds.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { SessionStore } from '../../../src/sessions/session-store';
import { hashOf } from '../../../src/store/blobs';
import { Home } from '../../../src/store/home';
import { contentIn, contentSizeOf, DAMAGE_MARK } from '../../../src/store/packed';
import { keptPathOf } from '../../../src/ingest/found/kept';
import { findSessions } from '../../support/found';
import { numbered, story } from '../files/story';
import { machine } from '../found/machine';
import { buffer } from 'node:stream/consumers';
import { ask, said, scratchStore, storedSession } from '../../support/sessions';
import { startWorker } from './processes';

const IS_THOROUGH = import.meta.env.MODE === 'thorough';
const ROUNDS = IS_THOROUGH ? 600 : 8;
/** Each of syncs, and of restores. */
const OTHER_ROUNDS = IS_THOROUGH ? 200 : 3;
const ROUNDS_PER_STORE = 10;
const LONGEST_LIFE_MS = 200;

const seen = { acknowledged: 0, tornLines: 0, unfinishedFiles: 0 };

async function killAtWork(round: number, ...job: Parameters<typeof startWorker>) {
  const worker = await startWorker(...job);
  await sleep((round * 61) % LONGEST_LIFE_MS);
  expect(await worker.kill()).toBe('SIGKILL');
  return worker.reports;
}

async function killOnce(store: SessionStore, id: string, round: number) {
  const path = store.home.journal(id);
  const committed = readFileSync(path);
  const reports = await killAtWork(round, store, id, 'churn', round);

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
  if (IS_THOROUGH) console.log(seen);
  expect(seen.acknowledged).toBeGreaterThan(0);
});

test(
  `a kept session survives ${OTHER_ROUNDS} kills of a sync`,
  { timeout: OTHER_ROUNDS * 15_000 },
  async () => {
    for (let round = 0; round < OTHER_ROUNDS; round++) {
      const { add, sync, store, home, surroundings } = machine();
      const path = add('claude-code', 'one');
      const id = await storedSession(store, ['first']);
      const reports = await killAtWork(round, store, id, 'sync', JSON.stringify({ home, path }));
      const [found] = await findSessions(surroundings);
      const kept = () => buffer(contentIn(keptPathOf(store.home, found)));

      // A kill can end a write between two pages. What is saved of that frame ends in a mark of damage.
      const inWholeFrames = await contentSizeOf(keptPathOf(store.home, found));
      const [source, all] = [readFileSync(path), await kept()];
      const isTorn = all.length > inWholeFrames;
      if (isTorn) expect(all.subarray(-DAMAGE_MARK.length)).toEqual(DAMAGE_MARK);
      const left = isTorn ? all.subarray(0, -DAMAGE_MARK.length) : all;
      expect(inWholeFrames).toBeGreaterThanOrEqual(Number(reports.at(-1).kept));
      expect(left.equals(source.subarray(0, left.length))).toBe(true);
      expect(await sync()).toMatchObject({ failed: 0 });
      expect((await kept()).equals(source)).toBe(true);
    }
  },
);

test(
  `files and a hand edit survive ${OTHER_ROUNDS} kills of a restore`,
  { timeout: OTHER_ROUNDS * 30_000 },
  async () => {
    const names = [...'abcdefghijkl'];
    const files = (word: string) => ({
      ...Object.fromEntries(names.map((name) => [name, numbered(9).replace('line 1', word)])),
      a: `${numbered(9).replace('line 1', word)}by hand\n`,
    });
    for (let round = 0; round < OTHER_ROUNDS;) {
      const it = await story(Object.fromEntries(names.map((name) => [name, numbered(9)])));
      for (const word of ['first', 'second']) await it.turn(`sed -i '1s/.*/${word}/' ${names.join(' ')}`);
      it.you('echo by hand >> a');
      const store = { home: new Home(it.cli.env.COPPICE_HOME) };
      do {
        await killAtWork(round++, store, it.id, 'restore', it.root);
        const disk = it.disk();
        for (const name of names) expect([files('first')[name], files('second')[name]]).toContain(disk[name]);
        await it.json('restore', '--at', String(1 + (round % 2)));
        expect(it.disk()).toEqual(files(round % 2 ? 'second' : 'first'));
      } while (round % ROUNDS_PER_STORE > 0 && round < OTHER_ROUNDS);
    }
  },
);
