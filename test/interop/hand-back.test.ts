// These programs lose history silently and exit 0, so every test looks at what the model receives.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { dialogueOf } from './dialogue';
import { startMachine } from './machine';
import { SIGNATURE, SUMMARY } from './model';
import { noisyPicture } from './picture';

const PROGRAMS = { 'claude-code': 'claude', codex: 'codex', pi: 'pi' };
const AGENTS = Object.keys(PROGRAMS);
const RESUME = { 'claude-code': '--resume', codex: 'resume', pi: '--session' };

let machine;
beforeAll(async () => {
  machine = await startMachine();
  return machine.stop;
});

/** Has the agent begin a session, and gives it with the command that carries it on. */
async function begin(agent, prompt, ...args) {
  await machine.ask([PROGRAMS[agent], ...args], prompt);
  const [session] = await machine.sessions();
  expect(session.agent).toBe(agent);
  return { ...session, resume: [PROGRAMS[agent], RESUME[agent], session.id] };
}

async function forkAt(path, turn) {
  const [{ id }] = await machine.coppice('import', path);
  return (await machine.coppice('fork', id, '--at', String(turn))).id;
}

/** By a hand-back's path, the turns that its session had before the agent went on. */
const turnsBefore = new Map();

async function handBack(id, agent, prompt) {
  const { path, resumeCommand } = await machine.coppice('export', id, '--to', agent);
  turnsBefore.set(path, (await machine.coppice('show', id)).turns);
  return { path, request: await machine.ask(await machine.wordsOf(resumeCommand), prompt) };
}

/** The turns that a session gains from an agent's file. */
async function joined(id, path) {
  const before = turnsBefore.get(path);
  expect(await machine.coppice('import', path)).toMatchObject([{ id, warnings: [] }]);
  return (await machine.coppice('show', id)).turns.filter(
    (turn) => !before.some((old) => old.id === turn.id),
  );
}

/** Everything that is sent, injected context too, but for the ids that Codex makes up for each message. */
const everything = ({ system, instructions, messages, input }) => ({
  system: system ?? instructions,
  history: messages ?? input.map((item) => ({ ...item, id: undefined })),
});

describe.each(AGENTS)('a session of %s, forked after its tool calls', (source) => {
  let forkId, original;
  beforeAll(async () => {
    const { path, resume } = await begin(source, 'Say one');
    await machine.ask(resume, 'Read both');
    original = await machine.ask(resume, 'Say three');
    await machine.ask(resume, 'Say four');
    forkId = await forkAt(path, 2);
  });

  test('goes home as the very request that it had sent', async () => {
    const { request } = await handBack(forkId, source, 'Say three');
    expect(dialogueOf(request).filter((line) => line === `reasoning: ${SIGNATURE}`)).toHaveLength(3);
    expect(everything(request)).toEqual(everything(original));
  });

  test.each(AGENTS.filter((agent) => agent !== source))('goes to %s as text', async (target) => {
    const dialogue = dialogueOf((await handBack(forkId, target, 'Say five')).request);
    expect(dialogue).toEqual([
      'user: Say one',
      'assistant: Said one',
      'user: Read both',
      expect.stringMatching(
        /^assistant: \[Called .*oak\.txt.*\]\s+\[Called .*ash\.txt.*\]\s+(\[Tool result\][^]*?(acorn|samara)\s*){2}Read them$/,
      ),
      'user: Say five',
    ]);
    for (const seed of ['acorn', 'samara']) expect(dialogue[3]).toContain(seed);
  });

  test.each(AGENTS)('grows in %s, and joins the tree that it left', async (target) => {
    const { path } = await handBack(forkId, target, 'Say five');
    expect((await machine.sessions())[0]).toMatchObject({ path, origin: { sessionId: forkId } });
    const [turn, ...more] = await joined(forkId, path);
    expect(more).toEqual([]);
    const context = await machine.coppice('context', forkId, '--at', turn.id);
    expect(context.slice(-3).map(({ content }) => content)).toEqual([
      expect.stringMatching(/Read them$/),
      'Say five',
      'Said five',
    ]);
  });
});

