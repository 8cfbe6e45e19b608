import { describe, expect, test } from 'vitest';
import { anotherWindow } from '../../support/sessions';
import { chatOf, GREEK, openWindow, redrawn, TestChat, windowWith } from './window';

test("the editor's Edit grows a sibling, and a copy of a chat stays where it was copied", async () => {
  const chat = await chatOf(['alpha']);
  const copy = chat.copy();
  await chat.ask('beta');
  expect(await chat.edit('gamma')).toEqual(['alpha', 'gamma']);
  expect(await copy.ask('delta')).toEqual(['alpha', 'delta']);
  expect(await chat.ask('epsilon')).toEqual(['alpha', 'gamma', 'epsilon']);
});

test('an Edit or Retry of a first prompt makes a second root in that session', async () => {
  const chat = await chatOf(['alpha', 'beta']);
  expect(await chat.edit('gamma', 2)).toEqual(['gamma']);
  expect(await chat.window.store.home.sessionIds()).toHaveLength(1);
});

test('a Retry of a prompt that went on from Current goes there again', async () => {
  const chat = await chatOf(GREEK);
  await chat.window.run({ type: 'branch', turn: '1' });
  await chat.ask('delta');
  expect(await chat.edit('delta')).toEqual(['alpha', 'delta']);
});

test('a response that lost its mark is found by its prompt, in any chat', async () => {
  const chat = await chatOf(['alpha', 'beta']);
  await chatOf(['elsewhere'], chat.window);
  chat.marks.pop();
  chat.unanswered = ['beta'];
  expect(await chat.ask('gamma')).toEqual(GREEK);
});

test.each([
  [{ type: 'branch', turn: '1' }, ['alpha', 'delta']],
  [{ type: 'fork', turn: '2' }, ['alpha', 'beta', 'delta']],
  [{ type: 'new' }, ['delta']],
])('the chat in use goes along with a $type made elsewhere', async (command, prompts) => {
  const chat = await chatOf(GREEK);
  await chat.window.run(command);
  expect(await chat.ask('delta')).toEqual(prompts);
  expect(await chat.ask('epsilon')).toEqual([...prompts, 'epsilon']);
});

test('a chat that a redraw replaced stays at its place', async () => {
  const chat = await chatOf(GREEK);
  await chat.window.run({ type: 'branch', turn: '1' });
  redrawn(chat.window);
  expect(await chat.ask('delta')).toEqual([...GREEK, 'delta']);
});

test("a chat that was at its session's leaf goes along with another process", async () => {
  const chat = await chatOf(GREEK);
  const { store, session, model } = chat.window;
  await chatOf(['elsewhere'], chat.window);
  const other = await openWindow({ store: anotherWindow(store), model });
  await other.run({ type: 'branch', turn: '2' }, { at: { sessionId: session.id } });
  await other.run({ type: 'new' });
  expect(await chat.ask('delta')).toEqual(['alpha', 'beta', 'delta']);
});

test('a refused command from another chat leaves Current where it was', async () => {
  const chat = await chatOf(GREEK);
  const { window } = await chatOf(['elsewhere'], chat.window);
  const { place } = window.current;
  expect((await chat.run({ type: 'branch', turn: '9' })).type).toBe('failed');
  expect((await chat.run({ type: 'label', label: 'here' })).type).toBe('done');
  expect(window.current.place).toEqual(place);
});

test('an empty chat goes on from Current, unless the user has left another chat for it', async () => {
  const window = await windowWith(['alpha']);
  expect(await new TestChat(window).ask('beta')).toEqual(['alpha', 'beta']);
  expect(await new TestChat(window).ask('gamma')).toEqual(['gamma']);
});

test('a chat whose session was deleted sends nothing, and then starts afresh', async () => {
  const chat = await chatOf(GREEK);
  const { id } = chat.window.session;
  await chatOf(['elsewhere'], chat.window);
  await chat.window.run({ type: 'delete', sessionId: id });
  await expect(chat.ask('delta')).rejects.toThrow('no longer stored');
  expect(await chat.ask('delta')).toEqual(['delta']);
});

test('a window that takes a session over goes on from its newest turn', async () => {
  const first = await windowWith(['alpha']);
  const chat = new TestChat(await openWindow({ store: anotherWindow(first.store), model: first.model }));
  await chat.run({ type: 'resume', target: first.session.id });
  for (const text of ['beta', 'gamma']) await first.ask(text);
  await expect(chat.ask('delta')).rejects.toThrow('is held by');
  await chat.window.run({ type: 'takeOver' });
  expect(await chat.ask('delta')).toEqual([...GREEK, 'delta']);
});

describe('after a reload', () => {
  test('a prompt in the panel that came back empty goes on from Current', async () => {
    const { window } = await chatOf(GREEK);
    await window.run({ type: 'branch', turn: '2' });
    await redrawn(window).run({ type: 'label', label: 'here' });
    expect(await new TestChat(await window.reload()).ask('delta')).toEqual(['alpha', 'beta', 'delta']);
  });

  test('a new chat beside the one that came back starts a session', async () => {
    const { window } = await chatOf(GREEK);
    expect(await new TestChat(await window.reload()).ask('delta')).toEqual(['delta']);
  });

  test.each([
    ['kept its request', ['alpha'], ['slow']],
    ['dropped its request', ['alpha'], []],
    ['kept its first request', [], ['slow']],
    ['dropped its first request', [], []],
  ])('a reply that was cut off is on the path, when the editor has %s', async (_, before, unanswered) => {
    const chat = await chatOf(before);
    await chat.window.stream('slow', (command, origin) => chat.begin(command, origin));
    Object.assign(chat, { window: await chat.window.reload(), unanswered });
    expect(await chat.ask('next')).toEqual([...before, 'slow', 'next']);
    expect(chat.window.model.lastRequest.messages.at(-2).content).toBe('half');
  });
});
