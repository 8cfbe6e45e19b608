import * as vscode from 'vscode';
import type { KnownSession } from '../../ingest/found/every-session';
import { count } from '../../tree/text';
import { log } from '../log';
import { settings } from '../settings';
import type { Window } from '../window/window';
import type { SessionDirectory } from './directory';
import { roomToKeep } from './room';

const OFFERED = 'offeredToKeep';
/** Starting up comes first. */
const START_AFTER_MS = 5000;

/** Offers once to keep other agents' sessions, and keeps them in the background while the setting says so. */
export class Keeping implements vscode.Disposable {
  private readonly subscription = vscode.workspace.onDidChangeConfiguration(() => this.followSetting());
  private readonly timer = setTimeout(() => this.followSetting(), START_AFTER_MS);
  private running: AbortController | undefined;

  constructor(
    private readonly window: Window,
    private readonly directory: SessionDirectory,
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
    const unkept = (await this.directory.sessions()).filter(({ stored }) => !stored);
    const answer = await vscode.window.showInformationMessage(
      `Keep every agent's sessions in Coppice? Agents delete old ones, Claude Code after 30 days. The ${count(unkept.length, 'session')} found here would take about ${roomToKeep(unkept)}.`,
      'Keep Them',
      'No Thanks',
    );
    if (answer === 'Keep Them')
      await vscode.workspace
        .getConfiguration('coppice')
        .update('keepSessions', true, vscode.ConfigurationTarget.Global);
  }

  private followSetting(): void {
    if (settings.keepSessions() === (this.running !== undefined)) return;
    this.running?.abort();
    this.running = this.running ? undefined : new AbortController();
    const signal = this.running?.signal;
    const { store, host } = this.window.engine;
    if (!signal) return;
    void import('../../ingest/found/keeper').then(({ keepSyncing }) =>
      keepSyncing(store, host.surroundings(), { signal, script: host.syncScript }, (message) =>
        log.warn(`Not kept: ${message}`),
      ),
    );
  }
}
