// Reading a session's files: what changed, and what one held.
import { posix } from 'node:path';
import { relativeTo } from '../../tree/calls';
import { UNKNOWN } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { historyOf, mayHaveChangedAnything } from '../../tree/file-history';
import { type Difference, filesAt, filesBetween, netChanges } from '../../tree/files';
import type { SessionTree } from '../../tree/tree';
import { divergence, type Node, nodesOf } from '../../tree/turns';
import type { Session } from '../open/session';

export interface Changes {
  differences: Difference[];
  /** What they may lack, or wrongly include. */
  doubts: string[];
}

/** Between two entries, or with no `from`, in the turn that ends at `to`. */
export function changesIn(tree: SessionTree, to: string | null, from?: string | null): Changes {
  const end = tree.node(to);
  if (from === undefined) {
    const nodes = end ? nodesOf(end.turn, end) : [];
    return { differences: netChanges(tree, nodes), doubts: doubtsAbout(tree, nodes) };
  }
  const { left, entered } = divergence(tree.node(from), end);
  return { differences: filesBetween(tree, from, to), doubts: doubtsAbout(tree, [...left, ...entered]) };
}

export function ranUnrecorded(tree: SessionTree, nodes: Node[]): boolean {
  const { records } = historyOf(tree);
  return nodes.some((node) => !records.has(node.id) && mayHaveChangedAnything(node));
}

const UNRECORDED = 'What commands changed here was not recorded.';

function doubtsAbout(tree: SessionTree, nodes: Node[]): string[] {
  const { records } = historyOf(tree);
  const isShared = nodes.some(({ id }) => records.get(id)?.isShared && records.get(id)?.changes.length);
  return [
    ...(ranUnrecorded(tree, nodes) ? [UNRECORDED] : []),
    ...(isShared ? ['Something else worked in the folder meanwhile, so some changes may be its own.'] : []),
  ];
}

/** The blob of a file that the session changed. */
export function contentAt(
  { tree, header }: Session,
  typed: string,
  at: string | null,
  where: string,
): string {
  const states = filesAt(tree, at);
  const path = states.has(typed)
    ? typed
    : posix.normalize(relativeTo(header.workspace, typed).replaceAll('\\', '/'));
  const state = states.get(path);
  if (!state)
    throw new CoppiceError(`This session is not known to have changed ${path}, so it has no copy of it.`);
  if (state.content === null) throw new CoppiceError(`${path} did not exist at ${where}.`);
  if (state.content !== UNKNOWN) return state.content;
  throw new CoppiceError(
    `${path} is not known at ${where}${state.cause ? `: ${state.cause.replace(/\.$/, '')}` : ''}.`,
  );
}
