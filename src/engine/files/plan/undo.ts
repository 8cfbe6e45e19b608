import type { Session } from '../../../sessions/session';
import type { SessionStore } from '../../../sessions/session-store';
import { MemoryBlobs } from '../../../store/blobs';
import { reversed, statusOf } from '../../../tree/file-change';
import { historyOf } from '../../../tree/file-history';
import { lastRestored } from '../../../tree/file-undo';
import { mergeChanges } from '../../../workspace/merge/changes';
import { placeSeries } from './placing';
import { changeOf, finished, FolderNow } from './rows';
import type { Plan, PlannedChange } from './types';

/** Merges the last restore out again. A file that it never got to is in the plan too, so that the Undo settles it. */
export async function planUndo(store: SessionStore, session: Session, root: string): Promise<Plan> {
  const { tree } = session;
  const blobs = new MemoryBlobs(session.blobs);
  const [folder, { changes: restored = [], transferId } = {}] = [
    new FolderNow(root, blobs),
    lastRestored(tree),
  ];
  await folder.read(restored.map(({ path }) => path));
  const missing = restored.filter(
    (it) => statusOf(it) === 'modified' && folder.stateOf(it.path).content === null,
  );
  const found =
    missing.length > 0 ? await placeSeries(store, session, root, { series: [missing], blobs }) : undefined;
  const newNames = new Map(missing.map(({ path }, index) => [path, found?.placed[0]?.[index]?.path ?? path]));
  const nameOf = (path: string): string => newNames.get(path) ?? path;
  await folder.read(newNames.values());
  const { files, renames } = await mergeChanges(blobs, (path) => folder.stateOf(path), [
    restored.map((it) => ({ ...reversed(it), path: nameOf(it.path) })),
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
  const asItIs = (path: string): PlannedChange => changeOf(path, folder.stateOf(path), folder.stateOf(path));
  return {
    root,
    blobs,
    renames: found?.renames ?? [],
    transferId,
    changes: restored.flatMap(({ path }, index) => {
      const name = nameOf(path);
      const row = changes.get(name) ?? asItIs(name);
      const undoing = {
        ...row,
        folders: { ...row.folders, after: empty.get(path) || row.folders?.after },
        merged: merged.get(path),
        passed: index === 0 ? passed : undefined,
        takesOnlyCopy: entry?.isOnlyCopy,
      };
      return name === path ? undoing : [undoing, { ...asItIs(path), group: row.group }];
    }),
  };
}
