// A journal's row in the catalog, from the journal itself.
import { causeOf } from '../tree/errors';
import {
  agentOfTurn,
  agentSessionsOf,
  gitBranchOf,
  lastTalkedAt,
  projectNamedBy,
  sessionsTakenFrom,
} from '../tree/session-facts';
import { summariseUpTo } from '../tree/summary';
import { type CatalogRow, UNREADABLE_TITLE } from './catalog-row';
import type { Home } from './home';
import { Journal } from './journal';

type Stamp = Pick<CatalogRow, 'id' | 'modifiedAt' | 'size'>;

export async function readRow(home: Home, stamp: Stamp, open: Journal | undefined): Promise<CatalogRow> {
  if (open?.index.end === stamp.size && !open.index.isDamaged) return rowOf(open, stamp);
  try {
    const journal = await Journal.open(stamp.id, home.journal(stamp.id), {
      path: home.index(stamp.id),
      isUpdated: false,
    });
    await journal.close();
    return rowOf(journal, stamp);
  } catch (error) {
    const unknown = { turns: 0, workspace: null, spawnDepth: 0, pinned: false, archivedByHand: false };
    const updatedAt = stamp.modifiedAt;
    return {
      ...stamp,
      ...unknown,
      updatedAt,
      agentSessions: [],
      title: UNREADABLE_TITLE,
      damaged: true,
      error: causeOf(error),
    };
  }
}

function rowOf({ header, tree, index }: Journal, stamp: Stamp): CatalogRow {
  return {
    ...stamp,
    title: tree.title,
    turns: tree.prompts,
    workspace: header.workspace,
    spawnDepth: header.spawnDepth,
    forkedFrom: header.forkedFrom,
    agent: header.importedFrom?.agent,
    project: projectNamedBy(header, tree),
    agentSessions: agentSessionsOf(header, tree),
    takenFrom: sessionsTakenFrom(tree),
    lastAgent: agentOfTurn(header, tree, tree.leaf?.turn),
    branch: gitBranchOf(tree),
    outcome: tree.leaf && summariseUpTo(tree.leaf).reply,
    updatedAt: Math.min(lastTalkedAt(header, tree), stamp.modifiedAt),
    pinned: tree.pinned,
    archivedByHand: tree.archived,
    damaged: index.isDamaged,
  };
}
