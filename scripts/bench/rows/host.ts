// The longest blocks in the editor's own extension host, where the graph and the chat add their work.
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { NEEDLE } from '../conversation';
import { askSpy, inEditor, openWindow, PATIENTLY, resume, showTree } from '../editor/stage';
import { writeForeign } from '../foreign-files';
import { writeJournal } from '../journal';
import { type Lab, SESSION_ID } from '../lab';
import { type Findings, staysResponsive } from '../report';

export async function host(lab: Lab): Promise<Findings> {
  const blocks = await longestBlocks(lab);
  return { targets: Object.entries(blocks).map(([step, blockMs]) => staysResponsive(step, blockMs)) };
}

function longestBlocks(lab: Lab): Promise<Record<string, number>> {
  return inEditor(lab, async (editor) => {
    const outline = { entries: 100_000, shape: 'chain' } as const;
    const file = join(editor.home, 'claude.jsonl');
    await writeJournal(editor.coppiceHome, SESSION_ID, outline, editor.workspace);
    await writeForeign(file, 'Claude Code', outline);
    const workbench = await openWindow(editor, { spied: true });

    const steps = {
      'Resume in the editor': () => resume(workbench, SESSION_ID),
      'Show the tree in the editor': () => showTree(workbench),
      'Search in the editor': async () => {
        await workbench.graph.getByLabel('Search every branch').fill(NEEDLE);
        await expect(workbench.graph.locator('.turn-row.hit')).toBeVisible(PATIENTLY);
      },
      'Import in the editor': () => resume(workbench, file, 'Imported'),
    };
    const blocks: Record<string, number> = {};
    await askSpy(editor, workbench, 'Longest Block');
    for (const [name, step] of Object.entries(steps)) {
      await step();
      blocks[name] = await askSpy(editor, workbench, 'Longest Block');
    }
    return blocks;
  });
}
