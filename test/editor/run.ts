// Runs suite.ts inside an extension host: desktop VS Code's if it can be had, else code-server's.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { launchBrowser } from '../../scripts/editor/browser';
import { downloadEditor } from '../../scripts/editor/desktop';
import { packageExtension } from '../../scripts/editor/package';
import { ROOT } from '../../scripts/editor/programs';
import { Editor, LOADS_FROM_ADDRESS, scratchFolder } from '../support/editor/editor';
import { scratchEnvironment } from '../support/scratch-home';
import type { Outcome } from './suite';

// Inside the extension's folder, so that the editor gives the suite the extension's own API object.
const suite = join(ROOT, 'test-results', 'editor-suite.cjs');
const scratch = await scratchFolder();
const env = { OUTCOMES_FILE: join(scratch, 'outcomes.json') };

async function runOnDesktop(executable: string): Promise<void> {
  const removed = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  await runTests({
    vscodeExecutablePath: executable,
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: suite,
    extensionTestsEnv: {
      ...removed,
      ...scratchEnvironment(scratch),
      ...env,
      ELECTRON_RUN_AS_NODE: undefined,
    },
    launchArgs: [
      `--user-data-dir=${join(scratch, 'data')}`,
      `--extensions-dir=${join(scratch, 'extensions')}`,
      '--disable-extension=GitHub.copilot-chat',
      '--use-inmemory-secretstorage',
    ],
  });
}

async function runInCodeServer(): Promise<void> {
  const browser = await launchBrowser();
  const editor = await Editor.start(browser, join(scratch, 'extensions'), {
    env: { ...env, ...LOADS_FROM_ADDRESS },
  });
  try {
    const remote = (path: string) => `vscode-remote://${new URL(editor.server.url).host}${path}`;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', remote(ROOT)],
      ['extensionTestsPath', remote(suite)],
    ]);
    const page = await editor.context.newPage();
    await page.goto(
      `${editor.server.url}?folder=${encodeURIComponent(editor.workspace)}&payload=${encodeURIComponent(payload)}`,
    );
    await expect
      .poll(() => existsSync(env.OUTCOMES_FILE), { message: 'The suite should finish', timeout: 300_000 })
      .toBe(true);
  } finally {
    await editor.stop();
    await browser.close();
  }
}

try {
  await packageExtension();
  await build({
    entryPoints: [join(ROOT, 'test/editor/suite.ts')],
    outfile: suite,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  const desktop = await downloadEditor();
  await (desktop ? runOnDesktop(desktop) : runInCodeServer());

  const outcomes = JSON.parse(await readFile(env.OUTCOMES_FILE, 'utf8')) as Outcome[];
  for (const { name, failure } of outcomes) console.log(failure ? `  ✘ ${name}\n${failure}` : `  ✓ ${name}`);
  const failed = outcomes.filter(({ failure }) => failure).length;
  console.log(`${outcomes.length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 || outcomes.length === 0 ? 1 : 0;
} finally {
  await rm(scratch, { recursive: true, force: true });
}
