// Which of this project's sessions need the user. It tells of each once, unless that session is in sight.
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import type { KnownSession } from '../ingest/found/every-session';
import { ChangeEmitter } from '../sessions/change-emitter';
import { type StateNote, statesIn } from '../store/states';
import { causeOf } from '../tree/errors';
import { previewOf } from '../tree/text';
import type { Actions } from './actions';
import { forMessage } from './inert';
import { log } from './log';

const LOOK_EVERY_MS = 1500;
/** A process that dies writes no note, so whatever seems to be at work is looked at again this often. */
const CHECK_WORK_EVERY_MS = 15_000;

export interface Call {
  session: KnownSession;
  note: StateNote;
}

export class Attention implements vscode.Disposable {
  readonly changes = new ChangeEmitter();
  /** The most urgent first. */
  calls: Call[] = [];
  /** What was there before the window opened shows in the badge, and is no news. */
  private readonly since = Date.now();
  /** When each session was last in sight, which is `Infinity` while it is. */
  private readonly inSightUntil = new Map<string, number>();
  private readonly told = new Map<string, number>();
  private readonly oneAtATime = pLimit(1);
  private readonly subscriptions: vscode.Disposable;
  private seen = { notes: '', at: 0, inSight: '' };

  constructor(
    private readonly tabs: { all: Actions[]; showing(sessionId: string): Actions | undefined },
    private readonly main: Actions,
  ) {
    const timer = setInterval(() => this.look(), LOOK_EVERY_MS);
    const { window } = main;
    this.subscriptions = vscode.Disposable.from(
      { dispose: () => clearInterval(timer) },
      window.engine.runs.states.changes.subscribe(() => this.look()),
      window.changes.subscribe(() => {
        if (this.noteSight() !== this.seen.inSight && this.calls.length > 0) this.look();
      }),
    );
  }

  /** Resolves with whether there was any. */
  async goToNext(): Promise<boolean> {
    await this.oneAtATime(() => this.update());
    const shownAt = this.calls.findIndex(({ session }) =>
      this.tabs.all.some((it) => it.hasFocus && it.sessionInSight === session.id),
    );
    const next = this.calls[(shownAt + 1) % this.calls.length];
    if (next) await this.goTo(next.session);
    return next !== undefined;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Returns a text that changes with what is in sight. */
  private noteSight(): string {
    const ids = this.tabs.all.flatMap(({ sessionInSight }) => sessionInSight ?? []);
    for (const [id, until] of this.inSightUntil) this.inSightUntil.set(id, Math.min(until, Date.now()));
    for (const id of ids) this.inSightUntil.set(id, Infinity);
    return ids.join();
  }

  private look(): void {
    if (this.oneAtATime.pendingCount > 0) return;
    this.oneAtATime(() => this.update()).catch((error: unknown) => log.warn(`States: ${causeOf(error)}`));
  }

  private async update(): Promise<void> {
    const { store, runs } = this.main.window.engine;
    const folder = statesIn(store.home);
    const all = await Promise.all(
      (await folder.keys()).map(async (key) => ({ key, ...(await folder.read(key)) })),
    );
    // An agent in a terminal says after every call that it is still running.
    const notes = JSON.stringify(all.map((it) => (it.state === 'running' ? it.key : it)));
    const mayHaveDied =
      all.some(({ state }) => state === 'running' || state === 'waiting') &&
      Date.now() - this.seen.at > CHECK_WORK_EVERY_MS;
    const inSight = this.noteSight();
    if (all.length + this.calls.length === 0 && !this.seen.notes) return;
    if (notes === this.seen.notes && inSight === this.seen.inSight && !mayHaveDied) return;
    this.seen = { notes, at: Date.now(), inSight };

    const { markSeen, needsUser, statesOf, urgencyOf } = await import('../features/status/status');
    const { directory } = this.main.shared;
    const sessions = (await directory.sessions()).filter(await directory.inProject());
    const states = await statesOf(store.home, sessions);
    const calls: Call[] = [];
    for (const session of sessions) {
      const note = states.get(session.id);
      if (!note || !needsUser(note)) continue;
      // A reply that ended before the user left has been seen. A question still needs its answer.
      const until = this.inSightUntil.get(session.id) ?? 0;
      const isInSight = note.state === 'waiting' ? until === Infinity : until >= note.time;
      if (isInSight && note.state !== 'waiting') await markSeen(store.home, session, note);
      else calls.push({ session, note });
      const isOwn = runs.states.writtenAt.get(session.id) === note.time;
      const isNews = note.time > this.since && this.told.get(session.id) !== note.time && !isInSight;
      // A failure of this window's has been reported with its ways on, and a terminal shows its own replies.
      const isSaidElsewhere = isOwn
        ? note.state === 'failed'
        : note.state === 'unread' && !session.stored?.holder;
      if (isNews && !isSaidElsewhere) void this.notify({ session, note });
      if (!isInSight) this.told.set(session.id, note.time);
    }
    this.calls = calls.sort((a, b) => urgencyOf(a.note) - urgencyOf(b.note) || a.note.time - b.note.time);
    this.changes.fire();
  }

  private async notify({ session, note: { state, detail } }: Call): Promise<void> {
    const what = state === 'waiting' ? 'is waiting for you' : state === 'failed' ? 'has failed' : 'is done';
    const show = state === 'unread' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
    const message = `“${previewOf(session.title, 60)}” ${what}${detail ? `: ${previewOf(detail)}` : '.'}`;
    if (await show(forMessage(message), 'Show')) await this.goTo(session);
  }

  /** To the very turn that waits, which may be an attempt's. */
  private async goTo({ id }: KnownSession): Promise<void> {
    const actions = this.tabs.showing(id) ?? this.main;
    const { window } = actions;
    if (window.current.session?.id !== id)
      actions.report(await actions.run({ type: 'resume', target: id }, {}, 'palette'));
    const turnId = window.engine.runs.approvals.waiting.find(
      ({ run }) => run.session.id === id && run.isInCopy,
    )?.run.turnId;
    (await actions.navigator()).reveal(true, turnId ? { turnId, query: '' } : undefined);
  }
}
