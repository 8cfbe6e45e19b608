import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import type { Chat } from '../../test/support/editor/chat';
import { ROOT } from '../editor/programs';

type Box = NonNullable<Awaited<ReturnType<Locator['boundingBox']>>>;

/** Status items that only an editor in a browser has. */
const STYLE =
  '[id="status.workbench.keyboardLayout"], [id="status.forwardedPorts"] { display: none !important }';
/** Scrollbars fade, and the editor tells nobody when they have. */
const SETTLE_MS = 1500;

/** Arranges a window and takes its pictures. */
export class Studio {
  constructor(private readonly page: Page) {}

  /** Drags an edge of one of the window's parts. */
  async widen(part: Locator, edge: 'left' | 'right', width: number): Promise<void> {
    const box = await boxOf(part);
    const [left, right, y] = [box.x, box.x + box.width, box.y + box.height / 2];
    const { mouse } = this.page;
    await mouse.move(edge === 'left' ? left : right, y);
    await mouse.down();
    await mouse.move(edge === 'left' ? right - width : left + width, y);
    await mouse.up();
  }

  /** Brings a request to the top of the chat. */
  async scrollChatTo(chat: Chat, text: string): Promise<void> {
    const list = chat.root.locator('.interactive-list .monaco-list').first();
    const request = list.locator('.interactive-request').filter({ hasText: text });
    const scroll = (deltaY: number): Promise<void> =>
      list
        .locator('.monaco-list-rows')
        .first()
        .dispatchEvent('wheel', { deltaY, wheelDeltaY: deltaY * -2.4 });
    for (let tries = 0; tries < 50 && (await request.count()) === 0; tries++) await scroll(-100);
    await scroll((await boxOf(request)).y - (await boxOf(list)).y);
  }

  async whole(path: string, clip?: Box): Promise<void> {
    await this.page.waitForTimeout(SETTLE_MS);
    await this.page.screenshot({ path, clip, style: STYLE });
    console.log(path);
  }

  /** A step of the walkthrough: the least rectangle around these, with a margin. */
  async crop(step: string, parts: Locator[], margin = 24): Promise<void> {
    await this.page.waitForTimeout(SETTLE_MS);
    const boxes = await Promise.all(parts.map(boxOf));
    const x = Math.min(...boxes.map((box) => box.x)) - margin;
    const y = Math.min(...boxes.map((box) => box.y)) - margin;
    const width = Math.max(...boxes.map((box) => box.x + box.width)) + margin - x;
    const height = Math.max(...boxes.map((box) => box.y + box.height)) + margin - y;
    await this.whole(join(ROOT, `media/walkthrough/${step}.png`), { x, y, width, height });
  }
}

async function boxOf(part: Locator): Promise<Box> {
  const box = await part.boundingBox();
  if (!box) throw new Error(`${part.toString()} is not showing.`);
  return box;
}
