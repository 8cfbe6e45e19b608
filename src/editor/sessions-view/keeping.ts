import * as vscode from 'vscode';
import type { KnownSession } from '../../ingest/found/every-session';
import type { Actions } from '../actions';
import { log } from '../log';
import { settings } from '../settings';

const OFFERED = 'offeredToKeep';
/** Starting up comes first. */
const START_AFTER_MS = 5000;

/** Offers once to protect the user's work, and keeps other agents' sessions in the background while the setting says so. */
export class Keeping implements vscode.Disposable {
  private readonly subscription = vscode.workspace.onDidChangeConfiguration(() => this.followSetting());
  private readonly timer = setTimeout(() => this.followSetting(), START_AFTER_MS);
  private running: AbortController | undefined;

  constructor(
    private readonly actions: Actions,
    private readonly memory: vscode.Memento,
  ) {}

  /** Call it with a list that the user is looking at. */
  readonly consider = (listed: KnownSession[]): void => {
    if (this.memory.get(OFFERED) || settings.keepSessions() || listed.every(({ stored }) => stored)) return;
    void this.memory.update(OFFERED, true);
    this.offer().catch((error: unknown) => log.error(String(error)));
  };

  dispose(): void {
    clearTimeout(this.timer);
    this.subscription.dispose();
    this.running?.abort();
  }

  private async offer(): Promise<void> {
    const { actions } = this;
    const { describeProtection } = await import('../dialogs/protect');
    const answer = await vscode.window.showInformationMessage(
      `Protect your work? ${await describeProtection(actions.context)}`,
      'Protect My Work…',
      'Not Now',
    );
    if (answer === 'Protect My Work…') actions.report(await actions.run({ type: 'protect' }, {}, 'palette'));
  }

  private followSetting(): void {
    if (settings.keepSessions() === (this.running !== undefined)) return;
    this.running?.abort();
    this.running = this.running ? undefined : new AbortController();
    const signal = this.running?.signal;
    const { store, host } = this.actions.window.engine;
    if (!signal) return;
    void import('../../ingest/found/keeper').then(({ keepSyncing }) =>
      keepSyncing(store, host.surroundings(), signal, (message) => log.warn(`Not kept: ${message}`)),
    );
  }
}
