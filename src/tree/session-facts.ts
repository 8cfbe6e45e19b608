// What a list says of a session. None of it needs a body, or a walk of the whole tree.
import type { HeadOf } from './entries';
import type { Header, Project } from './header';
import type { Turn } from './node';
import type { SessionTree } from './tree';
import { promptedTurn } from './turns';

/** A fork has copies of its source's handovers, which are older than itself. */
export const isOwnHandover = ({ forkedFrom, time }: Header, handover: HeadOf<'handover'>): boolean =>
  !forkedFrom || handover.time >= time;

/** The sessions of other agents that its runs have used. */
export function agentSessionsOf(header: Header, tree: SessionTree): { agent: string; id: string }[] {
  const own = tree.entriesOf('handover').filter((it) => isOwnHandover(header, it));
  return [...new Map(own.map(({ agent, agentSessionId: id }) => [id, { agent, id }])).values()];
}

export const projectNamedBy = (header: Header, tree: SessionTree): Project | undefined =>
  tree.entriesOf('project').at(-1)?.project ?? header.project;

/** When it was last talked in. Opening, moving, pinning and renaming do not count. */
export const lastTalkedAt = (header: Header, tree: SessionTree): number =>
  Math.max(header.time, tree.turns.at(-1)?.last.head.time ?? 0, tree.leaf?.head.time ?? 0);

/** The id of the agent or model that a turn was sent to, or else of the program that the session came from. */
export function agentOfTurn(
  { importedFrom }: Header,
  tree: SessionTree,
  turn: Turn | undefined,
): string | undefined {
  const prompt = promptedTurn(turn)?.prompt?.head;
  if (prompt?.type !== 'prompt') return undefined;
  const handover = tree
    .entriesOf('handover')
    .findLast(({ parentId }) => tree.node(parentId)?.id === prompt.id);
  return handover?.agent ?? prompt.agent ?? (prompt.imported && importedFrom?.agent);
}

/** As of its newest snapshot in its own folder. */
export const gitBranchOf = (tree: SessionTree): string | undefined =>
  tree
    .entriesOf('snapshot')
    .findLast(({ listing, aside }) => listing?.repositories && !aside)
    ?.listing?.repositories?.find(({ path }) => path === '')?.branch;

/** The folder as it was called when a turn ran in it. An attempt's copy is not meant. */
export function folderOfTurn({ workspace }: Header, turn: Turn | undefined): string | null {
  const head = promptedTurn(turn)?.prompt?.head;
  return (head?.type === 'prompt' ? head.folder : undefined) ?? workspace;
}

export function sessionsTakenFrom({ fileEntries }: SessionTree): string[] | undefined {
  const ids = fileEntries.flatMap((it) =>
    it.type === 'branch_summary' ? (it.transfer?.sessionId ?? []) : [],
  );
  return ids.length > 0 ? [...new Set(ids)] : undefined;
}
