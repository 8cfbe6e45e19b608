import { expect, type FrameLocator, type Locator, type Page } from '@playwright/test';
import { Chat } from './chat';
import { QuickInput } from './quick-input';

/** One window of the editor. */
export class Workbench {
  readonly chat: Chat;
  readonly quickInput: QuickInput;
  readonly notifications: Locator;
  /** A modal message. */
  readonly dialog: Locator;
  readonly statusBar: Locator;
  readonly sideBar: Locator;
  readonly activeTab: Locator;
  /** The page inside the webview that is showing. */
  readonly graph: FrameLocator;

  constructor(
    readonly page: Page,
    private isChatHidden = false,
  ) {
    this.chat = new Chat(page);
    this.quickInput = new QuickInput(page);
    this.notifications = page.locator('.notifications-toasts .notification-list-item');
    this.dialog = page.locator('.monaco-dialog-box');
    this.statusBar = page.locator('.part.statusbar');
    this.sideBar = page.locator('.part.sidebar');
    this.activeTab = page.locator('.editor-group-container.active .tab.active');
    this.graph = page
      .locator('iframe.webview')
      .filter({ visible: true })
      .contentFrame()
      .frameLocator('#active-frame');
  }

  async ready(): Promise<void> {
    await expect(this.statusBar.locator('[id*="coppice.session"]')).toBeVisible({ timeout: 90_000 });
    // A new window takes its layout from the last one.
    if (!this.isChatHidden && (await this.page.locator('.part.auxiliarybar').isVisible()))
      await this.chat.ready();
  }

  async openChatTab(): Promise<Chat> {
    await this.runCommand('Chat: New Chat Editor');
    const chat = new Chat(this.page, '.part.editor');
    await chat.ready();
    return chat;
  }

  async chooseFromContextMenu(target: Locator, name: string): Promise<void> {
    const item = this.page.getByRole('menuitem', { name, exact: true });
    // The menu closes when a page takes the focus, and ignores a click in its first 100 ms.
    await expect(async () => {
      if (!(await item.isVisible())) await target.click({ button: 'right', timeout: 5000 });
      await item.click({ delay: 200, timeout: 5000 });
      await expect(item).toBeHidden({ timeout: 5000 });
    }).toPass({ timeout: 60_000 });
  }

  /** Leaves the whole window to the editors. */
  async hideSideBars(): Promise<void> {
    if (await this.page.locator('.part.sidebar').isVisible())
      await this.page.keyboard.press('ControlOrMeta+B');
    if (await this.page.locator('.part.auxiliarybar').isVisible())
      await this.page.keyboard.press('ControlOrMeta+Alt+B');
    this.isChatHidden = true;
  }

  async runCommand(title: string): Promise<void> {
    await this.quickInput.runCommand(title);
  }

  /** On a line of the right side of the diff that is open. */
  async comment(line: string, text: string): Promise<void> {
    await this.diffLines
      .getByText(line)
      .first()
      .click({ position: { x: 4, y: 4 } });
    await this.runCommand('Coppice: Comment for the Agent');
    await this.quickInput.answer(text, 'Comment for the agent');
    await expect(this.page.locator('.review-widget').filter({ hasText: text }).first()).toBeVisible();
  }

  get diffLines(): Locator {
    return this.page.locator('.editor.modified .view-lines:not(.line-delete)').first();
  }

  notification(text: string | RegExp): Locator {
    return this.notifications.filter({ hasText: text });
  }

  /** Clicks a button of a notification or of a modal message. */
  async clickButton(name: string): Promise<void> {
    await this.dialog.or(this.notifications).getByRole('button', { name, exact: true }).last().click();
  }

  /** As the user does it: the old extension host ends, and a new one starts. */
  async reload(): Promise<void> {
    const hadNavigator = (await this.activeTab.filter({ hasText: /^Coppice$/ }).count()) > 0;
    await Promise.all([this.page.waitForEvent('load'), this.runCommand('Developer: Reload Window')]);
    await this.ready();
    // The editor gives it the focus as it comes back, which would take keys that are meant for the chat.
    if (hadNavigator) await expect(this.graph.getByRole('button').first()).toBeVisible({ timeout: 90_000 });
  }

  async screenshot(path: string): Promise<void> {
    await this.page.screenshot({ path });
  }
}
