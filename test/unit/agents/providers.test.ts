// What particular services send and demand, in the shapes that they document.
import { expect, test } from 'vitest';
import { listModels } from '../../../src/agents/builtin/endpoint/list-models';
import { messagesFor } from '../../../src/agents/builtin/messages';
import { contextEntries } from '../../../src/engine/model-context/path';
import { call } from '../../support/model-server';
import { scratchFolder } from '../../support/sessions';
import { openWindow, startModel } from '../window/window';

const listing = call('list_files', {});
const callDelta = (more) => ({
  tool_calls: [
    { index: 0, id: 'call_0', function: { name: 'coppice_list_files', arguments: '{}' }, ...more },
  ],
});
const assistants = ({ lastRequest }) => lastRequest.messages.filter(({ role }) => role === 'assistant');
const inFolder = (options) => openWindow({ workspace: scratchFolder(), ...options });
const server = ({ baseUrl }) => ({ name: 'Local', baseUrl });

test('DeepSeek gets its reasoning back with its calls, after a reload too, and no other model does', async () => {
  let window = await inFolder();
  const { model } = window;
  model.queue({ deltas: [{ reasoning_content: 'Let me ' }, { reasoning_content: 'look.' }, callDelta()] });
  await window.ask('go');
  window = await window.reload();
  await window.ask('again');
  expect(assistants(model).map((it) => it.reasoning_content)).toEqual(['Let me look.', '']);
  await window.ask('and you', { agent: 'another' });
  expect(JSON.stringify(model.lastRequest.messages)).not.toContain('reasoning_content');
});

test('Gemini gets its signatures back, even with a repeated id, and a stand-in for another model’s call', async () => {
  const window = await inFolder();
  const signed = (thought_signature) => ({
    deltas: [callDelta({ extra_content: { google: { thought_signature } } })],
  });
  window.model.queue(listing, 'Done', signed('one'), signed('two'));
  await window.ask('go');
  await window.ask('again', { agent: 'gemini-3-pro' });
  const signatures = assistants(window.model).flatMap(({ tool_calls = [] }) =>
    tool_calls.map((it) => it.extra_content.google.thought_signature),
  );
  expect(signatures).toEqual(['skip_thought_signature_validator', 'one', 'two']);
});

test('OpenRouter gets its reasoning details back whole', async () => {
  const window = await inFolder();
  const piece = (more) => ({
    reasoning: more.text,
    reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }],
  });
  const sealed = { type: 'reasoning.encrypted', index: 1, data: 'xyz' };
  window.model.queue({
    deltas: [
      piece({ text: 'Let me ' }),
      piece({ text: 'look.' }),
      piece({ signature: 'sig' }),
      { reasoning_details: [sealed] },
      callDelta(),
    ],
  });
  await window.ask('go');
  expect(assistants(window.model)[0].reasoning_details).toEqual([
    { type: 'reasoning.text', index: 0, text: 'Let me look.', signature: 'sig' },
    sealed,
  ]);
  const [, reply] = await contextEntries(window.session, window.session.tree.leafId);
  expect(reply.body.reasoning).toBe('Let me look.');
});

test('Mistral gets call ids of nine letters and digits, and its list of parts is read', async () => {
  const window = await inFolder();
  const parts = [
    { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
    { type: 'text', text: 'Done.' },
  ];
  window.model.queue(listing, { deltas: [{ content: parts }] });
  await window.ask('go', { agent: 'devstral-small' });
  const [asked, answered] = window.model.lastRequest.messages.slice(-2);
  expect([asked.tool_calls[0].id, answered.tool_call_id]).toEqual([
    expect.stringMatching(/^[a-zA-Z0-9]{9}$/),
    asked.tool_calls[0].id,
  ]);
  expect((await contextEntries(window.session, window.session.tree.leafId)).at(-1).body).toMatchObject({
    text: 'Done.',
    reasoning: 'Hm.',
  });
});

test('a model that routes by the last message never gets tool results alone', async () => {
  const window = await inFolder({ agent: { maxSteps: 1 } });
  window.model.queue(listing);
  await window.ask('go');
  const auto = { name: 'Auto', takesImages: true, takesTools: true, needsClosingText: true };
  const messages = await messagesFor(
    auto,
    await contextEntries(window.session, window.session.tree.leafId),
    window.session.blobs,
  );
  expect(messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'user']);
});

