// Codex tells what a patch did in an event, which is exact to the byte. Older versions keep only the patch.
import * as z from 'zod';
import { parseJson } from '../../tree/json';
import { maybe, maybeText } from '../common/schemas';
import { editsInPatch } from './apply-patch';
import type { AnsweredCall, Edit } from './edit';
import { crossingsOf } from './unified-diff';

const change = z.object({
  type: z.string(),
  content: maybeText,
  unified_diff: maybeText,
  move_path: maybeText,
});
const changes = z.record(z.string(), change);
const applied = z.union([
  z
    .object({ type: z.literal('patch_apply_end'), call_id: z.string(), success: z.literal(true), changes })
    .transform(({ call_id: id, changes }) => ({ id, changes })),
  z
    .object({
      item: z.object({
        type: z.literal('FileChange'),
        id: z.string(),
        status: z.literal('completed'),
        changes,
      }),
    })
    .transform(({ item }) => item),
]);
const record = z.object({ payload: z.looseObject({ type: maybeText, call_id: maybeText }) });
const located = z.object({ workdir: maybe(z.string().min(1)) });

const SUCCESS = 'Success. Updated the following files';

/** By call, the events of the patches that it applied. A script's patches have ids of their own. */
export async function patchEventsIn(
  records: AsyncIterable<{ value: unknown }>,
): Promise<Map<string, unknown[]>> {
  const byCall = new Map<string, unknown[]>();
  const unclaimed: unknown[] = [];
  for await (const { value } of records) {
    const payload = record.safeParse(value).data?.payload;
    const { type = '', call_id: callId } = payload ?? {};
    const id = payload && (payload.changes ?? payload.item) ? applied.safeParse(payload).data?.id : undefined;
    if (id !== undefined) (byCall.get(id) ?? unclaimed).push(payload);
    else if (callId && type.endsWith('_call')) byCall.set(callId, []);
    else if (callId && type.endsWith('_output')) (byCall.get(callId) ?? []).push(...unclaimed.splice(0));
  }
  return byCall;
}

export function codexEdits(call: AnsweredCall): Edit[] | undefined {
  const events = call.native.flatMap((it) => applied.safeParse(it).data ?? []);
  if (events.length > 0) return events.flatMap(({ changes }) => Object.entries(changes).map(editOf));
  if (!call.arguments.includes('*** Begin Patch')) return undefined;
  if (!call.output.includes(SUCCESS)) return [];

  const { workdir } = located.safeParse(parseJson(call.arguments)).data ?? {};
  const placed = (path: string): string =>
    !workdir || /^([\\/]|\w:)/.test(path) ? path : `${workdir}/${path}`;
  return editsInPatch(call.arguments)?.map((edit) => ({
    ...edit,
    path: placed(edit.path),
    movedTo: edit.movedTo && placed(edit.movedTo),
  }));
}

function editOf([path, { type, content, unified_diff: diff, move_path: movedTo }]: [
  string,
  z.infer<typeof change>,
]): Edit {
  if (type === 'add') return { path, mayCreate: true, after: content };
  if (type === 'delete') return { path, before: content, after: null };
  return { path, movedTo, ...(diff !== undefined && crossingsOf(diff)) };
}
