// Blame over what is derived from transcripts. Each line names the prompt that wrote it, or says that it is mine.
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { authorsOfLines, turnsThatChanged } from '../../../src/features/blame/blame';
import { scratchFolder } from '../../support/sessions';
import { put, repository } from '../files/project';
import { ClaudeCode, Codex, Pi, tick } from '../files/transcripts';

const mine = (count: number) => Array.from({ length: count }, (_, line) => `mine(${line}, x);\n`).join('');

async function expectAuthors(agent, file: string) {
  await agent.import();
  const { authors, problems } = await turnsThatChanged(agent.store, file, undefined, {
    isTrusted: true,
  });
  const text = readFileSync(file, 'utf8');
  const owners = await authorsOfLines(text, authors);
  expect(problems).toEqual([]);
  expect(owners.map((it) => it?.prompt ?? 'mine')).toEqual(text.match(/[a-z]+(?= ?\()/g));
}

test.each([ClaudeCode, Codex, Pi])(
  'a session of $name in a subfolder counts for the whole repository',
  async (Agent) => {
    const root = repository(scratchFolder(), { 'app/a': mine(2), 'other/a': mine(9), a: mine(2) });
    const agent = new Agent(join(root, 'app'));
    agent.prompt('go');
    agent.edit('../other/a', 'mine(4, x)', 'go(y)');
    agent.edit('a', 'mine(1, x)', 'go(z)');
    agent.write('../new', 'go(w);\n');
    put(root, { a: 'mine(1);\n', 'other/a': `mine(y);\n${agent.text('../other/a')}` });
    for (const path of ['other/a', 'app/a', 'new', 'a']) await expectAuthors(agent, join(root, path));
    expect((await agent.turns()).map(Object.keys)).toEqual([['a']]);
  },
);

test('a repository inside another is not its twin', async () => {
  const root = repository(scratchFolder(), { a: 'mine(1);\n' });
  const agent = new ClaudeCode(repository(join(root, 'inner'), { keep: '' }));
  agent.prompt('go');
  agent.write('a', 'mine(1);\n');
  await expectAuthors(agent, join(root, 'a'));
});

test('a command gets the lines that it wrote, and none that it formatted, moved or only named', async () => {
  const files = Object.fromEntries([1, 2, 3, 4, 5, 6, 7].map((name) => [name, mine(name + 3)]));
  const agent = new ClaudeCode(repository(scratchFolder(), files));
  tick();
  agent.prompt('append');
  agent.shell("echo 'append(1, x);' >> 1");
  agent.prompt('format');
  agent.shell("sed -i 's/^/\\t/; s/, /,/; s/$/\\r/' *");
  agent.prompt('move');
  agent.shell("mv 1 moved; echo 'move(2);' >> moved");
  for (const path of ['moved', '2', '7']) await expectAuthors(agent, join(agent.root, path));
});

test("neither the user's later lines nor what git brought between two edits are the turn's", async () => {
  const agent = new ClaudeCode(repository(scratchFolder(), { a: mine(30), b: mine(30) }));
  agent.prompt('go');
  for (const path of ['a', 'b']) agent.edit(path, 'mine(5, x)', 'go(five)');
  agent.command('git pull', { a: `${agent.text('a')}mine(pulled);\n` });
  agent.edit('a', 'mine(15, x)', 'go(fifteen)');
  agent.edit('b', 'mine(15, x)', 'go(fifteen)', { isLarge: true });
  agent.byHand({ b: `mine(later);\n${agent.text('b')}` });
  for (const path of ['a', 'b']) await expectAuthors(agent, join(agent.root, path));
});

test('a file that a transcript made is found under the name that the user gave it', async () => {
  const agent = new Codex(repository(scratchFolder(), { keep: '' }));
  agent.prompt('go');
  agent.write('a', 'go(one);\ngo(two);\n');
  renameSync(join(agent.root, 'a'), join(agent.root, 'b'));
  agent.byHand({ b: `${agent.text('b')}mine(three);\n` });
  rmSync(join(agent.root, 'keep'));
  await expectAuthors(agent, join(agent.root, 'b'));
});
