// Sessions in tabs of their own. Each has its own Current and draft, and all share the window's engine.
import type * as vscode from 'vscode';
import { Actions } from '../actions';
import { Window } from '../window/window';

export class Tabs {
  private readonly open = new Set<Actions>();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly main: Actions,
  ) {}

  /** The window's own navigator, and every tab. */
  get all(): Actions[] {
    return [this.main, ...this.open];
  }

  showing(sessionId: string): Actions | undefined {
    return [...this.open].find(({ window }) => window.current.session?.id === sessionId);
  }

  /** `revived` is a panel that the editor has kept across a reload. */
  async show(sessionId: string, revived?: vscode.WebviewPanel): Promise<void> {
    const known = revived ? undefined : this.showing(sessionId);
    if (known) return (await known.navigator()).reveal(true);
    const { NavigatorPanel } = await import('./panel');
    const { window: own, shared } = this.main;
    const window = new Window(own.engine, own.state, { sessionId });
    const subscription = window.changes.subscribe(() => own.changes.fire());
    const onClosed = (): void => {
      this.open.delete(actions);
      subscription.dispose();
      actions.dispose();
      void window.leave();
    };
    const actions: Actions = new Actions(window, shared, () => Promise.resolve(panel));
    const panel = new NavigatorPanel(this.context, actions, { sessionId, onClosed });
    this.open.add(actions);
    await Promise.all([actions.navigator(), window.reopen()]);
    return revived ? panel.revive(revived) : panel.reveal(true);
  }
}
