// Every edit of a session in the order of time, which all its branches share, as they share the disk.
import type { AnsweredCall, Edit } from '../../../formats/edits/edit';
import { editsBy, mayWriteUnseen } from '../../../formats/edits/edits';
import { Calls, Transcript } from '../../../formats/edits/transcript';
import { mayHaveChangedAnything } from '../../../tree/file-history';
import type { Node } from '../../../tree/turns';
import type { Session } from '../../open/session';
import type { Tail } from './frontier';
import { pathsFrom } from './paths';

/** What may have changed a file between two edits. A later one is likelier to have. */
export const GAP = { none: 0, user: 1, command: 2 } as const;
export type Gap = (typeof GAP)[keyof typeof GAP];

/** Its paths are from the session's folder. */
export interface PlacedEdit extends Edit, Pick<AnsweredCall, 'calledAt' | 'answeredAt' | 'isHooked'> {
  node: Node;
  isSubagents: boolean;
}

export type Moment = PlacedEdit | Gap;

/** Of the whole session, or of its `tail`. */
export async function timelineOf(
  session: Session,
  transcriptPath: string | undefined,
  tail?: Tail,
): Promise<Moment[]> {
  const nodes = tail ? [...tail.delegations, ...tail.nodes] : session.tree.allNodes();
  nodes.sort((a, b) => a.seq - b.seq);
  const since = tail?.nodes.reduce((first, { head }) => Math.min(first, head.time), Infinity);
  const [calls, transcript] = [new Calls(), new Transcript(transcriptPath, since)];
  const inFolder = pathsFrom(session.header.workspace);
  const timed: [number, Moment][] = [];
  const done = new Set<string>();
  let now = 0;

  for (const head of session.tree.fileEntries)
    if (head.type !== 'files' && head.time >= (since ?? 0)) timed.push([head.time, GAP.command]);
  let index = 0;
  for await (const batch of session.source.entries(nodes)) {
    for (const { body, time, type } of batch) {
      const [previous, node] = [nodes[index - 1], nodes[index++]];
      if (!node) continue;
      now = Math.max(now, time);
      // A rewind may have restored files, and a note may be the user's own command.
      if (node.parent !== previous || type === 'note') timed.push([now, GAP.command]);
      if (type === 'prompt') timed.push([now, GAP.user]);
      if (!body.source && mayHaveChangedAnything(node)) timed.push([now, GAP.command]);
      calls.ask(body.toolCalls, time);
      const call = type === 'tool_result' && calls.answer(body, body.source?.native, time);
      if (!call || !body.source) continue;

      for await (const each of transcript.expand(body.source.agent, call)) {
        const isOwn = each.id === call.id;
        // A subagent's file may begin with its parent's history.
        if (!isOwn && done.has(each.id)) continue;
        done.add(each.id);
        const at = isOwn ? now : each.answeredAt || now;
        if (mayWriteUnseen(each)) timed.push([at, GAP.command]);
        const { calledAt, answeredAt, isHooked } = each;
        const about = { calledAt, answeredAt, isHooked, isSubagents: !isOwn };
        const heard = at > now ? hearingOf(nodes, index, at) : node;
        for (const edit of editsBy(body.source.agent, each).flatMap(inFolder))
          if (heard) timed.push([at, { ...edit, ...about, node: heard }]);
        if (isHooked) timed.push([at, GAP.command]);
      }
    }
  }
  return timed.sort(([a], [b]) => a - b).map(([, moment]) => moment);
}

/** A subagent in the background works on after its call's result. Its edit counts from the next entry on. */
function hearingOf(nodes: Node[], from: number, time: number): Node | undefined {
  return nodes.slice(from).find(({ head }) => head.time >= time);
}
