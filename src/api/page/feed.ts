import type { StreamingReply } from '../../engine/runs/streaming-reply';
import type { Subscription } from '../../sessions/change-emitter';
import type { Session } from '../../sessions/session';
import { glimpseOf } from './glimpse';
import { Projection } from './projection';
import type { HostMessage } from './protocol';
import { forkLinksOf, stateOf, type Viewer } from './state';
import type { ForkLink } from './views';

/** A streaming reply changes with every word; the view hears of it this often. */
const STREAMING_MS = 50;
/** Finding forks reads the catalog, so it waits for a lull. */
const LULL_MS = 1000;
/** Time for the page to draw a glimpse before the whole tree keeps it busy. */
const GLIMPSE_MS = 300;

export interface View {
  isVisible(): boolean;
  post(message: HostMessage): void;
}

/** What a view has been told of one session. */
interface Told {
  session: Session;
  projection: Projection;
  state?: string;
  pieces: WeakMap<StreamingReply, number>;
}

/** Keeps one loaded page in step with the window's session. Changes are held while the page is hidden. */
export class Feed {
  private told: Told | undefined | null;
  private forkLinks: { sessionId: string; list: ForkLink[] } | undefined;
  private glimpseTimer: NodeJS.Timeout | undefined;
  private flushTimer: NodeJS.Timeout | undefined;
  private forkLinksTimer: NodeJS.Timeout | undefined;
  private readonly subscriptions: Subscription[];

  constructor(
    private readonly viewer: Viewer,
    private readonly view: View,
  ) {
    const flushSoon = (): void => {
      this.flushTimer ??= setTimeout(() => this.flush(), viewer.engine.runs.all.size > 0 ? STREAMING_MS : 0);
    };
    this.subscriptions = [
      viewer.changes.subscribe(flushSoon),
      viewer.engine.store.changes.subscribe(() => this.findForkLinks(LULL_MS)),
    ];
  }

  flush(): void {
    clearTimeout(this.flushTimer);
    this.flushTimer = undefined;
    if (!this.view.isVisible() || this.glimpseTimer) return;
    const { session } = this.viewer.current;
    if (session) return this.showGlimpse(session) ? undefined : this.tell(session);
    if (this.told !== null) this.view.post({ type: 'empty' });
    this.told = null;
  }

  /** Another process may have forked the session, and nothing announces that. */
  findForkLinks(delay = 0): void {
    clearTimeout(this.forkLinksTimer);
    this.forkLinksTimer = setTimeout(() => {
      const { session } = this.viewer.current;
      if (!session || !this.view.isVisible()) return;
      forkLinksOf(this.viewer.engine.store, session).then(
        (list) => {
          this.forkLinks = { sessionId: session.id, list };
          this.flush();
        },
        // The tree is whole without its links to forks, and the Sessions view reports a store that cannot be listed.
        () => undefined,
      );
    }, delay);
  }

  dispose(): void {
    for (const timer of [this.flushTimer, this.forkLinksTimer, this.glimpseTimer]) clearTimeout(timer);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  /** Returns whether the page, on entering a very large session, is given the end of its path first. */
  private showGlimpse(session: Session): boolean {
    const glimpse = this.told?.session !== session && glimpseOf(session.tree);
    if (!glimpse) return false;
    this.told = undefined;
    this.view.post({ type: 'glimpse', session: stateOf(this.viewer, session, []), ...glimpse });
    this.glimpseTimer = setTimeout(() => {
      this.glimpseTimer = undefined;
      if (this.viewer.current.session === session) this.tell(session);
      else this.flush();
    }, GLIMPSE_MS);
    return true;
  }

  private tell(session: Session): void {
    const known = this.told?.session === session && this.told.projection.canFollow(session.tree) && this.told;
    const told = (this.told = known || {
      session,
      projection: new Projection(session.tree),
      pieces: new WeakMap(),
    });
    if (!known) this.findForkLinks();

    const runs = this.viewer.engine.runs.in(session);
    const turns = told.projection.next(runs.flatMap((run) => run.live?.id ?? []));
    const state = stateOf(
      this.viewer,
      session,
      this.forkLinks?.sessionId === session.id ? this.forkLinks.list : [],
    );
    const stateText = JSON.stringify(state);
    if (stateText !== told.state || turns.rows.length > 0 || turns.grown.length > 0) {
      this.view.post({ type: known ? 'update' : 'open', session: state, ...turns });
    }
    told.state = stateText;

    for (const { turnId, live: streaming } of runs) {
      const pieces = streaming?.pieces.slice(told.pieces.get(streaming));
      if (!turnId || !streaming || !pieces?.length) continue;
      told.pieces.set(streaming, streaming.pieces.length);
      this.view.post({ type: 'live', turnId, replyId: streaming.id, pieces });
    }
  }
}
