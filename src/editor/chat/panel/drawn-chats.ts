import * as vscode from 'vscode';
import { choose } from '../../dialogs/choose';
import { forLabel } from '../../inert';
import { ageOf } from '../../sessions-view/item';
import { type Drawing, type Exchange, showDrawing } from './editor-commands';

const MOST_KEPT = 20;

/** The editor leaves redrawn chats out of its history, so this is the way back to one and its unsent draft. */
export class DrawnChats implements vscode.Disposable {
  private readonly drawn: (Drawing & { note: string; time: number })[] = [];
  private readonly command = vscode.commands.registerCommand('coppice.reopenChat', () => this.reopen());

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** `note` tells it from other chats of the same title. */
  async show(title: string, note: string, exchanges: Exchange[]): Promise<boolean> {
    const drawing = { chatId: crypto.randomUUID(), exchanges, title, note, time: Date.now() };
    if (!(await showDrawing(this.context, drawing))) return false;
    this.drawn.unshift(drawing);
    this.drawn.splice(MOST_KEPT);
    void vscode.commands.executeCommand('setContext', 'coppice.hasDrawnChats', true);
    return true;
  }

  dispose(): void {
    this.command.dispose();
  }

  private async reopen(): Promise<void> {
    const drawing = await choose(
      'Reopen which chat?',
      'Chats that Coppice drew, with their unsent drafts. The others are in the chat’s own history.',
      this.drawn.map((value) => ({
        label: forLabel(value.title),
        description: `${value.note} · ${ageOf(value.time)}`,
        value,
      })),
    );
    if (drawing) await showDrawing(this.context, drawing);
  }
}
