/* eslint-disable no-empty-pattern -- Playwright reads what a fixture needs from its first parameter. */
import { rm } from 'node:fs/promises';
import { test as base, type TestInfo } from '@playwright/test';
import { launchBrowser } from '../../scripts/editor/browser';
import { VSIX } from '../../scripts/editor/package';
import { chosenVersion } from '../../scripts/editor/versions';
import type { Chat } from './editor/chat';
import { Editor, type EditorOptions, installVsix, scratchFolder } from './editor/editor';
import { SharedEditor } from './editor/shared-editor';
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

/** The rest, ninety or so, take a fifth of a window's start. */
const BUILT_IN = [
  ...['git', 'git-base', 'merge-conflict', 'media-preview', 'theme-defaults', 'theme-seti'],
  ...['diff', 'javascript', 'markdown-basics', 'python', 'typescript-basics'],
];

const isShared = ({ tags }: TestInfo): boolean => tags.includes('@shared');

/**
 * Each test has an empty home and workspace, a scripted model, and an editor. Set options with `test.use`.
 * One whose title ends in `@shared` gets the window of the test before, so it can set only `files`.
 */
export const test = base.extend<Options & Fixtures, { extensions: string; shared: SharedEditor }>({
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

  shared: [
    // It names these so that they outlast its editor.
    // eslint-disable-next-line @typescript-eslint/no-unused-vars
    async ({ browser, extensions }, use) => {
      const shared = new SharedEditor();
      await use(shared);
      await shared.stop();
    },
    { scope: 'worker' },
  ],

  model: async ({ modelOptions, shared }, use, info) => {
    const model = await new ModelServer({ ...modelOptions }).start(isShared(info) ? shared.modelPort : 0);
    if (isShared(info)) shared.modelPort = model.port;
    await use(model);
    await model.stop();
  },

  editor: async ({ browser, extensions, shared, model, settings, files, restricted, env }, use, info) => {
    const start = () =>
      Editor.start(browser, extensions, { model, settings, restricted, env, builtIn: BUILT_IN });
    const editor = await (isShared(info) ? shared.take(start) : start());
    await editor.writeFiles(files);
    await use(editor);
    if (info.status !== info.expectedStatus) await editor.saveEvidence(info.outputPath());
    if (!isShared(info)) await editor.stop();
  },

  workbench: async ({ editor }, use) => use(await editor.openWindow()),
  chat: ({ workbench }, use) => use(workbench.chat),
});
