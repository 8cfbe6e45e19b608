import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { contextAt } from '../../../src/engine/model-context/path';
import { SessionStore } from '../../../src/sessions/session-store';
import type { Session } from '../../../src/sessions/session';
import { Home } from '../../../src/store/home';
import { anotherWindow, ask, said, scratchFolder } from '../../support/sessions';
import { Disk, type Fault, type Image, type Operation, writeImage } from './disk';
import { appendToDeletedJournal, type Scenario, SCENARIOS } from './scenarios';

type Build = (store: SessionStore) => Promise<Scenario>;

const storeIn = (folder: string) => new SessionStore(new Home(join(folder, 'store')), 'a window');

async function onDisk<T>(
  build: Build,
  work: (disk: Disk, store: SessionStore, scenario: Scenario) => Promise<T>,
) {
  const disk = new Disk(scratchFolder());
  try {
    const store = storeIn(disk.folder);
    return await work(disk, store, await build(store));
  } finally {
    disk.detach();
  }
}

async function inImage<T>(image: Image, work: (store: SessionStore) => Promise<T>) {
  const folder = scratchFolder();
  writeImage(image, folder);
  return work(storeIn(folder)).finally(() => rmSync(folder, { recursive: true }));
}

const describeSession = async (session: Session) =>
  JSON.stringify([session.tree.title, session.tree.prompts, await contextAt(session, session.tree.leafId)]);

/** All that a user could see in a store, less the ids, which differ from run to run. */
async function stateOf(store: SessionStore) {
  const window = anotherWindow(store);
  const sessions: string[] = [];
  for (const id of await store.home.sessionIds()) {
    sessions.push(
      await window.using(
        id,
        async (session) => `${!!session.journal.index.header} ${await describeSession(session)}`,
      ),
    );
  }
  return sessions.sort().join('\n');
}

/** With no fault: the state before each step and after the last, and every operation on the way. */
const rehearse = (build: Build) =>
  onDisk(build, async (disk, store, { steps }) => {
    const states = [await stateOf(store)];
    const operations: Operation[] = [];
    for (const step of steps) {
      disk.intercept = (operation) => void operations.push(operation);
      await step();
      disk.intercept = () => undefined;
      states.push(await stateOf(store));
    }
    return { states, operations };
  });

async function expectListedAndWritable(store: SessionStore) {
  const rows = await store.rows();
  expect(rows.map((row) => row.id)).toEqual(await store.home.sessionIds());
  for (const { id, title, turns } of rows) {
    await store.using(id, async (session) => {
      expect([title, turns]).toEqual([session.tree.title, session.tree.prompts]);
      await expectWritable(store, session);
    });
  }
}

async function expectWritable(store: SessionStore, session: Session) {
  const before = await said(session);
  await ask(session, 'next');
  await anotherWindow(store).using(session.id, async (reopened) => {
    expect(await said(reopened)).toEqual([...before, 'next', 're: next']);
    expect(reopened.warnings.join()).not.toMatch(/unfinished|NUL|missing/);
  });
}

/** Crashes in every way before each operation, half way through each write, and after each step. */
async function crashEverywhere(build: Build, isSkipped: (operation: Operation) => boolean = () => false) {
  const { states } = await rehearse(build);
  await onDisk(build, async (disk, _, { steps, finish }) => {
    const crashes = new Map<string, { image: Image; allowed: string[]; when: string }>();
    const crash = (when: string, allowed: string[]) => {
      for (const [kind, image] of Object.entries(disk.afterCrash())) {
        const key = [allowed, ...[...image].sort()].join('|');
        if (!crashes.has(key)) crashes.set(key, { image, allowed, when: `${kind} ${when}` });
      }
    };
    for (const [done, step] of steps.entries()) {
      let isSecondHalf = true;
      disk.intercept = (operation) => {
        crash(`before ${operation.name} of ${operation.path}`, states.slice(done, done + 2));
        if (isSkipped(operation)) return 'skip';
        return operation.name === 'write' && !(isSecondHalf = !isSecondHalf) ? 'short' : undefined;
      };
      await step();
      crash(`after step ${done + 1}`, [states[done + 1]]);
    }
    disk.intercept = () => undefined;

    for (const { image, allowed, when } of crashes.values()) {
      await inImage(image, async (store) => {
        if (finish && allowed.length > 1) await finish(store);
        expect(allowed, when).toContain(await stateOf(store));
        await expectListedAndWritable(store);
      });
    }
  });
}

