import { createHash } from 'node:crypto';
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findSessions } from '../../support/found';
import { WRITERS } from '../../../src/formats/writers';
import { claude, codex, pi, PICTURE } from './agent-records';
import { jsonLines, readFixture, scratchFolder, writeFixture } from './fixtures';

const bytes = Buffer.from(PICTURE, 'base64');
const picture = { name: 'a.png', mime: 'image/png', blob: createHash('sha256').update(bytes).digest('hex') };

const entry = (type, id, body, head = {}) => ({
  type,
  id,
  parentId: null,
  time: 1,
  preview: body.text.slice(0, 20),
  body,
  ...head,
});
const turn = (text) => [
  entry('prompt', text, { text }),
  entry('reply', `re-${text}`, { text: text.toUpperCase() }),
];

function somewhere(env = {}) {
  const home = realpathSync(scratchFolder());
  const workspace = join(home, 'my project.v2');
  mkdirSync(workspace);
  return { home, workspace, env };
}

async function handBack(agent, entries, surroundings = somewhere(), blob = async () => bytes) {
  const branch = { sessionId: 'k3f9', title: 'Trees', entries, blob };
  const written = await WRITERS.find((writer) => writer.agent === agent).write(branch, surroundings);
  const text = jsonLines(...written.records);
  return { ...written, text, session: await readFixture(text, written.path) };
}

/** A file's entries as the journal holds them. */
async function imported(records) {
  const { agent, entries } = await readFixture(jsonLines(...records));
  return entries.map(({ id, type, native, status, firstKeptId, attachments, ...body }) =>
    entry(
      type,
      id,
      { ...body, attachments: attachments?.map(() => picture), source: { agent, id, native } },
      { status, firstKeptId },
    ),
  );
}

/** Each is a prompt with a picture, then signed reasoning, a call and its result, with injected context. */
const OWN_FILES = {
  'claude-code': [
    claude.user('a', null, [
      { type: 'text', text: 'look' },
      { type: 'image', source: { media_type: 'image/png', data: PICTURE } },
    ]),
    claude.line('attachment', 'b', 'a', { attachment: { type: 'injected' } }),
    claude.reply('c', 'b', { type: 'thinking', thinking: 'hm', signature: 'signed' }, 'm'),
    claude.reply('d', 'c', claude.call('1'), 'm'),
    claude.line('progress', 'e', 'd'),
    claude.result('f', 'e', '1'),
  ],
  codex: [
    codex.meta('t1'),
    codex.message('developer', 'injected'),
    codex.record('turn_context', { model: 'gpt-x' }),
    codex.item('message', {
      role: 'user',
      content: [{ text: 'look' }, { type: 'input_image', image_url: `data:image/png;base64,${PICTURE}` }],
    }),
    codex.item('reasoning', { summary: [{ text: 'hm' }], encrypted_content: 'signed' }),
    codex.item('function_call', { call_id: '1', name: 'Read', arguments: '{}' }),
    codex.item('function_call_output', { call_id: '1', output: 'of 1' }),
  ],
  pi: [
    pi.header(),
    pi.say('s', null, 'system', 'injected'),
    pi.say('a', 's', 'user', [
      { type: 'text', text: 'look' },
      { type: 'image', mimeType: 'image/png', data: PICTURE },
    ]),
    pi.record('label', 'l', 'a', { targetId: 'a', label: 'here' }),
    pi.say('b', 'l', 'assistant', [
      { type: 'thinking', thinking: 'hm', thinkingSignature: 'signed' },
      { type: 'toolCall', id: '1', name: 'Read', arguments: {} },
    ]),
    pi.say('c', 'b', 'toolResult', 'of 1', { toolCallId: '1' }),
  ],
};

