// A scripted model on loopback that speaks just enough of two providers' protocols, and keeps each request.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { dialogueOf } from './dialogue';

export const SIGNATURE = 'signed-by-the-provider';
export const SUMMARY = 'They talked about trees.';
export const WRITTEN = 'sapling';
export const FILES = { 'oak.txt': 'acorn', 'ash.txt': 'samara' };

/**
 * `Say X` gets `Said X`. `Read both` first reads the two files in parallel, `Run X` runs a command, and
 * `Write X` creates that file. `Call [[NAME, INPUT], …]` makes those calls, one to a reply. A request for a
 * summary gets one. News of a background command gets `woken.txt` written.
 */
function script(request): { text?: string; reads?: string[]; command?: string; written?: string; call? } {
  const dialogue = dialogueOf(request);
  if (dialogue.at(-1)?.includes('<task-notification>') && request.tools?.length)
    return { written: 'woken.txt' };
  const turn = dialogue.slice(dialogue.findLastIndex((line) => line.startsWith('user:')));
  if (turn[0]?.startsWith('user: Call [') && request.tools?.length) {
    const made = turn.filter((line) => line.startsWith('call:')).length;
    const [name, input, namespace] = JSON.parse(turn[0].slice('user: Call '.length))[made] ?? [];
    return name ? { call: { name, input, namespace } } : { text: 'Called them' };
  }
  const since = dialogue.slice(dialogue.findLastIndex((line) => /^(assistant:|call)/.test(line)) + 1);
  if (/summar/i.test(since.at(-1) ?? '') && !since.at(-1).startsWith('user: Say')) return { text: SUMMARY };
  if (since.at(-1) === 'user: Read both') return { reads: Object.keys(FILES) };
  const asked = since.map((line) => /^user: (?:[^]*\n)?(Say|Run|Write) (.*)/.exec(line)).findLast(Boolean);
  const [, verb, rest] = asked ?? [];
  if (verb === 'Say') return { text: `Said ${rest}` };
  if (verb && request.tools?.length) return verb === 'Run' ? { command: rest } : { written: rest };
  return { text: 'Read them' };
}

/** Each agent has its own names for the tools and their arguments. */
function callsFor({ tools }, { reads = [], command, written }) {
  const call = (pattern, inputFor) => {
    const { name, input_schema } = tools.find((tool) => pattern.test(tool.name));
    const pathKey = input_schema.required.find((key) => /path/i.test(key));
    return { name, input: inputFor(pathKey) };
  };
  return [
    ...reads.map((path) => call(/^read$/i, (key) => ({ [key]: path }))),
    ...(command ? [call(/^bash$/i, () => ({ command, description: 'As asked' }))] : []),
    ...(written ? [call(/^write$/i, (key) => ({ [key]: written, content: WRITTEN }))] : []),
  ];
}

function messagesEvents(request, id) {
  const { text, ...wanted } = script(request);
  const blocks = [
    [
      { type: 'thinking', thinking: '', signature: '' },
      { type: 'thinking_delta', thinking: 'Private thoughts' },
      { type: 'signature_delta', signature: SIGNATURE },
    ],
    ...(text
      ? [
          [
            { type: 'text', text: '' },
            { type: 'text_delta', text },
          ],
        ]
      : []),
    ...(wanted.call ? [wanted.call] : callsFor(request, wanted)).map(({ name, input }, index) => [
      { type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ]),
  ];
  const usage = { input_tokens: 100, output_tokens: 10 };
  return [
    {
      type: 'message_start',
      message: {
        id: `msg_${id}`,
        type: 'message',
        role: 'assistant',
        model: request.model,
        content: [],
        usage,
      },
    },
    ...blocks.flatMap(([block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block: block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: text ? 'end_turn' : 'tool_use' }, usage },
    { type: 'message_stop' },
  ];
}

function responsesEvents(request, id) {
  const { text, reads = [], command, written, call } = script(request);
  const commands = [
    ...reads.map((path) => `cat ${path}`),
    command,
    written && `printf ${WRITTEN} > ${written}`,
  ];
  const calls = [
    ...commands.filter(Boolean).map((cmd) => ({ name: 'exec_command', input: { cmd } })),
    ...(call ? [call.input.cmd ? { ...call, name: 'exec_command' } : call] : []),
  ];
  const items = [
    {
      type: 'reasoning',
      id: `rs_${id}`,
      summary: [{ type: 'summary_text', text: 'Private thoughts' }],
      encrypted_content: SIGNATURE,
    },
    ...(text
      ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] }]
      : []),
    ...calls.map(({ name, input, namespace }, index) => ({
      type: 'function_call',
      namespace,
      call_id: `call_${id}_${index}`,
      name,
      arguments: JSON.stringify(input),
    })),
  ];
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  return [
    { type: 'response.created', response: { id: `resp_${id}` } },
    ...items.flatMap((item) => [
      ...(item.type === 'message'
        ? [
            { type: 'response.output_item.added', item: { ...item, content: [] } },
            { type: 'response.output_text.delta', item_id: item.id, delta: text },
          ]
        : []),
      { type: 'response.output_item.done', item },
    ]),
    { type: 'response.completed', response: { id: `resp_${id}`, usage } },
  ];
}

const PROTOCOLS = { '/v1/messages': messagesEvents, '/v1/responses': responsesEvents };

/** By the word after `Fail`: the status, the error and the headers. A subscription's limit has all three of its own. */
const FAILURES = {
  401: [401, { type: 'authentication_error', message: 'The key is not valid' }],
  429: [429, { type: 'rate_limit_error', message: 'Too many requests' }],
  limit: [
    429,
    { type: 'usage_limit_reached', message: 'The usage limit has been reached' },
    { 'x-should-retry': 'false', 'anthropic-ratelimit-unified-status': 'rejected' },
  ],
};

export async function startModel() {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const answer = PROTOCOLS[incoming.url.split('?')[0]];
    if (!answer || incoming.method !== 'POST') return void response.writeHead(404).end();
    const request = await json(incoming);
    const events = answer(request, requests.push(request));
    const [status, error, headers] = FAILURES[/Fail (\w+)$/.exec(dialogueOf(request).at(-1))?.[1]] ?? [];
    if (status) {
      response.writeHead(status, { 'content-type': 'application/json', ...headers });
      return void response.end(JSON.stringify({ type: 'error', error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop: () => server.close() };
}
