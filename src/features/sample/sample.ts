// A small session to try things on with no model and no history. It has a folder of its own.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionStore } from '../../sessions/session-store';
import { type Blobs, StoredBlobs } from '../../store/blobs';
import { encode } from '../../store/line-codec';
import type { Entry } from '../../tree/entries';
import { OWN_TOOL_PREFIX } from '../../tree/files';
import { storedPreview } from '../../tree/text';
import { CHECK, CURRENT, FIRST_FILES, type SampleTurn, TURNS } from './sample-script';

/** The second is for a store whose `sample` has no folder. That one stays, with what the user did to it. */
const IDS = ['sample', 'sample-with-files'] as const;

export const isSample = (id: string): boolean => IDS.some((it) => it === id);

/** Makes the sample and its folder, unless they are there already. */
export async function ensureSample(store: SessionStore): Promise<string> {
  const { sample } = store.home;
  if (!existsSync(sample)) {
    await mkdir(sample, { recursive: true });
    for (const [path, content] of Object.entries(filesAfter(CURRENT)))
      await writeFile(join(sample, path), content);
  }
  const isTaken =
    store.has(IDS[0]) && !(await store.using(IDS[0], (it) => Promise.resolve(it.isInSampleFolder)));
  const id = IDS[isTaken ? 1 : 0];
  if (store.has(id)) return id;

  const blobs = new StoredBlobs(store.home);
  const entries: Entry[] = [];
  for (const [index, turn] of TURNS.entries())
    entries.push(...(await entriesOf(turn, Date.now() - (TURNS.length - index) * 120_000, blobs, sample)));
  entries.push({
    type: 'title',
    id: 'title',
    parentId: null,
    time: Date.now(),
    title: 'Sample: rate-limiting an API',
  });
  await store.close(
    await store.create({ ...store.newHeader({ workspace: sample }), id }, entries.map(encode)),
  );
  return id;
}

function filesAfter(id: string | undefined): Record<string, string> {
  const turn = TURNS.find((it) => it.id === id);
  if (!turn) return FIRST_FILES;
  const { after, creates, edits } = turn;
  const files = filesAfter(after);
  if (edits)
    return { ...files, [edits.path]: files[edits.path]?.replace(edits.oldText, edits.newText) ?? '' };
  return creates ? { ...files, [creates.path]: creates.content } : files;
}

async function entriesOf(turn: SampleTurn, time: number, blobs: Blobs, folder: string): Promise<Entry[]> {
  const { id, after, prompt, reply, label, creates, edits, tried } = turn;
  const store = (text: string): Promise<string> => blobs.put(Buffer.from(text));
  const said = (text: string): { preview?: string; body: { text: string } } => ({
    preview: storedPreview(text),
    body: { text },
  });
  const entries: Entry[] = [];
  const next = (name: string): Pick<Entry, 'id' | 'parentId' | 'time' | 'aside'> => ({
    id: name,
    parentId: entries.at(-1)?.id ?? (after ? `end-${after}` : null),
    time,
    aside: tried && true,
  });

  if (turn.merges && creates) {
    const changes = [{ path: creates.path, before: null, after: await store(creates.content) }];
    const transfer = { kind: 'merge' as const, turnIds: [turn.merges] };
    return [
      {
        type: 'branch_summary',
        ...next(`end-${id}`),
        fromId: `end-${turn.merges}`,
        transfer,
        changes,
        ...said(prompt),
      },
    ];
  }
  const way = TURNS.filter((it) => it.tried).indexOf(turn);
  entries.push({
    type: 'prompt',
    ...next(id),
    attempt: tried && { raceId: 'sample', way, agent: tried.agent, folder },
    ...said(prompt),
  });
  const input = creates ?? edits;
  if (input) {
    const { path } = input;
    const call = {
      id,
      name: OWN_TOOL_PREFIX + (creates ? 'create_file' : 'edit_file'),
      arguments: JSON.stringify(input),
    };
    const [before, now = ''] = [filesAfter(after)[path], filesAfter(id)[path]];
    const changes = [
      { path, before: before === undefined ? null : await store(before), after: await store(now) },
    ];
    const text = `${creates ? 'Created' : 'Edited'} ${path}.`;
    entries.push({
      type: 'reply',
      ...next(`call-${id}`),
      tools: [call.name],
      body: { text: '', toolCalls: [call] },
    });
    entries.push({ type: 'tool_result', ...next(`result-${id}`), changes, body: { text, callId: id } });
  }
  time += (tried?.seconds ?? 0) * 1000;
  entries.push({ type: 'reply', ...next(`end-${id}`), model: tried?.agent ?? 'sample', ...said(reply) });
  if (label) entries.push({ type: 'label', ...next(`label-${id}`), targetId: id, label });
  if (tried) {
    const ran = { exitCode: tried.exitCode, timedOut: false, duration: 0, output: await store(tried.output) };
    entries.push({ type: 'check', ...next(`check-${id}`), targetId: `end-${id}`, command: CHECK, ...ran });
  }
  return entries;
}
