import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { writeTranscripts } from '../../../scripts/bench/transcripts';
import { copyNativeLock } from '../../../scripts/build/native-lock.mjs';
import { FOR_NODE } from '../../../scripts/build/node-bundle.mjs';
import { findSqlite } from '../../../src/features/search/index/sqlite';
import { scratchFolder, scratchStore } from '../../support/sessions';
import { newMachine } from './machine';

test.runIf(findSqlite())(
  'an index that several threads built has every turn once, and leaves no log',
  async () => {
    const dist = scratchFolder();
    const entryPoints = [join(import.meta.dirname, '../../../src/features/search/index-helper.ts')];
    await Promise.all([
      build({ ...FOR_NODE, entryPoints, outfile: join(dist, 'index-helper.cjs') }),
      copyNativeLock(dist),
    ]);
    const store = scratchStore();
    const machine = newMachine(store, dist);
    const { paths } = await writeTranscripts(machine.home, {
      sessions: 30,
      bytes: 2e7,
      agents: ['claude-code'],
    });

    const { hits, problems } = await machine.results('file:module', 10_000);
    const prompts = paths.flatMap((path) => readFileSync(path, 'utf8').match(/"role":"user","content":"/g));
    expect([hits.length, problems]).toEqual([prompts.length, []]);
    const logs = readdirSync(store.home.search).filter((name) => name.endsWith('-wal'));
    expect(logs.map((name) => statSync(join(store.home.search, name)).size)).toEqual([0]);
  },
);
