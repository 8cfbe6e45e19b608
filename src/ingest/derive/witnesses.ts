// Holding unsure changes against the disk and git takes a reading of the whole session. Each command is a new
// process, so a note says when those had nothing more to tell.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { version } from '../../../package.json';
import { stateOf } from '../../formats/source/file-state';
import type { Session } from '../../sessions/session';
import { keyFor } from '../../store/json-folder';
import { isExact } from '../../tree/file-change';
import { historyOf } from '../../tree/file-history';
import { reflogOf, repositoryAround } from '../../workspace/git/layout';
import { writeNote } from '../import/source-notes';

const noteOf = ({ home, id }: Session): string => join(home.notes(id), 'witnesses.txt');

/** A stamp of the files and the git that might make changes sure. Undefined if all are, or these have been asked. */
export async function unaskedWitnesses(session: Session, folder: string): Promise<string | undefined> {
  const unsure = [...historyOf(session.tree).steps.values()]
    .flat()
    .filter((it) => !isExact(it) || it.isGuess);
  if (unsure.length === 0) return undefined;
  const top = repositoryAround(folder);
  const files = [...new Set(unsure.map(({ path }) => join(folder, path))), ...(top ? [reflogOf(top)] : [])];
  const stamp = keyFor(
    [version, unsure.length, ...files, ...files.map((it) => stateOf(it)?.stamp)].join('\0'),
  );
  return stamp === (await readFile(noteOf(session), 'utf8').catch(() => '')) ? undefined : stamp;
}

export const noteAsked = (session: Session, stamp: string): Promise<void> =>
  writeNote(noteOf(session), stamp);
