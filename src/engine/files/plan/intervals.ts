// What git, the user and others did in a folder from one snapshot to the next, or since the last.
import { join } from 'node:path';
import type { Home } from '../../../store/home';
import { without } from '../../../tree/collections';
import type { FileChange, RepositoryState } from '../../../tree/entries';
import { snapshotOf } from '../../../tree/files-at';
import type { FolderTimeline } from '../../../tree/folder-timeline';
import { enclosing } from '../../../tree/snapshot';
import { commitsMadeBetween } from '../../../workspace/git/moves';
import { git } from '../../../workspace/git/run';
import { FolderActivity, type NotedWrite } from '../../../workspace/snapshot/activity';
import type { SnapshotContents } from '../../../workspace/snapshot/contents';
import { Recorder } from '../../../workspace/snapshot/recorder';

type Taken = FolderTimeline['snapshots'][number];

const MOST_COMMITS = 2000;

interface Ending {
  repositories: RepositoryState[];
  user?: FileChange[];
  others?: FileChange[];
  /** When the snapshot was taken that those changes start from. */
  since: number;
  until: number;
}

/** Where git has put work away: in new stashes, or in commits that `HEAD` has left. */
export interface PutAway {
  stashes: string[];
  commits: string[];
}

/** As it concerns one file. */
export interface Interval extends Required<Pick<Ending, 'user' | 'others' | 'since' | 'until'>> {
  /** Those that there are at its end. */
  stashes: string[];
  /** Whether `HEAD` has gained commits that were made at another time or place. */
  hasPulled(): Promise<boolean>;
  putAway(): Promise<PutAway>;
  /** Stashes that are gone, and commits that `HEAD` has gained. */
  takenIn(): Promise<string[]>;
}

export class Intervals {
  private sinceLast: Promise<Ending | undefined> | undefined;
  private readonly commitLists = new Map<string, Promise<string[]>>();

  constructor(
    private readonly home: Home,
    private readonly contents: SnapshotContents,
    private readonly snapshots: Taken[],
  ) {}

  /** False where the snapshots alone tell that git neither put work away nor took any in. */
  mayHaveMovedWork(time: number): boolean {
    const [first, last] = this.around(time);
    const stashesOf = (taken: Taken): string =>
      repositoriesOf(taken)
        .flatMap(({ stashes = [] }) => stashes)
        .join();
    return !!first && (!last || !!last.entry.git || stashesOf(first) !== stashesOf(last));
  }

  /** Undefined before the first snapshot, and where the folder cannot be recorded now. */
  async at(time: number, path: string): Promise<Interval | undefined> {
    const [first, last] = this.around(time);
    const end = first && (last ? endingOf(last) : await (this.sinceLast ??= this.look(first)));
    if (!end) return undefined;
    const [before, after] = [repositoriesOf(first), end.repositories].map((all) => {
      const byPath = new Map(all.map((it) => [it.path, it]));
      return byPath.get(enclosing(byPath, path) ?? '');
    });
    const made = (): Promise<string[]> => this.commitsMade(before, after);
    const ofFile = (changes: FileChange[] = []): FileChange[] => changes.filter((it) => it.path === path);
    const gained = (): Promise<string[]> => this.commitsBeyond(before, [after?.commit]);
    return {
      user: ofFile(end.user),
      others: ofFile(end.others),
      since: end.since,
      until: end.until,
      stashes: after?.stashes ?? [],
      hasPulled: async () => without(await gained(), await made()).length > 0,
      putAway: async () => ({
        stashes: without(after?.stashes, before?.stashes),
        commits: await this.commitsBeyond(after, [before?.commit, ...(await made())]),
      }),
      takenIn: async () => [...without(before?.stashes, after?.stashes), ...(await gained())],
    };
  }

  private around(time: number): [Taken | undefined, Taken | undefined] {
    const index = this.snapshots.findLastIndex(({ entry }) => entry.time < time);
    return [this.snapshots[index], this.snapshots[index + 1]];
  }

  private async look({ history, entry: last }: Taken): Promise<Ending | undefined> {
    const [{ home, contents }, base, since] = [this, snapshotOf(history, last), last.time];
    try {
      const recorder = new Recorder(home, contents.root, contents.blobs);
      const writings = (): Promise<NotedWrite[]> =>
        new FolderActivity(home).writingsSince(recorder.root, since);
      const seen = await recorder.take(base && { base, since, writings });
      const repositories = [...seen.snapshot.repositories.values()];
      return { ...seen, user: [...seen.user, ...seen.changes], repositories, since, until: Infinity };
    } catch {
      return undefined;
    }
  }

  private commitsMade(
    before: RepositoryState | undefined,
    after: RepositoryState | undefined,
  ): Promise<string[]> {
    if (!after) return Promise.resolve([]);
    return this.listOnce([after.path, 'reflog', before?.reflog, after.reflog], () =>
      commitsMadeBetween(join(this.contents.root, after.path), before, after),
    );
  }

  /** The commits that lead up to some of `tips` and that a repository did not have, as far as git still knows. */
  private commitsBeyond(
    had: RepositoryState | undefined,
    tips: (string | null | undefined)[],
  ): Promise<string[]> {
    const others = tips.flatMap((id) => (id && id !== had?.commit ? id : []));
    if (!had?.commit || others.length === 0) return Promise.resolve([]);
    const asked = [
      'rev-list',
      '--ignore-missing',
      `--max-count=${MOST_COMMITS}`,
      ...others,
      `^${had.commit}`,
      '--',
    ];
    return this.listOnce(asked, async () => {
      const output = await git(join(this.contents.root, had.path), asked).catch(() => '');
      return output.match(/\w+/g) ?? [];
    });
  }

  /** Every file that changed in an interval asks the same. */
  private listOnce(question: unknown[], ask: () => Promise<string[]>): Promise<string[]> {
    const list = this.commitLists.get(question.join()) ?? ask();
    this.commitLists.set(question.join(), list);
    return list;
  }
}

const repositoriesOf = ({ history, entry }: Taken): RepositoryState[] =>
  history.repositories.get(entry.id) ?? [];

function endingOf(taken: Taken): Ending {
  const { entry, history } = taken;
  const since = history.snapshotsById.get(entry.baseId ?? '')?.time ?? 0;
  return { ...entry, repositories: repositoriesOf(taken), since, until: entry.time };
}
