import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { describeUsage } from '../../api/wording/status';
import type { KnownSession } from '../../ingest/found/every-session';
import { count } from '../../tree/text';
import type { Attention } from '../attention';
import { choose } from '../dialogs/choose';
import { forLabel } from '../inert';
import type { Window } from '../window/window';
import { agentNameOf, type SessionDirectory } from './directory';
import { appearanceOf, rowOf } from './rows';
import { type Element, FIRST_PAGE, messageOf, type More, pageOf, type Section, sectionsOf } from './sections';

/** Other windows and other agents change the list without telling, so a stamp of it is taken while it shows. */
const LOOK_EVERY_MS = 3000;
/** That stamp misses an old session that grows. Looking for that takes about this share of the time. */
const IDLE_BUSY = 0.003;
const LOOK_AT_LEAST_EVERY_MS = 60_000;
const SETTLE_MS = 150;
/** Looking takes at most about this share of the time, however many sessions there are. */
const MOST_BUSY = 0.2;
/** The first look at thousands of files shows the newest, and the rest as they come. */
const WAIT_MS = 600;
const PAGE = 100;
/** Adding up tokens reads each session that has changed. */
const ADD_UP_EVERY_MS = 60_000;

export class SessionsView implements vscode.TreeDataProvider<Element>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly getTreeItem = rowOf;
  private readonly view = vscode.window.createTreeView<Element>('coppice.sessions', {
    treeDataProvider: this,
  });
  private readonly subscriptions: vscode.Disposable;
  private readonly oneAtATime = pLimit(1);
  private readonly pageLengths = new Map<string, number>();
  /** The order holds until the view is shown afresh. */
  private readonly heldTimes = new Map<string, number>();
  private agentName: string | undefined;
  private sections: Section[] | undefined;
  private listed: KnownSession[] = [];
  private unread = 0;
  private changeStamp = '';
  private drawn = '';
  private pending: NodeJS.Timeout | undefined;
  private lookMs = 0;
  private lookedAt = 0;
  private addedUpAt = 0;

  constructor(
    private readonly window: Window,
    private readonly directory: SessionDirectory,
    attention: Attention,
    private readonly onListed: (sessions: KnownSession[]) => void,
  ) {
    const ticker = setInterval(() => void this.refreshIfStale(), LOOK_EVERY_MS);
    const { registerCommand } = vscode.commands;
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.view,
      this.view.onDidChangeVisibility(() => {
        this.heldTimes.clear();
        this.refreshSoon();
      }),
      vscode.workspace.onDidChangeConfiguration(() => this.refreshSoon()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refreshSoon()),
      window.engine.store.changes.subscribe(() => this.refreshSoon()),
      window.current.changes.subscribe(() => this.refreshSoon()),
      attention.changes.subscribe(() => {
        const value = attention.calls.length;
        this.view.badge =
          value > 0 ? { value, tooltip: `${count(value, 'session needs', 'sessions need')} you` } : undefined;
        if (this.view.visible) this.refreshIn(SETTLE_MS);
      }),
      registerCommand('coppice.sessions.refresh', () => {
        this.heldTimes.clear();
        return this.refresh();
      }),
      registerCommand('coppice.sessions.filter', () => this.filter()),
      registerCommand('coppice.sessions.clearFilter', () => this.showOnly(undefined)),
      registerCommand('coppice.sessions.more', ({ key }: More) => {
        this.pageLengths.set(key, (this.pageLengths.get(key) ?? FIRST_PAGE) + PAGE);
        this.redraw();
      }),
      { dispose: () => clearInterval(ticker) },
    );
  }

  async getChildren(element?: Element): Promise<Element[]> {
    if (!element) return (this.sections ??= await this.look());
    return 'children' in element ? this.pageOf(element) : 'forks' in element ? element.forks : [];
  }

  dispose(): void {
    clearTimeout(this.pending);
    this.subscriptions.dispose();
  }

  private pageOf(section: Section): Element[] {
    return pageOf(section, this.pageLengths.get(section.key) ?? FIRST_PAGE);
  }

  private async filter(): Promise<void> {
    const counts = new Map<string, number>();
    for (const name of (await this.directory.sessions(WAIT_MS)).map(agentNameOf))
      counts.set(name, (counts.get(name) ?? 0) + 1);
    const soFar = (await this.directory.unread()) > 0 ? ' so far' : '';
    const chosen = await choose("Show which agent's sessions?", 'Search by name', [
      { label: 'All agents', value: '' },
      ...[...counts].map(([name, sessions]) => ({
        label: forLabel(name),
        description: count(sessions, 'session') + soFar,
        value: name,
      })),
    ]);
    if (chosen !== undefined) await this.showOnly(chosen || undefined);
  }

  private async showOnly(agentName: string | undefined): Promise<void> {
    this.agentName = agentName;
    await vscode.commands.executeCommand('setContext', 'coppice.isFiltered', agentName !== undefined);
    await this.refresh();
  }

  private async refreshIfStale(): Promise<void> {
    if (!this.view.visible || this.pending || this.oneAtATime.activeCount > 0) return;
    const restMs = Math.min(this.lookMs / IDLE_BUSY, LOOK_AT_LEAST_EVERY_MS);
    const isDue = this.unread > 0 || performance.now() - this.lookedAt > restMs;
    if (isDue || this.changeStamp !== (await this.directory.changeStamp(this.listed).catch(() => '')))
      this.refreshIn(0);
  }

  private refreshSoon(): void {
    if (!this.view.visible) return;
    // A streaming reply changes the store many times a second.
    const delay = Math.max(
      this.window.engine.runs.all.size > 0 ? LOOK_EVERY_MS : SETTLE_MS,
      Math.min(this.lookMs / MOST_BUSY, LOOK_EVERY_MS),
    );
    this.refreshIn(delay);
  }

  private refreshIn(delay: number): void {
    this.pending ??= setTimeout(() => {
      this.pending = undefined;
      if (this.oneAtATime.pendingCount > 0) return;
      // Asked again, `getChildren` meets the same fault, and the editor shows it.
      this.refresh().catch(() => this.sections && this.changed.fire((this.sections = undefined)));
    }, delay);
  }

  private async refresh(): Promise<void> {
    this.sections = await this.look();
    this.redraw();
  }

  private look(): Promise<Section[]> {
    return this.oneAtATime(async () => {
      // Taken first, so that what changes during the look shows in the next one.
      this.changeStamp = await this.directory.changeStamp(this.listed);
      const start = performance.now();
      const sessions = await this.directory.sessions(WAIT_MS);
      const groups = await this.directory.groups(sessions, {
        agentName: this.agentName,
        heldTimes: this.heldTimes,
      });
      this.lookedAt = performance.now();
      this.lookMs = this.lookedAt - start;
      this.listed = sessions;
      this.unread = await this.directory.unread();
      this.view.message = messageOf(this.agentName, this.unread);
      this.onListed(sessions);
      this.addUpToday(sessions).catch(() => undefined);
      return sectionsOf(groups);
    });
  }

  private async addUpToday(sessions: KnownSession[]): Promise<void> {
    if (Date.now() - this.addedUpAt < ADD_UP_EVERY_MS) return;
    const { startOfToday, summaryOf, usageSince } = await import('../../ingest/found/usage');
    const today = sessions
      .filter(({ updatedAt }) => updatedAt >= startOfToday())
      .filter(await this.directory.inProject());
    if (today.length > 0) this.addedUpAt = Date.now();
    const summaries = [];
    for (const session of today) summaries.push(await summaryOf(this.window.engine.store, session));
    const usage = usageSince(summaries, startOfToday());
    this.view.description = usage && `Today: ${describeUsage(usage)}`;
  }

  private redraw(): void {
    const outline = (element: Element): unknown => [
      appearanceOf(element),
      'children' in element && this.pageOf(element).map(outline),
    ];
    const drawn = JSON.stringify(this.sections?.map(outline));
    if (drawn !== this.drawn) this.changed.fire();
    this.drawn = drawn;
  }
}
