import { expect, test, vi } from 'vitest';

const saved = { sessionId: 's', leafId: 'a', pane: { type: 'race', turnId: 'a' } };
vi.stubGlobal('acquireVsCodeApi', () => ({ getState: () => saved }));
const { lastSaved } = await import('../../../webview/state/saved');

test('the view from before a reload comes back once, and not whenever its session is entered', () => {
  const session = { id: 's', leafId: 'a' };
  expect([lastSaved(session), lastSaved(session)]).toEqual([saved, undefined]);
});
