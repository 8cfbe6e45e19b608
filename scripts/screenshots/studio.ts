import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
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
    await mouse.move(0, 0);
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
