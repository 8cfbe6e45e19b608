// Everything that a click, a slash command or the palette can ask of the desk, and what comes of it.
import * as z from 'zod';
import type { Direction } from '../tree/moves';
import type { ArmedRewind } from '../tree/rewind';
import type { ReadOptions } from './import/incoming';

/** `turn` is a number on the path, a label, or an id or unique prefix. Left out, it is the leaf. */
export type Command =
  /** Does nothing else: for opening a picker or the graph, exporting, and cancelling a rewind. */
  | { type: 'disarm' }
  | { type: 'branch'; turn: string }
  /** Previews; the same again carries it out. */
  | { type: 'rewind'; by: string }
  | { type: 'confirm'; token: string }
  /** `here` forks another folder's session into this window's. */
  | { type: 'fork'; turn?: string; sessionId?: string; here?: boolean }
  | { type: Direction }
  /** Moves to just before a turn, and puts its prompt in the input box or sends it. */
  | { type: 'edit' | 'retry'; turn: string }
  /** An id or unique prefix, `last`, or a file. `only` picks one of a file's conversations. */
  | { type: 'resume'; target: string; only?: string; reading?: ReadOptions; draft?: Draft }
  /** Opens another agent's session without importing it. */
  | { type: 'follow'; sessionId: string; path: string; reading?: ReadOptions }
  | { type: 'new' }
  | { type: 'label'; turn?: string; label: string | null }
  | { type: 'name'; sessionId?: string; title: string | null }
  | { type: 'pin'; sessionId: string; pinned: boolean }
  | { type: 'archive'; sessionId: string; archived: boolean }
  | { type: 'delete'; sessionId: string };

/** A spot in a session as of a moment: every chat response carries one. */
export const place = z.object({
  sessionId: z.string().nullable(),
  entryId: z.string().nullable(),
  /** How many moves the journal had. A repair drops other entries, but no move. */
  position: z.number(),
});
export type Place = z.infer<typeof place>;

export const NOWHERE: Place = { sessionId: null, entryId: null, position: 0 };

/** Where a chat stands, by its history. */
export interface ChatPosition {
  anchor: Place | undefined;
  /** Prompts after the anchor whose response carries no place. */
  unanswered: string[];
}

/** Who asks. The palette is neither, and acts where the desk stands. */
export interface Origin {
  chat?: ChatPosition;
  /** The leaf that a view was showing. The command is refused if it has moved since. */
  shown?: { sessionId: string | null; leafId: string | null };
}

/** A next step to put on a button. It comes back from the editor as a command's argument. */
export const offer = z.discriminatedUnion('type', [
  z.object({ type: z.literal('confirm'), token: z.string() }),
  z.object({ type: z.literal('bring-files'), count: z.number() }),
  /** `fromId` is the leaf that was left. */
  z.object({ type: z.literal('carry-summary'), fromId: z.string() }),
  z.object({ type: z.enum(['stop', 'undo-files', 'take-over', 'fork', 'fork-here']) }),
  z.object({ type: z.literal('send'), title: z.string(), command: z.enum(['continue', 'compact']) }),
  z.object({ type: z.literal('ask-again'), sessionId: z.string(), prompt: z.string() }),
]);
export type Offer = z.infer<typeof offer>;

export const CONTINUE: Offer = { type: 'send', title: 'Continue', command: 'continue' };

export interface Draft {
  text: string;
  send: boolean;
}

export type Result = { message: string; offers?: Offer[] } &
  /** The path has changed, so the chat panel is to be redrawn. */
  (
    | { type: 'moved'; draft?: Draft }
    | { type: 'armed'; rewind: ArmedRewind }
    | { type: 'done' }
    | { type: 'failed' }
  );

export type Outcome = Result & { place: Place };
