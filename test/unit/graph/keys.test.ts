// The page's keys, with a stand-in for the editor and for the little of the DOM that they look at.
import { expect, test, vi } from 'vitest';

const postMessage = vi.fn();
class OnCanvas {
  closest = (selector: string) => (selector === '.canvas' ? this : null);
}
vi.stubGlobal('acquireVsCodeApi', () => ({ postMessage, getState: () => undefined }));
vi.stubGlobal('Element', OnCanvas);
vi.stubGlobal('document', {});

const { onKeyDown } = await import('../../../webview/state/keyboard');
const { select } = await import('../../../webview/state/navigation');
const { receive } = await import('../../../webview/state/receive');

function commandsOn(turnId: string, key: string) {
  receive({
    type: 'open',
    session: { id: 'session', leafId: 'first', labels: [], doors: [] },
    rows: [
      ['first', -1, 'prompt', 1, 1],
      ['attempt', 0, 'prompt', 2, 1],
    ],
    cards: [{ id: 'first' }, { id: 'attempt', isAttempt: true }],
    grown: [],
  });
  select(turnId);
  postMessage.mockClear();
  onKeyDown({ key, target: new OnCanvas(), preventDefault: () => undefined });
  return postMessage.mock.calls.map(([{ command }]) => command);
}

test.each([
  ['b', 'branch'],
  ['f', 'fork'],
  ['t', 'retry'],
  ['l', 'label'],
  ['k', 'keep'],
])('%s on a selected attempt is %s', (key, type) => {
  expect(commandsOn('attempt', key)).toEqual([{ type, turn: 'attempt' }]);
});

test('a key does nothing on a turn whose menu lacks its action', () => {
  expect([commandsOn('first', 'k'), commandsOn('attempt', 'r')]).toEqual([[], []]);
});
