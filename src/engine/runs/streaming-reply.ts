import type { Piece } from '../../agents/shown';
import type { NewEntry } from '../../sessions/session';

const CHECKPOINT_INTERVAL_MS = 1000;

type Checkpoint = Omit<Extract<NewEntry, { type: 'checkpoint' }>, 'parentId'>;

/** A reply on its way. Each second, what is new of its text is saved as a checkpoint. */
export class StreamingReply {
  /** As they came, so that a reader can take just those that it has not seen. */
  readonly pieces: Piece[] = [];
  /** The checkpoint that is being written. */
  saving: Promise<void> | undefined;
  private saved = 0;
  private readonly timer = setInterval(() => this.checkpoint(), CHECKPOINT_INTERVAL_MS);

  constructor(
    readonly id: string,
    private readonly model: string,
    private readonly save: (checkpoint: Checkpoint) => Promise<void>,
  ) {}

  joined(type: Piece['type'], from = 0): string {
    return this.pieces.slice(from).reduce((all, piece) => (piece.type === type ? all + piece.text : all), '');
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.saving;
  }

  private checkpoint(): void {
    const { length } = this.pieces;
    const text = this.saving ? '' : this.joined('text', this.saved);
    if (!text) return;
    this.saving = this.save({ type: 'checkpoint', replyId: this.id, model: this.model, body: { text } })
      .then(
        () => void (this.saved = length),
        // The next checkpoint tries again, and the reply's own write reports a lasting fault.
        () => undefined,
      )
      .finally(() => (this.saving = undefined));
  }
}
