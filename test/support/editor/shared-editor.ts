import { readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { type Editor, VIEWPORT } from './editor';
import { Workbench } from './workbench';

/** Each ends by showing something, which tells that the others have run. */
const KEYS = {
  F6: ['workbench.action.closeAllEditors', 'coppice.new', 'coppice.showTree', 'workbench.view.search'],
  F7: [
    'workbench.action.closeAllEditors',
    'workbench.action.closePanel',
    'workbench.view.explorer',
    'workbench.action.chat.open',
    'workbench.action.chat.newChat',
    'notifications.clearAll',
    'workbench.action.showCommands',
  ],
};

/** One window for test after test: opening one costs more than most tests do. */
export class SharedEditor {
  /** The window's settings name it, so each test's model listens there. */
  modelPort = 0;
  private editor: Editor | undefined;

  /** An editor in no session, with an empty home and workspace. */
  async take(start: () => Promise<Editor>): Promise<Editor> {
    if (this.editor) await clear(this.editor);
    else await bindKeys((this.editor = await start()));
    return this.editor;
  }

  async stop(): Promise<void> {
    await this.editor?.stop();
  }
}

async function bindKeys({ settingsFile }: Editor): Promise<void> {
  const bindings = Object.entries(KEYS).map(([key, commands]) => ({
    key,
    command: 'runCommands',
    args: { commands },
  }));
  await writeFile(join(dirname(settingsFile), 'keybindings.json'), JSON.stringify(bindings));
}

async function clear(editor: Editor): Promise<void> {
  const pages = editor.context.pages();
  expect(pages, 'A test that is @shared has one window').toHaveLength(1);
  const workbench = new Workbench(pages[0] as Page);
  const { page, graph, statusBar, quickInput } = workbench;
  const press = async (key: keyof typeof KEYS): Promise<void> => {
    await statusBar.focus();
    await page.keyboard.press(key);
  };

  await page.setViewportSize(VIEWPORT);
  await press('F6');
  await expect(page.locator('.search-view')).toBeVisible();
  // A draft belongs to the window, and would outlast its session.
  await graph.getByRole('textbox', { name: 'Prompt', exact: true }).fill('');
  await press('F7');
  await expect(quickInput.input.filter({ visible: true })).toHaveValue('>');
  await quickInput.cancel();
  for (const folder of [editor.home, editor.workspace])
    for (const name of await readdir(folder))
      await rm(join(folder, name), { recursive: true, maxRetries: 5 });
  await workbench.ready();
  editor.spare = workbench;
}
