import { chmodSync, existsSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { Home } from '../../../src/store/home';
import { HookSettings } from '../../../src/workspace/hook/install';
import { refreshProgram } from '../../../src/workspace/hook/program';
import { scratchFolder } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { put } from './project';

function machine(text?) {
  const [user, built] = [scratchFolder(), scratchFolder()];
  put(built, { 'coppice-hook.cjs': 'version 1' });
  const home = new Home(join(user, "it's a store"));
  const settings = new HookSettings('claude-code', home, { workspace: user, home: user, env: {} });
  if (text !== undefined) put('/', { [settings.path]: text });
  return { home, built, settings, read: () => readFileSync(settings.path, 'utf8') };
}

const THEIRS = { hooks: [{ type: 'command', command: 'notify' }] };

test.each([
  ['plain', `${JSON.stringify({ model: 'x', hooks: { Stop: [THEIRS] } }, null, 2)}\n`],
  ['with tabs, CRLF and a BOM', '\uFEFF{\r\n\t"model": "x"\r\n}\r\n'],
  ['with comments', '{\n  // mine\n  "a": 1, /* too */\n  "model": "x"\n  // last\n}\n'],
])('settings %s are as before, byte for byte, after installing and removing', async (_, text) => {
  const { settings, built, read } = machine(text);
  await settings.install(built);
  const installed = read();
  expect(parse(installed.trim()).hooks).toMatchObject({
    UserPromptSubmit: [{}],
    PostToolUse: [{ matcher: expect.stringMatching(/^Bash\|/) }],
  });
  expect(await settings.install(built)).toContain('already');
  expect(read()).toBe(installed);
  await settings.remove();
  expect(read()).toBe(text);
});

test('any other settings are kept, also hooks that were added after it', async () => {
  const hooks = fc.dictionary(fc.constantFrom('Stop', 'PreToolUse', 'PostToolUse'), fc.constant([THEIRS]));
  const property = fc.asyncProperty(
    fc.record({ env: fc.jsonValue({ maxDepth: 1 }), hooks }),
    fc.nat(4),
    async (own, indent) => {
      const { settings, built, read } = machine(JSON.stringify(own, null, indent));
      await settings.install(built);
      const installed = JSON.parse(read());
      installed.hooks.Stop.push(THEIRS);
      installed.hooks.UserPromptSubmit[0].hooks.push(...THEIRS.hooks);
      put('/', { [settings.path]: JSON.stringify(installed, null, indent) });
      await settings.remove();
      const added = { Stop: [...(own.hooks.Stop ?? []), THEIRS], UserPromptSubmit: [THEIRS] };
      expect(JSON.parse(read())).toEqual(
        JSON.parse(JSON.stringify({ ...own, hooks: { ...own.hooks, ...added } })),
      );
    },
  );
  await fc.assert(property, { numRuns: 20 });
});

test.each([
  ['{\n"model": }', 'not valid JSON (ValueExpected in line 2)'],
  ['[]', 'is not an object'],
  ['{"hooks":{"Stop":{}}}', '“hooks.Stop” is not a list'],
])('settings of %j are refused, and nothing changes', async (text, cause) => {
  const { settings, built, read, home } = machine(text);
  await expect(settings.install(built)).rejects.toThrow(cause);
  expect([read(), existsSync(home.hook)]).toEqual([text, false]);
});

test('settings that are a link stay one, with their permissions', async () => {
  const { settings, built, read } = machine('');
  const real = join(scratchFolder(), 'settings.json');
  put('/', { [real]: '' });
  chmodSync(real, 0o640);
  rmSync(settings.path);
  symlinkSync(real, settings.path);
  await settings.install(built);
  expect([lstatSync(settings.path).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect(Object.keys(JSON.parse(read()).hooks)).toHaveLength(7);
});

test('nothing names the folder of the extension, and an update renews the program alone', async () => {
  const { settings, built, read, home } = machine();
  await settings.install(built);
  const installed = read();
  expect(installed + readFileSync(join(home.hook, 'coppice-hook'), 'utf8')).not.toContain(built);
  const updated = scratchFolder();
  put(updated, { 'coppice-hook.cjs': 'version 2' });
  await refreshProgram(home, updated);
  expect([read(), readFileSync(join(home.hook, 'coppice-hook.cjs'), 'utf8')]).toEqual([
    installed,
    'version 2',
  ]);
});

test('the command line shows what it adds, leaves the trust to the user, and is silent as the hook', async () => {
  const shell = await openShell();
  put(dirname(shell.script), { 'coppice-hook.cjs': '' });
  expect((await shell.run('hook', 'install', 'codex')).stdout).toMatch(/"UserPromptSubmit"[^]*type \/hooks/);
  const { path } = await shell.json('hook', 'remove', 'codex');
  expect([path, JSON.parse(readFileSync(path, 'utf8'))]).toEqual([
    join(shell.home, '.codex', 'hooks.json'),
    {},
  ]);
  expect((await shell.run('hook', 'install', 'pi')).status).toBe(2);
  expect((await shell.run('hook', 'instal')).status).toBe(2);
  expect(await shell.start(['hook'], 'nonsense').ended).toEqual({ status: 0, stdout: '', stderr: '' });
});
