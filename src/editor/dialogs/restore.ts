// Bring files along, and its undo: a diff of each file, the user's choice, and a report.
import { join } from 'node:path';
import * as vscode from 'vscode';
import { fateOf, nameOf } from '../../api/wording/file-lists';
import type { SessionContext } from '../../engine/command';
import { type Planned, previewRestore, previewUndo } from '../../engine/commands/restore';
import { canBeWritten, type Plan, type PlannedChange } from '../../engine/files/plan/types';
import { withoutOldNames } from '../../engine/files/report';
import { changesNothing } from '../../tree/file-change';
import { count } from '../../tree/text';
import { turnName } from '../../tree/turn-name';
import type { Diffs } from '../diffs';
import { unsavedDocument } from '../documents';
import { forLabel } from '../inert';
import type { Outcome } from '../window/place';
import { type Choice, choose, heading } from './choose';
import type { Dialog, EditorContext } from './context';

/** Its value is a group of files. One with none cannot be ticked. */
type Row = Choice<string>;
type Resolution = 'mine' | 'theirs' | 'markers' | 'agent';

const MOST_OPENED = 10;

export const restoreFiles: Dialog<'bringFiles' | 'undoBringFiles'> = async (context, command, sender) => {
  const { window, diffs } = context;
  const preview = (it: SessionContext): Promise<Planned> =>
    command.type === 'bringFiles' ? previewRestore(it, command) : previewUndo(it);
  const { plan, where, shown } = await window.inspect(sender, async (it) => {
    const [{ plan, to = null }, { id, tree }] = [await preview(it), it.session];
    return {
      plan,
      where: turnName(tree, to),
      shown: { sessionId: id, turnId: tree.turn(it.at)?.id ?? null },
    };
  });

  const unsaved = new Map<string, vscode.TextDocument>();
  for (const { path } of plan.changes.filter(canBeWritten)) {
    const document = await unsavedDocument(join(plan.root, path));
    if (document) unsaved.set(path, document);
  }
  const open = plan.changes.filter((it) => canBeWritten(it) && (!changesNothing(it) || unsaved.has(it.path)));
  const conflicts = open.filter(({ hold, path }) => hold === 'conflict' && !unsaved.has(path));
  const title = command.type === 'bringFiles' ? `Bring files along to ${where}` : 'Undo bringing files along';
  const ask = async (): Promise<{ groups: string[]; resolution: Resolution } | undefined> => {
    const groups =
      open.length > conflicts.length ? await tick(title, plan, rowsOf(plan, conflicts, unsaved)) : [];
    const resolution = groups && conflicts.length > 0 ? await askAbout(conflicts) : 'mine';
    return groups && resolution && { groups, resolution };
  };
  if (open.length > 0) await showDiffs(title, plan, open, unsaved, diffs);
  const answer = await ask().finally(() => closeDiffs(title));
  if (!answer) return undefined;

  const { groups, resolution } = answer;
  const picked = open.filter(
    (it) => groups.includes(it.group) || (resolution !== 'mine' && conflicts.includes(it)),
  );
  // Saving puts unsaved text on disk, where it is merged like any other edit.
  const saved = new Set<string>();
  for (const { path } of picked) if (await unsaved.get(path)?.save()) saved.add(path);
  const afresh = saved.size > 0 ? (await window.inspect({ shown }, preview)).plan.changes : [];
  const files = [
    ...picked.filter(({ path }) => !unsaved.has(path)),
    ...afresh.filter(({ path }) => saved.has(path)),
  ];
  const how = { force: resolution === 'theirs', markers: resolution === 'markers' || resolution === 'agent' };
  return afterMarking(
    context,
    await window.run({ ...command, ...how, files }, { shown }),
    plan.root,
    resolution,
  );
};

async function afterMarking(
  context: EditorContext,
  outcome: Outcome,
  root: string,
  resolution: Resolution,
): Promise<Outcome | undefined> {
  const prompt = outcome.offers?.find(({ command }) => command.type === 'prompt');
  if (resolution === 'agent' && prompt) {
    const started = await context.run(prompt.command, {}, 'palette');
    return started?.type === 'started' ? { ...started, message: outcome.message } : started;
  }
  const marked = outcome.files?.filter(({ result }) => result === 'marked') ?? [];
  for (const { path } of marked.slice(0, MOST_OPENED))
    await vscode.window.showTextDocument(vscode.Uri.file(join(root, path)), {
      preview: false,
      viewColumn: vscode.ViewColumn.Beside,
    });
  return outcome;
}

