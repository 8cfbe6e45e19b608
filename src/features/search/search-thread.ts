// The owner's side of `worker.ts`. The thread starts with the first search, and ends when it has been idle.
import { once } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { Surroundings } from '../../formats/reader';
import type { Proposal } from './in-session';
import type { Query } from './index/query';
import type { Results } from './searcher';
import { resourceLimits } from './threads';
import type { Reply, Request } from './worker';

const IDLE_MS = 2 * 60_000;

export interface Listener {
  onResults(results: Results): void;
  onError(error: Error): void;
}

export class SearchThread {
  private worker: Worker | undefined;
  private listener: Listener | undefined;
  private serial = 0;
  private refreshes = 0;
  private idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly script: string,
    private readonly home: string,
  ) {}

  /** Starts a run of searches, with a look for what is new. */
  begin(surroundings: Surroundings | undefined, listener: Listener): void {
    this.listener = listener;
    this.refresh(surroundings);
  }

  /** Undefined until the session has been indexed, which this sets going. */
  async propose(
    surroundings: Surroundings | undefined,
    sessionId: string,
    query: Query,
  ): Promise<Proposal | undefined> {
    const { port1, port2: port } = new MessageChannel();
    const answer = Promise.race([once(port1, 'message'), once(port1, 'close')]);
    const isFree = this.worker && this.refreshes === 0;
    if (isFree)
      this.worker?.postMessage({ type: 'propose', sessionId, query, port } satisfies Request, [port]);
    const [proposal] = (isFree ? await answer : []) as [Proposal?];
    port1.close();
    if (!proposal && this.refreshes === 0) this.refresh(surroundings);
    return proposal;
  }

  private refresh(surroundings: Surroundings | undefined): void {
    clearTimeout(this.idle);
    this.worker ??= this.start();
    this.refreshes++;
    this.post({
      type: 'refresh',
      surroundings: surroundings && { ...surroundings, env: { ...surroundings.env } },
    });
  }

  search(query: Query, limit: number): void {
    this.post({ type: 'search', serial: ++this.serial, query, limit });
  }

  stop(): void {
    this.serial++;
    this.post({ type: 'stop' });
  }

  /** Indexing goes on to its end. */
  end(listener: Listener): void {
    if (this.listener !== listener) return;
    this.stop();
    this.listener = undefined;
    this.restIfIdle();
  }

  private start(): Worker {
    const worker = new Worker(this.script, { workerData: this.home, resourceLimits });
    worker.on('message', (reply: Reply) => {
      if (reply.type === 'refreshed') {
        this.refreshes--;
        this.restIfIdle();
      } else if (reply.serial === this.serial) this.listener?.onResults(reply.results);
    });
    worker.on('error', (error: Error) => {
      [this.worker, this.refreshes] = [undefined, 0];
      this.listener?.onError(error);
    });
    worker.unref();
    return worker;
  }

  private post(request: Request): void {
    this.worker?.postMessage(request);
  }

  private restIfIdle(): void {
    if (this.listener || this.refreshes > 0) return;
    clearTimeout(this.idle);
    this.idle = setTimeout(() => {
      void this.worker?.terminate();
      this.worker = undefined;
    }, IDLE_MS).unref();
  }
}
