// What happens to a store's files behind its back, and who may read them.
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkSessions } from '../../../src/features/doctor/doctor';
import { Home } from '../../../src/store/home';
import {
  anotherWindow,
  ask,
  fork,
  newSession,
  openSession,
  said,
  scratchStore,
  storedSession,
} from '../../support/sessions';

const BOTH = ['one', 're: one', 'two', 're: two'];

test.each(['its journal', 'the whole store'])(
  'a session that loses %s mid-run saves all it has',
  async (what) => {
    const store = scratchStore();
    const session = await newSession(store, ['one'], '/project');
    rmSync(what === 'its journal' ? session.journal.path : store.home.root, { recursive: true });
    await ask(session, 'two');
    expect(session.warnings).toEqual([expect.stringMatching(/deleted while it was open/)]);

    const reopened = await openSession(anotherWindow(store), session.id);
    expect([await said(reopened), reopened.header, reopened.warnings]).toEqual([BOTH, session.header, []]);
    await expect(reopened.claim()).rejects.toThrow(/is held/);
  },
);

test('a file that replaces an open journal is kept aside', async () => {
  const store = scratchStore();
  const session = await newSession(store, ['one']);
  const { path } = session.journal;
  writeFileSync(`${path}.new`, 'from a sync tool');
  renameSync(`${path}.new`, path);
  await ask(session, 'two');

  const [kept] = await store.home.damagedFiles();
  expect(readFileSync(kept, 'utf8')).toBe('from a sync tool');
  expect(session.warnings).toEqual([expect.stringContaining(kept)]);
  expect(await anotherWindow(store).using(session.id, said)).toEqual(BOTH);
});

test('a journal that is emptied in place is not written to without its header', async () => {
  const session = await newSession(scratchStore(), ['one']);
  writeFileSync(session.journal.path, '');
  await expect(ask(session, 'two')).rejects.toThrow(/header .* is damaged/);
  expect(readFileSync(session.journal.path, 'utf8')).toBe('');
});

test('a session that was deleted elsewhere stays deleted, and can still be forked', async () => {
  const store = scratchStore();
  const session = await openSession(store, await storedSession(store, ['one']));
  await anotherWindow(store).delete(session.id);
  await expect(ask(session, 'two')).rejects.toThrow(/has been deleted. Restore it/);
  expect(existsSync(session.journal.path)).toBe(false);
  expect(await said(await fork(store, session))).toEqual(['one', 're: one']);
});

test.skipIf(process.platform === 'win32')('folders are 0700 and files 0600, whatever the umask', async () => {
  const umask = process.umask(0);
  onTestFinished(() => void process.umask(umask));
  const store = scratchStore();
  const id = await storedSession(store, ['one']);
  appendFileSync(store.home.journal(id), 'garbled\n');
  await checkSessions(store, true);
  const copy = await fork(store, await openSession(store, id));
  await copy.blobs.put(Buffer.from('a picture'));
  await store.rows();

  const { root } = store.home;
  const paths = ['.', ...readdirSync(root, { recursive: true, encoding: 'utf8' })];
  expect(paths).toEqual(expect.arrayContaining(['sessions', 'blobs', 'locks', 'damaged', 'catalog.json']));
  for (const path of paths) {
    const file = statSync(join(root, path));
    expect((file.mode & 0o777).toString(8), path).toBe(file.isDirectory() ? '700' : '600');
  }
});

test.each(['../x', '/etc/x', 'a/b', 'a\\b', '..', '', 'A', 'a\n'])(
  '%j names nothing in the store',
  async (name) => {
    const home = new Home('store');
    expect(() => home.journal(name)).toThrow();
    expect(() => home.blob(name)).toThrow();
    expect(() => home.lockFile(name, 'lock')).toThrow();
    expect(await scratchStore().findId(name)).toBeUndefined();
    await expect(scratchStore().delete(name)).rejects.toThrow(/There is no session/);
  },
);
