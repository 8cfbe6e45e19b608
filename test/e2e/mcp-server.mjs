// An MCP server on standard input and output, with one tool.
import { createInterface } from 'node:readline';

const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'shouter', version: '1' },
  }),
  'tools/list': () => ({ tools: [{ name: 'shout', description: 'Says it loudly', inputSchema }] }),
  'tools/call': ({ arguments: { text } }) => ({ content: [{ type: 'text', text: text.toUpperCase() }] }),
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined)
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result: METHODS[method]?.(params) ?? {} }));
}
