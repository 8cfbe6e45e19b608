import { setTimeout as sleep } from 'node:timers/promises';
import type { Workbench } from '../../../test/support/editor/workbench';
import { idOf } from '../conversation';
import { inEditor, inGraph, openWindow, resume, showTree } from '../editor/stage';
import { writeJournal } from '../journal';
import type { Lab } from '../lab';
import { amount, atMost, ms, type Section, times } from '../report';
import { alternate } from '../statistics';

const [FEW, MANY] = [100, 100_000];
/** The page is sent no text until it asks, so short messages only save time in making the sessions. */
const MESSAGE_BYTES = 200;
/** What follows an action, such as the chat's redraw, is not to be charged to the next. */
const SETTLE_MS = 400;

type Times = Record<'paint' | 'whole' | 'branch' | 'pan', number>;

export function graph(lab: Lab): Promise<Section> {
  return inEditor(lab, async (editor) => {
    const section: Section = {
      title: 'The navigator',
      rows: [['Turns', 'Shape', 'First paint', 'Whole tree', 'Branch here', 'Pan frame']],
      targets: [],
    };
    const window = await openWindow(editor);
    for (const shape of ['chain', 'bushy'] as const) {
      for (const turns of [FEW, MANY]) {
        await writeJournal(
          editor.coppiceHome,
          shape + turns,
          { entries: 2 * turns, shape, messageBytes: MESSAGE_BYTES },
          editor.workspace,
        );
      }
      const { few, many } = await alternate(lab.fewRounds, {
        few: () => visit(window, shape + FEW, FEW),
        many: () => visit(window, shape + MANY, MANY),
      });
      section.rows.push(
        [amount(FEW), shape, ms(few.paint), ms(few.whole), ms(few.branch), ms(few.pan)],
        [amount(MANY), shape, ms(many.paint), ms(many.whole), ms(many.branch), ms(many.pan)],
      );
      section.targets.push(
        atMost(`First paint, ${shape}: 100,000 turns over 100`, many.paint / few.paint, 1.5, times),
      );
    }
    return section;
  });
}

async function visit(window: Workbench, sessionId: string, turns: number): Promise<Times> {
  await resume(window, sessionId);
  await sleep(SETTLE_MS);
  const { paint, whole } = await showTree(window);
  await window.graph.getByRole('button', { name: 'Unfold all' }).click();
  await sleep(SETTLE_MS);
  const pan = await inGraph<number>(window, 'spy.pan(60, 40)');
  const [before, last] = [idOf(2 * turns - 4), idOf(2 * turns - 2)];
  const branch = ((await branchAt(window, before)) + (await branchAt(window, last))) / 2;
  await window.activeTab.click({ button: 'middle' });
  return { paint, whole, branch, pan };
}

async function branchAt(window: Workbench, turnId: string): Promise<number> {
  const selector = `.react-flow__node[data-id="${turnId}"] .turn-row`;
  const card = window.graph.locator(selector);
  await card.hover();
  await sleep(SETTLE_MS);
  await inGraph(window, `void (spy.times = [spy.whenClicked(), spy.whenDrawn('${selector}[aria-current]')])`);
  await card.getByRole('button', { name: 'Branch here' }).click();
  const [clickedAt, drawnAt] = await inGraph<[number, number]>(window, 'Promise.all(spy.times)');
  await window.graph.getByRole('button', { name: 'Dismiss' }).click();
  return drawnAt - clickedAt;
}
