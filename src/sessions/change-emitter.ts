export interface Subscription {
  dispose(): void;
}

/** Tells listeners that something changed; they ask for what they need. */
export class ChangeEmitter {
  private readonly listeners = new Set<() => void>();

  readonly subscribe = (listener: () => void): Subscription => {
    this.listeners.add(listener);
    return { dispose: () => void this.listeners.delete(listener) };
  };

  fire(): void {
    for (const listener of [...this.listeners]) listener();
  }
}
