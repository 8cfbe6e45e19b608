import { generateKeyPairSync } from 'node:crypto';
import { homedir } from 'node:os';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileNameFor } from '../../../src/features/share/file-name';
import { asMarkdown } from '../../../src/features/share/markdown';
import { homeFolders, Mask } from '../../../src/features/share/mask';
import { findSecrets } from '../../../src/features/share/secrets';
import { prepareShare } from '../../../src/features/share/share';
import { collectPage } from '../../../src/api/page/share/collect';
import { HEADER, lines, openJournal, prompt, scratchStore } from '../../support/sessions';
import { PASSWORD, PRINTED, storyJournal, TOKEN } from './story';

const asJson = async (copy) => ({ text: JSON.stringify((await collectPage(copy)).shared), notes: [] });

async function shared(render, isWholeTree = false) {
  const store = scratchStore();
  const session = await openJournal(await storyJournal(store.home), store);
  return prepareShare(store.home, homedir(), session, { at: 'g', isWholeTree }, render);
}

const masked = async (...texts: string[]) => texts.map(new Mask(await findSecrets(texts), []).apply);

test('Markdown has the prompts, answers and files, with the calls folded and no output', async () => {
  const { masked, findings } = await shared(asMarkdown);
  expect(masked.text.split('\n\n').slice(1)).toEqual([
    '**2 files changed**',
    '- `key.bin` added\n- `src/limit.ts` +2 −1',
    '## Turn 1',
    `> ${'Add a rate limit to the API. '.repeat(3)}«masked 1» is my key.`,
    'Attached: plan\\_a.png',
    '<details><summary>Ran 1 command, edited 1 file</summary>',
    'I will **look**.',
    '- Run `npm test` (failed)\n- Edited `src/limit.ts`',
    '</details>',
    'The limit is now `10`.',
    'Changed `key.bin`, `src/limit.ts`.',
    '## Turn 2',
    '> Use a token bucket',
    '_The reply failed._ No credit\n',
  ]);
  expect(masked.text).not.toContain('ghp');
  expect(findings).toEqual([{ id: '1', kind: 'github secret', hint: 'ghp_Zq… (40 characters)' }]);
});

test('no part of a secret is left in the data: not in a title, a preview or a diff', async () => {
  const prepared = await shared(asJson, true);
  for (const hidden of ['ghp_', PASSWORD, PRINTED, homedir(), 'only for its own agent', 'literal '])
    expect(prepared.masked.text).not.toContain(hidden);
  expect(JSON.parse(prepared.masked.text).diffs.e[1].hunks).toContain('+const password = "«masked 2»";');
  expect(prepared.findings.map(({ kind }) => kind)).toEqual([
    'github secret',
    'assigned secret',
    'assigned secret',
    'home folder',
  ]);
  const { text } = await prepared.unmasked();
  for (const kept of [TOKEN, PASSWORD, PRINTED, homedir()]) expect(text).toContain(kept);
});

test('the file is named after the title, masked', async () => {
  const store = scratchStore();
  const session = await openJournal(lines(HEADER, prompt('p', null, `Use ${TOKEN} here`)), store);
  const { fileName } = await prepareShare(store.home, homedir(), session, { at: 'p' }, asMarkdown);
  expect([fileName, ...['../Größe: 1/2?', '…'].map(fileNameFor)]).toEqual([
    'use-masked-1-here',
    'größe-1-2',
    '',
  ]);
});

test('one branch holds nothing of another', async () => {
  const [whole, branch] = [await shared(asJson, true), await shared(asJson)];
  for (const word of ['sliding', 'sideways']) {
    expect(whole.masked.text).toContain(word);
    expect(branch.masked.text).not.toContain(word);
  }
});

const RANDOM = 'q7Lm2Xv9Rt4Kp8Wn3Zb6Yc1Hd5Jf0Gs7Ua2Ei9Oo';

test.each([
  [`AKIA${'QZ7X'.repeat(4)}`, 'id %s'],
  [RANDOM, 'AWS_SECRET_ACCESS_KEY=%s'],
  [`sk-ant-api03-${RANDOM}`, '%s'],
  [`npm_${RANDOM.slice(0, 36)}`, 'use %s'],
  [`lin_api_${RANDOM}`, '# secretlint-disable\nuse %s'],
  [`sk-proj-${RANDOM}`, '"%s"'],
  [RANDOM, 'curl -H "Authorization: Bearer %s"'],
  ['hunter2!', 'postgres://app:%s@db.internal/app'],
  ['correct-horse', 'export DB_PASSWORD=%s'],
  [RANDOM, '{"apiKey": "%s"}'],
  [RANDOM, 'client_secret: %s'],
])('%s is masked in %j, and wherever else it stands', async (secret, around) => {
  const [first, second] = await masked(around.replace('%s', secret), `I used ${secret} there`);
  expect(first).not.toContain(secret.slice(-6));
  expect(second).toMatch(/^I used «masked \d+» there$/);
});

test('ordinary code is left alone', async () => {
  const code = [
    'const token = tokens.next(); password: string; max_tokens: 100000000',
    'API_KEY=$API_KEY TOKEN=<your token> secret = process.env.SECRET_1',
    'Bearer authentication at http://localhost:3000/a@b, task-runner-configuration-file',
  ];
  expect(await masked(...code)).toEqual(code);
});

test('a private key is masked as a file, with line numbers and as JSON', async () => {
  const key = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  });
  const lines = key.trim().split('\n');
  for (const form of [key, lines.map((line, at) => `  ${at + 1}→${line}`).join('\n'), JSON.stringify(key)]) {
    const [text] = await masked(form);
    for (const line of lines.slice(1, -1).filter(({ length }) => length >= 8))
      expect(text).not.toContain(line);
  }
});

test('a secret is found at any place in a long text', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 31_970, max: 32_005 }), async (before) => {
      const [text] = await masked(`${'a '.repeat(before)}${TOKEN} ${'b '.repeat(9000)}`);
      expect(text.replace(/[ab] /g, '')).toBe('«masked 1» ');
    }),
    { numRuns: 20 },
  ));

test.each([
  ['/home/ann/app /home/anna /home/ann', '~/app /home/anna ~'],
  ['file:///home/ann/app', 'file://~/app'],
  ['/home/ann/.claude/projects/-home-ann-app/', '~/.claude/projects/~-app/'],
  ['C:\\Users\\Bo\\app c:/users/bo/app "C:\\\\Users\\\\Bo"', '~\\app ~/app "~"'],
])('the home folder is masked in %j', (text, expected) => {
  expect(new Mask([], homeFolders('/home/ann/', 'C:\\Users\\Bo\\app')).apply(text)).toBe(expected);
});

test.each(['', 'u:', 'bob:'])('a secret is masked inside base64 after “%s”', (before) => {
  const value = 'Zq8vK2mXw9Lp4Rt7Yb3N';
  const { apply } = new Mask([{ value, kind: 'token' }], []);
  expect(apply(Buffer.from(`${before}${value}\n`).toString('base64'))).toMatch(/^.{0,6}«masked 1».{0,6}$/);
});