describe.each(WRITERS.map(({ agent }) => agent))('%s', (agent) => {
  test('its own records go home whole, followed by the turns made here', async () => {
    const own = await imported(OWN_FILES[agent]);
    expect(JSON.stringify(own)).not.toContain(PICTURE);

    const { text, session, conversions } = await handBack(agent, [
      ...own,
      entry('reply', 'r', { text: 'seen' }),
      ...turn('two'),
    ]);
    for (const kept of [PICTURE, 'signed', 'injected']) expect(text).toContain(kept);
    const ownPath = own.map(({ type, body }) => `${type}: ${body.text}`);
    expect(session.path).toEqual([...ownPath, 'reply: seen', 'prompt: two', 'reply: TWO']);
    expect(conversions).toEqual([]);
  });

  test.each(Object.keys(OWN_FILES).filter((other) => other !== agent))(
    'turns of %s are converted',
    async (other) => {
      const { text, session, conversions } = await handBack(agent, await imported(OWN_FILES[other]));
      expect(session.path).toEqual(['prompt: look', expect.stringMatching(/^reply: .*Read.*of 1$/s)]);
      expect(session.entries[0].attachments[0].bytes).toEqual(bytes);
      expect(text).not.toMatch(/signed|injected/);
      expect(conversions).toEqual([
        expect.stringMatching(/^1 tool call became text/),
        'The reasoning of 1 reply was left out.',
      ]);
    },
  );

  test('the calls of Coppice’s own tools become text too', async () => {
    const { session } = await handBack(agent, [
      entry('prompt', 'a', { text: 'go', notice: 'Files changed.' }),
      entry('reply', 'b', { text: '', toolCalls: [{ id: '1', name: 'read_file', arguments: '{}' }] }),
      entry('tool_result', 'c', { text: 'acorn', callId: '1' }),
    ]);
    expect(session.path.join()).toMatch(/Files changed\.\s+go.*read_file[^]*acorn/);
    expect(session.entries.flatMap(({ toolCalls = [] }) => toolCalls)).toEqual([]);
  });

  test('a compaction made here becomes the agent’s own, before the turns that it keeps', async () => {
    const compaction = entry('compaction', 'k', { text: 'so far' }, { firstKeptId: 'two' });
    const { session, conversions } = await handBack(agent, [
      ...(await imported(OWN_FILES[agent])),
      ...turn('two'),
      compaction,
    ]);
    expect(session.path[0]).toBe('prompt: look');
    expect(session.entries.slice(-3)).toMatchObject([
      { type: 'compaction', text: expect.stringMatching(/so far$/), firstKeptId: null },
      { type: 'prompt', text: 'two' },
      { type: 'reply', text: 'TWO' },
    ]);
    expect(conversions).toEqual([expect.stringContaining('summary')]);
  });

  test('it has as many prompts as its path, whatever else is on it', async () => {
    const kinds = fc.constantFrom('prompt', 'reply', 'tool_result', 'note', 'compaction', 'branch_summary');
    const steps = fc.array(fc.tuple(kinds, fc.boolean()), { maxLength: 12 });
    const here = somewhere();
    await fc.assert(
      fc.asyncProperty(steps, async (steps) => {
        const path = [['prompt', false], ...steps].map(([type, hasPicture], index) =>
          entry(
            type,
            `e${index}`,
            { text: `${type}-${index}`, attachments: hasPicture ? [picture] : [] },
            { firstKeptId: 'e1' },
          ),
        );
        const { session, text } = await handBack(agent, path, here);
        const prompts = (entries) => entries.filter(({ type }) => type === 'prompt');
        expect(prompts(session.entries).map(({ text }) => text)).toEqual(
          prompts(path).map(({ body }) => body.text),
        );
        for (const { type, body } of path) if (type !== 'compaction') expect(text).toContain(body.text);
        expect([session.path.length, session.skipped]).toEqual([session.entries.length, []]);
      }),
      { numRuns: 40 },
    );
  });

  test.each(Object.keys(OWN_FILES))('a lost picture from %s goes by its name', async (source) => {
    const { text, session } = await handBack(
      agent,
      await imported(OWN_FILES[source]),
      somewhere(),
      async () => undefined,
    );
    expect(session.path[0]).toBe('prompt: look\n\n[Attached, but no longer stored: a.png]');
    expect(text).not.toContain('coppice-blob');
  });

  test('a long text is stored once, and goes home in its record', async () => {
    const long = 'x'.repeat(2 ** 20);
    const own = await imported(JSON.parse(JSON.stringify(OWN_FILES[agent]).replace('of 1', long)));
    expect(JSON.stringify(own).length).toBeLessThan(1.1 * long.length);
    expect((await handBack(agent, own)).session.path.at(-1) === `tool_result: ${long}`).toBe(true);
  });

  test('each session is new, and is found with its origin and its workspace', async () => {
    const here = somewhere();
    const link = { ...here, workspace: join(here.home, 'link') };
    symlinkSync(here.workspace, link.workspace, 'junction');
    const [first, second] = [
      await handBack(agent, turn('one'), link),
      await handBack(agent, turn('one'), link),
    ];
    const origin = { sessionId: 'k3f9', entryId: 're-one' };
    expect(first.session).toMatchObject({ origin, workspace: here.workspace, skipped: [] });
    expect(first.session.id).not.toBe(second.session.id);
    expect(first.resume(first.path).at(-1)).toBe(first.session.id);
    expect(first.resume('/elsewhere')?.at(-1)).toBe(agent === 'codex' ? undefined : '/elsewhere');

    const title = agent === 'codex' ? 'one' : 'Trees';
    const { workspace } = here;
    expect(await findSessions(link)).toContainEqual(
      expect.objectContaining({ agent, id: first.session.id, path: first.path, title, origin, workspace }),
    );
  });

  test('the agent’s folder can be moved by the environment', async () => {
    const moved = scratchFolder();
    const here = somewhere({ CLAUDE_CONFIG_DIR: moved, CODEX_HOME: moved, PI_CODING_AGENT_DIR: moved });
    const { path } = await handBack(agent, turn('one'), here);
    expect(path).toContain(moved);
    expect(await findSessions(here)).toMatchObject([{ path }]);
  });
});

