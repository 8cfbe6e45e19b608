// The search of every session against ripgrep, over the same transcripts, none of which is kept.
import { ok } from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { bundleForNode } from '../../build/node-bundle.mjs';
import { installOnce, tryConda } from '../../editor/install';
import { CACHE, findOnPath, ROOT } from '../../editor/programs';
import type { Lab } from '../lab';
import type { SearchCosts } from '../probes/search-all';
import { amount, atLeast, atMost, mb, ms, type Section, staysResponsive, times } from '../report';
import { alternate, median } from '../statistics';
import { HISTORY, RARE_WORD, writeTranscripts } from '../transcripts';
import { Words } from '../words';

/** What version 0.1 made of the real transcripts that these resemble. */
const EARLIER_INDEX_BYTES = 45e6;

export async function searchAll(lab: Lab): Promise<Section> {
  const [rg, probe] = [await ensureRipgrep(), await buildProbe(lab)];
  return lab.inEmptyFolder(async (folder) => {
    const [home, store] = [join(folder, 'home'), join(folder, 'home', '.coppice')];
    const sources = await writeTranscripts(home, HISTORY);
    const queries = queriesByKind();
    const run = async (...typed: string[]): Promise<SearchCosts> =>
      JSON.parse(await lab.node(probe, join(ROOT, 'dist'), store, home, ...typed)) as SearchCosts;
    const [first, warm] = [await run(), await run(...queries.map(([, typed]) => typed))];

    const rows = [['Query', 'Turns listed', 'Coppice', '`rg -i`', 'Ratio']];
    const ratios = queries.map(([kind, typed], index) => {
      const { ms: ours = NaN, hits = 0 } = warm.queries[index] ?? {};
      ok(hits > 0, `${typed} found nothing.`);
      const theirs = timeRipgrep(rg, typed.replaceAll('"', ''), home, lab.rounds);
      rows.push([kind, amount(hits), ms(ours), ms(theirs), times(theirs / ours)]);
      return theirs / ours;
    });
    const indexBytes = readdirSync(join(store, 'search')).reduce(
      (sum, name) => sum + statSync(join(store, 'search', name)).size,
      0,
    );
    const parse = await lab.keeping.parse(home);
    await lab.keeping.sync(store, home);
    const afterSync = await run();
    const { whole, bare } = await alternate(3 * lab.rounds, {
      whole: () => lab.command({ home }, 'search', RARE_WORD),
      bare: () => lab.command({ home }),
    });
    rows.push(
      [`\`coppice search\`, whole process; a bare Node takes ${ms(bare.ms)}`, '', ms(whole.ms), '', ''],
      ['Building the index', '', ms(first.readyMs), '', ''],
      ['Starting with nothing new, after a sync', '', ms(afterSync.readyMs), '', ''],
      [`Index of ${mb(sources.bytes)}`, '', mb(indexBytes), '', times(indexBytes / sources.bytes)],
    );
    return {
      title: 'Search every session',
      rows,
      targets: [
        atMost('Building the index: over parsing', first.readyMs / parse.ms, 3, times),
        atMost('Size of the index', indexBytes, EARLIER_INDEX_BYTES, mb),
        atMost('`coppice search`: over a bare Node', whole.ms / bare.ms, 2, times),
        atLeast('Search all: the median query against `rg -i`', median(ratios), 5, times),
        atLeast('Search all: the worst query against `rg -i`', Math.min(...ratios), 5, times),
        atMost('Search all: memory', Math.max(first.peakBytes, warm.peakBytes), 300e6, mb),
        staysResponsive('Search all', Math.max(first.blockMs, warm.blockMs)),
      ],
    };
  });
}

/** By how often the transcripts' own generator uses a word. */
function queriesByKind(): [kind: string, typed: string][] {
  const words = new Words();
  const counts = new Map<string, number>();
  for (let drawn = 0; drawn < 200_000; drawn++) {
    const word = words.word();
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const ranked = [...counts].sort(([, a], [, b]) => b - a).map(([word]) => word);
  const word = (rank: number): string => ranked[rank] ?? '';
  return [
    ['A rare word', RARE_WORD],
    ['An uncommon word', word(5000)],
    ['A common word', word(200)],
    ['The commonest word', word(0)],
    ['Four letters of a word', word(2000).slice(0, 4)],
    ['A word and two letters', `${word(700)} ${word(400).slice(0, 2)}`],
    ['Three words', `${word(1000)} ${word(300)} ${word(50)}`],
    ['A phrase', `"${word(30)} ${word(100)}"`],
  ];
}

/** It only counts, which is its quickest way through all the files. The first run warms the cache. */
function timeRipgrep(rg: string, text: string, folder: string, rounds: number): number {
  const runs = Array.from({ length: rounds + 1 }, () => {
    const start = performance.now();
    const { status } = spawnSync(
      rg,
      ['-i', '-F', '--count', '--hidden', '--no-ignore', '--glob=!.coppice', text, folder],
      {
        stdio: ['ignore', 'pipe', 'inherit'],
      },
    );
    ok(status === 0 || status === 1, 'ripgrep failed.');
    return performance.now() - start;
  });
  return median(runs.slice(1));
}

async function ensureRipgrep(): Promise<string> {
  const folder = join(CACHE, 'ripgrep');
  const own = findOnPath('rg');
  if (!own) await installOnce(folder, async () => ok(await tryConda(folder, 'ripgrep'), 'Install ripgrep.'));
  return own ?? join(folder, 'bin/rg');
}

async function buildProbe({ folder }: Lab): Promise<string> {
  await bundleForNode(folder, { 'search-all': join(ROOT, 'scripts/bench/probes/search-all.ts') });
  return join(folder, 'search-all.mjs');
}