function askAbout(conflicts: PlannedChange[]): Promise<Resolution | undefined> {
  const files = withoutOldNames(conflicts);
  const choices: Choice<Resolution>[] = [
    {
      label: 'Keep mine',
      description: `Leaves ${files.length === 1 ? 'the file as it is' : 'these files as they are'}`,
      value: 'mine',
    },
    {
      label: "Take the turn's",
      description: 'Only where the two overlap; your other edits stay',
      value: 'theirs',
    },
    {
      label: 'Resolve by hand',
      description: 'Writes both sides with markers, and opens the file',
      value: 'markers',
    },
    {
      label: 'Ask the agent',
      description: 'Writes both sides with markers, and asks it to resolve them',
      value: 'agent',
    },
  ];
  const title =
    files.length === 1
      ? `Your edits conflict in ${files.map(nameOf).join()}`
      : `Your edits conflict in ${count(files.length, 'file')}`;
  return choose(
    title,
    'Whatever you choose can be undone.',
    choices.slice(0, conflicts.some(({ marked }) => marked) ? undefined : 2),
  );
}

async function showDiffs(
  title: string,
  { root, blobs }: Plan,
  changes: PlannedChange[],
  unsaved: Map<string, vscode.TextDocument>,
  diffs: Diffs,
): Promise<void> {
  const uriOf = (path: string): vscode.Uri => unsaved.get(path)?.uri ?? vscode.Uri.file(join(root, path));
  const rows = [];
  for (const { path, from, before, after } of withoutOldNames(changes)) {
    const bytes = after === null ? undefined : await blobs.find(after);
    // Under any other path, the editor would show it as renamed.
    const wanted = bytes && diffs.uri(uriOf(path).path, await diffs.blobs.put(bytes));
    rows.push([uriOf(path), from ? uriOf(from) : before === null ? undefined : uriOf(path), wanted]);
  }
  await vscode.commands.executeCommand('vscode.changes', title, rows);
}

async function closeDiffs(title: string): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(tabs.filter((tab) => tab.label.startsWith(title) && !tab.isDirty));
}

/** What is held back starts unticked. */
function rowsOf({ changes }: Plan, conflicts: PlannedChange[], unsaved: Map<string, unknown>): Row[] {
  const reasons = {
    unsaved: 'It has unsaved changes. Tick it to save and merge them.',
    edited: "You have changed the turn's lines since. Tick it to take the turn's.",
    branch: 'Changed on another git branch. Tick it to write it here.',
    conflict: 'A conflict. You are asked next.',
  };
  const rowOf = (change: PlannedChange): Row => {
    const hold = unsaved.has(change.path) ? 'unsaved' : change.hold;
    const isOpen = canBeWritten(change) && !conflicts.includes(change);
    return {
      label: `$(${!canBeWritten(change) ? 'circle-slash' : hold ? 'warning' : 'file'}) ${forLabel(nameOf(change))}`,
      description: hold && canBeWritten(change) ? reasons[hold] : forLabel(fateOf(change)),
      picked: isOpen && !hold,
      value: isOpen ? change.group : undefined,
    };
  };
  const rows = withoutOldNames(changes)
    .filter((it) => !changesNothing(it) || unsaved.has(it.path) || it.refusal)
    .map(rowOf);
  return [
    ...rows.filter(({ value }) => value),
    heading('not brought as they are'),
    ...rows.filter(({ value }) => !value),
  ];
}

/** Resolves with the groups to write. */
function tick(title: string, { otherBranch, gap }: Plan, rows: Row[]): Promise<string[] | undefined> {
  const list = Object.assign(vscode.window.createQuickPick<Row>(), {
    title,
    placeholder: otherBranch ?? gap ?? 'Only ticked files change. This can be undone.',
    canSelectMany: true,
    ignoreFocusOut: true,
    items: rows,
    selectedItems: rows.filter(({ picked }) => picked),
  });
  // The editor has no row that is only to be read.
  list.onDidChangeSelection((ticked) => {
    if (ticked.some(({ value }) => !value)) list.selectedItems = ticked.filter(({ value }) => value);
  });
  return new Promise<string[] | undefined>((resolve) => {
    list.onDidAccept(() => resolve(list.selectedItems.flatMap(({ value }) => value ?? [])));
    list.onDidHide(() => resolve(undefined));
    list.show();
  }).finally(() => list.dispose());
}
