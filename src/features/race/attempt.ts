// One attempt: an agent's run in a scratch copy, and then the check.
import type { Agent } from '../../agents/agent';
import type { SessionContext } from '../../engine/command';
import { runCheck } from '../../engine/copies/check';
import { turnKey } from '../../engine/copies/copies';
import { type CopyJob, fillCopy } from '../../engine/copies/job';
import type { Recipe } from '../../engine/copies/recipe';
import { changesIn } from '../../engine/files/changes';
import { noticeOfFolder } from '../../engine/files/left-behind';
import { filesOfPrompt, parentOfPrompt, type PromptPlace } from '../../engine/runs/prompt-place';
import type { Run } from '../../engine/runs/run';
import type { RunEnd } from '../../engine/runs/runs';
import { attemptOf } from '../../tree/attempts';
import type { Draft } from '../../tree/draft';
import type { Attempt } from '../../tree/entries';
import { isExact } from '../../tree/file-change';
import { ScratchCopy } from '../../workspace/copies/scratch-copy';

export interface Entrant extends Omit<Attempt, 'folder'> {
  answerer: Agent;
  draft: Draft;
  place: PromptPlace;
  recipe: Recipe;
  /** The user's folder. */
  source: string;
}

export async function startAttempt(
  { engine: { store, runs, copies }, session, caller }: SessionContext,
  { answerer, draft, place, recipe, source, ...attempt }: Entrant,
): Promise<{ run: Run; ending: Promise<RunEnd> }> {
  const at = parentOfPrompt(place);
  const turn = session.tree.turn(at);
  const waiting = turn?.last.head.id === at ? copies.take(turnKey(session.id, turn.id)) : undefined;
  const copy = waiting ?? (await ScratchCopy.reserve(store.home, source));
  const jobOf = (run: Run): CopyJob => ({
    store,
    session,
    copy,
    recipe,
    signal: run.signal,
    report: (progress) => run.report(progress),
  });
  let isReady = false;
  let hadOwnChanges = false;

  const started = runs.start(session, at, {
    agent: answerer,
    goal: { type: 'answer' },
    folder: { root: copy.root, standing: 'own', origin: source },
    isInCopy: true,
    onUpdate: caller.onUpdate,

    open: (run) =>
      run.prompt(draft.text, draft.attachments, noticeOfFolder(session, at, copy.root), {
        attempt: { ...attempt, folder: copy.root },
      }),

    async prepare(run, recorder) {
      const isAtCurrent = 'at' in place && at === session.tree.leafId;
      if (waiting) hadOwnChanges = await copy.hasOwnChanges();
      else {
        // What the user has changed since the turn before is told from their own folder.
        if (isAtCurrent) await recorder.start(source);
        const kind = attemptOf(turn) && attemptOf(turn)?.raceId === attempt.raceId ? 'exactly' : 'merged';
        await fillCopy(
          jobOf(run),
          isAtCurrent && kind === 'merged' ? undefined : { at: filesOfPrompt(place), kind },
        );
        await copy.seal();
      }
      await recorder.start(copy.root, 'all');
      isReady = true;
      run.report(undefined);
    },

    async close(run, { status }) {
      if (!isReady) return void (await copy.remove());
      // The old seal stays on a copy that has something which the journal has not.
      const isDisposable = !hadOwnChanges && (await isRecordedWhole(run));
      try {
        if (isDisposable) await copy.unseal();
        if (recipe.check?.trim() && status === 'done' && !run.signal.aborted) {
          run.report(`Checking: ${recipe.check}`);
          await runCheck(jobOf(run), recipe.check, run.at);
        }
      } finally {
        copies.park(turnKey(session.id, run.turnId), copy);
        if (isDisposable) await copy.seal();
      }
    },
  });
  return started.catch(async (error: unknown) => {
    await copy.remove();
    throw error;
  });
}

async function isRecordedWhole({ session, at }: Run): Promise<boolean> {
  const { differences, doubts } = await changesIn(session, at);
  return doubts.length === 0 && differences.every(isExact);
}