test('a wait that the server names is kept to, and one that does not know stream_options is asked without', async () => {
  const window = await openWindow();
  const { model } = window;
  const busy = (value) => ({ status: 429, headers: { 'Retry-After': value } });
  model.queue(
    busy('0'),
    busy(new Date(0).toUTCString()),
    { status: 422, message: 'stream_options: Extra inputs are not permitted' },
    'At last',
  );
  await window.ask('go');
  expect(model.requests.map((it) => Boolean(it.stream_options))).toEqual([true, true, true, false]);
  model.queue(busy('3600'));
  await expect(window.ask('again')).rejects.toThrow('rate limit');
});

test('reported tokens and cost are kept with the reply', async () => {
  const window = await openWindow();
  window.model.queue({ text: 'Hi', usage: { prompt_tokens: 12, completion_tokens: 3, cost: 0.002 } });
  await window.ask('go');
  expect(window.session.tree.leaf.head.usage).toEqual({ input: 12, output: 3, cost: 0.002 });
});

test('Ollama’s windows and abilities come from its own API, and a window is confirmed once the model is loaded', async () => {
  const names = ['fresh', 'loaded', 'tuned', 'plain'];
  const running = [{ name: 'loaded', context_length: 16_384 }];
  const shown = {
    tuned: { parameters: 'stop "x"\nnum_ctx    8192', capabilities: ['completion', 'tools', 'vision'] },
    plain: { capabilities: ['completion'] },
  };
  const model = await startModel({
    models: names.map((id) => ({ id })),
    routes: {
      'GET /api/tags': () => ({ models: names.map((name) => ({ name })) }),
      'GET /api/ps': () => ({ models: running }),
      'POST /api/show': ({ model }) => shown[model] ?? { capabilities: ['completion', 'tools'] },
      'POST /api/generate': ({ model }) => ({
        done: running.push({ name: model, context_length: 32_768 }) > 0,
      }),
    },
  });
  const listed = await listModels(server(model));
  expect(listed.map(({ contextWindow, tools, images }) => [contextWindow, tools, images])).toEqual([
    [4096, true, false],
    [16_384, true, false],
    [8192, true, true],
    [4096, false, false],
  ]);
  const window = await openWindow({ model, listed: listed[0] });
  expect(await window.ask('long '.repeat(4000))).toHaveLength(1);
});

test('LM Studio’s windows and kinds come from its own API', async () => {
  const data = [
    { id: 'text', type: 'llm', max_context_length: 32_768, loaded_context_length: 8192 },
    { id: 'seeing', type: 'vlm', max_context_length: 16_384 },
    { id: 'nomic', type: 'embeddings' },
  ];
  const model = await startModel({
    models: data.map(({ id }) => ({ id })),
    routes: { 'GET /api/v0/models': () => ({ data }) },
  });
  expect(await listModels(server(model))).toMatchObject([
    { id: 'text', contextWindow: 8192, images: false },
    { id: 'seeing', contextWindow: 16_384, images: true },
  ]);
});

test('a bare list of models is read, less the speech models', async () => {
  const models = [
    { id: 'llama', context_window: 131_072 },
    { id: 'claude', max_input_tokens: 200_000 },
    { id: 'whisper-large-v3' },
    { id: 'playai-tts' },
  ];
  const model = await startModel({ routes: { 'GET /v1/models': () => models } });
  expect((await listModels(server(model))).map(({ contextWindow }) => contextWindow)).toEqual([
    131_072, 200_000,
  ]);
});

test('a failure in TLS is not taken for a server that is off', async () => {
  const { baseUrl } = await startModel();
  await expect(listModels({ name: 'Local', baseUrl: baseUrl.replace('http', 'https') })).rejects.toThrow(
    /No secure connection.*NODE_EXTRA_CA_CERTS/,
  );
});
