// The one channel to the extension host.
import type { Answers, HostMessage, Question, ViewMessage } from '../../src/views/graph/protocol';
import { inbox } from '../core/inbox';
import type { Saved } from './saved';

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

export function request<Asked extends Question>(
  sessionId: string,
  question: Asked,
): Promise<Answers[Asked['type']]> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastSerial, { resolve, reject });
    editor.postMessage({ type: 'ask', serial: lastSerial, sessionId, question });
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
  editor.postMessage({ type: 'ready' });
}
