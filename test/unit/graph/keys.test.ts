// The page's keys, with a stand-in for the editor and for the little of the DOM that they look at.
import { expect, test, vi } from 'vitest';

const postMessage = vi.fn();
/** It is what its selectors say. */
class Part {
  constructor(private readonly selectors: string[]) {}
  matches = (list: string) => list.split(', ').some((it) => this.selectors.includes(it));
  closest = (list: string) => (this.matches(list) ? this : null);
  contains = (other) => other === this;
  focus = vi.fn();
  setSelectionRange = () => undefined;
}
const [card, box] = [new Part(['.canvas', '.react-flow__node > *']), new Part(['textarea'])];
vi.stubGlobal('acquireVsCodeApi', () => ({ postMessage, getState: () => undefined }));
for (const name of ['Node', 'Element', 'HTMLTextAreaElement']) vi.stubGlobal(name, Part);
vi.stubGlobal('document', { getElementById: () => box });

const { onKeyDown } = await import('../../../webview/state/keyboard');
const { onPointerDown } = await import('../../../webview/state/typing');
const { select } = await import('../../../webview/state/navigation');
const { receive } = await import('../../../webview/state/receive');

function commandsOn(turnId: string, key: string, target = card, modifiers = {}) {
  receive({
    type: 'open',
    session: { id: 'session', leafId: 'first', labels: [], forkLinks: [] },
    rows: [
      ['first', -1, 'prompt', 1, 1],
      ['attempt', 0, 'prompt', 2, 1],
    ],
    cards: [{ id: 'first' }, { id: 'attempt', isAttempt: true }],
    grown: [],
  });
  select(turnId);
  postMessage.mockClear();
  box.focus.mockClear();
  onKeyDown({ key, target, ...modifiers, preventDefault: () => undefined });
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

test.each([
  ['the page or a reply', []],
  ['a list of agents', ['select']],
  ['a button of the tree, such as Branch here', ['.canvas', 'button']],
])('with the focus on %s, a character goes to the prompt box and is no command', (_, selectors) => {
  for (const key of [...'tbuUnp0/é', 'Dead']) {
    expect(commandsOn('attempt', key, new Part(selectors))).toEqual([]);
    expect(box.focus).toHaveBeenCalledOnce();
  }
});

test('copying leaves the focus alone, and pasting and AltGr do not', () => {
  const isTyped = (key, modifiers) => (
    commandsOn('first', key, new Part([]), modifiers),
    box.focus.mock.calls.length > 0
  );
  const [ctrl, altGr] = [{ ctrlKey: true }, { ctrlKey: true, altKey: true }];
  expect([isTyped('c', ctrl), isTyped('v', ctrl), isTyped('@', altGr)]).toEqual([false, true, true]);
});

test('a space presses a button that Tab reached, but not again one that was clicked', () => {
  const button = new Part(['button']);
  onPointerDown({ target: button });
  commandsOn('first', ' ', button);
  expect(box.focus).toHaveBeenCalled();
  for (const key of ['Tab', ' ']) commandsOn('first', key, button);
  expect(box.focus).not.toHaveBeenCalled();
});
