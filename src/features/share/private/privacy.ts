// What a session and its folder tell of the project's private files, and of the text and values in them.
import type { Session } from '../../../sessions/session';
import type { Blobs } from '../../../store/blobs';
import type { Entry, FileChange } from '../../../tree/entries';
import { UNKNOWN } from '../../../tree/file-change';
import type { Secret } from '../detect/secret';
import { distinct, findSecrets } from '../secrets';
import { textsIn, unseenParts } from '../shared-tree';
import { FolderTexts, kindOf, type Source } from './folder-texts';
import { LeftOut, type SeenText } from './leave-out';
import { keysIn } from './passages';
import { isDataFile, PrivateFiles } from './private-files';
import { isInstalled, projectFilesOf } from './project-files';
import { findRepeats, type OpenFiles, type Repeats } from './repeats';
import { type FileText, secretFilesIn, valuesIn, variablesIn } from './secret-files';

export interface Privacy {
  files: PrivateFiles;
  values: Secret[];
  repeats: Repeats;
  /** What could not be looked at. */
  notes: string[];
}

interface Folder {
  secretFiles: FileText[];
  texts: FolderTexts;
  notes: string[];
}

/** It reads a folder only once, however many sessions ran there. */
export class PrivacyReader {
  private readonly folders = new Map<string, Folder>();

  constructor(private readonly userHome: string) {}

  /** A private file counts as it is on disk, and as the entries saw it: a value that has been replaced may still work. */
  async of({ header, blobs }: Session, entries: Entry[], folder: string | undefined): Promise<Privacy> {
    const copies = entries.flatMap(
      (entry) => (entry.type === 'prompt' && (entry.attempt?.folder ?? entry.folder)) || [],
    );
    const spellings = [...new Set([...copies, header.workspace ?? []].flat())];
    const files = await PrivateFiles.of(folder ?? header.workspace, spellings, this.userHome);
    const here = await this.read(files);
    // A second clone or a worktree lacks the ignored files of the folder that the session ran in.
    const isElsewhere = folder !== undefined && folder !== header.workspace;
    const origin = isElsewhere ? await PrivateFiles.of(header.workspace, [], this.userHome) : files;
    const folders = [...new Set([here, await this.read(origin)])];

    const leftOut = new LeftOut(files, new Set());
    const rest = leftOut.apply(entries);
    const versions: SeenText[] = [];
    for await (const version of versionsIn(entries, blobs, (path) => !!files.nameOf(path)))
      versions.push({ ...version, path: files.locate(version.path) });
    const sources = [
      ...(await Promise.all(folders.map(({ texts }) => texts.private()))).flat(),
      ...sourcesOf(versions, kindOf),
      ...sourcesOf(leftOut.seen, () => 'result'),
    ];
    const secretTexts = [
      ...folders.flatMap((it) => it.secretFiles),
      ...leftOut.seen.flatMap(variablesIn),
      ...versions,
    ];
    return {
      files,
      values: await valuesIn(secretTexts, files),
      repeats: await findRepeats(rest, blobs, sources, openFilesOf(entries, blobs, files, here.texts)),
      notes: [...here.notes, ...here.texts.notes],
    };
  }

  private async read(files: PrivateFiles): Promise<Folder> {
    let folder = this.folders.get(files.folder);
    if (!folder) {
      const { all, notes } = await projectFilesOf(files);
      const secret = secretFilesIn(all, files);
      folder = { secretFiles: secret.texts, texts: new FolderTexts(all), notes: [...notes, ...secret.notes] };
      this.folders.set(files.folder, folder);
    }
    return folder;
  }
}

function openFilesOf(entries: Entry[], blobs: Blobs, files: PrivateFiles, texts: FolderTexts): OpenFiles {
  async function* parts(): AsyncGenerator<[text: string, isWritten: boolean]> {
    const seen = new Set<string>();
    for await (const { text, isWritten } of versionsIn(entries, blobs, (path) => !files.nameOf(path)))
      for (const part of unseenParts(text, seen)) yield [part, isWritten];
  }
  return {
    async *written() {
      for await (const [text, isWritten] of parts()) if (isWritten) yield text;
    },
    async *keys() {
      const changed = new Set(entries.flatMap(changesOf).map(({ path }) => files.locate(path)));
      for (const { keys, path } of await texts.open()) yield [keys, changed.has(path)];
      for await (const [text, isWritten] of parts()) yield [keysIn(text), isWritten];
    },
  };
}

const changesOf = (entry: Entry): FileChange[] => ('changes' in entry && entry.changes) || [];

/** Each content that the entries changed a file from or to. */
async function* versionsIn(
  entries: Entry[],
  blobs: Blobs,
  isWanted: (path: string) => boolean,
): AsyncGenerator<SeenText & { isWritten: boolean }> {
  const hashes = new Set<string | null>([UNKNOWN]);
  for (const entry of entries) {
    for (const { path, before, after } of changesOf(entry)) {
      for (const hash of isWanted(path) ? [before, after] : []) {
        const bytes = hash && !hashes.has(hash) ? await blobs.find(hash) : undefined;
        hashes.add(hash);
        if (bytes) yield { path, text: bytes.toString(), time: entry.time, isWritten: hash !== before };
      }
    }
  }
}

const sourcesOf = (texts: SeenText[], kindOf: (path: string) => Source['kind']): Source[] =>
  texts.flatMap(({ path, text, time }) =>
    isInstalled(path) ? [] : { path, time, kind: kindOf(path), keys: keysIn(text, isDataFile(path)) },
  );

export const secretsIn = async (entries: Entry[], blobs: Blobs, { values }: Privacy): Promise<Secret[]> =>
  distinct([...(await findSecrets(textsIn(entries, blobs))), ...values]);
