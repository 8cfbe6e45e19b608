import type { CommandOf } from '../../api/commands';
import { rewindPreview } from '../../api/wording/moves';
import type { Result } from '../../api/wording/result';
import { previewRewind } from '../../engine/commands/moves';
import { CoppiceError } from '../../tree/errors';
import type { Rewind } from '../../tree/rewind';
import type { Dispatch } from './dispatch';

export interface ArmedRewind extends Rewind {
  command: CommandOf<'rewind'>;
  /** Tells this preview's Confirm button from an earlier one's. */
  token: string;
}

export const STALE_CONFIRMATION = 'That rewind is no longer waiting to be confirmed, so nothing was done.';

/** Holds a previewed rewind until the next command. */
export class RewindGate {
  armed: ArmedRewind | undefined;
  /** What the running command has disarmed, and alone may confirm. */
  private disarmed: ArmedRewind | undefined;

  disarm(): void {
    [this.disarmed, this.armed] = [this.armed, undefined];
  }

  /** The same rewind a second time is its confirmation. */
  async rewind(dispatch: Dispatch, command: CommandOf<'rewind'>): Promise<Result> {
    const { disarmed } = this;
    const plan = await dispatch.within('writes', (context) => previewRewind(context, command));
    if (disarmed?.sessionId === plan.sessionId && disarmed.from === plan.from && disarmed.to === plan.to)
      return dispatch.perform<'rewind'>(command);
    const { token } = (this.armed = { ...plan, command, token: crypto.randomUUID() });
    const again = command.to === undefined ? `Send \`/rewind ${plan.by}\` again to confirm.` : undefined;
    return {
      type: 'armed',
      message: rewindPreview(plan, dispatch.engine.host, again),
      offers: [{ title: 'Confirm', command: { type: 'confirm', token } }],
    };
  }

  /** The window has checked the token, and sends this to where the rewind was armed. */
  async confirm(dispatch: Dispatch): Promise<Result> {
    const { disarmed } = this;
    // Another process may have moved the leaf since, or the session may have grown.
    const leafId = await dispatch.within('writes', ({ session }) => session.tree.leafId);
    if (!disarmed || disarmed.leafId !== leafId) throw new CoppiceError(STALE_CONFIRMATION);
    return dispatch.perform<'rewind'>(disarmed.command);
  }
}
