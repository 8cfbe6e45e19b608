// What every subcommand is made of.
import { homedir } from 'node:os';
import { type Command as Subcommand, InvalidArgumentError, Option } from 'commander';
import type { Surroundings } from '../formats/reader';
import type { Session } from '../sessions/session';
import { SessionStore } from '../sessions/session-store';
import { Home } from '../store/home';
import { findTurn } from '../tree/find-turn';
import { say } from './output';

export interface Options {
  json?: boolean;
  at?: string;
}

export const TURN = 'a number on the path, a label, or an id or unique prefix';

/** Ctrl+C, `kill`, and a terminal that closes. */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export const store = new SessionStore(new Home(), 'the coppice command line');

export const surroundings = (): Surroundings => ({
  workspace: process.cwd(),
  home: homedir(),
  env: process.env,
});

export function subcommand(program: Subcommand, usage: string, description: string): Subcommand {
  return program.command(usage).description(description).option('--json', 'print the result as JSON');
}

export const markersOption = (): Option =>
  new Option('--markers', 'write both sides of each conflict, with markers').conflicts('force');

/** Opens a session, with what has been added to it in a terminal. */
export async function withSession<T>(name: string, work: (session: Session) => Promise<T>): Promise<T> {
  const { openSession } = await import('../ingest/open');
  const session = await openSession(store, surroundings(), name);
  try {
    if (session.isSaved)
      await (await import('../ingest/found/catch-up')).catchUpWith(store, surroundings(), session, say);
    return await work(session);
  } finally {
    await store.close(session);
  }
}

export function entryAt({ tree }: Session, turn: string | undefined): string | null {
  return turn === undefined ? tree.leafId : findTurn(tree, tree.leafId, turn).head.id;
}

export function wholeNumber(value: string): string {
  if (!/^-?\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return value;
}

export function fromOneUp(value: string): string {
  if (Number(wholeNumber(value)) < 1) throw new InvalidArgumentError('It must be a number from 1 up.');
  return value;
}
