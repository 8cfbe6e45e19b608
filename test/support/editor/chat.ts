import { expect, type Locator, type Page } from '@playwright/test';

export interface Exchange {
  /** Without the leading `@coppice`. */
  request: string;
  response: string;
}

const TURN_TAG = /^\s*Turn \d+\s*\n|\n\s*Turn \d+\s*$/;

interface Row {
  index: number;
  isRequest: boolean;
  isLoading: boolean;
  text: string;
}

/** The chat panel. After a move, wait for the redraw with `expectNotice`, or it may replace what is typed next. */
export class Chat {
  readonly root: Locator;
  readonly input: Locator;
  readonly lastResponse: Locator;
  readonly modelPicker: Locator;
  private readonly rows: Locator;
  /** What a redraw adds to the last reply, under a rule. */
  private readonly notice: Locator;

  constructor(
    private readonly page: Page,
    part = '.part',
  ) {
    this.root = page.locator(`${part} .interactive-session`).filter({ visible: true }).first();
    this.input = this.root.locator('.interactive-input-editor').last();
    this.rows = this.root.locator(
      '.interactive-list .monaco-list-row:has(> .monaco-tl-row > .monaco-tl-contents > .interactive-item-container)',
    );
    this.lastResponse = this.root.locator('.interactive-response.chat-most-recent-response');
    // While it measures a tall row, the list has it twice.
    this.notice = this.lastResponse.locator('.rendered-markdown:has(> hr:first-child)').first();
    this.modelPicker = this.root
      .locator('.chat-input-toolbars')
      .getByLabel(/^(Pick Model|Models?\b)/)
      .first();
  }

  /** Waits until the chat has a model: until then the editor calls no participant. */
  async ready(): Promise<void> {
    await expect(this.modelPicker).toHaveText(/^(?!\s*(Auto|Pick Model|Models?)?\s*$)/, { timeout: 90_000 });
    // The input box has no hint until its chat has loaded, which wipes whatever was typed before.
    const hint = this.input.locator('.view-line [class*="ced-"]');
    await expect(hint.or(this.input.getByText(/\S/)).first()).toBeAttached();
  }

  /** Sends `@coppice TEXT`, waits for the reply to end, and returns its text. */
  async send(text: string): Promise<string> {
    await this.submit(text);
    return this.reply();
  }

  /** Sends `@coppice TEXT` and returns at once: for a reply that hangs, or a command that opens a picker. */
  async submit(text: string): Promise<void> {
    await this.type(text.startsWith('@') ? text : `@coppice ${text}`);
    await this.scrollToEnd();
    const newest = async () => JSON.stringify((await this.visibleRows()).at(-1));
    const before = await newest();
    await this.page.keyboard.press('Enter');
    await expect.poll(newest, { intervals: [25] }).not.toBe(before);
  }

  /** Replaces the draft in the input box. */
  async type(text: string): Promise<void> {
    await this.input.click();
    await this.replaceText(text);
  }

  async pickModel(name: string): Promise<void> {
    await expect(async () => {
      await this.page.keyboard.press('Escape');
      await this.modelPicker.click();
      await this.page.getByRole('combobox', { name: 'Search models' }).fill(name, { timeout: 2000 });
      await this.page.getByRole('option', { name: new RegExp(`^${name}`) }).click({ timeout: 2000 });
    }).toPass({ timeout: 30_000 });
  }

  async draft(): Promise<string> {
    return plain((await this.input.locator('.view-line').allInnerTexts()).join('\n'));
  }

  /** As a redraw leaves it in no session. */
  async isEmpty(): Promise<boolean> {
    return (await this.rows.count()) === 0 && (await this.draft()).startsWith('@coppice');
  }

  /** Waits for the newest reply to end, and returns its text. */
  async reply(): Promise<string> {
    let reply: Row | undefined;
    await expect(async () => {
      reply = (await this.visibleRows()).at(-1);
      expect(reply).toMatchObject({ isRequest: false, isLoading: false });
    }).toPass({ intervals: [50], timeout: 60_000 });
    return reply?.text ?? '';
  }

  /** By its key: the Stop button is hidden while the input box holds text, as it does with `@coppice`. */
  async stop(): Promise<void> {
    await this.input.click();
    await this.page.keyboard.press('ControlOrMeta+Escape');
    await this.reply();
  }

