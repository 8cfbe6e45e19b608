// The packaged extension in a real editor.
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { causeOf } from '../../../src/tree/errors';
import { Editor, installVsix, LOADS_FROM_ADDRESS } from '../../../test/support/editor/editor';
import { Workbench } from '../../../test/support/editor/workbench';
import { launchBrowser } from '../../editor/browser';
import { packageExtension } from '../../editor/package';
import { ROOT } from '../../editor/programs';
import type { Lab } from '../lab';

const HERE = join(ROOT, 'scripts/bench/editor');
const EVIDENCE = join(ROOT, 'test-results/bench');
export const PATIENTLY = { timeout: 60_000 };

let installed: Promise<string> | undefined;

export async function inEditor<T>(lab: Lab, work: (editor: Editor) => Promise<T>): Promise<T> {
  installed ??= packageExtension().then((vsix) => installVsix(vsix, join(lab.folder, 'editor')));
  const extensions = await installed;
  const browser = await launchBrowser();
  try {
    const editor = await Editor.start(browser, extensions, {
      env: { SPY_FILE: join(lab.folder, 'spy.json'), ...LOADS_FROM_ADDRESS },
    });
    await editor.context.addInitScript({ path: join(HERE, 'page-spy.js') });
    return await work(editor)
      .catch(async (error: unknown) => {
        await editor.saveEvidence(EVIDENCE);
        throw new Error(`${causeOf(error)}\nPictures and logs are in ${EVIDENCE}.`);
      })
      .finally(() => editor.stop());
  } finally {
    await browser.close();
  }
}

/** With `spied`, the window's extension host also runs host-spy. */
export async function openWindow(editor: Editor, { spied = false } = {}): Promise<Workbench> {
  const url = new URL(editor.server.url);
  url.searchParams.set('folder', editor.workspace);
  const spy = `vscode-remote://${url.host}${join(HERE, 'host-spy')}`;
  if (spied) url.searchParams.set('payload', JSON.stringify([['extensionDevelopmentPath', spy]]));
  const workbench = new Workbench(await editor.context.newPage());
  await workbench.page.goto(url.href);
  await whenReady(workbench);
  return workbench;
}

/** Outside the test runner, the driver's own waits are short. */
export const whenReady = (workbench: Workbench): Promise<void> =>
  expect(() => workbench.ready()).toPass(PATIENTLY);

interface SpyAnswers {
  'Loaded Files': string[];
  /** Since it was last asked. */
  'Longest Block': number;
}

export async function askSpy<Question extends keyof SpyAnswers>(
  editor: Editor,
  workbench: Workbench,
  question: Question,
): Promise<SpyAnswers[Question]> {
  const file = editor.env.SPY_FILE ?? '';
  await rm(file, { force: true });
  await workbench.runCommand(`Spy: ${question}`);
  await expect(() => readFile(file)).toPass(PATIENTLY);
  return JSON.parse(await readFile(file, 'utf8')) as SpyAnswers[Question];
}

/** Enters a session or imports a file, and waits until the chat has been redrawn. */
export async function resume({ chat }: Workbench, target: string, notice = 'You are in'): Promise<void> {
  await chat.submit(`/resume ${target}`);
  await expect(() => chat.expectNotice(notice)).toPass(PATIENTLY);
}

/** Runs an expression in the graph's page. */
export async function inGraph<T>({ graph }: Workbench, expression: string): Promise<T> {
  const frame = await (await graph.locator('body').elementHandle())?.ownerFrame();
  if (!frame) throw new Error('The graph is not open.');
  const result = await frame.waitForFunction(`(async () => [await (${expression})])()`, null, PATIENTLY);
  return ((await result.jsonValue()) as [T])[0];
}

/** Opens the graph, and gives the time from the click in the palette to the first frames with the leaf and with every turn. */
export async function showTree(workbench: Workbench): Promise<{ paint: number; whole: number }> {
  await workbench.page.evaluate('void (spy.clicked = spy.whenClicked())');
  await workbench.runCommand('Coppice: Show Tree');
  await expect(workbench.graph.locator('.turn-row[aria-current]')).toBeVisible(PATIENTLY);
  const [paintedAt, wholeAt] = await inGraph<[number, number]>(
    workbench,
    'Promise.all([spy.firstPaint, spy.wholeTree])',
  );
  const clickedAt = await workbench.page.evaluate<number>('spy.clicked');
  return { paint: paintedAt - clickedAt, whole: wholeAt - clickedAt };
}
