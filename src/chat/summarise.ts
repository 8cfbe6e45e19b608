// `/compact` and `/carry`. Nothing is written until the whole summary is there.
import { inertMarkdown } from '../formats/markdown-text';
import { contextAt, estimateTokens } from '../sessions/context';
import { planBranchSummary, planCompaction, summarise } from '../sessions/summaries';
import { causeOf, CoppiceError } from '../tree/errors';
import { findTurn } from '../tree/find-turn';
import { isPlacement } from '../tree/moves';
import { count } from '../tree/text';
import { lineage } from '../tree/turns';
import { askModel } from './ask-model';
import { converse, setUp } from './converse';
import { type Job, notify } from './job';

export async function compact(job: Job, focus: string): Promise<void> {
  const { run } = job;
  const { session } = run;
  const { room } = await setUp(job);
  const size = async (): Promise<number> => estimateTokens(await contextAt(session, run.at));
  const before = await size();
  const last = session.tree.node(run.at)?.head.type;
  const isAnswerWaiting = before > room && (last === 'prompt' || last === 'tool_result' || last === 'note');

  const { pieces, firstKeptId, turnsKept } = await planCompaction(session, run.at, room);
  const text = await write(job, { kind: 'compaction', pieces, window: room, focus });
  await run.append({ type: 'compaction', firstKeptId, body: { text } });
  notify(
    job,
    `Compacted from about ${count(before, 'token')} to ${count(await size(), 'token')}, keeping ${count(turnsKept, 'turn')} whole. Every turn stays in the tree.`,
  );
  if (isAnswerWaiting) await converse(job);
}

/** `turn` is the end of the branch to summarise; the one last left when empty. */
export async function carrySummary(job: Job, turn: string): Promise<void> {
  const { run, request, stream } = job;
  const { tree } = run.session;
  const lastLeft = tree.moves.findLast(({ head }) => !isPlacement(head))?.head.parentId;
  const fromId = turn ? findTurn(tree, run.at, turn).head.id : lastLeft;
  if (!fromId) throw new CoppiceError('No branch has been left yet. Name one: `/carry TURN`.');
  for (const { head } of lineage(tree.node(run.at))) {
    if (head.type === 'branch_summary' && head.fromId === fromId)
      throw new CoppiceError('This path already carries a summary of that branch.');
  }

  const window = request.model.maxInputTokens;
  const pieces = await planBranchSummary(run.session, fromId, run.at, window);
  const text = await write(job, { kind: 'branch_summary', pieces, window });
  await run.append({ type: 'branch_summary', fromId, body: { text } });
  notify(job, 'This summary of the other branch now goes to the model with your next prompt:');
  stream.markdown(inertMarkdown(text));
}

async function write(job: Job, task: Parameters<typeof summarise>[0]): Promise<string> {
  try {
    return await summarise(task, async (request, index) => {
      job.stream.progress(`Summarising: request ${index + 1} of ${task.pieces.length}`);
      let answer = '';
      await askModel(
        job,
        { messages: [{ role: 'user', text: request, attachments: [] }] },
        (text) => (answer += text),
      );
      return answer;
    });
  } catch (error) {
    throw new CoppiceError(
      `${job.run.signal.aborted ? 'Stopped.' : causeOf(error)} No summary was made, and nothing has changed.`,
    );
  }
}
