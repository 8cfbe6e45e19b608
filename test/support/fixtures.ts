/* eslint-disable no-empty-pattern -- Playwright reads what a fixture needs from its first parameter. */
import { rm } from 'node:fs/promises';
import { test as base } from '@playwright/test';
import { launchBrowser } from '../../scripts/editor/browser';
import { VSIX } from '../../scripts/editor/package';
import { chosenVersion } from '../../scripts/editor/versions';
import type { Chat } from './editor/chat';
import { Editor, type EditorOptions, installVsix, scratchFolder } from './editor/editor';
import type { Workbench } from './editor/workbench';
import { ModelServer, type ModelServerOptions } from './model-server';

export { expect } from '@playwright/test';

export const isNewestEditor = chosenVersion().name === '1.139';

interface Options extends Required<Pick<EditorOptions, 'settings' | 'files' | 'restricted' | 'env'>> {
  modelOptions: ModelServerOptions;
}

interface Fixtures {
  model: ModelServer;
  /** Running, with no window yet: files can still be put in place before `editor.openWindow()`. */
  editor: Editor;
  /** The first window, with Coppice active. */
  workbench: Workbench;
  chat: Chat;
}

/** Each test has its own editor, home, workspace and scripted model. Set options with `test.use`. */
export const test = base.extend<Options & Fixtures, { extensions: string }>({
  settings: [{}, { option: true }],
  files: [{}, { option: true }],
  restricted: [false, { option: true }],
  env: [{}, { option: true }],
  modelOptions: [{}, { option: true }],

  browser: [
    async ({}, use) => {
      const browser = await launchBrowser();
      await use(browser);
      await browser.close();
    },
    { scope: 'worker' },
  ],

  extensions: [
    async ({}, use) => {
      const folder = await scratchFolder();
      await use(await installVsix(VSIX, folder));
      await rm(folder, { recursive: true });
    },
    { scope: 'worker' },
  ],

  model: async ({ modelOptions }, use) => {
    const model = await new ModelServer({ ...modelOptions }).start();
    await use(model);
    await model.stop();
  },

  editor: async ({ browser, extensions, model, settings, files, restricted, env }, use, info) => {
    const editor = await Editor.start(browser, extensions, { model, settings, files, restricted, env });
    await use(editor);
    if (info.status !== info.expectedStatus) await editor.saveEvidence(info.outputPath());
    await editor.stop();
  },

  workbench: async ({ editor }, use) => use(await editor.openWindow()),
  chat: ({ workbench }, use) => use(workbench.chat),
});
