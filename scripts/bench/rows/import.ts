import { ok } from 'node:assert/strict';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { FOREIGN_FORMATS, type ForeignFormat, writeForeign } from '../foreign-files';
import type { Lab } from '../lab';
import { mb, ms, type Section, staysResponsive } from '../report';

const ENTRIES = 100_000;

export async function importing(lab: Lab): Promise<Section> {
  const section: Section = {
    title: 'Import 100,000 entries',
    rows: [['Format', 'File', 'Time']],
    targets: [],
  };
  for (const format of Object.keys(FOREIGN_FORMATS) as ForeignFormat[]) {
    await lab.inEmptyFolder(async (folder) => {
      const file = join(folder, 'source');
      await writeForeign(file, format, { entries: ENTRIES, shape: 'chain' });
      const { size } = await stat(file);
      const cost = await lab.inEmptyFolder((home) => lab.coppice.import(home, file));
      ok(cost.count >= ENTRIES / 2, `The import of ${format} lost turns.`);
      section.rows.push([format, mb(size), ms(cost.ms)]);
      section.targets.push(staysResponsive(`Import from ${format}`, cost.blockMs));
    });
  }
  return section;
}
