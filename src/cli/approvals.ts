import { createInterface } from 'node:readline/promises';
import pLimit from 'p-limit';
import type { Approval, Decision } from '../engine/runs/approvals';
import { say } from './output';

const ANSWERS: Record<string, Decision> = { y: 'once', yes: 'once', a: 'session', all: 'session' };
const oneAtATime = pLimit(1);

/** Given by `--yes`, asked on a terminal, and otherwise refused. */
export async function decide({ title, detail, signal }: Approval, isAllAllowed = false): Promise<Decision> {
  if (isAllAllowed) return 'once';
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    say(`Refused: ${title}. There is no terminal to ask on; --yes allows such requests.`);
    return 'deny';
  }
  return oneAtATime(async () => {
    if (signal.aborted) return 'deny';
    say(`${title}:`, detail);
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    terminal.on('SIGINT', () => process.emit('SIGINT'));
    const answer = await terminal
      .question('Allow? [y]es, [a]ll of this kind, [N]o: ', { signal })
      .catch(() => '');
    terminal.close();
    return ANSWERS[answer.trim().toLowerCase()] ?? 'deny';
  });
}
