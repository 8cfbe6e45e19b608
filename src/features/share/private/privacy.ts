// What a session and its folder tell of the project's private files, and of the values in them.
import type { Session } from '../../../sessions/session';
import type { Blobs } from '../../../store/blobs';
import type { Entry } from '../../../tree/entries';
import { UNKNOWN } from '../../../tree/file-change';
import type { Secret } from '../detect/secret';
import { distinct, findSecrets } from '../secrets';
import { textsIn } from '../shared-tree';
import { LeftOut } from './leave-out';
import { PrivateFiles } from './private-files';
import { secretFilesOf, valuesIn } from './secret-files';

export interface Privacy {
  files: PrivateFiles;
  values: Secret[];
  /** What could not be looked at. */
  notes: string[];
}

/** A secret file counts as it is on disk, and as the entries saw it: a value that has been replaced may still work. */
export async function privacyOf(
  { header, blobs }: Session,
  entries: Entry[],
  folder: string | undefined,
  userHome: string,
): Promise<Privacy> {
  const copies = entries.flatMap(
    (entry) => (entry.type === 'prompt' && (entry.attempt?.folder ?? entry.folder)) || [],
  );
  const spellings = [...new Set([...copies, header.workspace ?? []].flat())];
  const files = await PrivateFiles.of(folder ?? header.workspace, spellings, userHome);
  const [onDisk, seen] = [await secretFilesOf(files), new LeftOut(files, new Set())];
  // A second clone or a worktree lacks the ignored files of the folder that the session ran in.
  const isElsewhere = folder !== undefined && folder !== header.workspace;
  const origin = isElsewhere ? await PrivateFiles.of(header.workspace, [], userHome) : files;
  if (origin.folder !== files.folder) onDisk.texts.push(...(await secretFilesOf(origin)).texts);
  seen.apply(entries);
  const texts = [...onDisk.texts, ...seen.texts];
  for (const { path, before, after } of entries.flatMap((it) => ('changes' in it && it.changes) || [])) {
    for (const hash of files.nameOf(path) ? [before, after] : []) {
      const bytes = hash && hash !== UNKNOWN ? await blobs.find(hash) : undefined;
      if (bytes) texts.push({ path: files.locate(path), text: bytes.toString() });
    }
  }
  return { files, values: await valuesIn(texts, files), notes: onDisk.notes };
}

export const secretsIn = async (entries: Entry[], blobs: Blobs, { values }: Privacy): Promise<Secret[]> =>
  distinct([...(await findSecrets(textsIn(entries, blobs))), ...values]);
