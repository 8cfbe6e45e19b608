// The list of a plan's files, to tick.
import * as vscode from 'vscode';
import { describePlanned, nameOf } from '../../api/wording/file-lists';
import { hunksOf } from '../../engine/files/hunks';
import { canBeWritten, type Plan, type PlannedChange } from '../../engine/files/plan/types';
import { withoutOldNames } from '../../engine/files/report';
import { changesNothing } from '../../tree/file-change';
import { previewOf } from '../../tree/text';
import { forLabel } from '../inert';
import { type Choice, heading } from './choose';

/** A group of files, or one hunk of a file. A row with no value cannot be ticked. */
export type Row = Choice<{ group: string; hunk?: number }>;

/** More hunks than this make a list that nobody goes through. */
const MOST_HUNKS = 12;

const REASONS = {
  unsaved: 'It has unsaved changes. Tick it to save and merge them.',
  edited: "You have changed the turn's lines since. Tick it to take the turn's.",
  branch: 'Changed on another git branch. Tick it to write it here.',
  conflict: 'A conflict. You are asked next.',
};

/** What is held back starts unticked. */
export async function rowsOf(
  plan: Plan,
  {
    conflicts,
    unsaved,
    hasHunks,
  }: { conflicts: PlannedChange[]; unsaved: Map<string, unknown>; hasHunks?: boolean },
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const change of withoutOldNames(plan.changes)) {
    if (changesNothing(change) && !unsaved.has(change.path) && !change.refusal) continue;
    const hold = unsaved.has(change.path) ? 'unsaved' : change.hold;
    const isOpen = canBeWritten(change) && !conflicts.includes(change);
    const row = {
      label: `$(${!canBeWritten(change) ? 'circle-slash' : hold ? 'warning' : 'file'}) ${forLabel(nameOf(change))}`,
      description: hold && canBeWritten(change) ? REASONS[hold] : forLabel(describePlanned(change)),
      picked: isOpen && !hold,
      value: isOpen ? { group: change.group } : undefined,
    };
    rows.push(...((hasHunks && row.picked && (await byHunk(plan, change, row))) || [row]));
  }
  return [
    ...rows.filter(({ value }) => value),
    heading('cannot be ticked'),
    ...rows.filter(({ value }) => !value),
  ];
}

async function byHunk({ blobs }: Plan, change: PlannedChange, row: Row): Promise<Row[] | undefined> {
  const { lines = [], hunks = [] } = (await hunksOf(blobs, change)) ?? {};
  if (hunks.length < 2 || hunks.length > MOST_HUNKS) return undefined;
  return hunks.map(({ start, end, lines: added }, hunk) => {
    const text = Buffer.from(
      (added.length > 0 ? added : lines.slice(start, end)).join(''),
      'latin1',
    ).toString();
    return {
      ...row,
      label: `${row.label}:${start + 1}`,
      description: forLabel(`${added.length > 0 ? '+' : '−'} ${previewOf(text.trim(), 80)}`),
      value: { group: change.group, hunk },
    };
  });
}

/** Resolves with the rows that are ticked, or undefined when the user backs out. */
export function tick(
  title: string,
  { otherBranch, gap }: Plan,
  rows: Row[],
): Promise<readonly Row[] | undefined> {
  const list = Object.assign(vscode.window.createQuickPick<Row>(), {
    title,
    placeholder: otherBranch ?? gap ?? 'Only what is ticked changes. This can be undone.',
    canSelectMany: true,
    ignoreFocusOut: true,
    items: rows,
    selectedItems: rows.filter(({ picked }) => picked),
  });
  // The editor has no row that is only to be read.
  list.onDidChangeSelection((ticked) => {
    if (ticked.some(({ value }) => !value)) list.selectedItems = ticked.filter(({ value }) => value);
  });
  return new Promise<readonly Row[] | undefined>((resolve) => {
    list.onDidAccept(() => resolve(list.selectedItems));
    list.onDidHide(() => resolve(undefined));
    list.show();
  }).finally(() => list.dispose());
}
