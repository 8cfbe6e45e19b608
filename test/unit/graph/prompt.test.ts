// The prompt box's content, with a stand-in for the editor.
import { expect, test, vi } from 'vitest';

const window = Object.assign(new EventTarget(), { answer: '' });
function postMessage({ type, serial }) {
  const data = JSON.stringify({ type: 'answer', serial, value: window.answer });
  if (type === 'submit') window.dispatchEvent(new MessageEvent('message', { data }));
}
vi.stubGlobal('window', window);
vi.stubGlobal('acquireVsCodeApi', () => ({ postMessage, getState: () => undefined }));

const { connect } = await import('../../../webview/state/host');
const { submit, usePrompt, write } = await import('../../../webview/state/prompt');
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
