// The commands that leave the leaf where it is.
import * as z from 'zod';
import type { NewEntry, Session } from '../../sessions/session';
import { CoppiceError } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { projectNamedBy } from '../../tree/session-facts';
import { previewOf } from '../../tree/text';
import { requireProject } from '../../workspace/projects';
import { sessionCommand, TURN } from '../command';

const LONGEST_NAME = 200;

/** An empty text removes the label or title. */
const tidy = (text: string): string | null => previewOf(text, LONGEST_NAME) || null;

async function annotate<Entry extends NewEntry>(
  session: Session,
  entry: Entry,
): Promise<Entry & { session: Session }> {
  await session.append(entry);
  return { ...entry, session };
}

export const label = sessionCommand({
  use: 'writes',
  input: { label: z.string(), turn: TURN.optional() },
  run({ session, at }, input) {
    const { tree } = session;
    const turn = input.turn === undefined ? tree.turn(at) : findTurn(tree, at, input.turn).turn;
    if (!turn) throw new CoppiceError('There is no turn to label: this branch has 0 turns.');
    const label = tidy(input.label);
    if (label !== null && /^-?\d+$/.test(label))
      throw new CoppiceError(`“${label}” would be taken for a turn number. Put a letter in the label.`);
    return annotate(session, { type: 'label', parentId: at, targetId: turn.id, label });
  },
});

export const name = sessionCommand({
  use: 'writes',
  input: { title: z.string() },
  run: ({ session, at }, { title }) => annotate(session, { type: 'title', parentId: at, title: tidy(title) }),
});

export const pin = sessionCommand({
  use: 'writes',
  input: { pinned: z.boolean() },
  run: ({ session, at }, { pinned }) => annotate(session, { type: 'pin', parentId: at, pinned }),
});

export const archive = sessionCommand({
  use: 'writes',
  input: { archived: z.boolean() },
  run: ({ session, at }, { archived }) => annotate(session, { type: 'archive', parentId: at, archived }),
});

/** Makes the host's folder the session's, wherever it began. */
export const fileHere = sessionCommand({
  use: 'writes',
  input: {},
  async run({ engine: { store, host }, session, at }) {
    const project = await requireProject(store.home, host.workspace);
    const isFiled = JSON.stringify(projectNamedBy(session.header, session.tree)) === JSON.stringify(project);
    if (!isFiled) await session.append({ type: 'project', parentId: at, project });
    return { session };
  },
});
