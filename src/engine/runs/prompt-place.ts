import { idBefore, type Turn } from '../../tree/turns';

/** Where a prompt goes: after an entry, or in the place of a turn, on the files as that turn found them. */
export type PromptPlace = { at: string | null } | { insteadOf: Turn };

export const parentOfPrompt = (place: PromptPlace): string | null =>
  'at' in place ? place.at : idBefore(place.insteadOf);

/** The entry whose files it should start on. */
export const filesOfPrompt = (place: PromptPlace): string | null =>
  'at' in place ? place.at : (place.insteadOf.prompt?.id ?? idBefore(place.insteadOf));
