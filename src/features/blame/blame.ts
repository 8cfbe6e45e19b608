// From a file on disk to the turns that wrote it, in every session on the machine.
import { dirname } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Surroundings } from '../../formats/reader';
import { listEverySession } from '../../ingest/found/every-session';
import { factsOf } from '../../ingest/found/sources';
import type { ReadOptions } from '../../ingest/import/incoming';
import type { SessionStore } from '../../sessions/session-store';
import { causeOf } from '../../tree/errors';
import { repositoryAround } from '../../workspace/git/layout';
import { real } from '../../workspace/paths';
import { Answers, type Inquiry } from './answers';
import { type Author, type Touch, touchesIn } from './authors';
import { clueTo } from './candidates';
import { withFiles } from './derived-session';
import { type Departure, GitRenames } from './git-renames';
import { touchesOf } from './lineage';
import { linesOf } from './lines';
import {
  clueToGone,
  type GoneFile,
  goneFromCommit,
  goneFromSession,
  likeliestSource,
  linesIn,
} from './moved-by-hand';
import { survivors } from './writing';

export type { Author };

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
  private readonly touches = new Answers<Touch>();
  private readonly goneFiles = new Answers<GoneFile>();

  constructor(private readonly store: SessionStore) {}

  async turnsThatChanged(
    path: string,
    surroundings: Surroundings | undefined,
    options: BlameOptions = {},
  ): Promise<FileTurns> {
    const file = real(path);
    const root = repositoryAround(dirname(file));
    const git = root !== undefined && options.isTrusted ? new GitRenames(root) : undefined;
    const sessions = await listEverySession(this.store, surroundings);
    const problems = new Set<string>();
    const inquiry = { ...options, sessions, problems };
    const complain = (error: unknown): undefined =>
      void problems.add(`The renames in ${root} could not be read: ${causeOf(error)}`);
    const touches: Touch[] = [];
    let [departures, byHand]: [Departure[], Departure[]] = [[], []];

    // Each name may lead to an earlier one, which joins the set while it is walked.
    const names = new Set([file]);
    for (const name of names) {
      touches.push(...(await this.touchesUnder(name === file ? path : name, inquiry)));
      departures = (await git?.touching([...names]).catch(complain)) ?? departures;
      for (const { from, to } of [...departures, ...touches.flatMap(({ renames }) => renames)])
        if (to === name) names.add(from);

      const hasOrigin = names.size > 1 || touches.some(({ status }) => status === 'added');
      if (hasOrigin || (root !== undefined && !git)) continue;
      const from = await this.movedByHand(file, root, inquiry).catch(complain);
      if (from) byHand = [{ from, to: file, earliest: Infinity, latest: Infinity }];
      if (from) names.add(from);
    }
    options.signal?.throwIfAborted();
    const authors = eachOnce(touchesOf(file, touches, [...departures, ...byHand]));
    return { authors, problems: [...problems] };
  }

  private touchesUnder(name: string, inquiry: Inquiry): Promise<Touch[]> {
    return this.touches.about(name, '', inquiry, (known, view) =>
      withFiles(this.store, known, clueTo(view.path), (it) =>
        touchesIn(it, factsOf(known), real(name), view),
      ),
    );
  }

  /** The name that a file had, if it is not committed under this one. */
  private async movedByHand(
    file: string,
    root: string | undefined,
    inquiry: Inquiry,
  ): Promise<string | undefined> {
    const lines = await linesIn(file);
    if (lines.length === 0) return undefined;
    const committed = root === undefined ? [] : await goneFromCommit(root, file, lines);
    if (!committed) return undefined;
    const written = await this.goneFiles.about(file, lines.join('\n'), inquiry, (known, { folder }) =>
      withFiles(this.store, known, clueToGone(folder, lines), (it) => goneFromSession(it, folder, lines)),
    );
    return likeliestSource(file, [...committed, ...written]);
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
