// What Coppice says after a command, the same on every surface. Plain text; backticks mark what to type.
import { describeHolder } from '../../store/lock';
import { attemptOf } from '../../tree/attempts';
import type { Rewind } from '../../tree/rewind';
import { stepsUpTo } from '../../tree/steps';
import { count, previewOf } from '../../tree/text';
import type { SessionTree } from '../../tree/tree';
import type { ImportReport } from '../../ingest/import/import';
import type { Access, Session } from '../../sessions/session';
import type { Host } from '../../engine/commands/scope';

const [MOST_WARNINGS, MOST_NAMES] = [5, 3];
export const FILES_UNCHANGED = 'Your files were not changed.';

export function turnName(tree: SessionTree, id: string | null): string {
  const node = tree.node(id);
  const turn = node?.turn;
  if (!turn || turn.number === 0) return 'the start';
  if (node.head.type === 'tool_result' && node !== turn.last && node !== turn.first)
    return `step ${stepsUpTo(node)} of turn ${turn.number}`;
  const attempt = attemptOf(turn);
  if (attempt) return `turn ${turn.number} (attempt ${attempt.way + 1})`;
  return turn.prompt ? `turn ${turn.number}` : `the summary after turn ${turn.number}`;
}

export const branched = (tree: SessionTree, to: string | null): string =>
  `Moved to ${turnName(tree, to)}. The next prompt grows a branch there; every other turn stays in the tree.`;

export const forked = ({ id, tree }: Session, at: string | null, forkId: string): string =>
  `Forked “${previewOf(tree.title, 60)}” at ${turnName(tree, at)} into a new session, ${forkId}. The source, ${id}, is as it was.`;

const afterRewind = (kept: number): string => (kept === 0 ? 'the start' : `turn ${kept}`);

export const rewindPreview = ({ by, kept }: Rewind): string =>
  by === 0
    ? 'Rewinding leaves only a summary behind.'
    : `Rewinding ${count(by, 'turn')} goes back to ${afterRewind(kept)}.`;

export const rewound = ({ by, kept }: Rewind): string =>
  by === 0
    ? 'Rewound to before the summary. It stays in the tree.'
    : `Rewound ${count(by, 'turn')}, to ${afterRewind(kept)}. ${by === 1 ? 'It stays' : 'They stay'} in the tree.`;

export function imported({ id, turns, added }: ImportReport): string {
  if (added === turns) return `Imported ${count(turns, 'turn')} as ${id}.`;
  return added === 0 ? `${id} has all its turns already.` : `Added ${count(added, 'new turn')} to ${id}.`;
}

export const filesOnRewind = ({ files }: Host): string =>
  files?.policy() === 'always'
    ? 'Your files come along, unless one has other edits.'
    : 'Your files will not be changed.';

/** Where the window is after entering a session, and what it may do there. */
export function entered({ id, tree, access, warnings }: Session): string {
  const where = `You are in ${id}, “${previewOf(tree.title, 60)}”, at ${turnName(tree, tree.leafId)}.`;
  return [where, describeAccess(access), ...firstOf(warnings)].filter(Boolean).join(' ');
}

/** Where several agents ran, a notice has to say whose it is. */
export const attributed = (notice: string, agent: string | undefined): string =>
  agent === undefined || notice.startsWith(`${agent} `) ? notice : `${agent}: ${notice}`;

/** As many warnings as a message can hold. */
export function firstOf(warnings: string[]): string[] {
  const more = warnings.length - MOST_WARNINGS;
  if (more <= 0) return warnings;
  return [
    ...warnings.slice(0, MOST_WARNINGS),
    `There ${more === 1 ? 'is' : 'are'} ${count(more, 'more warning')}.`,
  ];
}

/** As many names as a sentence can hold, and the number of the others. */
export function someOf(names: string[]): string {
  const named = names.slice(0, MOST_NAMES).map((name) => previewOf(name));
  const more = names.length - named.length;
  return `${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

function describeAccess(access: Access): string {
  if (access.type === 'held')
    return `It is held by ${describeHolder(access.holder)}, so you follow it read-only.`;
  if (access.type === 'read-only') return `It is read-only here: ${access.reason}`;
  return access.type === 'foreign'
    ? 'You are following it; your first branch, label or prompt imports it.'
    : '';
}
