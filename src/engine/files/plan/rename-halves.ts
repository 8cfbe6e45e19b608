// A turn's rename is two steps, in the timelines of two files: one deletes the old name, and one creates the new.
import type { Blobs } from '../../../store/blobs';
import type { FileStep } from '../../../tree/file-timeline';
import type { FolderTimeline, StepIn } from '../../../tree/folder-timeline';
import { findRenames } from '../../../workspace/merge/renames';

export const isCreation = ({ change }: FileStep): boolean => change.before === null;
export const isDeletion = ({ change }: FileStep): boolean => change.after === null;

export class RenameHalves {
  private readonly others = new Map<FileStep, StepIn | undefined>();

  constructor(
    private readonly blobs: Blobs,
    private readonly timeline: FolderTimeline,
  ) {}

  /** Undefined for a step that is no part of a rename. */
  async otherOf(step: FileStep): Promise<StepIn | undefined> {
    if (!this.others.has(step)) await this.pairStepsOf(step.id);
    return this.others.get(step);
  }

  private async pairStepsOf(entryId: string): Promise<void> {
    const together = this.timeline.steps.get(entryId) ?? [];
    const byPath = new Map(together.map((half) => [half.step.change.path, half]));
    const changes = together.map(({ step }) => step.change);
    const names = new Map<string, string>();
    for (const [to, from] of await findRenames(this.blobs, changes)) names.set(to, from).set(from, to);
    for (const { step } of together) this.others.set(step, byPath.get(names.get(step.change.path) ?? ''));
  }
}
