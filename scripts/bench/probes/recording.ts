// The recorder as a long-lived window runs it, with its code loaded. Each turn is recorded as a run's is.
import { statSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { RunRecorder } from '../../../src/engine/files/run-recorder';
import { SessionStore } from '../../../src/sessions/session-store';
import { Home } from '../../../src/store/home';
import { netChanges } from '../../../src/tree/files';
import { nodesOf } from '../../../src/tree/turns';
import { git } from '../../../src/workspace/git/run';
import { median } from '../statistics';

const timed = async (work: () => Promise<unknown>): Promise<number> => {
  const start = performance.now();
  await work();
  return performance.now() - start;
};

export interface TurnTimes {
  status: number;
  /** Of the first turn, which edits files. */
  start: number;
  step: number;
  end: number;
  /** Of a later turn whose command changes nothing, and what its snapshots add. */
  laterStart: number;
  laterStep: number;
  laterEnd: number;
  laterBytes: number;
}

const [home, folder = '', ...edited] = process.argv.slice(2);
const store = new SessionStore(new Home(home), 'the benchmark');
const session = await store.create(store.newHeader({ workspace: folder }));
const run = { session, at: null as string | null, isInCopy: false };

async function turn(paths: string[]): Promise<{ start: number; step: number; end: number; bytes: number }> {
  let bytes = 0;
  const measured = async (work: () => Promise<unknown>): Promise<number> => {
    const before = statSync(session.journal.path).size;
    const ms = await timed(work);
    bytes += statSync(session.journal.path).size - before;
    return ms;
  };
  const toolCalls = [{ id: 'call', name: 'Bash', arguments: '{"command":"make"}' }];
  run.at = await session.append({ type: 'prompt', parentId: run.at, body: { text: 'go' } });
  const recorder = new RunRecorder(store.home, run);
  const start = await measured(() => recorder.start(folder));
  run.at = await session.append({
    type: 'reply',
    parentId: run.at,
    tools: ['Bash'],
    body: { text: '', toolCalls },
  });
  await recorder.hear({ type: 'reply', toolCalls });
  for (const path of paths) await appendFile(path, `${crypto.randomUUID()}\n`);
  run.at = await session.append({
    type: 'tool_result',
    parentId: run.at,
    body: { text: '', callId: 'call' },
  });
  const step = await measured(() => recorder.hear({ type: 'result', callId: 'call', text: '' }));
  const end = await measured(() => recorder.end());

  const { leaf } = session.tree;
  const { length } = leaf ? netChanges(session.tree, nodesOf(leaf.turn)) : [];
  if (length !== paths.length) throw new Error(`${length} changes were recorded.`);
  return { start, step, end, bytes };
}

// Before, between and after the turns, so that a slow spell hits both sides.
const timeStatus = (): Promise<number> => timed(() => git(folder, ['status']));
const statuses = [await timeStatus()];
const first = await turn(edited);
statuses.push(await timeStatus());
const later = await turn([]);
statuses.push(await timeStatus());
await store.close(session);
console.log(
  JSON.stringify({
    ...first,
    status: median(statuses),
    laterStart: later.start,
    laterStep: later.step,
    laterEnd: later.end,
    laterBytes: later.bytes,
  } satisfies TurnTimes),
);
