import { expect, test, vi } from 'vitest';
import { showStatus } from '../../../src/editor/status';
import { create } from '../files/project';
import { raceProject } from './race';

const contexts = vi.hoisted(() => new Map<string, boolean>());
vi.mock('vscode', () => ({
  commands: { executeCommand: (_: string, key: string, value: boolean) => contexts.set(key, value) },
  window: { createStatusBarItem: () => ({ show: () => undefined, hide: () => undefined }) },
  StatusBarAlignment: {},
  Disposable: { from: () => undefined },
}));

test('the palette offers Stop for work in a copy too', async () => {
  const { window, turn, begin } = await raceProject();
  await turn(create('a', 'a'));
  const { background } = await begin({ type: 'bisect', check: 'sleep 600' });
  showStatus(window, { calls: [], changes: window.changes });
  expect(contexts.get('coppice.isRunning')).toBe(true);
  await window.run({ type: 'stop' });
  expect((await background.finished).message).toBe('Stopped.');
  await vi.waitFor(() => expect(contexts.get('coppice.isRunning')).toBe(false), 30_000);
});
