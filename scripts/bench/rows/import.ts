import { ok } from 'node:assert/strict';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { FOREIGN_FORMATS, type ForeignFormat, writeForeign } from '../foreign-files';
import type { Lab } from '../lab';
import { amount, atMost, mb, ms, scales, type Section, staysResponsive, type Target, times } from '../report';
import { alternate } from '../statistics';

/** An import of 100 MB takes seconds, and varies little. */
const MOST_ROUNDS = 3;

interface Imported {
  ms: number;
  blockMs: number;
  peakBytes: number;
}

export async function importing(lab: Lab): Promise<Section> {
  const rows = [['Format', 'Entries', 'File', 'Time', 'Longest block', 'Peak memory']];
  const run = (format: ForeignFormat, entries: number, messageBytes: number): Promise<Imported> =>
    lab.inEmptyFolder(async (folder) => {
      const file = join(folder, 'source');
      await writeForeign(file, format, { entries, shape: 'chain', messageBytes });
      const { cost } = await alternate(Math.min(lab.rounds, MOST_ROUNDS), {
        cost: () => lab.inEmptyFolder((home) => lab.coppice.import(home, file)),
      });
      ok(cost.count >= entries / 2, `The import of ${format} lost turns.`);
      const { peakBytes } = await lab.inEmptyFolder((home) => lab.coppice.importPeak(home, file));
      const { size } = await stat(file);
      rows.push([format, amount(entries), mb(size), ms(cost.ms), ms(cost.blockMs), mb(peakBytes)]);
      return { ...cost, peakBytes };
    });

  const targets: Target[] = [];
  for (const format of Object.keys(FOREIGN_FORMATS) as ForeignFormat[]) {
    const name = `Import ${format}`;
    const [small, many] = [await run(format, 10_000, 1000), await run(format, 100_000, 1000)];
    const long = await run(format, 10_000, 10_000);
    targets.push(
      staysResponsive(name, Math.max(many.blockMs, long.blockMs)),
      scales(`${name}: time`, small.ms, many.ms),
      scales(`${name}: memory`, small.peakBytes, many.peakBytes),
    );
    // Its record is a whole chat, so its memory grows with the messages, as the table shows.
    if (format === 'ChatGPT') continue;
    targets.push(
      atMost(`${name}: memory, for messages ten times as long`, long.peakBytes / small.peakBytes, 1.5, times),
    );
  }
  return { title: 'Import', rows, targets };
}
