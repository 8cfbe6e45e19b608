// A repository inside the folder that has gone or moved. Files alone cannot bring one back, so that change is unknown.
import type { FileChange } from '../../tree/entries';
import { ABSENT, changeBetween, unknownBecause } from '../../tree/file-change';
import { isSkipped, type Snapshot } from '../../tree/snapshot';
import { REPOSITORY_GONE } from './contents';

const SUBMODULE_LIST = '.gitmodules';

export function withLostRepositories(changes: FileChange[], base: Snapshot, now: Snapshot): FileChange[] {
  for (const { path, commit } of base.repositories.values()) {
    if (!path || !commit || now.repositories.has(path) || isSkipped(now, path)) continue;
    const moved = [...now.repositories.values()].find(
      (it) => it.commit === commit && !base.repositories.has(it.path),
    );
    if (moved) {
      const cause = `the repository ${path} was moved to ${moved.path}, which only git can move back`;
      const had = new Map(changes.map((it) => [it.path, it.before]));
      const isEdited = (it: FileChange): boolean =>
        it.after !== null && it.after !== had.get(path + it.path.slice(moved.path.length));
      changes = [
        ...changes.flatMap((it) => {
          if (it.path === SUBMODULE_LIST || (liesIn(moved.path, it) && isEdited(it)))
            return unknownAt(it.path, cause);
          return liesIn(path, it) || liesIn(moved.path, it) ? [] : it;
        }),
        changeBetween(path, unknownBecause(cause), ABSENT),
      ];
    } else if (!changes.some((it) => liesIn(path, it) && it.after !== null))
      changes = [...changes, changeBetween(path, unknownBecause(REPOSITORY_GONE), ABSENT)];
  }
  return changes;
}

const liesIn = (folder: string, { path }: FileChange): boolean => `${path}/`.startsWith(`${folder}/`);

const unknownAt = (path: string, cause: string): FileChange =>
  changeBetween(path, unknownBecause(cause), unknownBecause(cause));
