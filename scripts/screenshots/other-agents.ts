// A few short sessions of other agents, so that the Sessions view has something to find.
import { mkdir, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

const HOUR_MS = 3_600_000;

export async function addOtherAgents(home: string, cwd: string): Promise<void> {
  let hours = 0;
  const save = async (path: string, records: object[]): Promise<void> => {
    const file = join(home, path);
    const time = new Date(Date.now() - (hours += 7) * HOUR_MS);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    await utimes(file, time, time);
  };
  const claudeCode = (content: string, id = crypto.randomUUID()): Promise<void> =>
    save(`.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, '-')}/${id}.jsonl`, [
      { type: 'user', uuid: id, sessionId: id, cwd, message: { role: 'user', content } },
    ]);
  const codex = (text: string, id = crypto.randomUUID()): Promise<void> =>
    save(`.codex/sessions/2026/01/01/rollout-${id}.jsonl`, [
      { type: 'session_meta', payload: { id, cwd } },
      {
        type: 'response_item',
        payload: { type: 'message', role: 'user', content: [{ type: 'input_text', text }] },
      },
    ]);
  const pi = (text: string, id = crypto.randomUUID()): Promise<void> =>
    save(`.pi/agent/sessions/--${cwd.slice(1).replaceAll('/', '-')}--/${id}.jsonl`, [
      { type: 'session', version: 3, id, cwd },
      {
        type: 'message',
        id: 'a',
        parentId: null,
        message: { role: 'user', content: [{ type: 'text', text }] },
      },
    ]);

  await claudeCode('Paginate the search results');
  await codex('Find the slow query in /suggest');
  await claudeCode('Move the index build to a worker');
  await pi('Write the upgrade notes');
}
