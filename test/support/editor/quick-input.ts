import { expect, type Locator, type Page } from '@playwright/test';

/** The box at the top of the window: the palette, a picker or an input box. */
export class QuickInput {
  readonly root: Locator;
  readonly input: Locator;
  readonly rows: Locator;

  constructor(private readonly page: Page) {
    this.root = page.locator('.quick-input-widget');
    this.input = this.root.locator('.quick-input-box input');
    this.rows = this.root.locator('.quick-input-list .monaco-list-row').filter({ visible: true });
  }

  /** The labels in view, from the top. */
  async labels(): Promise<string[]> {
    await expect(this.rows.first()).toBeVisible();
    return this.rows.evaluateAll((rows) =>
      rows
        .sort((a, b) => Number(a.getAttribute('data-index')) - Number(b.getAttribute('data-index')))
        .map((row) => String(row.querySelector('.label-name')?.textContent).trim()),
    );
  }

  /** Clicks the first row that contains `text`, after typing `filter` if there is one. */
  async choose(text: string | RegExp, filter?: string): Promise<void> {
    if (filter) await this.input.fill(filter);
    await this.rows.filter({ hasText: text }).first().click();
  }

  /** Fills in an input box. With several in a row, `prompt` tells which one to wait for. */
  async answer(text: string, prompt?: string | RegExp): Promise<void> {
    if (prompt) await expect(this.root).toContainText(prompt);
    await this.input.fill(text);
    await this.input.press('Enter');
  }

  async cancel(): Promise<void> {
    await this.input.press('Escape');
    await expect(this.root).toBeHidden();
  }

  /** Runs the palette's command of exactly this title: its fuzzy match may put another first. */
  async runCommand(title: string): Promise<void> {
    const row = this.rows.filter({ has: this.page.locator('.label-name').getByText(title, { exact: true }) });
    let tries = 0;
    // An open palette does not notice a command that has just become available.
    await expect(async () => {
      if (tries++ > 0) await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      await this.input.fill(`>${title}`, { timeout: 2000 });
      await expect(row.first()).toBeVisible({ timeout: 2000 });
    }, `The palette should have "${title}"`).toPass({ timeout: 30_000 });
    await row.first().click();
  }
}
