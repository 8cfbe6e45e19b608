import type { Session } from '../../../sessions/session';
import { MemoryBlobs } from '../../../store/blobs';
import { reversed } from '../../../tree/file-change';
import { historyOf } from '../../../tree/file-history';
import { lastRestored } from '../../../tree/file-undo';
import { mergeChanges } from '../../../workspace/merge/changes';
import { changeOf, finished, FolderNow } from './rows';
import type { Plan } from './types';

/** Merges the last restore out again. A file that it never got to is in the plan too, so that the Undo settles it. */
export async function planUndo({ tree, blobs: stored }: Session, root: string): Promise<Plan> {
  const blobs = new MemoryBlobs(stored);
  const [folder, { changes: restored = [], transferId } = {}] = [
    new FolderNow(root, blobs),
    lastRestored(tree),
  ];
  await folder.read(restored.map(({ path }) => path));
  const { files, renames } = await mergeChanges(blobs, (path) => folder.stateOf(path), [
    restored.map(reversed),
  ]);
  const entry = historyOf(tree).restores.findLast(({ changes }) => changes.some((it) => it === restored[0]));
  const merged = new Map(
    entry?.merged?.map(({ path, ...steps }) => [path, { out: steps.in, in: steps.out }]),
  );
  const written = new Set(entry?.changes.map(({ path }) => path));
  const passed = [...merged].flatMap(([path, steps]) => (written.has(path) ? [] : { path, ...steps }));
  const empty = new Map(
    restored.map(({ path, before, folders }) => [path, before === null && folders?.before]),
  );

  const rows = await Promise.all([...files].map(([path, file]) => folder.rowFor(path, file)));
  const changes = new Map((await finished(folder, rows, renames)).map((row) => [row.path, row]));
  return {
    root,
    blobs,
    renames: [],
    transferId,
    changes: restored.map(({ path }, index) => {
      const row = changes.get(path) ?? changeOf(path, folder.stateOf(path), folder.stateOf(path));
      const folders = { ...row.folders, after: empty.get(path) || row.folders?.after };
      return {
        ...row,
        folders,
        merged: merged.get(path),
        passed: index === 0 ? passed : undefined,
        takesOnlyCopy: entry?.isOnlyCopy,
      };
    }),
  };
}
