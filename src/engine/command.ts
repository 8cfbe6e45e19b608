// How a command is declared: its arguments, and what it does. It answers with data, which a host puts into words.
import * as z from 'zod';
import type { Agent } from '../agents/agent';
import type { ReadOptions } from '../ingest/import/incoming';
import type { Session } from '../sessions/session';
import type { SessionStore } from '../sessions/session-store';
import { CoppiceError } from '../tree/errors';
import type { Copies } from './copies/copies';
import type { Host } from './host';
import type { Runs, RunUpdate } from './runs/runs';

/** What only the sender of one command can give. */
export interface Caller {
  /** Who answers where the command names nobody. By default, the program that the session came from. */
  agent?: (session: Session) => Promise<Agent>;
  onUpdate?: (update: RunUpdate) => void;
  /** Progress and Cancel, for a command that takes long. */
  progress?: ReadOptions;
}

/** What commands use of the engine. */
export interface Services {
  store: SessionStore;
  host: Host;
  runs: Runs;
  copies: Copies;
  afterRun<T>(session: Session, work: (context: SessionContext) => Promise<T>): Promise<T>;
}

export interface CommandContext {
  engine: Services;
  caller: Caller;
}

export interface SessionContext extends CommandContext {
  session: Session;
  /** The entry that the command acts from: the leaf, unless its target names another. */
  at: string | null;
  /** Keeps another session open until the command's sender is done with the answer. */
  closeLater: (session: Session) => void;
}

export type InputOf<Shape extends z.ZodRawShape> = keyof Shape extends never
  ? object
  : z.infer<z.ZodObject<Shape>>;

/**
 * `writes` takes the session's lock first, and `starts` may also begin a new session. `reads` needs no lock.
 * `controls` waits for something or ends a wait, so it goes past the queue.
 */
export type CommandUse = 'writes' | 'starts' | 'reads' | 'controls';

export interface SessionCommand<Shape extends z.ZodRawShape, Answer> {
  use: CommandUse;
  input: Shape;
  run(context: SessionContext, input: InputOf<Shape>): Promise<Answer>;
}

/** It is about no one session. */
export interface StoreCommand<Shape extends z.ZodRawShape, Answer> {
  input: Shape;
  run(context: CommandContext, input: InputOf<Shape>): Promise<Answer>;
}

export const sessionCommand = <Shape extends z.ZodRawShape, Answer>(
  command: SessionCommand<Shape, Answer>,
): SessionCommand<Shape, Answer> => command;

export const storeCommand = <Shape extends z.ZodRawShape, Answer>(
  command: StoreCommand<Shape, Answer>,
): StoreCommand<Shape, Answer> => command;

export type AnswerOf<Command extends { run(...args: never[]): Promise<unknown> }> = Awaited<
  ReturnType<Command['run']>
>;

/** A number on the path, a label, or an id or unique prefix. */
export const TURN = z.string();

export function parseInput<Shape extends z.ZodRawShape>(shape: Shape, value: unknown): InputOf<Shape> {
  const { data, error } = z.object(shape).safeParse(value);
  if (error) throw new CoppiceError(`This command needs a valid “${error.issues[0]?.path.join('.')}”.`);
  return data;
}