/** Each makes the agent compact before it answers `Say three`. */
const COMPACT = {
  async 'claude-code'(resume) {
    await machine.ask(resume, '/compact');
    await machine.ask(resume, 'Say three');
  },
  codex: (resume) => machine.ask([...resume, '-c', 'model_auto_compact_token_limit=50'], 'Say three'),
  async pi(resume) {
    const settings = join(machine.home, '.pi', 'agent', 'settings.json');
    writeFileSync(settings, JSON.stringify({ compaction: { reserveTokens: 127_950, keepRecentTokens: 1 } }));
    await machine.ask(resume, 'Say three');
    writeFileSync(settings, '{}');
  },
};

describe.each(AGENTS)('a session that %s compacted', (source) => {
  let forkId, original;
  beforeAll(async () => {
    const { path, resume } = await begin(source, 'Say one');
    await machine.ask(resume, 'Say two');
    await COMPACT[source](resume);
    await machine.ask(resume, 'Say four');
    original = await machine.ask(resume, 'Say five');
    forkId = await forkAt(path, 4);
  });

  test.each(AGENTS)('reaches %s with the summary in place of the first turn', async (target) => {
    const { path, request } = await handBack(forkId, target, 'Say five');
    expect(await joined(forkId, path)).toMatchObject([{ preview: 'Say five', number: 5 }]);
    const dialogue = dialogueOf(request);
    expect(dialogue).toContainEqual(expect.stringContaining(SUMMARY));
    expect(dialogue).not.toContain('assistant: Said one');
    expect(dialogue.slice(-2)).toEqual(['assistant: Said four', 'user: Say five']);
    if (target === source) expect(everything(request)).toEqual(everything(original));
  });
});

test.each(AGENTS)('a note reaches the model of %s, and is no prompt there', async (target) => {
  const said = [
    ['prompt', 'Say one'],
    ['reply', 'Said one'],
    ['note', 'The kettle is on.'],
    ['prompt', 'Say two'],
    ['reply', 'Said two'],
  ];
  const entries = said.map(([type, text], index) => ({
    type,
    id: `e${index}`,
    parentId: index ? `e${index - 1}` : null,
    time: 1,
    body: { text },
  }));
  const session = { id: 'noted', time: 1, workspace: null, spawnDepth: 0 };
  const file = join(machine.workspace, 'noted.json');
  writeFileSync(
    file,
    JSON.stringify({ format: 'coppice-container', version: 1, session, leafId: 'e4', entries }),
  );
  await machine.coppice('import', file);

  const { path, request } = await handBack('noted', target, 'Say three');
  expect(dialogueOf(request).slice(1, 4)).toEqual([
    'assistant: Said one',
    expect.stringMatching(/^user: .*kettle/s),
    'user: Say two',
  ]);
  expect(await joined('noted', path)).toMatchObject([{ preview: 'Say three', number: 3 }]);
});

test.each(AGENTS)('the tokens of a request to %s are counted once', async (agent) => {
  const [{ id }] = await machine.coppice('import', (await begin(agent, 'Read both')).path);
  const { path } = await machine.coppice('export', id, '--to', 'coppice');
  const { entries } = JSON.parse(readFileSync(path, 'utf8'));
  expect(entries.flatMap(({ usage }) => usage ?? [])).toMatchObject(
    Array(2).fill({ input: 100, output: 10 }),
  );
});

describe('a prompt with a picture', () => {
  let forkId, picture;
  beforeAll(async () => {
    const file = join(machine.workspace, 'picture.png');
    writeFileSync(file, noisyPicture());
    const { path } = await begin('codex', 'Say one', `--image=${file}`);
    picture = dialogueOf(machine.requests.at(-1)).find((line) => line.startsWith('image: '));
    forkId = await forkAt(path, 1);
  });

  test.each(AGENTS)('reaches %s with it', async (target) => {
    expect(dialogueOf((await handBack(forkId, target, 'Say two')).request)).toContain(picture);
  });
});

test('a Codex fork, which only points to its parent, is read whole', async () => {
  const parent = await begin('codex', 'Say one');
  const fork = await begin('codex', 'Say two', 'fork', parent.id);
  await machine.ask(parent.resume, 'Say more');
  expect(readFileSync(fork.path, 'utf8')).not.toContain('Said one');
  const { request } = await handBack(await forkAt(fork.path, 2), 'pi', 'Say three');
  expect(dialogueOf(request)).toEqual([
    'user: Say one',
    'assistant: Said one',
    'user: Say two',
    'assistant: Said two',
    'user: Say three',
  ]);
});
