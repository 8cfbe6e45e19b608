import { mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { checkSessions } from '../../../src/sessions/doctor';
import type { Library } from '../../../src/sessions/library';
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
  scratchLibrary,
  storedSession,
  writeJournal,
} from '../../support/sessions';

const annotate = (library: Library, id: string, fields: object) =>
  library.using(id, (session) => session.append({ parentId: session.tree.leafId, ...fields } as NewEntry));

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
    const library = scratchLibrary();
    const { catalog } = library.home;
    const [id, doomed] = [await storedSession(library, ['one']), await storedSession(library, ['two'])];
    await library.rows();
    const old = readFileSync(catalog);
    await annotate(library, id, { type: 'title', title: 'By hand' });
    await annotate(library, id, { type: 'pin', pinned: true });
    await annotate(library, id, { type: 'archive', archived: true });
    await library.delete(doomed);
    await library.rows();
    const good = readFileSync(catalog, 'utf8');

    spoil(catalog, old);
    expect(await anotherWindow(library).rows()).toMatchObject([
      { id, title: 'By hand', pinned: true, archivedByHand: true },
    ]);
    expect(JSON.parse(readFileSync(catalog, 'utf8'))).toEqual(JSON.parse(good));
  });

  test('is rebuilt by a repair even when it is wrong in a way that no stamp shows', async () => {
    const library = scratchLibrary();
    const { catalog } = library.home;
    await storedSession(library, ['right']);
    await library.rows();
    writeFileSync(catalog, readFileSync(catalog, 'utf8').replace('right', 'wrong'));
    await checkSessions(library, true);
    expect(await library.rows()).toMatchObject([{ title: 'right' }]);
  });

  test('spares reading every journal but those that changed', async () => {
    const library = scratchLibrary();
    const [id] = [await storedSession(library, ['one']), await storedSession(library, ['two'])];
    await library.rows();
    await library.using(id, (session) => ask(session, 'more'));
    using open = vi.spyOn(Journal, 'open');
    await library.rows();
    await library.rows();
    expect(open.mock.calls.map(([opened]) => opened)).toEqual([id]);
  });

  test('lists what cannot be read beside the rest, and is not written again for it', async () => {
    const library = scratchLibrary();
    writeJournal(library, lines(HEADER, prompt('a', null)));
    mkdirSync(library.home.journal('folder'));
    writeFileSync(`${library.home.sessions}/Notes.txt`, '');
    expect(await library.rows()).toMatchObject([
      { id: 'folder', error: 'it is a folder' },
      { id: 'sample', title: 'a' },
    ]);
    const { ino } = statSync(library.home.catalog);
    await library.rows();
    expect(statSync(library.home.catalog).ino).toBe(ino);
  });

  test('stays whole when eight windows save it at once', async () => {
    const library = scratchLibrary();
    for (const id of ['a', 'b', 'c']) writeJournal(library, lines(HEADER), id);
    const lists = await Promise.all(Array.from({ length: 8 }, () => anotherWindow(library).rows()));
    expect(lists.map((rows) => rows.length)).toEqual(Array(8).fill(3));
    expect(JSON.parse(readFileSync(library.home.catalog, 'utf8')).rows).toHaveLength(3);
  });
});

describe('retention', () => {
  /** Each session was used more recently than the one before. */
  function storeOf(workspaces: Record<string, string | null>, extra: Record<string, object> = {}) {
    const library = scratchLibrary();
    for (const [index, [id, workspace]] of Object.entries(workspaces).entries()) {
      const more = id in extra ? [{ id: 'x', parentId: 'p', time: 1, ...extra[id] }] : [];
      const path = writeJournal(library, lines({ ...HEADER, workspace }, prompt('p', null, id), ...more), id);
      utimesSync(path, index + 1, index + 1);
    }
    return library;
  }
  const archivedIn = async (library: Library, limit: number) =>
    (await listSessions(library, limit)).filter((row) => row.archived).map((row) => row.id);

  test('archives the least recently used of each workspace, and writes nothing', async () => {
    const library = storeOf({ a: '/gone', b: '/one', c: '/one', d: '/one', e: null });
    const before = statSync(library.home.journal('b'));
    expect(await archivedIn(library, 2)).toEqual(['b']);
    expect(await archivedIn(library, 3)).toEqual([]);
    expect(statSync(library.home.journal('b'))).toMatchObject({ mtimeMs: before.mtimeMs, size: before.size });
  });

  test('an archived session is found and resumed, and using it brings it back', async () => {
    const library = storeOf({ ash: null, beech: null });
    expect(await archivedIn(library, 1)).toEqual(['ash']);
    await library.using(await library.findId('as'), async (session) => {
      await ask(session, 'again');
      expect(await said(session)).toEqual(['ash', 'again', 're: again']);
    });
    expect(await archivedIn(library, 1)).toEqual(['beech']);
  });

  test('spares one that is pinned, open here, or held elsewhere', async () => {
    const library = storeOf(
      { pinned: null, open: null, held: null, old: null, fresh: null },
      { pinned: { type: 'pin', pinned: true } },
    );
    await openSession(library, 'open');
    await (await openSession(anotherWindow(library), 'held')).claim();
    expect(await archivedIn(library, 1)).toEqual(['old']);
  });

  test('one archived by hand takes no place from the others', async () => {
    const library = storeOf({ a: null, b: null }, { b: { type: 'archive', archived: true } });
    expect(await archivedIn(library, 1)).toEqual(['b']);
  });
});
