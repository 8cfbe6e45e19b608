// A scratch copy in use, and making it stand as the workspace did.
import { join } from 'node:path';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { MemoryBlobs } from '../../store/blobs';
import { CoppiceError } from '../../tree/errors';
import { stateAfter, UNKNOWN } from '../../tree/file-change';
import { filesAt, GUESSED } from '../../tree/files-at';
import { isSkipped, type Snapshot } from '../../tree/snapshot';
import { codeBlock } from '../../tree/text';
import type { Node } from '../../tree/turns';
import { clear } from '../../workspace/copies/plain-copy';
import type { ScratchCopy } from '../../workspace/copies/scratch-copy';
import { moveHead } from '../../workspace/copies/worktree';
import { writeState } from '../../workspace/disk-writer';
import { isRepository } from '../../workspace/git/layout';
import { describeEnding, runInShell } from '../../workspace/shell';
import { SnapshotContents } from '../../workspace/snapshot/contents';
import { Recorder } from '../../workspace/snapshot/recorder';
import { inWritingOrder } from '../files/plan/apply';
import { planFiles } from '../files/plan/plan';
import { type Recipe, TRY_LIMITS } from './recipe';

const LAST_OUTPUT = 2000;

/** `exactly` is the folder as it was. `merged` is the folder as it is now, after a move with its files. */
export interface Standing {
  at: string | null;
  kind: 'exactly' | 'merged';
  /** The end of the path, where `at` is its start. */
  towards?: Node;
}

export interface CopyJob {
  store: SessionStore;
  session: Session;
  copy: ScratchCopy;
  recipe: Recipe;
  signal: AbortSignal;
  report(progress: string): void;
}

export function copyWorkspace(job: CopyJob): Promise<void> {
  job.report('Copying the workspace');
  return job.copy.fill((job.recipe.ignored ?? []).map((glob) => glob.trim()).filter(Boolean), job.signal);
}

/** With no `standing`, it is the folder as it is now. Resolves with the files that are not known there. */
export async function fillCopy(job: CopyJob, standing?: Standing): Promise<string[]> {
  await copyWorkspace(job);
  const checkout = standing && (await Checkout.of(job));
  const unknown = (standing && (await checkout?.write(await checkout.snapshotFor(standing)))) ?? [];
  await setUp(job);
  return unknown;
}

export async function setUp(job: CopyJob): Promise<void> {
  const { copy, recipe, signal } = job;
  if (!recipe.setUp) return;
  job.report(`Setting up: ${recipe.setUp}`);
  const seconds = recipe.seconds ?? TRY_LIMITS.usualSeconds;
  const ran = await runInShell(recipe.setUp, { folder: copy.root, seconds, signal });
  signal.throwIfAborted();
  if (ran.exitCode === 0) return;
  const output = ran.output.slice(-LAST_OUTPUT).toWellFormed().trim();
  throw new CoppiceError(
    `The set-up command failed. ${describeEnding(ran)}${output && `\n${codeBlock(output)}`}`,
  );
}

/** Writes snapshots into a copy that has been filled. Nothing is journalled: a copy holds nothing that could be lost. */
export class Checkout {
  /** Files that stay as they are, such as those that the set-up made. */
  readonly spared = new Set<string>();

  private constructor(
    private readonly job: CopyJob,
    readonly contents: SnapshotContents,
    private readonly recorder: Recorder,
    /** The folder as it was copied. */
    readonly original: Snapshot,
  ) {}

  static async of(job: CopyJob): Promise<Checkout> {
    const { store, session, copy } = job;
    // Only the user's own folder has what git's filters need.
    const contents = new SnapshotContents(copy.original, new MemoryBlobs(session.blobs));
    const recorder = new Recorder(store.home, copy.root, contents.blobs);
    return new Checkout(job, contents, recorder, (await recorder.take()).snapshot);
  }

  /** Where no snapshot has the whole folder, it is the folder as it is now, with what is known of the turns. */
  async snapshotFor({ at, kind, towards }: Standing): Promise<Snapshot> {
    const { store, session, copy } = this.job;
    const view = filesAt(session.tree, at, towards);
    if (kind === 'exactly' && view.isWhole && view.snapshot) return view.snapshot;
    const plan = await planFiles(store, session, copy.original, {
      at,
      kind: kind === 'exactly' ? 'restore' : 'move',
    });
    const files = new Map(this.original.files);
    for (const change of plan.changes.filter(({ hold, refusal }) => hold !== 'edited' && !refusal)) {
      const bytes =
        change.after && change.after !== UNKNOWN ? await plan.blobs.find(change.after) : undefined;
      if (bytes) await this.contents.blobs.put(bytes);
      files.set(change.path, stateAfter(change));
    }
    for (const [path, state] of kind === 'exactly' ? view.known : [])
      if (!view.presumed.has(path) && state.cause !== GUESSED) files.set(path, state);
    return { ...this.original, files };
  }

  /** What the copy holds now. */
  async look(): Promise<Snapshot> {
    const { snapshot } = await this.recorder.take();
    // What the set-up installed stays out of sight, also under the ignore rules of an earlier turn.
    for (const path of snapshot.skipped) this.recorder.leftOut.add(path);
    return snapshot;
  }

  /** Removes the ignored files that some work makes, such as a build, which would be stale for other files. */
  async withoutLeftovers<T>(work: () => Promise<T>): Promise<T> {
    const before = await this.look();
    const result = await work();
    const { skipped } = (await this.recorder.take()).snapshot;
    for (const path of skipped) if (!isSkipped(before, path)) await clear(this.job.copy.root, path);
    return result;
  }

  /** Resolves with the files that are not known in it, which stay as they are. */
  async write(wanted: Snapshot): Promise<string[]> {
    const { root } = this.job.copy;
    const now = await this.look();
    const paths = await this.contents.pathsBetween(now, wanted).catch(() => {
      throw new CoppiceError('Git no longer has the commit that the folder was on at that turn.');
    });
    for (const path of wanted.files.keys()) if (isSkipped(now, path)) paths.add(path);
    const changes = await this.contents.changesBetween(now, wanted, paths);
    const open = changes.filter(({ path }) => !this.spared.has(path));
    for (const change of inWritingOrder(open.filter(({ after }) => after !== UNKNOWN)))
      await writeState(root, change.path, stateAfter(change), this.contents.blobs);
    for (const { path, commit } of wanted.repositories.values())
      if (commit && isRepository(join(root, path))) await moveHead(join(root, path), commit);
    return open.filter(({ after }) => after === UNKNOWN).map(({ path }) => path);
  }
}
