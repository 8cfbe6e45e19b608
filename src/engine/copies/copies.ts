import pLimit from 'p-limit';
import type { AgentDirectory } from '../../agents/agent';
import type { Home } from '../../store/home';
import { causeOf } from '../../tree/errors';
import type { ScratchCopy } from '../../workspace/copies/scratch-copy';

/** The scratch copies that a window or a command line holds while nothing runs in them. */
export class Copies {
  /** By the turn that each stands at. They wait for a follow-up. */
  private readonly idle = new Map<string, ScratchCopy>();
  /** Those that are open in a window, be it this one. */
  private readonly opened: ScratchCopy[] = [];
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly home: Home,
    private readonly agents: AgentDirectory,
  ) {}

  park(turnKey: string, copy: ScratchCopy): void {
    this.idle.set(turnKey, copy);
  }

  take(turnKey: string): ScratchCopy | undefined {
    const copy = this.idle.get(turnKey);
    this.idle.delete(turnKey);
    return copy;
  }

  holdOpen(copy: ScratchCopy): void {
    this.opened.push(copy);
  }

  /** Removes every copy that is done with, those of dead processes too. Resolves with what to say of any that stay. */
  sweep(): Promise<string> {
    const idle = this.letGoOfIdle();
    return this.inTurn(async () => {
      await idle;
      const { removeCopies, ScratchCopy } = await import('../../workspace/copies/scratch-copy');
      return describeKept(await removeCopies(await ScratchCopy.all(this.home)));
    }).catch((error: unknown) => `Scratch copies could not be removed (${causeOf(error)}).`);
  }

  /** A window that was opened on a copy may be about to come back, so only the idle ones are removed. */
  async close(): Promise<void> {
    await this.inTurn(async () => {
      for (const copy of await this.letGoOfIdle()) await copy.remove().catch(() => undefined);
    });
    for (const copy of this.opened.splice(0)) await copy.letGo();
  }

  private async letGoOfIdle(): Promise<ScratchCopy[]> {
    const copies = [...this.idle.values()];
    this.idle.clear();
    for (const copy of copies) {
      await this.agents.release?.(copy.root);
      await copy.letGo();
    }
    return copies;
  }
}

export const turnKey = (sessionId: string, turnId: string | undefined): string => `${sessionId} ${turnId}`;

export const describeKept = (copies: ScratchCopy[]): string =>
  copies.map(({ root }) => `The copy in ${root} has changes that no turn recorded, so it stays.`).join(' ');
