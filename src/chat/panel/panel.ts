import { samePlace } from '../../sessions/anchor';
import type { Outcome } from '../../sessions/commands';
import type { Desk } from '../../sessions/desk';
import { turnName } from '../../sessions/notices';
import { log } from '../../views/log';
import type { DrawnChats } from './drawn-chats';
import { fillInput } from './editor-commands';

/** Redraws the chat panel after a move. Nothing depends on it: a chat that is not redrawn follows the move. */
export class ChatPanel {
  private latest: Outcome | undefined;

  constructor(
    private readonly chats: DrawnChats,
    private readonly desk: Desk,
  ) {}

  async redraw(outcome: Outcome): Promise<void> {
    this.latest = outcome;
    const streaming = [...this.desk.runs].map((run) => run.ended);
    // Never over a streaming reply, which would be cancelled.
    if (streaming.length > 0) return void Promise.all(streaming).then(() => this.redrawSoon(outcome));
    await this.draw(outcome).catch(() => log.warn('The path could not be read for a redraw.'));
  }

  /** For a chat's handler: the editor has to take its result before the chat is replaced. */
  redrawSoon(outcome: Outcome): void {
    setTimeout(() => void (this.isCurrent(outcome) && this.redraw(outcome)), 100);
  }

  private isCurrent({ place }: Outcome): boolean {
    return samePlace(place, this.desk.place);
  }

  private async draw(outcome: Outcome): Promise<void> {
    const { exchangesFor } = await import('./exchanges');
    const { session } = this.desk;
    const exchanges = await exchangesFor(session, outcome);
    if (this.latest !== outcome || !this.isCurrent(outcome) || this.desk.runs.size > 0) return;
    const title = session?.tree.title ?? 'New session';
    const from = `from ${session ? turnName(session.tree, outcome.place.entryId) : 'the start'}`;
    if (await this.chats.show(title, from, exchanges)) this.desk.markDrawn(outcome.place);
    const draft = outcome.type === 'moved' ? outcome.draft : undefined;
    await fillInput(draft?.text ?? '', draft?.send ?? false);
  }
}
