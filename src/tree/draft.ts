import * as z from 'zod';
import { attachment } from './entries';

/** A prompt that has not been sent. */
export const draft = z.object({ text: z.string(), attachments: z.array(attachment) });
export type Draft = z.infer<typeof draft>;

/** What the prompt box holds. While it is an Edit of a turn, the draft that was there waits. */
export const unsent = draft.extend({
  edit: z
    .object({ sessionId: z.string(), turnId: z.string(), waiting: draft, original: z.string().optional() })
    .optional(),
});
export type Unsent = z.infer<typeof unsent>;
