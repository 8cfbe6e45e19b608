// The commands that move the leaf inside a session.
import { CoppiceError } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { type MoveReason, retraceTargets } from '../../tree/moves';
import { confirms, planRewind, planRewindTo, type Rewind } from '../../tree/rewind';
import { divergence } from '../../tree/turns';
import { moveLeaf, requireIdle } from '../move';
import { offerFiles } from './moving-files';
import * as notices from '../../api/wording/sessions';
import type { Offer, Result } from '../../api/wording/notice';
import { required, type Scope } from './scope';
import type { CommandOf } from '../../api/commands';

export function branch(scope: Scope, { turn }: CommandOf<'branch'>): Promise<Result> {
  const { tree } = scope.here.require();
  const to = findTurn(tree, scope.here.entryId, required(turn, 'a turn')).head.id;
  return move(scope, to, 'branch', notices.branched(tree, to));
}

export async function rewind(scope: Scope, { by, to }: CommandOf<'rewind'>): Promise<Result> {
  const { here, gate, armed } = scope;
  const session = here.require();
  const { id, tree } = session;
  await requireIdle(session);
  if (session.access.type !== 'foreign') await session.claim();
  const plan =
    to === undefined
      ? planRewind(id, tree, here.entryId, required(by, 'a number of turns'))
      : planRewindTo(id, tree, here.entryId, findTurn(tree, here.entryId, to).turn);
  if (confirms(plan, armed)) return carryOut(scope, plan);

  const waiting = gate.arm(plan);
  const again = to === undefined ? ` Send \`/rewind ${plan.by}\` again to confirm.` : '';
  return {
    type: 'armed',
    rewind: waiting,
    message: `${notices.rewindPreview(plan)}${again} ${notices.filesOnRewind(scope.host)}`,
    offers: [{ title: 'Confirm', command: { type: 'confirm', token: waiting.token } }],
  };
}

/** The service has checked the token, and has come to where the rewind was armed. */
export function confirm(scope: Scope): Promise<Result> {
  return carryOut(scope, required(scope.armed, 'a rewind that is waiting'));
}

async function carryOut(scope: Scope, plan: Rewind): Promise<Result> {
  const session = scope.here.require();
  const prompt = session.tree.turn(plan.firstLeftId)?.prompt;
  const [left] = prompt ? await session.read([prompt]) : [];
  const draft = left && { text: left.body.text, attachments: left.body.attachments ?? [] };
  return { ...(await move(scope, plan.to, 'rewind', notices.rewound(plan))), draft };
}

export function retrace(scope: Scope, { type: direction }: CommandOf<'undo' | 'redo'>): Promise<Result> {
  const { tree } = scope.here.require();
  const to = retraceTargets(tree)[direction];
  if (to === undefined) throw new CoppiceError(`There is no move to ${direction}.`);
  const done = direction === 'undo' ? 'Undid' : 'Redid';
  return move(scope, to, direction, `${done} the move: you are at ${notices.turnName(tree, to)}.`);
}

async function move(
  scope: Scope,
  to: string | null,
  reason: MoveReason,
  said: string,
): Promise<Result & { type: 'moved' }> {
  const { here } = scope;
  const from = here.entryId;
  const session = await here.stored();
  await moveLeaf(session, from, to, reason);
  await here.enter();
  const { tree } = session;
  const leavesTurns = from !== null && divergence(tree.node(from), tree.node(to)).left.length > 0;
  const carry: Offer[] = leavesTurns
    ? [{ title: 'Carry a summary along', command: { type: 'carry', turn: from } }]
    : [];
  const files = await offerFiles(scope, session, to);
  return {
    type: 'moved',
    message: `${said} ${files.said}`,
    offers: [...files.offers, ...carry],
    files: files.reports,
  };
}
