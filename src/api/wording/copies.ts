// What is said of work in scratch copies: races, bisects, and a turn in a window.
import type { AnswerOf } from '../../engine/command';
import type { Background } from '../../engine/copies/background';
import type { bisect } from '../../features/bisect/commands';
import type { keep, Race } from '../../features/race/commands';
import type { copyTurn } from '../../features/turn-copy/commands';
import { checkOf, verdictOf } from '../../tree/attempts';
import type { HeadOf } from '../../tree/entries';
import { count, previewOf, someOf } from '../../tree/text';
import type { SessionTree } from '../../tree/tree';
import { turnName } from '../../tree/turn-name';
import { idBefore, pathTo, type Turn } from '../../tree/turns';
import { failure } from './failure';
import { movedFiles } from './files';
import { done, type Offer, type Result, sentences } from './result';

export function raceBegun({ runs, finished, untrustedCheck }: Race): Result {
  const ended = finished.then(({ ends, copiesLeft }) => {
    const verdicts = runs.flatMap(({ session: { tree }, at }) => {
      const turn = tree.turn(at);
      const check = turn && checkOf(tree, turn);
      return check ? verdictOf(check) : [];
    });
    const unfinished = ends.filter(({ status }) => status !== 'done').length;
    const facts = [
      verdicts.length > 0 && `${verdicts.filter((it) => it === 'passed').length} passed the check`,
      unfinished > 0 && `${unfinished} did not finish`,
    ].filter(Boolean);
    const ended = `${count(runs.length, 'attempt has', 'attempts have')} ended${facts.length > 0 ? `: ${facts.join(', and ')}` : ''}.`;
    const notices = ends.flatMap(({ notices }, way) =>
      notices.map((notice) => attributed(notice, runs[way]?.agentName)),
    );
    return done([ended, ...new Set(notices), copiesLeft].filter(Boolean).join('\n'));
  });
  const unrun =
    untrustedCheck &&
    `Its check, \`${previewOf(untrustedCheck)}\`, is not run, as you have never run it here.`;
  return { ...done(unrun ?? ''), background: { runs, finished: ended } };
}

/** Where several agents ran, a notice has to say whose it is. */
const attributed = (notice: string, agent: string | undefined): string =>
  agent === undefined || notice.startsWith(`${agent} `) ? notice : `${agent}: ${notice}`;

export function kept({ session, to, files, ignored, copiesLeft }: AnswerOf<typeof keep>): Result {
  const moved = movedFiles(session, files);
  const { paths } = ignored;
  return {
    type: 'moved',
    message: sentences(
      `Kept ${turnName(session.tree, to)}; the others stay in the tree.`,
      files?.plan.changes.length
        ? moved.message
        : sentences('It changes none of your files.', files?.plan.gap),
      paths.length > 0 &&
        `Not brought, as git ignores ${paths.length === 1 ? 'it' : 'them'}: ${someOf(paths)}.`,
    ),
    offers: moved.offers,
    files: [...moved.files, ...ignored.reports],
    background: { runs: [], finished: copiesLeft.then(done) },
  };
}

function inBackground<End>({ run, finished }: Background<End>, describe: (end: End) => Result): Result {
  const ended = finished.then(describe, (error: unknown) =>
    run.signal.aborted ? done('Stopped.') : failure(error),
  );
  return { ...done(''), background: { runs: [run], finished: ended } };
}

export const turnCopied = (copying: AnswerOf<typeof copyTurn>): Result =>
  inBackground(copying, ({ at, isExact, unknown }) =>
    done(
      sentences(
        `A copy of the workspace as it was at ${turnName(copying.session.tree, at)} is ready.`,
        !isExact && 'That turn has no snapshot, so what no turn is known to have changed is as it is now.',
        unknown.length > 0 && `Not known there, and so copied as they are now: ${someOf(unknown)}.`,
      ),
    ),
  );

export const bisectBegun = (bisecting: AnswerOf<typeof bisect>): Result =>
  inBackground(bisecting, ({ entry }) => ({
    ...done(entry.message),
    offers: offersAfterBisect(bisecting.session.tree, entry),
  }));

export function offersAfterBisect(
  tree: SessionTree,
  { targetId, mark }: Pick<HeadOf<'bisect'>, 'targetId' | 'mark'>,
): Offer[] {
  const turn = tree.turn(targetId ?? null);
  if (!turn) return [];
  const changes: Offer = { title: 'Show its changes', command: { type: 'diff', turn: turn.id, mark } };
  return [changes, ...(mark ? [] : waysBack(tree, turn))].map((offer) => ({ ...offer, isLasting: true }));
}

/** A rewind goes only along the path to Current, and any branch can be bisected. */
function waysBack(tree: SessionTree, culprit: Turn): Offer[] {
  const [before, path] = [idBefore(culprit), pathTo(tree.leaf?.turn)];
  if (!path.includes(culprit))
    return before ? [{ title: 'Branch from before this', command: { type: 'branch', turn: before } }] : [];
  const to = tree.turn(before)?.id;
  const back = to ? { to } : { by: String(tree.leaf?.turn.number) };
  return [
    { title: 'Revert this turn', command: { type: 'revert', turn: culprit.id } },
    { title: 'Rewind to before this', command: { type: 'rewind', ...back } },
  ];
}
