// What the user's git says of the names that a file has had.
import { join, relative, sep } from 'node:path';
import { git } from '../../workspace/git/run';

/** A file left its name at some moment between two times. Paths are whole. */
export interface Departure {
  from: string;
  /** Undefined where it was deleted. */
  to: string | undefined;
  earliest: number;
  /** Infinity while it is only staged. */
  latest: number;
}

/** In a partial clone, comparing contents would fetch them. */
const OFFLINE = ['-c', 'protocol.allow=never'];
/** The user's config can turn these on. A branch with no commit yet has no `HEAD`. */
const LOG = ['log', '--no-follow', '--no-show-signature', '--ignore-missing'];
const DEPARTURES = ['-r', '-z', '--name-status', '--find-renames', '--diff-filter=RD'];

/** `git log --follow` will not do: it also follows copies, and runs on into an older file of the same name. */
export class GitRenames {
  private readonly byCommit = new Map<string, Departure[]>();
  private staged: Departure[] | undefined;

  constructor(private readonly root: string) {}

  /** The departures from these paths and to them, oldest first. */
  async touching(files: string[]): Promise<Departure[]> {
    const paths = files.map((file) => relative(this.root, file).replaceAll(sep, '/'));
    const inside = paths.filter((path) => !path.startsWith('../'));
    const addedOrDeleted = ['--no-renames', '--diff-filter=AD', '--topo-order', '--reverse', '--format=%H'];
    const commits = await this.ask([...LOG, ...addedOrDeleted, 'HEAD', '--', ...inside]);
    const all: Departure[][] = [];
    for (const commit of commits.match(/^\w+$/gm) ?? []) all.push(await this.madeBy(commit));
    all.push((this.staged ??= await this.inIndex()));
    return all.flat().filter(({ from, to }) => files.some((file) => file === from || file === to));
  }

  private async madeBy(commit: string): Promise<Departure[]> {
    const known = this.byCommit.get(commit);
    if (known) return known;
    const changes = await this.ask(['diff-tree', '--no-commit-id', ...DEPARTURES, commit]);
    // A rebase moves the date of a commit, but not its author's.
    const latest = (await this.timeOf(commit, '%at')) ?? 0;
    const earliest = (await this.timeOf(`${commit}^`, '%ct')) ?? 0;
    const departures = this.parse(changes, Math.min(earliest, latest), latest);
    this.byCommit.set(commit, departures);
    return departures;
  }

  private async inIndex(): Promise<Departure[]> {
    const earliest = await this.timeOf('HEAD', '%ct');
    if (earliest === undefined) return [];
    const changes = await this.ask(['diff-index', '--cached', ...DEPARTURES, 'HEAD', '--']);
    return this.parse(changes, earliest, Infinity);
  }

  /** The end of the second that git names. */
  private async timeOf(commit: string, format: string): Promise<number | undefined> {
    const seconds = await this.ask([...LOG, '-1', `--format=${format}`, commit, '--']);
    return seconds ? Number(seconds) * 1000 + 999 : undefined;
  }

  private parse(changes: string, earliest: number, latest: number): Departure[] {
    return [...changes.matchAll(/D\0([^\0]+)\0|R\d+\0([^\0]+)\0([^\0]+)\0/gy)].map(
      ([, deleted, renamed = '', to]) => ({
        from: join(this.root, deleted ?? renamed),
        to: to && join(this.root, to),
        earliest,
        latest,
      }),
    );
  }

  private ask(args: string[]): Promise<string> {
    return git(this.root, [...OFFLINE, ...args]);
  }
}