/** Runs the steps with `faults` from the operation numbered `at`; the last of them lasts if `isLasting`. */
async function failAt(build: Build, states: string[], at: number, faults: Fault[], isLasting: boolean) {
  await onDisk(build, async (disk, store, { steps, session, finish }) => {
    let index = -at;
    disk.intercept = () => faults[isLasting ? Math.min(index++, faults.length - 1) : index++];
    let done = 0;
    let remembered: string | undefined;
    try {
      for (const step of steps) {
        remembered = session && JSON.stringify(session.tree.log);
        await step();
        done++;
      }
    } catch (error) {
      expect(String(error)).toMatch(/injected|disk is full|permission denied|input\/output error/);
      expect(session && JSON.stringify(session.tree.log), 'memory after a failed write').toBe(remembered);
    }
    disk.intercept = () => undefined;

    if (isLasting) {
      // A disk that refuses everything also refuses to take a finished write back.
      if (!finish) expect(states.slice(done, done + 2)).toContain(await stateOf(store));
    } else {
      if (!finish) expect(await stateOf(store), 'the store after a failure').toBe(states[done]);
      for (const step of steps.slice(done)) await step();
      const afterPowerCut = await inImage(disk.afterCrash()['a power cut'], stateOf);
      expect(afterPowerCut, 'a power cut after trying again').toBe(states.at(-1));
    }
    if (session) await expectWritable(store, session);
    await expectListedAndWritable(store);
  });
}

describe.each(Object.entries(SCENARIOS))('%s', (_, build) => {
  test('survives a kill or a power cut at any moment', () => crashEverywhere(build));

  test('survives the failure of any one operation, and of all from there on', async () => {
    const { states, operations } = await rehearse(build);
    expect(operations.length).toBeGreaterThan(3);
    for (const [at, { name, path }] of operations.entries()) {
      const trials: [Fault[], boolean][] = [[[/open|mkdir|rename|rm/.test(name) ? 'EACCES' : 'EIO'], false]];
      if (/write|sync|mkdir|rename|truncate/.test(name)) trials.push([['ENOSPC'], true]);
      if (name.startsWith('write')) trials.push([['short', 'ENOSPC'], false], [['short', 'EIO'], true]);
      for (const [faults, isLasting] of trials) {
        await failAt(build, states, at, faults, isLasting).catch((error: Error) => {
          error.message = `${faults}${isLasting ? ', lasting,' : ''} at ${name} of ${path}: ${error.message}`;
          throw error;
        });
      }
    }
  });
});

test('a deleted journal is saved again, durably, whichever operation fails first', async () => {
  const { states, operations } = await rehearse(appendToDeletedJournal);
  for (const at of operations.keys()) {
    await onDisk(appendToDeletedJournal, async (disk, _, { steps: [append] }) => {
      let index = 0;
      disk.intercept = () => (index++ === at ? 'EIO' : undefined);
      await append().catch(append);
      expect(await inImage(disk.afterCrash()['a power cut'], stateOf)).toBe(states[1]);
    });
  }
});

test('an append is durable in a journal whose maker was killed before it synced the folder', () =>
  onDisk(SCENARIOS['an import'], async (disk, store, { steps: [create] }) => {
    disk.intercept = ({ name, path }) => (name === 'sync' && path.endsWith('sessions') ? 'skip' : undefined);
    await create();
    disk.intercept = () => undefined;
    await store.using('sample', (session) => ask(session, 'next'));
    expect(await inImage(disk.afterCrash()['a power cut'], stateOf)).toContain('re: next');
  }));

test.each([
  ['an append', 'datasync', /\.jsonl$/],
  ['an append', 'sync', /blobs$/],
  ['a fork', 'sync', /\.tmp$/],
  ['a fork', 'sync', /sessions$/],
  ['the first session of a new store', 'sync', /store$/],
  ['a repair', 'sync', /jsonl\..*\.tmp$/],
])('the harness notices when %s drops its %s of %s', async (scenario, dropped, where) => {
  const isSkipped = ({ name, path }: Operation) => name === dropped && where.test(path);
  await expect(crashEverywhere(SCENARIOS[scenario], isSkipped)).rejects.toThrow(/a power cut.* to include/);
});
