import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { growthFaults, piecesOf } from '../../../scripts/corpus/growth';
import { formatOf } from '../../../src/formats/formats';
import { scratchFolder, scratchStore } from '../../support/sessions';
import { dialogues, FORMATS } from '../formats/dialogues';

test.each(FORMATS.filter(([, agent]) => formatOf(agent).readOn))(
  'following %s gives what a whole reading does, wherever the file is cut',
  async (_, __, canRewind, write) => {
    const property = fc.asyncProperty(
      dialogues(canRewind),
      fc.integer({ min: 3, max: 12 }),
      async (turns, cuts) => {
        const pieces = piecesOf(Buffer.from(write(turns)), cuts);
        expect(await growthFaults(scratchStore(), join(scratchFolder(), 'log.jsonl'), pieces)).toEqual([]);
      },
    );
    await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 6) });
  },
);
