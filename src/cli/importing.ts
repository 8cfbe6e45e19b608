import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import * as notices from '../api/wording/sessions';
import { fileHere } from '../engine/commands/annotations';
import {
  importFile,
  type ImportOptions,
  type ImportReport,
  PartialImportError,
} from '../ingest/import/import';
import { type FolderImport, importFolder, importStream } from '../ingest/import/sources';
import { CoppiceError } from '../tree/errors';
import { count } from '../tree/text';
import { requireProject } from '../workspace/projects';
import { type Options, store } from './command';
import { withEngine } from './engine';
import { FilesError } from './failure';
import { print, say } from './output';
import { withProgress } from './progress';

const STANDARD_INPUT = '-';

/** A source that fails does not stop the rest. */
export async function importAll(sources: string[], options: Options & { here?: boolean }): Promise<void> {
  if (options.here) await requireProject(store.home, process.cwd());
  const reports: ImportReport[] = [];
  const failures: FilesError['failures'] = [];
  for (const source of sources) {
    const name = source === STANDARD_INPUT ? 'standard input' : basename(resolve(source));
    const outcome = await withProgress(`Importing ${name}`, (onProgress) =>
      importOne(source, { onProgress }),
    ).catch((error: unknown) => ({
      reports: error instanceof PartialImportError ? error.imported : [],
      failures: [{ path: source === STANDARD_INPUT ? source : resolve(source), error }],
      passedOver: [],
    }));
    for (const report of outcome.reports) reports.push(report);
    for (const { id } of options.here ? outcome.reports : [])
      await withEngine((engine) => engine.run(fileHere, {}, { sessionId: id }));
    for (const failure of outcome.failures) failures.push(failure);
    if (options.json) continue;
    for (const report of outcome.reports) say(notices.imported(report), ...report.warnings);
    if (outcome.passedOver.length > 0)
      say(`In ${source}, ${count(outcome.passedOver.length, 'file holds', 'files hold')} no session.`);
  }
  if (reports.length > 0 || failures.length === 0)
    print(options, reports, () => reports.map(({ id }) => id).join('\n'));
  if (failures.length > 0) throw new FilesError(failures);
}

async function importOne(source: string, options: ImportOptions): Promise<FolderImport> {
  const only = (reports: ImportReport[]): FolderImport => ({ reports, failures: [], passedOver: [] });
  if (source === STANDARD_INPUT) {
    if (process.stdin.isTTY) throw new CoppiceError('“-” reads standard input, so pipe a file into it.');
    return only(await importStream(store, process.stdin, options));
  }
  const found = await stat(source).catch(() => undefined);
  return found?.isDirectory()
    ? importFolder(store, source, options)
    : only(await importFile(store, source, options));
}
