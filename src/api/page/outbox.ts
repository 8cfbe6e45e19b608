import { setImmediate } from 'node:timers/promises';
import type { HostMessage, Parcel } from './protocol';

/** Serialising more at once would hold up the extension host. */
export const ROWS_PER_PARCEL = 2500;

/** Sends messages to a page in order, and the rows of a large tree a parcel at a time. */
export class Outbox {
  private readonly waiting: Parcel[] = [];

  constructor(private readonly send: (text: string) => void) {}

  post(message: HostMessage): void {
    const isIdle = this.waiting.length === 0;
    this.waiting.push(...parcelsOf(message));
    if (isIdle) void this.drain();
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      // As text, since the editor's own serialiser calls back for every value, and a tree has very many.
      this.send(JSON.stringify(this.waiting.shift()));
      if (this.waiting.length > 0) await setImmediate();
    }
  }
}

function parcelsOf(message: HostMessage): Parcel[] {
  if (!('rows' in message)) return [message];
  const rows = [...message.rows];
  const parcels: Parcel[] = [];
  while (rows.length > ROWS_PER_PARCEL)
    parcels.push({ type: 'ahead', rows: rows.splice(0, ROWS_PER_PARCEL) });
  return [...parcels, { ...message, rows }];
}