describe('Codex’s provider', () => {
  const providerWith = async (settings) => {
    const here = somewhere();
    writeFixture(settings, join(here.home, '.codex', 'config.toml'));
    return (await handBack('codex', turn('one'), here)).records[0].payload.model_provider;
  };

  test.each([
    ['', 'openai'],
    ['\uFEFFmodel_provider = "ollama"\r\n', 'ollama'],
    ['profile = "work"\n[profiles.home]\nmodel_provider = "a"\n[profiles.work]\nmodel_provider = "b"', 'b'],
  ])('is the one set up: %#', async (settings, provider) => {
    expect(await providerWith(settings)).toBe(provider);
  });

  test('damaged settings are named, and not quoted', async () => {
    await expect(providerWith('key = secret')).rejects.toThrow(/^(?![^]*secret).*config\.toml/);
  });
});

test('Codex sends its instructions afresh when they were left behind', async () => {
  const own = await imported([...OWN_FILES.codex, codex.record('turn_context', {}), ...codex.turn('two')]);
  const compaction = entry('compaction', 'k', { text: 'so far' }, { firstKeptId: own.at(-2).id });
  expect((await handBack('codex', own)).text).toContain('turn_context');
  expect((await handBack('codex', [...own, compaction])).text).not.toMatch(/"compacted".*turn_context/s);
});

test('pi carries on with its default model after converted turns, and with its last after its own', async () => {
  const here = somewhere();
  writeFixture(
    { defaultProvider: 'ollama', defaultModel: 'qwen' },
    join(here.home, '.pi/agent/settings.json'),
  );
  const { records } = await handBack('pi', turn('one'), here);
  expect(records.at(-2)).toMatchObject({ type: 'model_change', provider: 'ollama', modelId: 'qwen' });
  expect((await handBack('pi', await imported(OWN_FILES.pi), here)).text).not.toContain('qwen');
});
