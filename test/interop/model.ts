// A scripted model on loopback that speaks just enough of two providers' protocols, and keeps each request.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { dialogueOf } from './dialogue';

export const SIGNATURE = 'signed-by-the-provider';
export const SUMMARY = 'They talked about trees.';
export const FILES = { 'oak.txt': 'acorn', 'ash.txt': 'samara' };

/** `Say X` gets `Said X`. `Read both` first reads the two files in parallel. Anything else gets a summary. */
function script(request): { text?: string; reads: string[] } {
  const dialogue = dialogueOf(request);
  const since = dialogue.slice(dialogue.findLastIndex((line) => /^(assistant:|call)/.test(line)) + 1);
  if (/summar/i.test(since.at(-1) ?? '') && !since.at(-1).startsWith('user: Say'))
    return { text: SUMMARY, reads: [] };
  if (since.at(-1) === 'user: Read both') return { reads: Object.keys(FILES) };
  const word = /^user: Say (.*)/.exec(since.findLast((line) => line.startsWith('user: Say')) ?? '')?.[1];
  return { text: word ? `Said ${word}` : 'Read them', reads: [] };
}

function messagesEvents(request, id) {
  const { text, reads } = script(request);
  const tool = request.tools?.find(({ name }) => /^read$/i.test(name));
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
    ...reads.map((path, index) => [
      { type: 'tool_use', id: `toolu_${id}_${index}`, name: tool.name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify({ [tool.input_schema.required[0]]: path }) },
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
  const { text, reads } = script(request);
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
    ...reads.map((path, index) => ({
      type: 'function_call',
      call_id: `call_${id}_${index}`,
      name: 'exec_command',
      arguments: JSON.stringify({ cmd: `cat ${path}` }),
    })),
  ];
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  return [
    { type: 'response.created', response: { id: `resp_${id}` } },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id: `resp_${id}`, usage } },
  ];
}

const PROTOCOLS = { '/v1/messages': messagesEvents, '/v1/responses': responsesEvents };

export async function startModel() {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const answer = PROTOCOLS[incoming.url.split('?')[0]];
    if (!answer || incoming.method !== 'POST') return void response.writeHead(404).end();
    const request = await json(incoming);
    const events = answer(request, requests.push(request));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop: () => server.close() };
}
