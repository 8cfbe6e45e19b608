// Which turns' work left a file or came back, each time that something else changed it. A timeline by itself knows
// only versions that the file has had before. This also reads the lines, and asks where they came from.
import type { Blobs } from '../../../store/blobs';
import type { Home } from '../../../store/home';
import { groupBy, without } from '../../../tree/collections';
import type { FileChange } from '../../../tree/entries';
import { isExact, stateAfter, stateBefore, statusOf, UNKNOWN } from '../../../tree/file-change';
import { byMoment, type FileStep, type FileTimeline } from '../../../tree/file-timeline';
import type { FolderTimeline, Sighting, View } from '../../../tree/folder-timeline';
import type { SnapshotContents } from '../../../workspace/snapshot/contents';
import { Intervals, type PutAway } from './intervals';
import { outsideViews } from './outside-views';
import { type Sides, stepsBack, stepsGone } from './present-steps';
import { isCreation, isDeletion, type RenameHalves } from './rename-halves';

export class OutsideChanges {
  readonly blobs: Blobs;
  private readonly intervals: Intervals;

  constructor(
    home: Home,
    private readonly contents: SnapshotContents,
    private readonly timeline: FolderTimeline,
    private readonly halves: RenameHalves,
  ) {
    this.blobs = contents.blobs;
    this.intervals = new Intervals(home, contents, timeline.snapshots);
  }

  /** Goes through the timeline again, with all that its snapshots and these views have seen. */
  async retrace(views: View[]): Promise<void> {
    const all = [...views, ...(await outsideViews(this.timeline, this.contents))];
    for (const sighting of this.timeline.sightings(all)) await this.see(sighting);
  }

  async see(sighting: Sighting): Promise<void> {
    const { file, state, time } = sighting;
    const isTelling = ![file.seen, state.content].includes(UNKNOWN) && file.seen !== state.content;
    const isRecorded = (this.timeline.snapshots[0]?.entry.time ?? time) < time;
    if (!isTelling || !isRecorded) return file.see(state.content, sighting);
    const steps = file.hasHad(state.content) ? this.byVersion(sighting) : this.byLines(sighting);
    // A version that the store has lost tells nothing.
    file.see(state.content, sighting, await steps.catch(() => undefined));
  }

  private async byVersion(sighting: Sighting): Promise<FileStep[]> {
    const steps = sighting.file.heldBy(sighting.state.content);
    const foreign: FileStep[] = [];
    for (const step of without(steps, sighting.file.heldNow))
      if (await this.isAnothers(step, sighting)) foreign.push(step);
    return without(steps, foreign);
  }

  private async byLines(sighting: Sighting): Promise<FileStep[]> {
    const { file, state, time } = sighting;
    const [sides, held] = [{ last: { content: file.seen }, state }, file.heldNow];
    const left = without([...file.leftAt.keys()], held).sort(byMoment);
    const renamed = (await this.editsUnderOtherName(file)).map((step) => ({ ...step, time }));
    const away = [...groupBy(left, (it) => file.leftAt.get(it)).values(), renamed];
    const counts = async (step: FileStep, isWhole: boolean): Promise<boolean> =>
      (await this.isTakenIn(file.leftAt.get(step), sighting)) ||
      (isWhole && !(await this.isAnothers(step, sighting)));
    const gone = await this.removedByGit(sides, sighting);
    return [...without(held, gone), ...(await stepsBack(this.blobs, sides, away, counts))];
  }

  /** The steps that git has put away, or whose removal it has taken in, as when a stashed restore comes back. */
  private async removedByGit(sides: Sides, sighting: Sighting): Promise<FileStep[]> {
    const { file, time } = sighting;
    if (!this.intervals.mayHaveMovedWork(time)) return [];
    const gone = await stepsGone(this.blobs, sides, file.heldNow);
    if (gone.length === 0) return [];
    const { stashes, commits } = await this.putAwayAt(time, file);
    if (stashes.length + commits.length > 0) return gone;
    const removed: FileStep[] = [];
    for (const step of gone)
      if (await this.isTakenIn(file.returnedAt.get(step), sighting)) removed.push(step);
    return removed;
  }

  /** Whether git has just taken in what it put away at an earlier time. */
  private async isTakenIn(earlier: number | undefined, { file, time }: Sighting): Promise<boolean> {
    const { stashes, commits } = await this.putAwayAt(earlier, file);
    const places = [...stashes, ...commits];
    const now = places.length > 0 ? await this.intervals.at(time, file.pathAt(time)) : undefined;
    return without(places, await now?.takenIn()).length < places.length;
  }

  /** Whether its lines are here because another session wrote the same, or a colleague did while it lies in a stash. */
  private async isAnothers(step: FileStep, { file, time }: Sighting): Promise<boolean> {
    const path = file.pathAt(time);
    const now = await this.intervals.at(time, path);
    if (!now || (await this.isMadeBy(now.user, step))) return false;
    // What this session and its forks have written meanwhile is listed among the others' too.
    if ((await this.isMadeBy(now.others, step)) && !this.timeline.hasWritten(path, now.since, now.until))
      return true;
    const { stashes, commits } = await this.putAwayAt(file.leftAt.get(step), file);
    return stashes.some((id) => now.stashes.includes(id)) && commits.length === 0 && now.hasPulled();
  }

  private async putAwayAt(time: number | undefined, file: FileTimeline): Promise<PutAway> {
    const then = time === undefined ? undefined : await this.intervals.at(time, file.pathAt(time));
    return (await then?.putAway()) ?? { stashes: [], commits: [] };
  }

  private async isMadeBy(changes: FileChange[], step: FileStep): Promise<boolean> {
    for (const change of changes.filter(isExact)) {
      const sides = { last: stateBefore(change), state: stateAfter(change) };
      const made = await stepsBack(this.blobs, sides, [[step]], (_, isWhole) => Promise.resolve(isWhole));
      if (made.length > 0) return true;
    }
    return false;
  }

  /** Those that a turn's rename, or its undoing, did not carry along, since one of the two was away. Git joins them when it is back. */
  private async editsUnderOtherName(file: FileTimeline): Promise<FileStep[]> {
    const [creation, deletion] = [file.steps.findLast(isCreation), file.steps.findLast(isDeletion)];
    const old = creation && (await this.halves.otherOf(creation))?.file;
    const renamed = deletion && (await this.halves.otherOf(deletion))?.file;
    const own = new Set(file.steps.map(({ id }) => id));
    return [
      ...without(old?.steps, creation && old?.heldAt(creation.time, creation.seq)),
      ...(renamed?.discarded ?? []),
    ]
      .filter(({ id, change }) => !own.has(id) && statusOf(change) === 'modified')
      .map((step) => ({ ...step, change: { ...step.change, path: file.path } }));
  }
}
