// Which turns a commit's lines came from. It goes by content and time alone, which a rebase or a squash leaves true.
import { posix } from 'node:path';
import { isTrivial, squeezed } from '../../engine/authorship/lines';
import type { TurnWork } from '../../engine/authorship/work';
import { addedIn } from '../../engine/authorship/writing';
import { append } from '../../tree/collections';
import { DAY_MS, HOUR_MS } from '../../tree/durations';
import type { Patch } from './patches';

/** Evidence is counted in characters of lines, and no one line counts for more than this. */
const HEAVIEST_LINE = 80;
const EVIDENCE = { whole: 4, part: 20, remnant: 30, old: 100 };
/** Of what a turn did to a file. */
const LEAST_SHARE = 0.3;
const OLD_MS = 14 * DAY_MS;

/** `folder` is its session's, from the top of the repository. */
export type Placed<Turn> = Turn & { folder: string };

/** The lines that one turn added to one file, or those that it removed. */
interface Claim<Turn> {
  turn: Turn;
  weight: number;
  /** It wrote the file over what is not known, so the lines may have been there. */
  isDoubtful?: boolean;
  /** Of removed lines: the new words that it put in their place. */
  replacement?: string[];
}

/** A formatter changes quotes and what ends a line. */
export const comparable = (line: string): string => line.replace(/['`]/g, '"').replace(/[,;]$/, '');
const wordsIn = (lines: string[]): Set<string> => new Set(lines.join(' ').match(/[\p{L}\d_]+/gu));
const weightOf = (key: string): number => Math.min(key.length - 1, HEAVIEST_LINE);

export class Matcher<Turn extends Placed<TurnWork>> {
  /** By path, and by a line after its sign. */
  private readonly claims = new Map<string, Map<string, Claim<Turn>[]>>();
  /** By path: those with claims that the file had before. */
  private readonly formerPaths = new Map<string, string[]>();

  constructor(turns: Turn[]) {
    for (const turn of turns) {
      for (const { path, writings, rewritings } of turn.files) {
        const file = posix.join(turn.folder, path);
        const [added, removed] = [writings.flatMap(addedIn), writings.flatMap((it) => it.removed)];
        const old = wordsIn(removed);
        const replacement = [...wordsIn(old.size > 0 ? added : [])].filter((word) => !old.has(word));
        this.claim(file, '+', added, { turn });
        this.claim(file, '-', removed, { turn, replacement });
        this.claim(file, '+', rewritings.flatMap(addedIn), { turn, isDoubtful: true });
      }
    }
    for (const { folder, files } of turns.toSorted((a, b) => a.time - b.time))
      for (const { path, renames } of files)
        for (const { from, to } of renames)
          if (to === path) this.follow([[posix.join(folder, from), posix.join(folder, to)]]);
  }

  get paths(): string[] {
    return [...new Set([...this.claims.keys(), ...this.formerPaths.keys()])];
  }

  readonly knows = (path: string): boolean => this.claims.has(path) || this.formerPaths.has(path);

  /** Oldest first. After a rebase over one, a turn's lines are in a file of another name. */
  follow(renames: [from: string, to: string][]): void {
    for (const [from, to] of renames)
      for (const path of this.knows(from) ? this.namesOf(from) : [])
        if (!this.namesOf(to).includes(path)) append(this.formerPaths, to, path);
  }

  namesOf(path: string): string[] {
    return [path, ...(this.formerPaths.get(path) ?? [])];
  }

  /** Oldest first. Of a turn that is `expected`, all that it did to a file is evidence enough, however little. */
  turnsBehind(patch: Patch, isExpected?: (turn: Turn) => boolean): Turn[] {
    const found = new Map<Claim<Turn>, { weight: number; inCompany: number; keys: Set<string> }>();
    for (const { paths, hunks } of newLinesIn(patch)) {
      const known = paths
        .flatMap((path) => this.namesOf(path))
        .flatMap((path) => this.claims.get(path) ?? []);
      for (const keys of hunks) {
        const owners = keys.map((key) =>
          likeliest(
            known.flatMap((lines) => lines.get(key) ?? []),
            patch,
          ),
        );
        // A few lines that fit, among many that no turn wrote, are lines that anyone might write.
        const isExplained = owners.filter(Boolean).length * 2 >= keys.length;
        for (const [at, key] of keys.entries()) {
          const claim = owners[at];
          const sum = claim && (found.get(claim) ?? { weight: 0, inCompany: 0, keys: new Set<string>() });
          if (!sum || sum.keys.has(key)) continue;
          found.set(claim, sum);
          sum.keys.add(key);
          sum.weight += weightOf(key);
          if (isExplained) sum.inCompany += weightOf(key);
        }
      }
    }
    const words = wordsIn(
      found.size > 0 ? patch.files.flatMap(({ hunks }) => hunks.flatMap(({ added }) => added)) : [],
    );
    const named = [...found].filter(([claim, { weight, inCompany }]) => {
      // Someone else may have replaced the same lines with something else.
      const { replacement = [] } = claim;
      if (replacement.filter((word) => words.has(word)).length < replacement.length * LEAST_SHARE)
        return false;
      const [share, age] = [weight / claim.weight, patch.authoredAt - claim.turn.time];
      if (age > OLD_MS && patch.commit && weight < EVIDENCE.old) return false;
      if (share === 1)
        return isExpected?.(claim.turn) || weight >= (age < DAY_MS ? EVIDENCE.whole : EVIDENCE.part);
      if (claim.turn.discarded) return share >= 0.5 && weight >= EVIDENCE.remnant;
      return (
        (share >= LEAST_SHARE && weight >= EVIDENCE.part) || (age < DAY_MS && inCompany >= EVIDENCE.remnant)
      );
    });
    return [...new Set(named.map(([{ turn }]) => turn))].sort((a, b) => a.time - b.time || a.turn - b.turn);
  }

  private claim(path: string, sign: string, lines: string[], about: Omit<Claim<Turn>, 'weight'>): void {
    const keys = new Set(lines.map((line) => sign + comparable(line)));
    const known = this.claims.get(path) ?? new Map<string, Claim<Turn>[]>();
    const claim = { ...about, weight: [...keys].reduce((sum, key) => sum + weightOf(key), 0) };
    for (const key of keys) append(known, key, claim);
    if (keys.size > 0) this.claims.set(path, known);
  }
}

/** Each side of each hunk, without the lines that were only moved or indented. */
function newLinesIn({ files }: Patch): { paths: string[]; hunks: string[][] }[] {
  const telling = (lines: string[]): string[] =>
    lines
      .map(squeezed)
      .filter((line) => !isTrivial(line))
      .map(comparable);
  return files.map(({ paths, hunks }) => {
    const sides = hunks.map(({ added, removed }) => ({ '+': telling(added), '-': telling(removed) }));
    const balance = new Map<string, number>();
    for (const side of sides) {
      for (const line of side['+']) balance.set(line, (balance.get(line) ?? 0) + 1);
      for (const line of side['-']) balance.set(line, (balance.get(line) ?? 0) - 1);
    }
    const netOf = (sign: '+' | '-', lines: string[]): string[] =>
      lines
        .filter((line) => Math.sign(balance.get(line) ?? 0) === (sign === '+' ? 1 : -1))
        .map((line) => sign + line);
    return { paths, hunks: sides.flatMap((side) => [netOf('+', side['+']), netOf('-', side['-'])]) };
  });
}

/** The last to write a line before the commit was first made, or in a squash, the first to do so afterwards. */
function likeliest<Turn extends TurnWork>(
  claims: Claim<Turn>[],
  { authoredAt, committedAt }: Patch,
): Claim<Turn> | undefined {
  const distance = ({ turn: { time, discarded }, isDoubtful }: Claim<Turn>): number =>
    Math.abs(authoredAt - time) +
    (time > authoredAt ? HOUR_MS : 0) +
    (discarded ? 1e13 : 0) +
    (isDoubtful ? 1e12 : 0);
  let best: Claim<Turn> | undefined;
  for (const claim of claims)
    if (claim.turn.time <= committedAt && (!best || distance(claim) <= distance(best))) best = claim;
  return best;
}
