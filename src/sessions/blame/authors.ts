// The turns of one session that changed a file, each with what it wrote.
import { dirname, posix, resolve } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { SessionFacts, TurnLink } from '../../search/ranking';
import type { Blobs } from '../../store/blobs';
import { type FileChange, UNKNOWN } from '../../tree/entries';
import { historyOf } from '../../tree/file-history';
import { type Difference, isExact, netChanges, statusOf } from '../../tree/files';
import { previewOfTurn } from '../../tree/summary';
import { nodesOf, pathTo, type Turn } from '../../tree/turns';
import { type Writing, writingBetween, writingsIn } from '../../workspace/blame/writing';
import type { Derived } from './derived-copy';
import { originOf, plainSourceOf, textOf } from './turn-renames';

export interface Author extends TurnLink {
  prompt: string;
  model: string | undefined;
  /** Off the path to its session's leaf, as an attempt that was not kept is. */
  isAbandoned: boolean;
  /** Its session is a fork, which may have the turn from its source. */
  isInFork: boolean;
  writings: Writing[];
  /** It wrote the file whole over what is not known, so any of these lines may have been there. */
  rewritings: Writing[];
}

/** What one turn did under one name. Paths are whole, and in the checkout that is asked about. */
export interface Touch {
  author: Author;
  file: string;
  status: ReturnType<typeof statusOf>;
  /** From this name, or to it. */
  renames: { from: string; to: string; keepsSource: boolean }[];
}

/** `path` is what the session calls `file`. */
export async function touchesIn(
  { session, renamesIn }: Derived,
  facts: SessionFacts,
  file: string,
  path: string,
): Promise<Touch[]> {
  const { tree, blobs, header } = session;
  const turns = new Set<Turn | undefined>();
  for (const [id, changes] of historyOf(tree).effects)
    if (changes.some((change) => change.path === path)) turns.add(tree.turn(id));
  const onPath = new Set(pathTo(tree.leaf).map(({ turn }) => turn));
  const fileOf = (change: FileChange): string =>
    resolve(dirname(file), posix.relative(posix.dirname(`/${path}`), `/${change.path}`));
  const rename = (from: FileChange, to: FileChange): Touch['renames'][number] => ({
    from: fileOf(from),
    to: fileOf(to),
    keepsSource: from.after !== null,
  });

  const touches: Touch[] = [];
  for (const turn of [...turns].filter((it) => it !== undefined)) {
    const nodes = nodesOf(turn);
    const changes = netChanges(tree, nodes);
    const change = changes.find((it) => it.path === path);
    if (!change) continue;
    const declared = renamesIn?.get(turn) ?? new Map<string, string>();
    const origin = await originOf(change, changes, declared, blobs);
    const heirs = changes.filter(
      (it) =>
        (it.after === change.before || declared.has(it.path)) &&
        plainSourceOf(it, changes, declared) === change,
    );
    const author: Author = {
      ...facts,
      turnId: turn.id,
      turn: turn.number,
      time: turn.first.head.time,
      prompt: previewOfTurn(turn),
      model: nodes.map(({ head }) => head).findLast((head) => head.type === 'reply')?.model,
      isAbandoned: !onPath.has(turn),
      isInFork: header.forkedFrom !== undefined,
      ...(await writtenBy(origin ? takenFrom(origin.source, change) : change, blobs)),
    };
    const renames = heirs.map((heir) => rename(change, heir));
    if (origin?.isRename) renames.push(rename(origin.source, change));
    touches.push({ author, file, status: statusOf(change), renames });
    await yieldToEvents();
  }
  return touches;
}

/** Of a file that was made from another, only the edits are new. Its first step is the one that brought it. */
const takenFrom = ({ before }: FileChange, change: Difference): Difference => ({
  ...change,
  before,
  steps: change.steps.slice(1),
});

async function writtenBy(whole: Difference, blobs: Blobs): Promise<Pick<Author, 'writings' | 'rewritings'>> {
  const [writings, rewritings]: [Writing[], Writing[]] = [[], []];
  for (const change of isExact(whole) ? [whole] : whole.steps) {
    const isRewrite = change.before === UNKNOWN && !change.patch;
    if (isRewrite) rewritings.push(...(await writingsOf(blobs, { ...change, before: null })));
    else writings.push(...(await writingsOf(blobs, change)));
  }
  return { writings, rewritings };
}

async function writingsOf(blobs: Blobs, { before, after, patch }: FileChange): Promise<Writing[]> {
  const [from, to] = [await textOf(blobs, before), await textOf(blobs, after)];
  if (from !== undefined && to !== undefined) return [writingBetween(from, to)];
  return writingsIn((await textOf(blobs, patch ?? null)) ?? '');
}
