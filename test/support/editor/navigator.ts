import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { expect, type FrameLocator, type Locator } from '@playwright/test';
import type { AxeResults } from 'axe-core';
import type { Editor } from './editor';
import type { Workbench } from './workbench';
import { isAbsolute } from 'node:path';

/** The navigator's page, by what a user sees in it. */
export class Navigator {
  readonly root: FrameLocator;
  readonly cards: Locator;
  readonly current: Locator;
  readonly focused: Locator;
  readonly pane: Locator;
  readonly notices: Locator;
  readonly search: Locator;
  readonly conversation: Locator;
  readonly prompt: Locator;
  /** The prompts of the turns in the conversation that are in or near sight. */
  readonly prompts: Locator;

  constructor(readonly workbench: Workbench) {
    this.root = workbench.graph;
    this.cards = this.root.locator('.card, .turn-row');
    this.current = this.cards.and(this.root.locator('[aria-current]'));
    this.focused = this.root.locator(':focus');
    this.pane = this.root.getByRole('complementary');
    this.notices = this.root.locator('.notices');
    this.search = this.root.getByLabel('Search every branch');
    this.conversation = this.root.locator('.conversation');
    this.prompt = this.root.getByRole('textbox', { name: 'Prompt', exact: true });
    this.prompts = this.conversation.locator('.said-prompt > p');
  }

  /** A new window with only the navigator showing, in a session or in none. */
  static async open(editor: Editor, sessionId?: string): Promise<Navigator> {
    const workbench = await editor.openWindow();
    await workbench.hideSideBars();
    await workbench.runCommand('Coppice: Show Tree');
    const navigator = new Navigator(workbench);
    await expect(navigator.prompt).toBeFocused();
    if (sessionId) await navigator.resume(sessionId);
    return navigator;
  }

  /** `target` is an id, or the path of a file. */
  async resume(target: string): Promise<void> {
    await this.submit(`/resume ${target}`);
    await expect(this.root.locator('.stage')).toHaveAttribute(
      'data-session',
      isAbsolute(target) ? /./ : target,
    );
    await expect(this.current).toBeVisible();
  }

  /** Sends what is typed, and returns at once. */
  async submit(text: string): Promise<void> {
    await this.prompt.fill(text);
    await this.prompt.press('Enter');
  }

  /** Sends each prompt, and waits for the scripted model's usual reply to end. */
  async send(...prompts: string[]): Promise<void> {
    for (const text of prompts) {
      await this.submit(text);
      await this.expectReply(`Reply to ${text}`);
    }
  }

  async expectReply(text: string): Promise<void> {
    await expect(this.conversation.locator('.said-reply').last()).toContainText(text);
    await expect(this.button('Send')).toBeVisible();
  }

  /** A turn in the conversation. */
  article(prompt: string): Locator {
    return this.conversation
      .locator('article')
      .filter({ has: this.root.locator('.said-prompt').getByText(prompt, { exact: true }) });
  }

  card(id: string): Locator {
    return this.root.locator(`.react-flow__node[data-id="${id}"] > [role=group]`);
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
    const item = this.root.getByRole('menuitem', { name, exact: true });
    await expect(this.root.getByRole('menu')).toBeVisible();
    for (const group of await this.root.locator('[role=menuitem][aria-expanded]').all())
      if (!(await item.isVisible())) await group.click();
    await item.click();
  }

  /** The texts that are marked in the page. */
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