  /** The editor's own Edit, on the last request that contains `request`. Waits for the new reply. */
  async edit(request: string, text: string, { appends = false } = {}): Promise<string> {
    const row = await this.reveal(this.root.locator('.interactive-request').filter({ hasText: request }));
    await row
      .locator('.rendered-markdown')
      .first()
      .click({ position: { x: 3, y: 3 } });
    await expect(this.rows.locator('.interactive-input-editor .monaco-editor.focused')).toBeVisible();
    if (appends) {
      await this.page.keyboard.press('ControlOrMeta+End');
      await this.page.keyboard.insertText(text);
    } else await this.replaceText(`@coppice ${text}`);
    await this.page.keyboard.press('Enter');
    await expect(this.rows.locator('.interactive-input-editor')).toHaveCount(0);
    await this.reveal(this.root.locator('.interactive-request').filter({ hasText: text }));
    await this.scrollToEnd();
    return this.reply();
  }

  /** Clicks the last button, follow-up or link of this name, such as "Confirm" or the editor's "Retry". */
  async click(name: string | RegExp): Promise<void> {
    const named = this.root
      .getByRole('button', { name })
      .or(this.root.locator('.value a', { hasText: name }))
      .filter({ hasNotText: 'and say why' });
    await (await this.reveal(named)).click();
  }

  /** The whole panel, read by scrolling: the list draws only the rows in view. */
  async exchanges(): Promise<Exchange[]> {
    const rows = new Map<number, Row>();
    await this.scrollUpUntil(async () => {
      for (const row of await this.visibleRows()) rows.set(row.index, row);
      return rows.has(0);
    });
    await this.scrollToEnd();
    return [...rows.values()]
      .filter(({ isRequest }) => isRequest)
      .sort((a, b) => a.index - b.index)
      .map(({ index, text }) => ({
        request: text.replace(/^@coppice\s*/, ''),
        response: rows.get(index + 1)?.text ?? '',
      }));
  }

  async requests(): Promise<string[]> {
    return (await this.exchanges()).map(({ request }) => request);
  }

  async responses(): Promise<string[]> {
    return (await this.exchanges()).map(({ response }) => response);
  }

  /** Waits until these are the panel's requests. An item may be a matcher, such as `expect.anything()`. */
  async expectRequests(requests: unknown[]): Promise<void> {
    await expect.poll(() => this.requests()).toEqual(requests);
  }

  async expectResponse(text: string | RegExp): Promise<void> {
    await expect(this.lastResponse).toContainText(text);
  }

  /** Waits for a redraw that ends in this notice, and for the focus that it takes. */
  async expectNotice(notice: string | RegExp): Promise<void> {
    await expect(this.notice).toContainText(notice);
    await expect.poll(() => this.draft()).toMatch(/^@coppice/);
  }

  private async replaceText(text: string): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+A');
    // Pasted rather than typed, so that no suggestion opens and takes the Enter.
    await this.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
    await this.page.keyboard.press('ControlOrMeta+V');
    await expect(this.root.locator('.monaco-editor.focused .view-lines')).toContainText(lastWords(text));
  }

  private async visibleRows(): Promise<Row[]> {
    const rows = await this.rows.evaluateAll((elements) =>
      elements.map((row) => ({
        index: Number(row.getAttribute('data-index')),
        isRequest: row.querySelector('.interactive-request') !== null,
        isLoading: row.querySelector('.chat-response-loading') !== null,
        text: String(row.querySelector('.interactive-item-container > .value')?.innerText ?? ''),
      })),
    );
    return rows
      .map((row) => ({ ...row, text: plain(row.text).replace(TURN_TAG, '').trim() }))
      .sort((a, b) => a.index - b.index);
  }

  private async reveal(target: Locator): Promise<Locator> {
    await expect(async () => {
      const top = async (part: Locator) => (await part.boundingBox())?.y ?? 0;
      const list = this.root.locator('.interactive-list').first();
      await this.scrollUpUntil(
        async () => (await target.count()) > 0 && (await top(target.last())) >= (await top(list)),
      );
      expect(await target.count(), `The chat should have ${target}`).toBeGreaterThan(0);
    }).toPass({ timeout: 30_000 });
    return target.last();
  }

  private async scrollUpUntil(done: () => Promise<boolean>): Promise<void> {
    await this.scrollToEnd();
    while (!(await done()) && (await this.scroll(-1)));
  }

  private async scrollToEnd(): Promise<void> {
    while (await this.scroll(1));
  }

  /** Turns the wheel by less than the panel's height, and tells whether the list moved. */
  private async scroll(direction: 1 | -1): Promise<boolean> {
    const list = this.root.locator('.interactive-list .monaco-list-rows').first();
    const top = () => list.evaluate((rows) => String(rows.style.top));
    const before = await top();
    await list.dispatchEvent('wheel', { deltaY: direction * 400, wheelDeltaY: direction * -960 });
    return (await top()) !== before;
  }
}

const plain = (text: string): string => text.replaceAll('\u00a0', ' ');
const lastWords = (text: string): string => /\S{0,12}$/.exec(text.trim())?.[0] ?? '';
