// The Review view's frame. What fills it is loaded when it is first looked at.
import * as vscode from 'vscode';

export interface ReviewRow {
  item: vscode.TreeItem;
  children(): Promise<ReviewRow[]>;
}

export const ROW_COMMANDS = ['open', 'mark', 'reject', 'markAll', 'showProject', 'showSession'] as const;

interface Filling {
  comments: {
    add(thread: vscode.CommentThread, said: string): Promise<void>;
    remove(threads: vscode.CommentThread[]): void;
  };
  rows(): Promise<ReviewRow[]>;
  /** `on` is the row or the document that it was invoked on. */
  act(name: (typeof ROW_COMMANDS)[number], on: unknown): Promise<void>;
}

export class ReviewView implements vscode.TreeDataProvider<ReviewRow>, vscode.Disposable {
  readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly tree = vscode.window.createTreeView<ReviewRow>('coppice.review', { treeDataProvider: this });
  private readonly commands: vscode.Disposable[];

  constructor(private readonly load: () => Promise<Filling>) {
    const { registerCommand } = vscode.commands;
    this.commands = [
      ...ROW_COMMANDS.map((name) =>
        registerCommand(`coppice.changes.${name}`, async (on: unknown) => (await load()).act(name, on)),
      ),
      registerCommand('coppice.comments.add', async ({ thread, text }: vscode.CommentReply) =>
        (await load()).comments.add(thread, text),
      ),
      registerCommand('coppice.comments.delete', async (thread: vscode.CommentThread) =>
        (await load()).comments.remove([thread]),
      ),
    ];
  }

  getTreeItem({ item }: ReviewRow): vscode.TreeItem {
    return item;
  }

  async getChildren(row?: ReviewRow): Promise<ReviewRow[]> {
    return row ? row.children() : (await this.load()).rows();
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, this.tree, ...this.commands).dispose();
  }
}
