import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { expect, type FrameLocator, type Locator } from '@playwright/test';
import type { AxeResults } from 'axe-core';
import type { Editor } from '../support/editor/editor';
import type { Workbench } from '../support/editor/workbench';

/** The graph's page, by what a user sees in it. */
export class Graph {
  readonly root: FrameLocator;
  readonly cards: Locator;
  readonly current: Locator;
  readonly focused: Locator;
  readonly pane: Locator;
  readonly notices: Locator;
  readonly search: Locator;

  constructor(readonly workbench: Workbench) {
    this.root = workbench.graph;
    this.cards = this.root.locator('.card');
    this.current = this.root.locator('.card[aria-current]');
    this.focused = this.root.locator(':focus');
    this.pane = this.root.getByRole('complementary');
    this.notices = this.root.locator('.notices');
    this.search = this.root.getByLabel('Search every branch');
  }

  /** A new window, in the session, with the graph open. */
  static async open(editor: Editor, sessionId: string): Promise<Graph> {
    const graph = new Graph(await editor.openWindow());
    await graph.workbench.page.keyboard.press('ControlOrMeta+B');
    await graph.resume(sessionId);
    await graph.workbench.chat.send('/tree');
    await expect(graph.current).toBeVisible();
    return graph;
  }

  async resume(target: string): Promise<void> {
    await this.workbench.chat.submit(`/resume ${target}`);
    await this.redrawn(basename(target) === target ? target : 'Imported');
  }

  /** After a move the chat is redrawn and takes the focus, which would close a picker. */
  async redrawn(notice: string): Promise<void> {
    await this.workbench.chat.expectNotice(notice);
  }

  card(id: string): Locator {
    return this.root.locator(`.react-flow__node[data-id="${id}"] .card`);
  }

  /** The card of the turn with this prompt. */
  turn(prompt: string): Locator {
    return this.cards.filter({ has: this.root.locator('.prompt').getByText(prompt, { exact: true }) });
  }

  button(name: string | RegExp, within: Locator | FrameLocator = this.root): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  async press(turn: string | Locator, name: string): Promise<void> {
    const card = typeof turn === 'string' ? this.card(turn) : turn;
    await card.hover();
    await this.button(name, card).click();
  }

  async choose(turn: string | Locator, name: string): Promise<void> {
    await (typeof turn === 'string' ? this.card(turn) : turn).click({ button: 'right' });
    await this.root.getByRole('menuitem', { name, exact: true }).click();
  }

  /** The texts that are marked in the details pane. */
  marked(kind: 'found' | 'removed' | 'added'): Promise<string[]> {
    return this.evaluate(`[...(CSS.highlights.get('${kind}') ?? [])].map(String)`);
  }

  async useTheme(name: string): Promise<void> {
    const { quickInput } = this.workbench;
    await this.workbench.runCommand('Preferences: Color Theme');
    await expect(quickInput.input).toHaveAttribute('placeholder', /Color Theme/);
    await quickInput.choose(name, name);
    await expect(this.root.locator('body')).toHaveAttribute('data-vscode-theme-name', name);
  }

  async keys(...keys: string[]): Promise<void> {
    for (const key of keys) await this.workbench.page.keyboard.press(key);
  }

  /** Axe's serious and critical findings. */
  async violations(): Promise<string[]> {
    const axe = await readFile(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
    await this.evaluate(axe);
    const { violations } = await this.evaluate<AxeResults>('axe.run({ preload: false })');
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.any[0]?.message ?? ''}`));
  }

  /** Runs a script in the page. */
  private async evaluate<Result>(script: string): Promise<Result> {
    const frame = await (await this.root.locator('body').elementHandle())?.ownerFrame();
    if (!frame) throw new Error('The graph is not showing.');
    return frame.evaluate(script);
  }
}
