import * as vscode from 'vscode';
import { EndpointModel } from '../../agents/builtin/endpoint/model';
import { type ServerModel, UnavailableError } from '../../agents/builtin/endpoint/server';
import { causeOf, CoppiceError } from '../../tree/errors';
import { type Endpoint, ENDPOINTS_SETTING, readEndpoints, withKey } from './endpoints';

export interface Listing {
  endpoint?: Endpoint;
  models: ServerModel[];
  problem?: string;
}

const RETRY_MS = { first: 1000, longest: 15_000 };
const STALE_MS = 60_000;

/** Which models the user's endpoints have. The editor asks often, so it is answered from memory. */
export class EndpointDirectory implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  listings: Listing[] = [];
  /** Settles when there is a model, or every endpoint has been asked once. */
  readonly ready: Promise<unknown>;
  /** Settles when every endpoint has been asked once. */
  readonly asked: Promise<void>;

  private round = 0;
  private refreshedAt = 0;
  private readonly retries = new Set<NodeJS.Timeout>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly secrets: vscode.SecretStorage) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      secrets.onDidChange(() => this.refresh()),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration(ENDPOINTS_SETTING) && this.refresh(),
      ),
      // The user may be back from a terminal where they pulled a model.
      vscode.window.onDidChangeWindowState(
        ({ focused }) => focused && Date.now() - this.refreshedAt > STALE_MS && this.refresh(),
      ),
    );
    const firstModel = new Promise<void>((resolve) => {
      this.onDidChange(() => this.listings.some(({ models }) => models.length > 0) && resolve());
    });
    this.asked = this.refresh();
    this.ready = Promise.race([firstModel, this.asked]);
  }

  get models(): { id: string; endpoint: Endpoint; model: ServerModel }[] {
    return this.listings.flatMap(({ endpoint, models }) =>
      endpoint ? models.map((model) => ({ id: `${endpoint.name}/${model.id}`, endpoint, model })) : [],
    );
  }

  async open(id: string | undefined): Promise<EndpointModel | undefined> {
    const found = this.models.find((model) => model.id === id);
    return found && new EndpointModel(await withKey(found.endpoint, this.secrets), found.model);
  }

  async refresh(): Promise<void> {
    this.endRound();
    this.refreshedAt = Date.now();
    // A server that has gone down keeps its models, so that a prompt is told what happened.
    const known = new Map(this.listings.map(({ endpoint, models }) => [endpoint?.baseUrl, models]));
    this.listings = readEndpoints().map((endpoint) =>
      endpoint instanceof CoppiceError
        ? { models: [], problem: endpoint.message }
        : { endpoint, models: known.get(endpoint.baseUrl) ?? [] },
    );
    this.changed.fire();
    await Promise.all(this.listings.map((listing) => this.ask(listing, RETRY_MS.first)));
  }

  private async ask(listing: Listing, retryMs: number): Promise<void> {
    const { endpoint } = listing;
    if (!endpoint) return;
    const round = this.round;
    const { listModels } = await import('../../agents/builtin/endpoint/list-models');
    try {
      const { contextWindow } = endpoint;
      const listed = await listModels(await withKey(endpoint, this.secrets));
      listing.models = listed.map((model) =>
        contextWindow ? { ...model, contextWindow, isWindowAssumed: false } : model,
      );
      listing.problem =
        listing.models.length > 0 ? undefined : `${endpoint.name} has no chat model yet. Install one there.`;
    } catch (error) {
      listing.problem = causeOf(error);
      if (error instanceof UnavailableError && round === this.round) {
        const timer = setTimeout(() => {
          this.retries.delete(timer);
          void this.ask(listing, Math.min(retryMs * 2, RETRY_MS.longest));
        }, retryMs);
        this.retries.add(timer);
      }
    }
    this.changed.fire();
  }

  private endRound(): void {
    this.round++;
    this.retries.forEach(clearTimeout);
    this.retries.clear();
  }

  dispose(): void {
    this.endRound();
    this.subscriptions.dispose();
  }
}
