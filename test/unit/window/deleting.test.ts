import { join } from 'node:path';
import { expect, test } from 'vitest';
import { holderOf } from '../../../src/store/lock';
import { listTrash } from '../../../src/ingest/trash';
import { anotherWindow, scratchFolder, storedSession } from '../../support/sessions';
import { openWindow } from './window';

test('Undo brings a deleted session back, and the window into it only if it was there', async () => {
  const window = await openWindow();
  await window.ask('alpha');
  const [here, other] = [window.session.id, await storedSession(window.store, ['beta'])];

  for (const [sessionId, title] of [
    [other, 'beta'],
    [here, 'alpha'],
  ]) {
    const { message, offers } = await window.run({ type: 'delete', sessionId });
    expect(message).toContain(`Deleted “${title}”`);
    expect(await listTrash(window.store.home)).toMatchObject([{ id: sessionId, title, turns: 1 }]);
    await window.run(offers[0].command);
    expect(window.store.has(sessionId)).toBe(true);
    expect(window.session.id).toBe(here);
  }
  expect(await listTrash(window.store.home)).toEqual([]);
  expect(await window.ask('gamma')).toEqual(['alpha', 'gamma']);
});

test('a window that follows a deleted session says so, sends nothing, and can restore it', async () => {
  const first = await openWindow();
  await first.ask('alpha');
  const sessionId = first.session.id;
  const second = await openWindow({ store: anotherWindow(first.store), model: first.model });
  await second.run({ type: 'resume', target: sessionId });
  await first.run({ type: 'delete', sessionId });

  await second.run({ type: 'cancel' });
  expect(second.session.access).toEqual({ type: 'deleted' });
  await expect(second.ask('lost')).rejects.toThrow('has been deleted');
  expect(second.session.access).toEqual({ type: 'deleted' });

  await second.run({ type: 'undelete', sessionId });
  expect(await second.ask('beta')).toEqual(['alpha', 'beta']);
});

test('leaving a session while it is exported frees its lock', async () => {
  const window = await openWindow();
  await window.ask('alpha');
  const { id } = window.session;
  const [exported] = await Promise.all([
    window.run({ type: 'export', format: 'coppice', out: join(scratchFolder(), 'out.json') }),
    window.run({ type: 'new' }),
  ]);
  expect(exported.type).toBe('done');
  expect(await holderOf(window.store.home, id)).toBeUndefined();
  expect(window.store.isOpen(id)).toBe(false);
});
