// Counts the edited files that real sessions give exactly. Claude Code's are then derived again with their
// originals hidden, and what comes out is held against those.
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { updateFiles } from '../../src/ingest/update-files';
import { importFile } from '../../src/ingest/import/import';
import { importFolder } from '../../src/ingest/import/sources';
import { SessionStore } from '../../src/sessions/session-store';
import { Home } from '../../src/store/home';
import type { FileChange } from '../../src/tree/entries';
import { UNKNOWN, isExact } from '../../src/tree/file-change';
import { historyOf } from '../../src/tree/file-history';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Give a folder of sessions.');
const scratch = await mkdtemp(join(tmpdir(), 'coppice-files-'));
const storeNamed = (name: string): SessionStore => new SessionStore(new Home(join(scratch, name)), name);

const isSure = (change: FileChange): boolean => isExact(change) && !change.isGuess;

function stepsIn(store: SessionStore, id: string): Promise<{ path: string; steps: FileChange[] }> {
  return store.using(id, async (session) => {
    await updateFiles(store, session);
    const steps = [...historyOf(session.tree).steps.values()].flat();
    return { path: session.header.importedFrom?.path ?? id, steps };
  });
}

async function withoutOriginals(path: string, id: string): Promise<FileChange[]> {
  const copy = join(scratch, basename(path));
  await writeFile(copy, (await readFile(path, 'utf8')).replace(/"originalFile(Contents)?":/g, '"hidden":'));
  const store = storeNamed(id);
  await importFile(store, copy);
  return (await stepsIn(store, id)).steps;
}

try {
  const store = storeNamed('whole');
  for (const { id, source } of (await importFolder(store, folder)).reports) {
    const { path, steps } = await stepsIn(store, id);
    if (steps.length === 0) continue;
    const files = new Set(steps.map((step) => step.path));
    const inexact = new Set(steps.filter((step) => !isSure(step)).map((step) => step.path));
    const exact = `${files.size - inexact.size} of ${files.size} files, ${steps.filter(isSure).length} of ${steps.length} edits`;
    console.log(
      `${source}, ${basename(path)}: exact are ${exact}; ${steps.filter((step) => step.isGuess).length} edits are guesses`,
    );
    if (source !== 'claude-code') continue;

    const again = await withoutOriginals(path, id);
    const told = again.flatMap(({ before, isGuess }, at) =>
      before === UNKNOWN || isGuess || steps[at]?.before === UNKNOWN ? [] : [before === steps[at]?.before],
    );
    const wrong = told.filter((isRight) => !isRight).length;
    console.log(`  with the originals hidden: ${told.length} are worked out, ${wrong} wrongly`);
    if (wrong > 0) process.exitCode = 1;
  }
} finally {
  await rm(scratch, { recursive: true });
}
