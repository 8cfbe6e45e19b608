// Changes to review: the list, its diffs, and what can be done to them.
import { join } from 'node:path';
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { filesToReview, type FileToReview } from '../../features/review/files';
import { hunksToReview, rejectionOf, type ReviewHunk } from '../../features/review/hunks';
import { blobsOf, ProjectSteps } from '../../features/review/project';
import type { ReviewStep, SessionSteps } from '../../features/review/steps';
import type { MemoryBlobs } from '../../store/blobs';
import { requireBlob, StoredBlobs } from '../../store/blobs';
import { causeOf, CoppiceError } from '../../tree/errors';
import { isExact } from '../../tree/file-change';
import { count, previewOf } from '../../tree/text';
import type { Actions } from '../actions';
import { fileOf } from '../diffs';
import { unsavedDocument } from '../documents';
import type { DraftFile } from '../draft-file';
import { log } from '../log';
import { Captions } from './captions';
import { Comments } from './comments';
import { ChangeRow } from './rows';
import { type ShownReview, shownReviewIn } from './shown';
import type { ReviewView, ROW_COMMANDS } from './view';

/** Agents in terminals and the user's own tools change files without telling. */
const LOOK_EVERY_MS = 3000;
const SETTLE_MS = 300;
/** Looking takes at most about this share of the time. */
const MOST_BUSY = 0.1;

export class Review implements vscode.Disposable {
  readonly comments: Comments;
  private readonly steps: ProjectSteps;
  private readonly captions = new Captions();
  private readonly oneAtATime = pLimit(1);
  private readonly subscriptions: vscode.Disposable;
  /** With none, it is the whole project. */
  private sessionId: string | undefined;
  private list: { sessions: SessionSteps[]; rows: ChangeRow[]; blobs: MemoryBlobs } | undefined;
  private readonly shown: DraftFile<ShownReview>;
  private drawn = '';
  private pending: NodeJS.Timeout | undefined;
  private restUntil = 0;

  constructor(
    context: vscode.ExtensionContext,
    private readonly actions: Actions,
    private readonly view: ReviewView,
  ) {
    const { engine } = actions.window;
    this.steps = new ProjectSteps(engine);
    this.shown = shownReviewIn(context);
    this.comments = new Comments(context, actions, (uri) => this.rowFor(uri)?.steps.at(-1)?.sessionId);
    const ticker = setInterval(() => this.refreshSoon(), LOOK_EVERY_MS);
    this.subscriptions = vscode.Disposable.from(
      this.comments,
      this.captions,
      { dispose: () => clearInterval(ticker) },
      engine.runs.changes.subscribe(() => this.refreshSoon()),
      view.tree.onDidChangeVisibility(() => this.refreshSoon()),
      vscode.workspace.onDidSaveTextDocument(() => this.refreshSoon()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.drawCaptions()),
      vscode.window.tabGroups.onDidChangeTabs(() => {
        this.drawCaptions();
        this.noteShown();
      }),
    );
  }

  async rows(): Promise<ChangeRow[]> {
    if (!this.list) await this.refresh();
    return this.list?.rows ?? [];
  }

  /** It opens the first file at once. */
  async show(sessionId: string | undefined): Promise<void> {
    await this.limitTo(sessionId);
    await vscode.commands.executeCommand('coppice.review.focus');
    await this.open(this.list?.rows.find(({ file }) => isExact(file.change)));
  }

  /** The editor does not bring back a diff of recorded contents after a reload. */
  async reopen({ sessionId, file }: ShownReview): Promise<void> {
    await this.limitTo(sessionId);
    await this.open(this.rowFor(vscode.Uri.file(file)));
  }

  async act(name: (typeof ROW_COMMANDS)[number], on: unknown): Promise<void> {
    const row =
      on instanceof ChangeRow
        ? on
        : this.rowFor(on instanceof vscode.Uri ? on : vscode.window.activeTextEditor?.document.uri);
    const { window } = this.actions;
    try {
      if (name === 'showProject' || name === 'showSession')
        await this.limitTo(name === 'showSession' ? window.current.session?.id : undefined);
      else if (name === 'markAll') await this.mark(this.list?.rows ?? []);
      else if (!row) throw new CoppiceError('This file has no changes to review.');
      else if (name === 'open') await this.open(row);
      else if (name === 'reject') await this.reject(row);
      else {
        const wasShown = await closeDiffOf(row);
        const next = this.list?.rows[this.list.rows.indexOf(row) + 1];
        await this.mark([row]);
        if (wasShown) await this.open(this.rowFor(next && uriOf(next)) ?? this.list?.rows[0]);
      }
    } catch (error) {
      this.actions.report(window.refusal(error, {}));
    }
  }

  dispose(): void {
    clearTimeout(this.pending);
    this.subscriptions.dispose();
  }

  private rowFor(uri: vscode.Uri | undefined): ChangeRow | undefined {
    const path = uri && fileOf(uri)?.fsPath;
    return this.list?.rows.find((row) => uriOf(row).fsPath === path);
  }

  private async limitTo(sessionId: string | undefined): Promise<void> {
    this.sessionId = sessionId;
    await vscode.commands.executeCommand('setContext', 'coppice.reviewsSession', sessionId !== undefined);
    await this.refresh();
  }

