// What the user asks for in the graph, as the actions that every other surface uses.
import * as vscode from 'vscode';
import type { Command, Outcome } from '../../sessions/commands';
import { turnName } from '../../sessions/notices';
import type { FileChange } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { filesBetween, netChanges } from '../../tree/files';
import { nodesOf } from '../../tree/turns';
import type { Actions } from '../actions';
import { requireTurn, shownSession } from './answers';
import type { Act, Intent } from './protocol';

/** `offered` is the outcome whose offers the view is showing. */
export async function carryOut(
  actions: Actions,
  act: Act,
  offered: Outcome | undefined,
): Promise<Outcome | undefined> {
  const { desk } = actions;
  const { intent, sessionId, leafEntryId } = act;
  const run = (command: Command): Promise<Outcome> =>
    actions.run(command, { shown: { sessionId, leafId: leafEntryId } });

  switch (intent.type) {
    case 'branch':
    case 'fork':
    case 'edit':
    case 'retry':
      return run({ type: intent.type, turn: intent.turnId });
    case 'rewind': {
      const session = shownSession(desk, sessionId);
      const length = session.tree.turn(leafEntryId)?.number ?? 0;
      return run({ type: 'rewind', by: String(length - requireTurn(session, intent.turnId).number) });
    }
    case 'confirm':
      return run(intent);
    case 'undo':
    case 'redo':
      return run({ type: intent.type });
    case 'disarm':
    case 'new':
      return actions.run({ type: intent.type });
    case 'enter':
      return actions.run({ type: 'resume', target: intent.sessionId });
    case 'name':
    case 'export':
    case 'resume':
      return actions.verb(intent.type, '');
    case 'label':
      return actions.label(requireTurn(shownSession(desk, sessionId), intent.turnId).id);
    case 'handBack':
      return actions.export(intent.agent, { turnId: intent.turnId, sessionId: sessionId ?? undefined });
    case 'takeOver':
      return actions.takeOver();
    case 'sample':
      return actions.openSample();
    case 'accept': {
      const offer = offered?.offers?.[intent.offer];
      return offer && actions.accept(offer, offered.place);
    }
    case 'chat':
      await actions.surfaces.fillChat('', false);
      return undefined;
    default:
      await openEditor(actions, sessionId, intent);
      return undefined;
  }
}

type Opening = Extract<Intent, { type: 'diff' | 'diffBetween' | 'openText' }>;

async function openEditor(
  { desk, diffs }: Actions,
  sessionId: string | null,
  intent: Opening,
): Promise<void> {
  const session = shownSession(desk, sessionId);
  const { tree } = session;
  if (intent.type === 'openText') {
    const content = await session.textOf(tree.node(intent.entryId));
    return void (await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content })));
  }

  const find = (changes: FileChange[]): FileChange => {
    const change = changes.find(({ path }) => path === intent.path);
    if (!change) throw new CoppiceError(`There is no difference in ${intent.path}.`);
    return change;
  };
  if (intent.type === 'diff') {
    const turn = requireTurn(session, intent.turnId);
    return diffs.open(find(netChanges(nodesOf(turn))), turnName(tree, turn.id));
  }
  const endOf = (id: string): string => requireTurn(session, id).last.head.id;
  const nameOf = (id: string): string => tree.labels.get(id) ?? turnName(tree, id);
  const { left, right } = intent;
  return diffs.open(
    find(filesBetween(tree, endOf(left), endOf(right))),
    `${nameOf(left)} ↔ ${nameOf(right)}`,
  );
}
