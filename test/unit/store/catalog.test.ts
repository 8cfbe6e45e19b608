import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { checkSessions } from '../../../src/features/doctor/doctor';
import type { SessionStore } from '../../../src/sessions/session-store';
import { listSessions } from '../../../src/sessions/listing';
import type { NewEntry } from '../../../src/sessions/session';
import { Journal } from '../../../src/store/journal';
import {
  anotherWindow,
  ask,
  HEADER,
  lines,
  openSession,
  prompt,
  said,
  scratchStore,
  storedSession,
  writeJournal,
} from '../../support/sessions';

const annotate = (store: SessionStore, id: string, fields: object) =>
  store.using(id, (session) => session.append({ parentId: session.tree.leafId, ...fields } as NewEntry));

describe('the catalog', () => {
  const SPOILERS: Record<string, (path: string, old: Buffer) => void> = {
    missing: (path) => rmSync(path),
    stale: (path, old) => writeFileSync(path, old),
    empty: (path) => writeFileSync(path, ''),
    'cut short': (path, old) => writeFileSync(path, old.subarray(0, 40)),
    'full of NULs': (path) => writeFileSync(path, Buffer.alloc(400)),
    'of another shape': (path) => writeFileSync(path, '{"version":1,"rows":[null]}'),
  };

  test.each(Object.entries(SPOILERS))('is rebuilt when %s, and nothing is lost', async (_, spoil) => {
    const store = scratchStore();
    const { catalog } = store.home;
    const [id, doomed] = [await storedSession(store, ['one']), await storedSession(store, ['two'])];
    await store.rows();
    const old = readFileSync(catalog);
    await annotate(store, id, { type: 'title', title: 'By hand' });
    await annotate(store, id, { type: 'pin', pinned: true });
    await annotate(store, id, { type: 'archive', archived: true });
    await store.delete(doomed);
    await store.rows();
    const good = readFileSync(catalog, 'utf8');

    spoil(catalog, old);
    expect(await anotherWindow(store).rows()).toMatchObject([
      { id, title: 'By hand', pinned: true, archivedByHand: true },
    ]);
    expect(JSON.parse(readFileSync(catalog, 'utf8'))).toEqual(JSON.parse(good));
  });

  test('is rebuilt by a repair even when it is wrong in a way that no stamp shows', async () => {
    const store = scratchStore();
    const { catalog } = store.home;
    await storedSession(store, ['right']);
    await store.rows();
    writeFileSync(catalog, readFileSync(catalog, 'utf8').replace('right', 'wrong'));
    await checkSessions(store, true);
    expect(await store.rows()).toMatchObject([{ title: 'right' }]);
  });

  test('spares reading every journal but those that changed', async () => {
    const store = scratchStore();
    const [id] = [await storedSession(store, ['one']), await storedSession(store, ['two'])];
    await store.rows();
    await store.using(id, (session) => ask(session, 'more'));
    using open = vi.spyOn(Journal, 'open');
    await store.rows();
    await store.rows();
    expect(open.mock.calls.map(([opened]) => opened)).toEqual([id]);
  });

  test('lists what cannot be read beside the rest, and is not written again for it', async () => {
    const store = scratchStore();
    writeJournal(store, lines(HEADER, prompt('a', null)));
    mkdirSync(store.home.journal('folder'));
    writeFileSync(`${store.home.sessions}/Notes.txt`, '');
    expect(await store.rows()).toMatchObject([
      { id: 'folder', error: 'it is a folder' },
      { id: 'sample', title: 'a' },
    ]);
    const { ino } = statSync(store.home.catalog);
    await store.rows();
    expect(statSync(store.home.catalog).ino).toBe(ino);
  });

  test('stays whole when eight windows save it at once', async () => {
    const store = scratchStore();
    for (const id of ['a', 'b', 'c']) writeJournal(store, lines(HEADER), id);
    const lists = await Promise.all(Array.from({ length: 8 }, () => anotherWindow(store).rows()));
    expect(lists.map((rows) => rows.length)).toEqual(Array(8).fill(3));
    expect(JSON.parse(readFileSync(store.home.catalog, 'utf8')).rows).toHaveLength(3);
  });
});

describe('retention', () => {
  /** Each session was used more recently than the one before. */
  function storeOf(workspaces: Record<string, string | null>, extra: Record<string, object> = {}) {
    const store = scratchStore();
    for (const [index, [id, workspace]] of Object.entries(workspaces).entries()) {
      const more = id in extra ? [{ id: 'x', parentId: 'p', time: 1, ...extra[id] }] : [];
      const asked = { ...prompt('p', null, id), time: index + 2 };
      writeJournal(store, lines({ ...HEADER, workspace }, asked, ...more), id);
    }
    return store;
  }
  const archivedIn = async (store: SessionStore, limit: number) =>
    (await listSessions(store, limit)).filter((row) => row.archived).map((row) => row.id);

  test('archives the least recently used of each workspace, and writes nothing', async () => {
    const store = storeOf({ a: '/gone', b: '/one', c: '/one', d: '/one', e: null });
    const before = statSync(store.home.journal('b'));
    expect(await archivedIn(store, 2)).toEqual(['b']);
    expect(await archivedIn(store, 3)).toEqual([]);
    expect(statSync(store.home.journal('b'))).toMatchObject({ mtimeMs: before.mtimeMs, size: before.size });
  });

  test('an archived session is found and resumed, and using it brings it back', async () => {
    const store = storeOf({ ash: null, beech: null });
    expect(await archivedIn(store, 1)).toEqual(['ash']);
    await store.using(await store.findId('as'), async (session) => {
      await ask(session, 'again');
      expect(await said(session)).toEqual(['ash', 'again', 're: again']);
    });
    expect(await archivedIn(store, 1)).toEqual(['beech']);
  });

  test('spares one that is pinned, open here, or held elsewhere', async () => {
    const store = storeOf(
      { pinned: null, open: null, held: null, old: null, fresh: null },
      { pinned: { type: 'pin', pinned: true } },
    );
    await openSession(store, 'open');
    await (await openSession(anotherWindow(store), 'held')).claim();
    expect(await archivedIn(store, 1)).toEqual(['old']);
  });

  test('one archived by hand takes no place from the others', async () => {
    const store = storeOf({ a: null, b: null }, { b: { type: 'archive', archived: true } });
    expect(await archivedIn(store, 1)).toEqual(['b']);
  });
});
