// What an agent's transcript says of a file, in one shape for every agent.
import type { SubagentStep, ToolCall } from '../../tree/entries';

/** A call with its result. */
export interface AnsweredCall extends ToolCall {
  output: string;
  isError: boolean;
  /** The agent's own records of the result. */
  native: unknown[];
  subagent?: SubagentStep[];
  /** A hook of the user's ran after it, such as a formatter. */
  isHooked?: boolean;
  calledAt: number;
  answeredAt: number;
}

/** Null where there is no such file. */
export type Text = string | null;

/** The text is not one that the edit was made to, or could have made. */
export const MISFIT = Symbol('misfit');

/** From one side of an edit to the other. Undefined where that cannot be told. */
export type Crossing = (text: string) => string | typeof MISFIT | undefined;

/** A file's lines, without proof of its bytes. */
export interface Outline {
  /** It was one of these, whichever line ends it had. The first is the likeliest. */
  texts: string[];
  /** What is not known of it. */
  cause: string;
}

export type Side = 'before' | 'after';

export const UNTOLD_LINE_ENDS = 'the transcript does not tell its line ends';

/** Whatever the transcript does not say is left out. */
export interface Edit {
  /** As the agent gave it. */
  path: string;
  movedTo?: string;
  before?: Text;
  after?: Text;
  outlines?: Partial<Record<Side, Outline>>;
  forwards?: Crossing;
  backwards?: Crossing;
  /** For a text that has been edited since: at whichever lines the change stands, if at one place only. */
  backwardsAnywhere?: Crossing;
  /** A crossing to one of these sides gives the right lines, but perhaps not their line ends. */
  unsure?: Side[];
  /** The change as hunks, to show where the content is unknown. */
  hunks?: string;
  /** It only shows the file. */
  isRead?: true;
  /** It makes the file, or writes into the one that is there. So only a file as young as the call is new. */
  mayCreate?: true;
  /** `before` and `after` have LF, whichever line ends the file has. */
  hidesLineEnds?: true;
}

export type LineEnds = 'lf' | 'crlf' | 'mixed';

export function lineEndsOf(text: string): LineEnds {
  if (!text.includes('\r\n')) return 'lf';
  return /(?<!\r)\n/.test(text) ? 'mixed' : 'crlf';
}

export const withLf = (text: string): string => text.replaceAll('\r\n', '\n');
export const withCrlf = (text: string): string => text.replace(/\r?\n/g, '\r\n');

/** An empty last line is nothing without its line end, so it keeps that. */
export const withoutLastEnd = (text: string): string => text.replace(/(?<=[^\n])\n$/, '');

/** For a tool that edits as if a file had LF, and then gives it its own line ends back. */
export function keepingLineEnds(cross: Crossing): Crossing {
  return (text) => {
    const ends = lineEndsOf(text);
    if (ends === 'mixed') return undefined;
    const crossed = cross(withLf(text));
    return typeof crossed === 'string' && ends === 'crlf' ? withCrlf(crossed) : crossed;
  };
}

/** Bytes that are not UTF-8 reach a transcript as U+FFFD. */
export const unlessGarbled = (text: string | undefined): string | undefined =>
  text?.includes('\uFFFD') ? undefined : text;
