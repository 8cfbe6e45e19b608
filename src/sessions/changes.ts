export interface Subscription {
  dispose(): void;
}

/** Tells listeners that something changed; they ask for what they need. */
export class Changes<Detail = void> {
  private readonly listeners = new Set<(detail: Detail) => void>();

  readonly subscribe = (listener: (detail: Detail) => void): Subscription => {
    this.listeners.add(listener);
    return { dispose: () => void this.listeners.delete(listener) };
  };

  fire(detail: Detail): void {
    for (const listener of [...this.listeners]) listener(detail);
  }
}
