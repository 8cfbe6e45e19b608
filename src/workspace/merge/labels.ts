// Which lines of two texts can be the same line. The shortest diff would take one function's body for that of a
// similar one, so a line is known by the block that it stands in, and a block by the anchors in it.
import { groupBy } from '../../tree/collections';
import { type Anchor, anchorsOf, type Comparable } from './anchors';
import { isBlank } from './layout';
import { Outline, TOP } from './outline';

/** Of a block that both texts have. A weak name holds only within the same outer block. */
interface Name {
  id: string;
  isWeak: boolean;
}

/** By block. Null where its anchors disagree. */
type Names = Map<number, Name | null>;

/** Adds to each line a label of its block. Where that is in doubt the labels differ, so the line counts as changed. */
export function labelled(from: string[], to: string[]): Comparable {
  const unique = anchorsOf(from, to);
  const old = new Outline(
    from,
    unique.map(([a]) => a),
  );
  const now = new Outline(
    to,
    unique.map(([, b]) => b),
  );
  const { oldNames, newNames, agreeing } = nameBlocks(old, now, unique);
  const [oldLabels, newLabels] = [labelsOf(old, oldNames, 'old'), labelsOf(now, newNames, 'new')];
  const anchors = unique.filter((it) => agreeing.has(it) && oldLabels[it[0]] === newLabels[it[1]]);

  // A block that gives way to one other was renamed. Of two others, either could be it.
  const oldGaps = gapsOf(oldLabels, new Map(anchors.map(([a]) => [a, a])));
  const newGaps = gapsOf(newLabels, new Map(anchors.map(([a, b]) => [b, a])));
  const gone = groupBy(old.strangersTo(to), (at) => oldGaps[at]);
  const come = groupBy(now.strangersTo(from), (at) => newGaps[at]);
  const isUnsure = (gap: string | undefined): boolean =>
    gone.has(gap) && come.has(gap) && gone.get(gap)?.length !== come.get(gap)?.length;
  return {
    from: from.map((line, at) => withLabel(line, oldLabels[at])),
    to: to.map((line, at) => withLabel(line, isUnsure(newGaps[at]) ? 'new' : newLabels[at])),
    anchors,
  };
}

function nameBlocks(
  old: Outline,
  now: Outline,
  anchors: Anchor[],
): { oldNames: Names; newNames: Names; agreeing: Set<Anchor> } {
  const links = anchors.map((anchor) => {
    const isHead = old.isHead(anchor[0]) || now.isHead(anchor[1]);
    return { anchor, a: old.blockOf(anchor[0], isHead), b: now.blockOf(anchor[1], isHead) };
  });
  const [inOld, inNew] = [groupBy(links, ({ a }) => a), groupBy(links, ({ b }) => b)];
  const unnamed = (blocks: Iterable<number>): Names =>
    new Map<number, Name | null>([...blocks].map((block) => [block, null])).set(TOP, {
      id: '',
      isWeak: false,
    });
  const [oldNames, newNames, agreeing] = [unnamed(inOld.keys()), unnamed(inNew.keys()), new Set<Anchor>()];
  for (const shared of groupBy(links, ({ a, b }) => `${a} ${b}`).values()) {
    const [{ a, b }] = shared;
    // One line may be unique by chance, as the only `true` in a list. It names a block only where no other does.
    const isWeak = shared.length === 1;
    if (isWeak && (inOld.get(a)?.length !== 1 || inNew.get(b)?.length !== 1)) continue;
    const name = oldNames.get(a) ?? newNames.get(b) ?? { id: `${a}`, isWeak };
    oldNames.set(a, oldNames.get(a) ?? name);
    newNames.set(b, newNames.get(b) ?? name);
    for (const { anchor } of shared) agreeing.add(anchor);
  }
  return { oldNames, newNames, agreeing };
}

function labelsOf({ parents }: Outline, names: Names, inDoubt: string): string[] {
  const labels: string[] = [];
  for (const [at, parent] of parents.entries()) {
    const [name, outer = ''] = [names.get(at), labels[parent]];
    if (name) labels.push(name.isWeak ? `${outer}/${name.id}` : name.id);
    else labels.push(name === null ? inDoubt : outer);
  }
  return labels;
}

/** Equal for the lines of one block that follow the same anchor. */
function gapsOf(labels: string[], anchors: Map<number, number>): (string | undefined)[] {
  let above = TOP;
  return labels.map((label, at) => {
    above = anchors.get(at) ?? above;
    return anchors.has(at) ? undefined : `${above} ${label}`;
  });
}

const withLabel = (line: string, label = ''): string =>
  label && !isBlank(line) ? `${line}\n${label}` : line;
