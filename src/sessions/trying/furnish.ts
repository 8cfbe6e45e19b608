// Making a scratch copy stand as the workspace did at a turn.
import { UNKNOWN } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { filesAt } from '../../tree/files';
import { codeBlock } from '../../tree/text';
import { Checkout } from '../../workspace/checkout';
import type { ScratchCopy } from '../../workspace/copies/scratch-copy';
import { describeEnding, runInShell } from '../../workspace/shell';
import { type Moment, planBringing, type PlannedChange } from '../files/plan';
import { inWritingOrder, writeChange } from '../files/restore';
import type { Session } from '../open/session';
import type { SessionStore } from '../open/session-store';
import { type Recipe, TRY_LIMITS } from './recipe';

const LAST_OUTPUT = 2000;

export interface Site {
  store: SessionStore;
  session: Session;
  copy: ScratchCopy;
  recipe: Recipe;
  signal: AbortSignal;
  report(progress: string): void;
}

/** With `keepsEdits`, what the user has changed by hand since Current comes along, where the turn does not differ. */
export async function furnish(site: Site, moment: Moment, { keepsEdits = false } = {}): Promise<void> {
  const { session, copy, recipe, signal } = site;
  const atCurrent = keepsEdits ? filesAt(session.tree, session.tree.leafId) : undefined;
  site.report('Copying the workspace');
  await copy.fill((recipe.ignored ?? []).map((glob) => glob.trim()).filter(Boolean), signal);
  await bringInto(
    site,
    moment,
    ({ conflict, path, after }) => conflict && atCurrent?.get(path)?.content === after,
  );
  if (!recipe.setUp) return;

  site.report(`Setting up: ${recipe.setUp}`);
  const seconds = recipe.seconds ?? TRY_LIMITS.usualSeconds;
  const ran = await runInShell(recipe.setUp, { folder: copy.root, seconds, signal });
  signal.throwIfAborted();
  if (ran.exitCode === 0) return;
  const output = ran.output.slice(-LAST_OUTPUT).toWellFormed().trim();
  throw new CoppiceError(
    `The set-up command failed. ${describeEnding(ran)}${output && `\n${codeBlock(output)}`}`,
  );
}

/** Nothing is journalled: a copy holds nothing that could be lost. A file that is unknown stays as it is. */
export async function bringInto(
  { store, session, copy }: Site,
  moment: Moment,
  isSpared: (change: PlannedChange) => boolean = () => false,
): Promise<void> {
  const checkout = new Checkout(copy.root);
  const plan = await planBringing(store, session, checkout, moment);
  for (const change of inWritingOrder(plan))
    if (change.after !== UNKNOWN && !isSpared(change)) await writeChange(session, checkout, change);
}
