import pLimit from 'p-limit';
import { ChangeEmitter } from '../../sessions/change-emitter';
import type { Home } from '../../store/home';
import { type ActivityState, statesIn } from '../../store/states';
import { previewOf } from '../../tree/text';
/** Tells other windows and the command line what this process's runs are at. */
export class StateNotes {
  readonly changes = new ChangeEmitter();
  /** By session: when this process last wrote. */
  readonly writtenAt = new Map<string, number>();
  private readonly inOrder = pLimit(1);

  constructor(private readonly home: Home) {}

  /** Never rejects: a run is no worse for a note that could not be written. */
  note(sessionId: string, state: ActivityState, detail?: string): Promise<void> {
    const [states, note] = [
      statesIn(this.home),
      { state, time: Date.now(), detail: detail && previewOf(detail, 200) },
    ];
    this.writtenAt.set(sessionId, note.time);
    return this.inOrder(() =>
      state === 'idle' ? states.remove(sessionId) : states.write(sessionId, note),
    ).then(
      () => this.changes.fire(),
      () => undefined,
    );
  }
}
