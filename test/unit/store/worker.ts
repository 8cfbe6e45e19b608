// Another process at work in a store. It reports each write on stdout, after the write is acknowledged.
import { appendFileSync, statSync, writeSync } from 'node:fs';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { exportSession } from '../../../src/engine/export/export';
import { choiceBy } from '../../../src/engine/files/choice';
import { planFiles } from '../../../src/engine/files/plan/plan';
import { applyPlan } from '../../../src/engine/files/plan/apply';
import { syncSessions } from '../../../src/ingest/found/sync';
import { forkSession } from '../../../src/engine/fork';
import { importFile } from '../../../src/ingest/import/import';
import { SessionStore } from '../../../src/sessions/session-store';
import { moveLeaf } from '../../../src/engine/move';
import { Run } from '../../../src/engine/runs/run';
import { hashOf } from '../../../src/store/blobs';
import { Home } from '../../../src/store/home';
import { HeldError } from '../../../src/store/lock';

const [root, id, job, argument] = process.argv.slice(2);
const store = new SessionStore(new Home(root), 'a worker');
const session = await store.open(id);
const report = (fact: object) => writeSync(1, `${JSON.stringify(fact)}\n`);
const beginRun = () => new Run(session, session.tree.leafId, () => Promise.resolve());

async function turn(prompt: string, reply: string) {
  const run = beginRun();
  await run.prompt(prompt, []);
  report({ entry: run.at, hash: hashOf(Buffer.from(prompt)) });
  run.stream(reply, 'model');
  await run.reply('model', {});
  report({ entry: run.at, hash: hashOf(Buffer.from(reply)) });
  await run.end();
}

async function forkAndImport() {
  const outcome = await forkSession(store, session, session.tree.turns[0].last.head.id);
  if (outcome.type === 'failed') throw new Error(outcome.cause);
  const { fork } = outcome;
  const out = join(root, '..', 'export.json');
  const surroundings = { workspace: root, home: root, env: {} };
  await exportSession(fork, { format: 'coppice', at: null, out, overwrite: true, surroundings });
  await store.close(fork);
  await store.delete(fork.id);
  await importFile(store, out);
  report({ session: fork.id });
}

const JOBS: Record<string, () => Promise<unknown>> = {
  /** Writes in every way until it is killed. */
  async churn() {
    let state = Number(argument) * 7919 + 1;
    const random = (below: number) => (state = (state * 48271) % 2147483647) % below;
    await turn('the clock starts', 'at the first report');
    for (;;) {
      const choice = random(10);
      if (choice < 6) await turn(`prompt ${state}`, 'é'.repeat(random(8) === 0 ? 1_000_000 : random(5000)));
      else if (choice < 8) {
        const to = session.tree.turns[random(session.tree.turns.length)].last.head.id;
        await moveLeaf(session, session.tree.leafId, to, 'branch');
      } else if (choice < 9) await forkAndImport();
      else await store.rows();
      report({ leaf: session.tree.leafId, position: session.tree.log.length });
    }
  },

  /** An agent's transcript grows, and is kept after every record. */
  async sync() {
    const { home, path } = JSON.parse(argument);
    for (;;) {
      const summary = randomBytes(20_000).toString('hex');
      appendFileSync(path, `${JSON.stringify({ type: 'summary', summary, leafUuid: 'none' })}\n`);
      await syncSessions(store, { workspace: home, home, env: {} });
      report({ kept: statSync(path).size });
    }
  },

  /** Brings the files to each turn in rotation. */
  async restore() {
    await session.claim();
    for (;;)
      for (const { last } of session.tree.turns) {
        const plan = await planFiles(store, session, argument, { at: last.id, kind: 'restore' });
        report({ planned: last.id });
        await applyPlan(store, session, plan, choiceBy({}), last.id);
      }
  },

  /** Takes the lock for each of ten turns. */
  async race() {
    for (let done = 0; done < 10; await sleep(2)) {
      try {
        await session.claim();
      } catch (error) {
        if (!(error instanceof HeldError)) throw error;
        report({ refused: true });
        continue;
      }
      await turn(`${argument}.${done}`, `re: ${argument}.${done++}`);
      await session.release();
    }
  },

  /** Streams a reply that never ends. */
  async stream() {
    const run = beginRun();
    await run.prompt('tell a story', []);
    run.stream('Once upon', 'model');
    while (session.tree.drafts.size === 0) await sleep(20);
    await session.announce();
    run.stream(' a time', 'model');
    while ([...session.tree.drafts.values()].flat().length < 2) await sleep(20);
    report({ streaming: true });
  },
};

await JOBS[job]();
