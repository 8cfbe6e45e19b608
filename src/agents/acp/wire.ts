// The protocol's messages on a child's input and output. Unlike the library's, it tells of what is no message.
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import { ownSlot } from '../../store/pace';
import { parseObject } from '../../tree/json';
import type { Child } from './child';

export const LONGEST_MESSAGE = 64 * 1024 * 1024;

export interface WireFaults {
  onGarbage(line: string): void;
  onOverflow(): void;
}

export function wireTo({ process: { stdin, stdout } }: Child, faults: WireFaults): Stream {
  let isOpen = true;
  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      let unfinished = '';
      const take = (line: string): void => {
        const message = parseObject(line.trim());
        if (message && 'jsonrpc' in message && ('method' in message || 'id' in message))
          controller.enqueue(message as AnyMessage);
        else if (line.trim()) faults.onGarbage(line);
      };
      stdout.setEncoding('utf8').on('data', (text: string) => {
        if (!isOpen) return;
        stdout.pause();
        void ownSlot().then(() => stdout.resume());
        const [first = '', ...rest] = text.split('\n');
        unfinished += first;
        for (const next of rest) {
          take(unfinished);
          unfinished = next;
        }
        if (unfinished.length <= LONGEST_MESSAGE) return;
        isOpen = false;
        faults.onOverflow();
      });
      stdout.on('end', () => isOpen && take(unfinished));
    },
    cancel: () => void (isOpen = false),
  });
  const writable = new WritableStream<AnyMessage>({
    write: (message) => void stdin.write(`${JSON.stringify(message)}\n`),
  });
  return { readable, writable };
}
