import { CoppiceError } from '../tree/errors';
import { canContinue } from '../tree/moves';
import { attachmentsOf } from './attachments';
import { converse } from './converse';
import type { Job } from './job';
import { carrySummary, compact } from './summarise';

const CARRY_ON = 'Your reply was cut off. Continue from where it stopped, without repeating yourself.';

/** A prompt, or one of the slash commands that need the model. */
export async function respond(job: Job): Promise<void> {
  const { run, request } = job;
  const argument = request.prompt.trim();
  if (request.command === 'compact') return compact(job, argument);
  if (request.command === 'carry') return carrySummary(job, argument);

  if (request.command === 'continue') {
    const { tree } = run.session;
    if (!canContinue(tree, run.at)) {
      throw new CoppiceError(
        'There is no interrupted reply to continue here. Send a prompt, or retry the turn from the tree.',
      );
    }
    // A context that ends on the model's own words is not one that every provider continues.
    const { head } = tree.node(run.at) ?? {};
    if (head?.type === 'reply' && head.preview && !head.tools)
      await run.append({ type: 'note', body: { text: CARRY_ON } });
  } else {
    const attachments = await attachmentsOf(job);
    if (!argument && attachments.length === 0)
      throw new CoppiceError('The prompt is empty, so nothing was sent.');
    await run.prompt(argument, attachments);
  }
  return converse(job);
}
