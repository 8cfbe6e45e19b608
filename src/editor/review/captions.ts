// In a review's diff, each hunk says which turn made it.
import * as vscode from 'vscode';
import { previewOf } from '../../tree/text';
import { RECORDED_SCHEME } from '../diffs';
import type { ChangeRow } from './rows';

export class Captions implements vscode.Disposable {
  private readonly type = vscode.window.createTextEditorDecorationType({
    after: {
      color: new vscode.ThemeColor('foreground'),
      margin: '0 0 0 2em',
      fontStyle: 'italic',
    },
  });

  /** The same file in an editor of its own is left bare. */
  async draw(rowFor: (uri: vscode.Uri) => ChangeRow | undefined): Promise<void> {
    const diffs = vscode.window.tabGroups.all.flatMap(({ activeTab }) =>
      activeTab?.input instanceof vscode.TabInputTextDiff &&
      activeTab.input.original.scheme === RECORDED_SCHEME
        ? activeTab.input
        : [],
    );
    for (const editor of vscode.window.visibleTextEditors) {
      const { uri, isDirty } = editor.document;
      const isInReview = !isDirty && diffs.some(({ modified }) => modified.toString() === uri.toString());
      const hunks = (isInReview && uri.scheme === 'file' && (await rowFor(uri)?.children())) || [];
      editor.setDecorations(
        this.type,
        hunks.map((row) => captionOf(editor.document, row)),
      );
    }
  }

  dispose(): void {
    this.type.dispose();
  }
}

function captionOf(document: vscode.TextDocument, { hunk, steps }: ChangeRow): vscode.DecorationOptions {
  const { end } = document.lineAt(Math.min(hunk?.start ?? 0, document.lineCount - 1)).range;
  const names = steps.map(({ name }) => name).join(', ');
  const contentText = `${names}: ${previewOf(steps.at(-1)?.prompt ?? '', 50)}${hunk?.hasOwnEdits ? ' (and edits of yours)' : ''}`;
  return { range: new vscode.Range(end, end), renderOptions: { after: { contentText } } };
}
