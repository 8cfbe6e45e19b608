// The server that agents ask, through the official client.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { openShell } from '../cli/shell';
import { numbered, story } from '../files/story';

async function connect({ script, env, folder }, ...flags) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [script, 'mcp', ...flags],
      env,
      cwd: folder,
    }),
  );
  onTestFinished(() => client.close());
  return async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
}

test('each hit says what became of it, and secrets are masked', async () => {
  const it = await story({ a: numbered(20), '.gitignore': '.env\n' });
  it.you('echo API_TOKEN=q8Zr2LmX0vB7nK4tWy > .env');
  await it.turn('sed -i "2s/.*/a trellis for the climbing beans/" a', {
    text: 'Built, with q8Zr2LmX0vB7nK4tWy.',
  });
  it.you('git commit -qam beans');
  await it.turn('sed -i "9s/.*/a trellis for the brambles too/" a');
  await it.json('revert', '2');
  await it.turn('sed -i "15s/.*/a trellis for the sweet peas/" a');

  const ask = await connect(it.cli);
  const found = await ask('search', { query: 'trellis' });
  for (const fate of [/number 1\).*committed in/, /number 2\).*reverted/, /number 3\).*on disk/])
    expect(found).toMatch(fate);
  expect(await ask('read', { session: it.id, turn: 1 })).toContain('Built, with «masked');
  expect(await ask('search', { query: 'q8Zr2LmX0vB7nK4tWy' })).toContain('Nothing was found');
  expect(await ask('blame', { path: 'a', startLine: 15 })).toMatch(/number 3\)[^]*lines now: 15/);
});

test('a key that the session saw stays masked in its other turns after it was replaced', async () => {
  const it = await story({ '.gitignore': '.env\n' });
  it.you('echo API_TOKEN=q8Zr2LmX0vB7nK4tWy > .env');
  await it.turn('cat .env');
  await it.turn({ text: 'It is q8Zr2LmX0vB7nK4tWy.' });
  it.you('echo API_TOKEN=another > .env');
  const ask = await connect(it.cli);
  expect(await ask('read', { session: it.id, turn: 2 })).toContain('It is «masked');
});

test("another project's sessions are out of reach, unless that is asked for", async () => {
  const it = await story();
  await it.turn({ text: 'The hazel is in the north.' });
  const elsewhere = await openShell({ COPPICE_HOME: it.cli.env.COPPICE_HOME });
  const ask = await connect(elsewhere);
  expect(await ask('search', { query: `hazel project:${it.root}` })).toContain('Nothing was found');
  expect(await ask('read', { session: it.id })).toContain('has no session');
  expect(await (await connect(elsewhere, '--everywhere'))('search', { query: 'hazel' })).toContain(
    'in the north',
  );
});
