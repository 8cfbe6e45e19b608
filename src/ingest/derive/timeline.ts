// Every edit of a session in the order of time, which all its branches share, as they share the disk.
import { type ShellReport, shellReportOf } from '../../formats/edits/claude-shell';
import type { AnsweredCall, Edit } from '../../formats/edits/edit';
import { editsBy, mayWriteUnseen } from '../../formats/edits/edits';
import { Calls, Transcript } from '../../formats/edits/transcript';
import type { Session } from '../../sessions/session';
import { folderOfTurn } from '../../tree/session-facts';
import { mayHaveChangedAnything } from '../../tree/steps';
import type { Node } from '../../tree/turns';
import type { Tail } from './frontier';
import { pathsFrom } from './paths';

/** The user, a command or a restore may have changed any file here. */
export const GAP = 'gap';

/** A command whose agent tells what it changed. Its edits follow it. */
export interface Command extends Omit<ShellReport, 'edits'> {
  type: 'command';
  node: Node;
  isSubagents: boolean;
  /** Git wrote some of its files, so none counts. */
  isGits?: boolean;
}

/** Its paths are from the session's folder. */
export interface PlacedEdit extends Edit, Pick<AnsweredCall, 'calledAt' | 'answeredAt' | 'isHooked'> {
  type: 'edit';
  node: Node;
  isSubagents: boolean;
  command?: Command;
}

export type Moment = PlacedEdit | Command | typeof GAP;

export const isEdit = (moment: Moment): moment is PlacedEdit => moment !== GAP && moment.type === 'edit';
export const isCommand = (moment: Moment): moment is Command => moment !== GAP && moment.type === 'command';

/** Of the whole session, or of its `tail`. With `levelsUp`, paths are from a folder so far above its own. */
export async function timelineOf(
  session: Session,
  transcriptPath: string | undefined,
  { tail, levelsUp }: { tail?: Tail; levelsUp?: number },
): Promise<Moment[]> {
  const nodes = tail ? [...tail.delegations, ...tail.nodes] : session.tree.allNodes();
  nodes.sort((a, b) => a.seq - b.seq);
  const since = tail?.nodes.reduce((first, { head }) => Math.min(first, head.time), Infinity);
  const [calls, transcript] = [new Calls(), new Transcript(transcriptPath, since)];
  const timed: [number, Moment][] = [];
  const done = new Set<string>();
  let now = 0;

  for (const head of session.tree.fileEntries)
    if (head.type !== 'files' && head.time >= (since ?? 0)) timed.push([head.time, GAP]);
  let index = 0;
  for await (const batch of session.source.entries(nodes)) {
    for (const { body, time, type } of batch) {
      const [previous, node] = [nodes[index - 1], nodes[index++]];
      if (!node) continue;
      now = Math.max(now, time);
      // A rewind may have restored files, and a note may be the user's own command.
      if (node.parent !== previous || type === 'note' || type === 'prompt') timed.push([now, GAP]);
      if (!body.source && mayHaveChangedAnything(node)) timed.push([now, GAP]);
      calls.ask(body.toolCalls, time);
      const call = type === 'tool_result' && calls.answer(body, body.source?.native, time);
      if (!call || !body.source) continue;

      const expanded: AnsweredCall[] = [];
      for await (const each of transcript.expand(body.source.agent, call)) expanded.push(each);
      const isComplete = !expanded.some(({ id }) => id === call.id) && hidesNothing(expanded, now);
      if (isComplete)
        timed.push([now, { type: 'command', node, isSubagents: false, isComplete, isShared: false }]);
      for (const each of expanded) {
        const isOwn = each.id === call.id;
        // A subagent's file may begin with its parent's history.
        if (!isOwn && done.has(each.id)) continue;
        done.add(each.id);
        const at = isOwn ? now : each.answeredAt || now;
        const heard = at > now ? hearingOf(nodes, index, at) : node;
        const inFolder = pathsFrom(folderOfTurn(session.header, node.turn), levelsUp);
        const place = heard && { node: heard, isSubagents: !isOwn };
        for (const moment of place ? momentsOf(body.source.agent, each, place, inFolder) : ([GAP] as const))
          timed.push([at, moment]);
      }
    }
  }
  return timed.sort(([a], [b]) => a - b).map(([, moment]) => moment);
}

/** A subagent that has ended, and has only read files and used edit tools. */
const hidesNothing = (calls: AnsweredCall[], endedAt: number): boolean =>
  calls.length > 0 && calls.every((call) => call.answeredAt <= endedAt && !mayWriteUnseen(call));

function momentsOf(
  agent: string,
  call: AnsweredCall,
  place: Pick<PlacedEdit, 'node' | 'isSubagents'>,
  inFolder: (edit: Edit) => Edit[],
): Moment[] {
  const { calledAt, answeredAt, isHooked } = call;
  const report = agent === 'claude-code' ? shellReportOf(call) : undefined;
  const command: Command | undefined = report && {
    type: 'command',
    ...place,
    isComplete: report.isComplete,
    isShared: report.isShared,
  };
  const about = { type: 'edit', ...place, calledAt, answeredAt, isHooked, command } as const;
  const moments: Moment[] = command ? [command] : mayWriteUnseen(call) ? [GAP] : [];
  for (const edit of (report?.edits ?? editsBy(agent, call)).flatMap(inFolder))
    moments.push({ ...edit, ...about });
  return isHooked ? [...moments, GAP] : moments;
}

/** A subagent in the background works on after its call's result. Its edit counts from the next entry on. */
function hearingOf(nodes: Node[], from: number, time: number): Node | undefined {
  return nodes.slice(from).find(({ head }) => head.time >= time);
}
