// How search, blame and the like name a session, and tell that it has changed.
import { groupBy } from '../../tree/collections';
import type { Body } from '../../tree/entries';
import type { Turn } from '../../tree/node';
import type { SessionTree } from '../../tree/tree';
import { READERS_EDITION } from '../import/edition';
import type { KnownSession } from './every-session';

/** What a hit says of its session. */
export interface SessionFacts {
  sessionId: string;
  title: string;
  workspace: string | null;
  /** Its file in another agent's folder, or the kept copy of that. */
  path: string | null;
}

export interface TurnLink extends SessionFacts {
  turnId: string;
  turn: number;
  time: number;
  /** The program that answered the turn, or `coppice` for a model with the built-in tools. */
  source: string;
  /** Another turn of its session has the same number. */
  isAmbiguous?: boolean;
}

/** It changes whenever what would be read of the session does. */
export const versionOf = ({ stored, source }: KnownSession): string =>
  stored ? `${stored.modifiedAt} ${stored.size}` : `${READERS_EDITION} ${source?.stamp}`;

export const factsOf = ({ id, title, workspace, source }: KnownSession): SessionFacts => ({
  sessionId: id,
  title,
  workspace,
  path: source?.path ?? null,
});

/** Of a reply. One that streamed from a program whose files Coppice cannot read is marked in the same way. */
export const programOf = ({ source }: Body): string => source?.agent ?? 'coppice';

/** The turns whose number another has too. */
export function ambiguousTurns(tree: SessionTree): Set<Turn> {
  const byNumber = groupBy(
    tree.turns.filter(({ prompt }) => prompt),
    ({ number }) => number,
  );
  return new Set([...byNumber.values()].filter(({ length }) => length > 1).flat());
}

/** With its id, where the number alone could mean another. */
export const nameOfTurn = ({ turn, turnId, isAmbiguous }: TurnLink): string =>
  isAmbiguous ? `turn ${turn} (${turnId})` : `turn ${turn}`;
