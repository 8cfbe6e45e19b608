import { createReadStream } from 'node:fs';
import { soundLines } from './copy-lines';
import { writeWhole } from './durable';
import type { Home } from './home';
import { Journal } from './journal';
import { encode } from './line-codec';

/** Writes a damaged journal afresh, as it reads. Returns where the original is kept. The caller holds the lock. */
export async function repairJournal(home: Home, id: string): Promise<string> {
  const original = home.damaged(id, 'original');
  await writeWhole(original, createReadStream(home.journal(id)));

  // Reading the copy leaves the journal closed, as Windows needs it to be for the rename.
  const copy = await Journal.open(id, original);
  async function* lines(): AsyncGenerator<Buffer> {
    const { headerLine } = copy.index;
    yield headerLine ? Buffer.concat([headerLine, Buffer.from('\n')]) : encode(copy.header);
    yield* soundLines(copy);
  }
  await writeWhole(home.journal(id), lines()).finally(() => copy.close());
  return original;
}
