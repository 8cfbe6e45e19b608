// How the Review view names a file and its hunks.
import { join, posix } from 'node:path';
import * as vscode from 'vscode';
import type { FileToReview } from '../../features/review/files';
import type { ReviewHunk } from '../../features/review/hunks';
import type { ReviewStep } from '../../features/review/steps';
import { isExact, statusOf } from '../../tree/file-change';
import { previewOf, someOf } from '../../tree/text';
import type { ReviewRow } from './view';

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
/** With more files than this, each starts closed. */
const MOST_OPEN = 6;

export class ChangeRow implements ReviewRow {
  readonly item: vscode.TreeItem;

  constructor(
    readonly file: FileToReview,
    private readonly hunksOf: (file: FileToReview) => Promise<ReviewHunk[]>,
    private readonly about: { files: number; titleOf(step: ReviewStep): string },
    readonly hunk?: ReviewHunk,
  ) {
    const command = { command: 'coppice.changes.open', title: 'Open the Diff', arguments: [this] };
    this.item = { ...(hunk ? this.hunkItem(hunk) : this.fileItem()), command };
  }

  get steps(): ReviewStep[] {
    return this.hunk?.steps ?? this.file.stages.map(({ step }) => step);
  }

  async children(): Promise<ChangeRow[]> {
    return this.hunk
      ? []
      : (await this.hunksOf(this.file)).map((it) => new ChangeRow(this.file, this.hunksOf, this.about, it));
  }

  private fileItem(): vscode.TreeItem {
    const { root, path, change } = this.file;
    const [status, folder] = [statusOf(change), posix.dirname(path)];
    const notes = [
      folder !== '.' && folder,
      !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(root)) && 'in a worktree',
      !isExact(change) ? 'not recorded' : status !== 'modified' && status,
      change.from && `was ${change.from}`,
      this.turns,
    ];
    return {
      id: join(root, path),
      label: posix.basename(path),
      resourceUri: vscode.Uri.file(join(root, path)),
      iconPath: vscode.ThemeIcon.File,
      description: notes.filter(Boolean).join(' · '),
      tooltip: [path, change.cause, this.prompts].filter(Boolean).join('\n'),
      contextValue: isExact(change) ? 'file known' : 'file',
      collapsibleState:
        !isExact(change) || status !== 'modified'
          ? None
          : this.about.files > MOST_OPEN
            ? Collapsed
            : Expanded,
    };
  }

  private hunkItem({ start, added, removed, hasOwnEdits }: ReviewHunk): vscode.TreeItem {
    const shown = (added.length > 0 ? added : removed).find((line) => line.trim()) ?? '';
    const text = previewOf(Buffer.from(shown, 'latin1').toString(), 60);
    return {
      label: `Line ${start + 1}`,
      description: `${this.turns} · +${added.length} −${removed.length}${hasOwnEdits ? ', with edits of yours' : ''}  ${text}`,
      tooltip: this.prompts,
      iconPath: new vscode.ThemeIcon(
        added.length === 0 ? 'diff-removed' : removed.length === 0 ? 'diff-added' : 'diff-modified',
      ),
      contextValue: 'hunk known',
    };
  }

  private get turns(): string {
    const isShared = this.file.sessionIds.length > 1;
    return someOf([...new Set(this.steps.map((step) => (isShared ? this.nameOf(step, 16) : step.name)))]);
  }

  get prompts(): string {
    return [...new Set(this.steps.map((step) => `${this.nameOf(step, 40)}: ${step.prompt}`))].join('\n');
  }

  private nameOf(step: ReviewStep, titleLength: number): string {
    return `${step.name} of “${previewOf(this.about.titleOf(step), titleLength)}”`;
  }
}