  private async open(row: ChangeRow | undefined): Promise<void> {
    if (!row || !this.list) return;
    const [{ diffs }, { root, path, change }] = [this.actions.shared, row.file];
    // Beside the conversation, and not over it.
    const groups = vscode.window.tabGroups.all;
    const free = groups.find(({ activeTab }) => !(activeTab?.input instanceof vscode.TabInputWebview));
    const line = row.hunk?.start;
    const options = {
      viewColumn: free?.viewColumn ?? vscode.ViewColumn.Beside,
      preserveFocus: true,
      selection: line === undefined ? undefined : new vscode.Range(line, 0, line, 0),
    };
    if (!isExact(change))
      return void (await vscode.commands.executeCommand('vscode.open', uriOf(row), options));
    if (change.before) await diffs.blobs.put(await requireBlob(this.list.blobs, change.before));
    const now = change.after === null ? diffs.uri(path, null, root) : uriOf(row);
    await vscode.commands.executeCommand(
      'vscode.diff',
      diffs.uri(path, change.before, root),
      now,
      `${path} (${TITLE})`,
      options,
    );
  }

  private async mark(rows: ChangeRow[]): Promise<void> {
    for (const { sessionId, throughId } of this.list?.sessions ?? []) {
      const paths = rows.flatMap(({ file }) =>
        file.sessionIds.includes(sessionId) ? [file.path, file.change.from ?? []].flat() : [],
      );
      if (paths.length > 0)
        this.actions.report(
          await this.actions.window.run({ type: 'markReviewed', paths, throughId }, { at: { sessionId } }),
        );
    }
    await this.refresh();
  }

  private async reject(row: ChangeRow): Promise<void> {
    const [{ file, hunk, steps }, blobs] = [row, this.list?.blobs];
    const sessionId = steps.at(-1)?.sessionId;
    if (!blobs || !sessionId) return;
    if (await unsavedDocument(join(file.root, file.path)))
      throw new CoppiceError(`${file.path} has unsaved changes. Save it, and reject again.`);
    const hunks = hunk ? [hunk] : await hunksToReview(blobs, file);
    if (
      hunks ? hunks.some(({ hasOwnEdits }) => hasOwnEdits) : file.stages.some(({ hasOverlap }) => hasOverlap)
    ) {
      const detail = 'You have edited these lines since the agent wrote them. This can be undone.';
      if (
        !(await vscode.window.showWarningMessage(
          'Reject your own edits too?',
          { modal: true, detail },
          'Reject',
        ))
      )
        return;
    }
    const change = await rejectionOf(blobs, file, hunk);
    const stored = new StoredBlobs(this.actions.window.engine.store.home);
    for (const hash of [change.before, change.after])
      if (hash) await stored.put(await requireBlob(blobs, hash));
    const turnIds = [...new Set(steps.flatMap((step) => (step.sessionId === sessionId ? step.turnId : [])))];
    this.actions.report(
      await this.actions.run({ type: 'reject', change, turnIds }, { at: { sessionId } }, 'palette'),
    );
    await this.refresh();
  }

  private refreshSoon(): void {
    if (!this.view.tree.visible) return;
    this.pending ??= setTimeout(
      () => {
        this.refresh()
          .catch((error: unknown) => log.warn(`Review: ${causeOf(error)}`))
          .finally(() => (this.pending = undefined));
      },
      Math.max(SETTLE_MS, this.restUntil - Date.now()),
    );
  }

  private refresh(): Promise<void> {
    return this.oneAtATime(async () => {
      const [began, { window, shared }, { sessionId }] = [Date.now(), this.actions, this];
      const sessions = await this.steps.read(await shared.directory.sessions(), sessionId, (problem) =>
        log.warn(problem),
      );
      const blobs = blobsOf(sessions, new StoredBlobs(window.engine.store.home));
      const files = await filesToReview(sessions, blobs);
      this.restUntil = Date.now() + Math.min((Date.now() - began) / MOST_BUSY, 5 * LOOK_EVERY_MS);
      const drawn = JSON.stringify([
        sessionId,
        files.map(({ root, change, stages }) => [root, change, stages.length]),
      ]);
      if (drawn === this.drawn && this.list) return void (this.list.sessions = sessions);

      const titles = new Map(sessions.map((it) => [it.sessionId, it.title]));
      const titleOf = (step: ReviewStep): string => titles.get(step.sessionId) ?? '';
      const hunksOf = async (file: FileToReview): Promise<ReviewHunk[]> =>
        (await hunksToReview(blobs, file)) ?? [];
      this.list = {
        sessions,
        blobs,
        rows: files.map((file) => new ChangeRow(file, hunksOf, { files: files.length, titleOf })),
      };
      this.drawn = drawn;
      this.view.tree.description = [
        sessionId && previewOf(titles.get(sessionId) ?? '', 24),
        files.length > 0 && count(files.length, 'file'),
      ]
        .filter(Boolean)
        .join(' · ');
      this.view.changed.fire();
      this.comments.offerAgain();
      this.drawCaptions();
    });
  }

  private noteShown(): void {
    const { input } =
      vscode.window.tabGroups.all
        .flatMap(({ tabs }) => tabs)
        .find(({ label }) => label.endsWith(`(${TITLE})`)) ?? {};
    const file = input instanceof vscode.TabInputTextDiff && fileOf(input.original)?.fsPath;
    if (file) this.shown.keep({ sessionId: this.sessionId, file });
    else this.shown.remove();
  }

  private drawCaptions(): void {
    const { input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
    const isInReview =
      input instanceof vscode.TabInputTextDiff &&
      this.rowFor(input.original) !== undefined &&
      input.modified.query === '';
    void vscode.commands.executeCommand('setContext', 'coppice.isInReview', isInReview);
    this.captions.draw((uri) => this.rowFor(uri)).catch(() => undefined);
  }
}

const TITLE = 'to review';

const uriOf = ({ file }: ChangeRow): vscode.Uri => vscode.Uri.file(join(file.root, file.path));

/** Resolves with whether it was open. */
async function closeDiffOf({ file }: ChangeRow): Promise<boolean> {
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ label, isDirty }) => label === `${file.path} (${TITLE})` && !isDirty);
  return tabs.length > 0 && vscode.window.tabGroups.close(tabs, true);
}
