// `fixtures/recorded` is a store that release 2 wrote, with the patches that it printed.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encode } from '../../../src/store/line-codec';
import { story } from './story';

const FIXTURE = join(import.meta.dirname, '../../fixtures/recorded');
const diffs = JSON.parse(readFileSync(join(FIXTURE, 'diffs.json'), 'utf8'));
const beds = (sown = {}) =>
  [1, 2, 3, 4, 5, 6, 7, 8, 9].map((row) => `${sown[row] ?? `row ${row}`}\n`).join('');

/** With the folder as that release left it. */
async function garden() {
  const it = await story({
    beds: beds({ 2: 'beans', 6: 'peas' }),
    'notes/sown': 'beans, peas\n',
    shed: 'rake\n',
  });
  it.you('chmod +x shed');
  it.id = diffs['Sow peas'].id;
  cpSync(join(FIXTURE, 'store'), it.cli.env.COPPICE_HOME, { recursive: true });
  const journal = join(it.cli.env.COPPICE_HOME, `sessions/${it.id}.jsonl`);
  const text = readFileSync(journal, 'utf8');
  const [header] = text.split('\n');
  const moved = encode({ ...JSON.parse(header), sum: undefined, workspace: it.root });
  writeFileSync(journal, moved + text.slice(header.length + 1));
  return it;
}

test('its sessions have the diffs that they had', async () => {
  const { cli } = await garden();
  for (const { id, turn, patch } of Object.values(diffs))
    expect((await cli.run('diff', id, '--at', turn)).stdout).toBe(patch);
});

test('they are restored, around an edit by hand and after a new turn', async () => {
  const it = await garden();
  it.you('sed -i "s/row 4/kale/" beds');
  await it.turn('sed -i "s/row 9/chard/" beds');
  await it.json('restore', '--at', diffs['Sow leeks'].turn);
  const sown = { 2: 'beans', 4: 'kale', 8: 'leeks' };
  expect(it.disk()).toEqual({ beds: beds(sown), 'notes/sown': 'beans\n', shed: '+x rake\n' });
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual({ beds: beds({ 4: 'kale' }), tools: 'rake\n', weeds: 'weed\n' });
});
