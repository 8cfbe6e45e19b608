// From a file on disk to the turns that wrote it, in every session on the machine.
import { dirname } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Surroundings } from '../../formats/reader';
import { causeOf } from '../../tree/errors';
import { type Departure, GitRenames } from '../../workspace/blame/git-renames';
import { linesOf } from '../../workspace/blame/lines';
import { survivors } from '../../workspace/blame/writing';
import { repositoryAround } from '../../workspace/capture/git';
import { real } from '../../workspace/paths';
import { type KnownSession, listEverySession } from '../found/every-session';
import type { ReadOptions } from '../import/incoming';
import type { SessionStore } from '../open/session-store';
import { factsOf, stampOf } from '../search-all/sources';
import { type Author, type Touch, touchesIn } from './authors';
import { namesFor } from './candidates';
import { withFiles } from './derived-copy';
import { touchesOf } from './lineage';

export type { Author };

const MOST_FILES_REMEMBERED = 16;

type BySession = Map<string, { stamp: string; touches: Promise<Touch[]> }>;

export interface BlameOptions extends ReadOptions {
  /** Git is asked about renames only where the file's folder is trusted. */
  isTrusted?: boolean;
}

export interface FileTurns {
  /** The newest first. */
  authors: Author[];
  problems: string[];
}

/** It remembers the last few files, so that only a session that has changed since is read again. */
export class Blame {
  private readonly files = new Map<string, BySession>();

  constructor(private readonly store: SessionStore) {}

  async turnsThatChanged(
    path: string,
    surroundings: Surroundings | undefined,
    options: BlameOptions = {},
  ): Promise<FileTurns> {
    const file = real(path);
    const root = options.isTrusted ? repositoryAround(dirname(file)) : undefined;
    const git = root === undefined ? undefined : new GitRenames(root);
    const sessions = await listEverySession(this.store, surroundings);
    const problems = new Set<string>();
    const touches: Touch[] = [];
    let departures: Departure[] = [];

    // Each name may lead to an earlier one, which joins the set while it is walked.
    const names = new Set([file]);
    for (const name of names) {
      touches.push(...(await this.touchesUnder(name === file ? path : name, sessions, problems, options)));
      try {
        departures = (await git?.touching([...names])) ?? [];
      } catch (error) {
        problems.add(`The renames in ${root} could not be read: ${causeOf(error)}`);
      }
      for (const { from, to } of [...departures, ...touches.flatMap(({ renames }) => renames)])
        if (to === name) names.add(from);
    }
    return { authors: eachOnce(touchesOf(file, touches, departures)), problems: [...problems] };
  }

  private async touchesUnder(
    name: string,
    sessions: KnownSession[],
    problems: Set<string>,
    { signal, onProgress }: ReadOptions,
  ): Promise<Touch[]> {
    const file = real(name);
    const remembered = this.rememberedOf(name);
    const pathIn = await namesFor(name);
    const near = sessions.filter(({ workspace }) => pathIn(workspace));
    const found: Touch[] = [];
    for (const [done, known] of near.entries()) {
      signal?.throwIfAborted();
      onProgress?.(done / near.length);
      const stamp = stampOf(known);
      const earlier = remembered.get(known.id);
      const touches =
        earlier?.stamp === stamp ? earlier.touches : this.read(known, file, pathIn(known.workspace) ?? '');
      remembered.set(known.id, { stamp, touches });
      try {
        found.push(...(await touches));
      } catch (error) {
        remembered.delete(known.id);
        problems.add(`Session ${known.id} could not be read: ${causeOf(error)}`);
      }
    }
    return found;
  }

  private async read(known: KnownSession, file: string, path: string): Promise<Touch[]> {
    const facts = factsOf(known);
    return (await withFiles(this.store, known, path, (it) => touchesIn(it, facts, file, path))) ?? [];
  }

  private rememberedOf(file: string): BySession {
    const remembered = this.files.get(file) ?? new Map<string, never>();
    this.files.delete(file);
    this.files.set(file, remembered);
    for (const oldest of this.files.keys())
      if (this.files.size > MOST_FILES_REMEMBERED) this.files.delete(oldest);
    return remembered;
  }
}

/** A fork has its source's turns too, and a turn that renames a file touches it under both names. */
function eachOnce(touches: Touch[]): Author[] {
  const byTurn = new Map<string, Author>();
  for (const { author } of touches.sort((a, b) => Number(a.author.isInFork) - Number(b.author.isInFork))) {
    const key = `${author.turnId} ${author.time}`;
    const first = byTurn.get(key);
    if (!first) byTurn.set(key, { ...author });
    else if (first.sessionId !== author.sessionId) first.isAbandoned &&= author.isAbandoned;
    else {
      first.writings = [...first.writings, ...author.writings];
      first.rewritings = [...first.rewritings, ...author.rewritings];
    }
  }
  return [...byTurn.values()].sort((a, b) => b.time - a.time || b.turn - a.turn);
}

/**
 * The author of each line of a text, where it has one. Each change is held against the text by itself, so it
 * does not matter what else has happened to the file. The last to have added a line gets it.
 */
export async function authorsOfLines(text: string, authors: Author[]): Promise<(Author | undefined)[]> {
  const lines = linesOf(text);
  const owners = new Array<Author | undefined>(lines.length).fill(undefined);
  const kept = authors.toSorted((a, b) => Number(a.isAbandoned) - Number(b.isAbandoned));
  const claims = [
    ...kept.flatMap((author) => author.writings.map((writing) => ({ author, writing }))),
    ...authors.toReversed().flatMap((author) => author.rewritings.map((writing) => ({ author, writing }))),
  ];
  for (const { author, writing } of claims) {
    for (const index of survivors(writing, lines)) owners[index] ??= author;
    await yieldToEvents();
  }
  return owners;
}
