// From a file on disk to the turns that wrote it, in every session on the machine.
import { dirname } from 'node:path';
import { Target } from '../../engine/authorship/align';
import { withFiles } from '../../engine/authorship/derived-session';
import { rawLinesOf } from '../../engine/authorship/lines';
import { notedWork, WORK_NOTES } from '../../engine/authorship/work';
import { survivors } from '../../engine/authorship/writing';
import type { Surroundings } from '../../formats/reader';
import { listCaughtUp, unreadable } from '../../ingest/found/catch-up';
import type { KnownSession } from '../../ingest/found/every-session';
import { factsOf } from '../../ingest/found/naming';
import type { ReadOptions } from '../../ingest/import/incoming';
import type { SessionStore } from '../../sessions/session-store';
import { paced } from '../../store/pace';
import { causeOf } from '../../tree/errors';
import { repositoryAround } from '../../workspace/git/layout';
import { real } from '../../workspace/paths';
import { learnProject } from '../../workspace/projects';
import { type Author, type Touch, touchesIn } from './authors';
import { clueTo, mayHaveChanged, type View, viewsOf } from './candidates';
import { type Departure, GitRenames } from './git-renames';
import { touchesOf } from './lineage';
import { clueToGone, goneFromCommit, goneFromSession, likeliestSource, linesIn } from './moved-by-hand';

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

interface Inquiry extends ReadOptions {
  store: SessionStore;
  sessions: KnownSession[];
  problems: Set<string>;
}

export async function turnsThatChanged(
  store: SessionStore,
  path: string,
  surroundings: Surroundings | undefined,
  options: BlameOptions = {},
): Promise<FileTurns> {
  const file = real(path);
  const root = repositoryAround(dirname(file));
  const git = root !== undefined && options.isTrusted ? new GitRenames(root) : undefined;
  const problems = new Set<string>();
  await learnProject(store.home, root ?? null);
  const sessions = await listCaughtUp(store, surroundings, (problem) => problems.add(problem));
  const inquiry = { ...options, store, sessions, problems };
  const complain = (error: unknown): undefined =>
    void problems.add(`The renames in ${root} could not be read: ${causeOf(error)}`);
  const touches: Touch[] = [];
  let [departures, byHand]: [Departure[], Departure[]] = [[], []];

  // Each name may lead to an earlier one, which joins the set while it is walked.
  const names = new Set([file]);
  for (const name of names) {
    touches.push(...(await touchesUnder(name === file ? path : name, inquiry)));
    departures = (await git?.touching([...names]).catch(complain)) ?? departures;
    for (const { from, to } of [...departures, ...touches.flatMap(({ renames }) => renames)])
      if (to === name) names.add(from);

    const hasOrigin = names.size > 1 || touches.some(({ status }) => status === 'added');
    if (hasOrigin || (root !== undefined && !git)) continue;
    const from = await movedByHand(file, root, inquiry).catch(complain);
    if (from) byHand = [{ from, to: file, earliest: Infinity, latest: Infinity }];
    if (from) names.add(from);
  }
  options.signal?.throwIfAborted();
  const authors = eachOnce(touchesOf(file, touches, [...departures, ...byHand])).filter(
    (it) => !it.isTransfer,
  );
  return { authors, problems: [...problems] };
}

/** Puts one question about a file to each session that is near it. */
async function askEach<Item>(
  file: string,
  { store, sessions, problems, signal, onProgress }: Inquiry,
  ask: (known: KnownSession, view: View) => Promise<Item[]>,
): Promise<Item[]> {
  const viewOf = viewsOf(store.home, file);
  const found: Item[][] = [];
  for await (const [done, known] of paced([...sessions.entries()])) {
    signal?.throwIfAborted();
    onProgress?.(done / sessions.length);
    const view = viewOf(known);
    try {
      if (view) found.push(await ask(known, view));
    } catch (error) {
      problems.add(unreadable(known.id, causeOf(error)));
    }
  }
  return found.flat();
}

function touchesUnder(name: string, inquiry: Inquiry): Promise<Touch[]> {
  const [{ store }, file] = [inquiry, real(name)];
  return askEach(name, inquiry, async (known, view) => {
    const work =
      WORK_NOTES.find(store.home, known) ??
      ((await mayHaveChanged(store, known, clueTo(view.path)))
        ? await notedWork(store, known, view.folder)
        : []);
    return touchesIn(work, factsOf(known), file, view);
  });
}

/** The name that a file had, if it is not committed under this one. */
async function movedByHand(
  file: string,
  root: string | undefined,
  inquiry: Inquiry,
): Promise<string | undefined> {
  const [{ store }, lines] = [inquiry, await linesIn(file)];
  if (lines.length === 0) return undefined;
  const committed = root === undefined ? [] : await goneFromCommit(root, file, lines);
  if (!committed) return undefined;
  const written = await askEach(file, inquiry, async (known, { folder }) => {
    const clue = clueToGone(folder, lines);
    const noted = WORK_NOTES.find(store.home, known)?.some(({ files }) =>
      files.some((it) => clue.isWanted(it.path)),
    );
    return (noted ?? (await mayHaveChanged(store, known, clue)))
      ? withFiles(store, known, folder, (it) => goneFromSession(it, folder, lines))
      : [];
  });
  return likeliestSource(file, [...committed, ...written]);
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
  const file = new Target(rawLinesOf(text));
  const owners = new Array<Author | undefined>(file.lines.length).fill(undefined);
  const kept = authors.toSorted((a, b) => Number(a.isAbandoned) - Number(b.isAbandoned));
  const claims = [
    ...kept.flatMap((author) => author.writings.map((writing) => ({ author, writing }))),
    ...authors.toReversed().flatMap((author) => author.rewritings.map((writing) => ({ author, writing }))),
  ];
  for await (const { author, writing } of paced(claims))
    for (const index of survivors(writing, file)) owners[index] ??= author;
  return owners;
}
