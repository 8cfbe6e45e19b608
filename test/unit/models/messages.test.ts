import { expect, test } from 'vitest';
import { toWireMessages, withoutImages } from '../../../src/chat/models/wire/messages';

const text = (text) => ({ type: 'text', text });
const user = (...parts) => ({ role: 'user', parts });
const assistant = (...parts) => ({ role: 'assistant', parts });
const image = { type: 'image', mimeType: 'image/png', data: Uint8Array.of(1, 2, 3) };
const wireImage = { type: 'image_url', image_url: { url: 'data:image/png;base64,AQID' } };

test('a lone text is a string, and several parts are a list', () => {
  expect(toWireMessages([user(text('a')), assistant(text('b'), text('c')), user(text('d'), image)])).toEqual([
    { role: 'user', content: 'a' },
    { role: 'assistant', content: 'bc' },
    { role: 'user', content: [text('d'), wireImage] },
  ]);
});

test('prompts and replies alternate, even after an empty reply', () => {
  const messages = toWireMessages([user(text('a')), user(text('b')), assistant(), user(text('c'))]);
  expect(messages.map(({ content }) => content)).toEqual(['a', '(no reply)', 'b', '(no reply)', 'c']);
});

test("results come straight after their calls, and a result's image after them", () => {
  const call = (id) => ({ type: 'tool_call', id, name: 'look', input: {} });
  const result = (id, ...content) => ({ type: 'tool_result', id, content });
  expect(
    toWireMessages([assistant(call('a'), call('b')), user(result('a', image), result('b', text('ok')))]),
  ).toMatchObject([
    { role: 'assistant', tool_calls: [{ id: 'a' }, { id: 'b' }] },
    { role: 'tool', tool_call_id: 'a', content: '(no text)' },
    { role: 'tool', tool_call_id: 'b', content: 'ok' },
    { role: 'assistant' },
    { role: 'user', content: [wireImage] },
  ]);
});

test('a model that cannot see is told of each image, in a prompt or a result', () => {
  const call = { type: 'tool_call', id: 'a', name: 'look', input: {} };
  const messages = [
    user(text('a'), image),
    assistant(call),
    user({ type: 'tool_result', id: 'a', content: [image] }),
  ];
  const note = '[An image, which this model cannot see.]';
  expect(toWireMessages(messages.map(withoutImages))).toMatchObject([
    { role: 'user', content: [text('a'), text(note)] },
    { role: 'assistant', tool_calls: [{ id: 'a' }] },
    { role: 'tool', content: note },
  ]);
});
