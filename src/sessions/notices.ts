// What Coppice says after a verb, the same on every surface. Plain text; backticks mark what to type.
import { filesToBring, uncoveredBetween } from '../tree/files';
import type { Rewind } from '../tree/rewind';
import { count, previewOf } from '../tree/text';
import type { SessionTree } from '../tree/tree';
import type { ImportReport } from './import/import';

const MOST_NAMED = 5;

export function turnName(tree: SessionTree, id: string | null): string {
  const turn = tree.turn(id);
  if (!turn || turn.number === 0) return 'the start';
  return turn.prompt ? `turn ${turn.number}` : `the summary after turn ${turn.number}`;
}

export const branched = (tree: SessionTree, to: string | null): string =>
  `Moved to ${turnName(tree, to)}. The next prompt grows a branch there; every other turn stays in the tree.`;

export const rewindPreview = ({ by, kept }: Rewind): string =>
  `Rewinding ${count(by, 'turn')} leaves ${kept}.`;

export const rewound = ({ by, kept }: Rewind): string =>
  `Rewound ${count(by, 'turn')}, ${kept} left. ${by === 1 ? 'It stays' : 'They stay'} in the tree.`;

export function imported({ id, turns, added }: ImportReport): string {
  if (added === turns) return `Imported ${count(turns, 'turn')} as ${id}.`;
  return added === 0 ? `${id} has all its turns already.` : `Added ${count(added, 'new turn')} to ${id}.`;
}

/** Every move says what happened to files. */
export function files(tree: SessionTree, from: string | null, to: string | null): string {
  const differing = filesToBring(tree, to).length;
  const differ = `${count(differing, 'file differs', 'files differ')} from how ${differing === 1 ? 'it' : 'they'} stood at ${turnName(tree, to)}.`;
  return [
    'Your files were not changed.',
    ...(differing > 0 ? [differ] : []),
    ...uncovered(tree, from, to),
  ].join(' ');
}

export function uncovered(tree: SessionTree, from: string | null, to: string | null): string[] {
  const { files, tools } = uncoveredBetween(tree, from, to);
  return [
    ...(files.length > 0 ? [`Edited in imported turns, and not restorable: ${some(files)}.`] : []),
    ...(tools.length > 0
      ? [`The turns crossed ran ${some(tools)}; any changes by those are not covered.`]
      : []),
  ];
}

function some(names: string[]): string {
  const named = names.slice(0, MOST_NAMED).map((name) => previewOf(name));
  return named.join(', ') + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '');
}
