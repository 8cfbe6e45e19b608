// The one channel to the extension host.
import type { HostMessage, ViewMessage } from '../../src/api/page/protocol';
import { inbox } from '../core/inbox';
import type { Saved } from '../core/view';

declare function acquireVsCodeApi(): {
  postMessage(message: ViewMessage): void;
  getState(): Saved | undefined;
  setState(state: Saved): void;
};

export const editor = acquireVsCodeApi();

export type Notification = Exclude<HostMessage, { serial: number }>;

/** The serial number, and not a type, ties an answer to its question. */
interface Waiting {
  resolve(value: never): void;
  reject(error: Error): void;
}

const waiting = new Map<number, Waiting>();
let lastSerial = 0;

type Request<Message = ViewMessage> = Message extends { serial: number } ? Omit<Message, 'serial'> : never;

export function request<Answer>(message: Request): Promise<Answer> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastSerial, { resolve, reject });
    editor.postMessage({ ...message, serial: lastSerial });
  });
}

export function connect(receive: (notification: Notification) => void): void {
  const take = inbox((message) => {
    if (!('serial' in message)) return receive(message);
    const asker = waiting.get(message.serial);
    waiting.delete(message.serial);
    if (message.type === 'answer') asker?.resolve(message.value as never);
    else asker?.reject(new Error(message.message));
  });
  window.addEventListener('message', ({ data }: MessageEvent<string>) => take(data));
  window.addEventListener('focus', () => editor.postMessage({ type: 'focused' }));
  editor.postMessage({ type: 'ready' });
}
