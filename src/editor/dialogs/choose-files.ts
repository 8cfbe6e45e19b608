// What every command that writes files shows first: a diff of each file, a list to tick, and a question for conflicts.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { describeOverwriting, nameOf } from '../../api/wording/file-lists';
import type { SessionContext } from '../../engine/command';
import type { WriteOptions } from '../../engine/files/choice';
import { canBeWritten, type Plan, type PlannedChange } from '../../engine/files/plan/types';
import { withoutOldNames } from '../../engine/files/report';
import { changesNothing } from '../../tree/file-change';
import { count, inProse } from '../../tree/text';
import type { Diffs } from '../diffs';
import { unsavedDocument } from '../documents';
import { forLabel } from '../inert';
import type { Sender } from '../window/dispatch';
import type { Outcome } from '../window/place';
import type { WindowCommand } from '../window/window';
import { type Choice, choose } from './choose';
import type { EditorContext } from './context';
import { type Row, rowsOf, tick } from './file-list';

type Resolution = 'mine' | 'theirs' | 'markers' | 'agent';

export interface FileAction {
  /** `option` is one more row to tick, below the files. */
  preview(context: SessionContext): Promise<{ plan: Plan; title: string; option?: Omit<Row, 'value'> }>;
  /** A file's hunks can be ticked one by one. */
  hasHunks?: boolean;
  command(writing: WriteOptions, hasOption: boolean): WindowCommand;
}

const MOST_OPENED = 10;

export async function writeChosenFiles(
  context: EditorContext,
  sender: Sender,
  action: FileAction,
): Promise<Outcome | undefined> {
  const { window, diffs } = context;
  const { plan, title, option, pinned } = await window.inspect(sender, async (it) => {
    const { id: sessionId, tree } = it.session;
    const previewed = await action.preview(it);
    // What the user agrees to holds only while the conversation stands where it did.
    const shown = sender.at ? undefined : { sessionId, turnId: tree.turn(it.at)?.id ?? null };
    return { ...previewed, pinned: { at: sender.at, shown } };
  });

  const unsaved = new Map<string, vscode.TextDocument>();
  for (const { path } of plan.changes.filter(canBeWritten)) {
    const document = await unsavedDocument(join(plan.root, path));
    if (document) unsaved.set(path, document);
  }
  const open = plan.changes.filter((it) => canBeWritten(it) && (!changesNothing(it) || unsaved.has(it.path)));
  const conflicts = open.filter(({ hold, path }) => hold === 'conflict' && !unsaved.has(path));
  const optionRow = option && { ...option, value: { group: '' } };
  const rows = [...(await rowsOf(plan, { conflicts, unsaved, hasHunks: action.hasHunks }))];
  if (optionRow) rows.splice(rows.findLastIndex(({ value }) => value) + 1, 0, optionRow);
  const ask = async (): Promise<{ ticked: readonly Row[]; resolution: Resolution } | undefined> => {
    const hasChoice = rows.some((row) => row.value && (row !== optionRow || conflicts.length === 0));
    const ticked = hasChoice ? await tick(title, plan, rows) : rows.filter(({ picked }) => picked);
    const resolution = ticked && conflicts.length > 0 ? await askAbout(conflicts) : 'mine';
    return ticked && resolution && { ticked, resolution };
  };
  if (open.length > 0) await showDiffs(title, plan, open, unsaved, diffs);
  const answer = await ask().finally(() => closeDiffs(title));
  if (!answer) return undefined;

  const { ticked, resolution } = answer;
  const rowsFor = ({ group }: PlannedChange, among: readonly Row[]): Row[] =>
    among.filter(({ value }) => value?.group === group);
  const picked = open.filter(
    (it) => rowsFor(it, ticked).length > 0 || (resolution !== 'mine' && conflicts.includes(it)),
  );
  // Saving puts unsaved text on disk, where it is merged like any other edit.
  const saved = new Set<string>();
  for (const { path } of picked) if (await unsaved.get(path)?.save()) saved.add(path);
  const afresh =
    saved.size > 0 ? (await window.inspect(pinned, (it) => action.preview(it))).plan.changes : [];
  const files = [
    ...picked.filter(({ path }) => !unsaved.has(path)),
    ...afresh.filter(({ path }) => saved.has(path)),
  ].map((it) => {
    const own = rowsFor(it, ticked);
    const isPart = own.length > 0 && own.length < rowsFor(it, rows).length;
    return {
      path: it.path,
      before: it.before,
      hunks: isPart ? own.flatMap(({ value }) => value?.hunk ?? []) : undefined,
    };
  });
  const writing = {
    files,
    force: resolution === 'theirs',
    markers: resolution === 'markers' || resolution === 'agent',
  };
  const outcome = await window.run(
    action.command(
      writing,
      ticked.some((row) => row === optionRow),
    ),
    pinned,
  );
  return afterMarking(context, outcome, plan.root, resolution);
}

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
  for (const { path } of marked.slice(0, MOST_OPENED)) {
    // The editor's own copy may still be that from before the markers.
    const lines = (await readFile(join(root, path), 'latin1')).split('\n');
    const first = Math.max(
      0,
      lines.findIndex((line) => line.startsWith('<<<<<<< ')),
    );
    await vscode.window.showTextDocument(vscode.Uri.file(join(root, path)), {
      preview: false,
      viewColumn: vscode.ViewColumn.Beside,
      selection: new vscode.Range(first, 0, first, 0),
    });
  }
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
      label: 'Overwrite mine',
      description: forLabel(describeOverwriting(conflicts)),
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
  const where = files.length === 1 ? files.map(nameOf).join() : count(files.length, 'file');
  const causes = [...new Set(files.flatMap(({ conflictWith }) => conflictWith ?? []))];
  const title =
    causes.length > 0 ? `A conflict in ${where}, with ${inProse(causes)}` : `Your edits conflict in ${where}`;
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

export async function closeDiffs(title: string): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(tabs.filter((tab) => tab.label.includes(title) && !tab.isDirty));
}
