// Bring files along, and its undo: a diff of each file, the user's choice, and a report.
import * as vscode from 'vscode';
import { planFiles } from '../../sessions/commands/files';
import { canBeWritten, type PlannedChange } from '../../sessions/files/plan';
import { fateOf } from '../../sessions/files/report';
import { changesNothing } from '../../tree/files';
import type { Checkout } from '../../workspace/checkout';
import type { Diffs } from '../diffs';
import { unsavedDocument } from '../documents';
import { forLabel } from '../inert';
import { type Choice, heading } from './choose';
import type { Dialog } from './context';

/** Its value is a path. One with none cannot be ticked. */
type Row = Choice<string>;

export const restoreFiles: Dialog<'bringFiles' | 'undoBringFiles'> = async (
  { service, diffs },
  command,
  origin,
) => {
  const { checkout, plan, where, shown } = await service.inspect(origin, async (scope) => {
    const { id, tree } = scope.here.require();
    const shown = { sessionId: id, turnId: tree.turn(scope.here.entryId)?.id ?? null };
    return { ...(await planFiles(scope, command)), shown };
  });

  const writable = plan.filter(canBeWritten);
  const unsaved = new Map<string, vscode.TextDocument>();
  for (const { path } of writable) {
    const document = await checkout.locate(path).then(unsavedDocument, () => undefined);
    if (document) unsaved.set(path, document);
  }
  const open = writable.filter((step) => !changesNothing(step) || unsaved.has(step.path));
  const title = command.type === 'bringFiles' ? `Bring files along to ${where}` : 'Undo bringing files along';
  const rows = rowsOf(
    open,
    plan.filter((step) => !canBeWritten(step)),
    unsaved,
  );
  if (open.length > 0) await showDiffs(title, open, unsaved, checkout, diffs);
  const picked = open.length > 0 ? await tick(title, rows).finally(() => closeDiffs(title)) : [];
  if (!picked) return undefined;

  // Saving puts unsaved text on disk, where it is kept before it is overwritten.
  const saved = new Set<string>();
  for (const path of picked) if (await unsaved.get(path)?.save()) saved.add(path);
  const afresh =
    saved.size > 0 ? (await service.inspect({ shown }, (scope) => planFiles(scope, command))).plan : [];
  const files = [
    ...plan.filter(({ path }) => picked.includes(path) && !unsaved.has(path)),
    ...afresh.filter(({ path }) => saved.has(path)),
  ];
  return service.run({ ...command, files }, { shown });
};

async function showDiffs(
  title: string,
  steps: PlannedChange[],
  unsaved: Map<string, vscode.TextDocument>,
  folder: Checkout,
  diffs: Diffs,
): Promise<void> {
  const pairs = steps.map(({ path, before, after }) => {
    const file = unsaved.get(path)?.uri ?? vscode.Uri.joinPath(vscode.Uri.file(folder.root), path);
    // Under any other path, the editor would show it as renamed.
    const wanted = after === null ? undefined : diffs.uri(file.path, after);
    return [file, before === null ? undefined : file, wanted];
  });
  await vscode.commands.executeCommand('vscode.changes', title, pairs);
}

async function closeDiffs(title: string): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(tabs.filter((tab) => tab.label.startsWith(title) && !tab.isDirty));
}

/** Conflicts start unticked. */
function rowsOf(open: PlannedChange[], staying: PlannedChange[], unsaved: Map<string, unknown>): Row[] {
  const offered = open.map((step): Row => {
    const conflict = unsaved.has(step.path)
      ? 'it has unsaved changes'
      : step.conflict && 'it holds edits that no turn made';
    const forced = step.after === null ? 'delete' : 'overwrite';
    return {
      label: `$(${conflict ? 'warning' : 'file'}) ${forLabel(step.path)}`,
      description: conflict ? `Conflict: ${conflict}. Tick it to ${forced}.` : fateOf(step),
      picked: !conflict,
      value: step.path,
    };
  });
  const fixed = staying.map((step): Row => ({
    label: `$(circle-slash) ${forLabel(step.path)}`,
    description: forLabel(fateOf(step)),
  }));
  return [...offered, heading('cannot be brought'), ...fixed];
}

/** Resolves with the paths to write. */
function tick(title: string, rows: Row[]): Promise<string[] | undefined> {
  const list = Object.assign(vscode.window.createQuickPick<Row>(), {
    title,
    placeholder: 'Only ticked files change. This can be undone.',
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
