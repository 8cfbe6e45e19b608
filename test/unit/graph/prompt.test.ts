// The prompt box's content, with a stand-in for the editor.
import { expect, test, vi } from 'vitest';

const window = Object.assign(new EventTarget(), { answer: '' });
function postMessage({ type, serial }) {
  const data = JSON.stringify({ type: 'answer', serial, value: window.answer });
  if (type === 'submit' || type === 'ask') window.dispatchEvent(new MessageEvent('message', { data }));
}
vi.stubGlobal('window', window);
vi.stubGlobal('acquireVsCodeApi', () => ({ postMessage, getState: () => undefined }));

const { connect } = await import('../../../webview/state/host');
const { receive } = await import('../../../webview/state/receive');
const { beginEdit, submit, usePrompt, write } = await import('../../../webview/state/prompt');
connect(() => undefined);

const attachments = [{ name: 'a.txt', mime: 'text/plain', blob: 'a' }];

test.each([
  ['hello', 'as prompt', { text: '', attachments: [] }],
  ['/review', 'as prompt', { text: '', attachments: [] }],
  ['/undo', 'as command', { text: '', attachments }],
  ['hello', 'refused', { text: 'hello', attachments }],
])('after %s, %s, the box keeps only what was not sent', async (text, answer, left) => {
  window.answer = answer;
  write({ text, attachments });
  await submit();
  expect(usePrompt.getState().unsent).toEqual(left);
});

const enter = (id: string) =>
  receive({
    type: 'open',
    session: { id, leafId: null, labels: [], forkLinks: [] },
    rows: [],
    cards: [],
    grown: [],
  });

test.each([
  ['asked before', () => enter('other'), 'my draft'],
  ['asked before', () => receive({ type: 'empty' }), 'my draft'],
  ['asked better', () => enter('other'), 'my draft\nasked better'],
])('a draft that an Edit (%s) set aside comes back when the session changes', async (edited, leave, text) => {
  enter('first');
  write({ text: 'my draft', attachments });
  window.answer = { text: 'asked before', attachments: [] };
  await beginEdit({ id: 'turn' });
  write({ text: edited });
  enter('first');
  expect(usePrompt.getState().unsent.text).toBe(edited);
  leave();
  expect(usePrompt.getState().unsent).toEqual({ text, attachments });
});

test('a refused prompt comes back beside what was typed and attached meanwhile', async () => {
  window.answer = 'refused';
  write({ text: 'first', attachments: [] });
  const stop = usePrompt.subscribe(() => (stop(), write({ text: 'second', attachments })));
  await submit();
  expect(usePrompt.getState().unsent).toEqual({ text: 'first\nsecond', attachments });
});
