// What a program asks of the user, as an approval, and the user's verdict as the protocol's answer.
import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { maybe, maybeText } from '../../formats/common/schemas';
import type { ApprovalAnswer, ApprovalRequest, Field, Option } from '../shown';

const NUMBER = /^(number|integer)$/;
const YES_OR_NO: Option[] = [
  { value: 'true', name: 'Yes' },
  { value: 'false', name: 'No' },
];

const titled = z.array(z.object({ const: z.string(), title: maybeText, description: maybeText }));
const enumerated = z.object({ oneOf: maybe(titled), anyOf: maybe(titled), enum: maybe(z.array(z.string())) });
const property = enumerated.extend({
  type: z.string(),
  title: maybeText,
  description: maybeText,
  items: maybe(enumerated),
  _meta: maybe(z.object({ codex: z.object({ isSecret: z.boolean() }) })),
});
export const form = z.object({
  message: z.string(),
  requestedSchema: z.object({
    properties: maybe(z.record(z.string(), property)),
    required: maybe(z.array(z.string())),
  }),
});
export type Form = z.infer<typeof form>;

const ofKinds = (options: acp.PermissionOption[], ...kinds: string[]): acp.PermissionOption[] =>
  kinds.flatMap((kind) => options.filter((it) => it.kind === kind));

/**
 * An option that lasts would be written to the agent's settings, so a plain request does not offer it. Where the
 * options differ in more than that, the user picks.
 */
export function withChoices(asked: ApprovalRequest, options: acp.PermissionOption[]): ApprovalRequest {
  const { length: once } = ofKinds(options, 'allow_once');
  if (asked.kind !== 'plan' && once === 1) return asked;
  const choices = ofKinds(options, 'allow_once', 'allow_always').map((it) => ({
    value: it.optionId,
    name: it.name,
  }));
  const isQuestion = once === 0 || asked.kind === 'tool';
  return {
    ...asked,
    ...(isQuestion && { kind: 'question' }),
    ...(once > 1 && isQuestion && { detail: '' }),
    choices,
  };
}

/** With no verdict, nobody answered. */
export function optionFor(
  verdict: ApprovalAnswer | undefined,
  options: acp.PermissionOption[],
): acp.RequestPermissionResponse {
  const [usual] = ofKinds(
    options,
    ...(verdict?.isAllowed ? ['allow_once'] : ['reject_once', 'reject_always']),
  );
  const optionId = verdict && (verdict.choice ?? usual?.optionId);
  return { outcome: optionId ? { outcome: 'selected', optionId } : { outcome: 'cancelled' } };
}

/** A form with no fields asks for a plain yes. */
export function requestOfForm({ message, requestedSchema: { properties, required } }: Form): ApprovalRequest {
  const fields = Object.entries(properties ?? {}).map(([id, it]) => fieldOf(id, it, required ?? []));
  return fields.length > 0
    ? { kind: 'question', title: message, detail: '', fields }
    : { kind: 'tool', title: message.trim().replace(/[?.:]$/, ''), detail: '' };
}

export function filledIn(
  verdict: ApprovalAnswer | undefined,
  { requestedSchema }: Form,
): acp.CreateElicitationResponse {
  if (!verdict?.isAllowed) return { action: verdict ? 'decline' : 'cancel' };
  const content = Object.entries(verdict.values ?? {}).map(([id, value]) => {
    const type = requestedSchema.properties?.[id]?.type ?? '';
    return [id, type === 'boolean' ? value === 'true' : NUMBER.test(type) ? Number(value) : value] as const;
  });
  return { action: 'accept', content: Object.fromEntries(content) };
}

function fieldOf(id: string, it: z.infer<typeof property>, required: string[]): Field {
  const listed = it.items ?? it;
  const options =
    (listed.oneOf ?? listed.anyOf)?.map(({ const: value, title, description }) => ({
      value,
      name: title ?? value,
      description: description ?? undefined,
    })) ??
    listed.enum?.map((value) => ({ value, name: value })) ??
    (it.type === 'boolean' ? YES_OR_NO : []);
  const written = it._meta?.codex.isSecret ? 'secret' : NUMBER.test(it.type) ? 'number' : 'text';
  return {
    id,
    title: it.title ?? id,
    description: it.description ?? undefined,
    type: it.type === 'array' ? 'several' : options.length > 0 ? 'one' : written,
    options,
    isRequired: required.includes(id),
  };
}
