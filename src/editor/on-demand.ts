/** A part that is loaded when something first needs it. */
export interface OnDemand<Part> {
  load(): Promise<Part>;
  /** Waits without asking for it. */
  whenLoaded(listener: (part: Part) => void): void;
}

export function onDemand<Part>(make: () => Promise<Part>): OnDemand<Part> {
  const listeners: ((part: Part) => void)[] = [];
  let loading: Promise<Part> | undefined;
  const tell = (part: Part): Part => {
    for (const listener of listeners) listener(part);
    return part;
  };
  return { load: () => (loading ??= make().then(tell)), whenLoaded: (listener) => listeners.push(listener) };
}
