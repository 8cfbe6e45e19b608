// Asks a session all that the navigator's page could ask of it.
import { changesIn, withRenamesJoined } from '../../../engine/files/changes';
import { patchFor } from '../../../engine/files/patch';
import type { StandIn } from '../../../features/share/private/calls';
import type { Session } from '../../../sessions/session';
import { count } from '../../../tree/text';
import type { Turn } from '../../../tree/turns';
import { SessionAnswers } from '../answers';
import { transfersIn } from '../marks';
import { cardOf, Projection } from '../projection';
import type { Delta } from '../protocol';
import { partsIn } from '../steps';
import type { CallDetail, Excerpt, Part, TurnItem } from '../views';
import type { FileDiff, SharedPage } from './shared-page';

export async function collectPage(
  session: Session,
  standIn: StandIn = () => undefined,
): Promise<{ shared: SharedPage; notes: string[] }> {
  const builder = new Builder(session, standIn);
  for (const turn of session.tree.turns) {
    await builder.addTurn(turn);
    const from = (turn.prompt ?? turn.first).parent;
    if (turn.parent && from !== turn.parent.last) await builder.addTurn(turn.parent, turn.id);
  }
  const { shared, cuts } = builder;
  const images = Object.keys(shared.images).length;
  const notes = [
    cuts > 0 && `${count(cuts, 'long text is', 'long texts are')} cut short.`,
    images > 0 && `It holds ${count(images, 'image')}, in which no secret can be found or masked.`,
  ];
  return { shared, notes: notes.filter((note) => note !== false) };
}

class Builder {
  readonly shared: SharedPage;
  cuts = 0;
  private readonly answers = new SessionAnswers();

  constructor(
    private readonly session: Session,
    private readonly standIn: StandIn,
  ) {
    this.shared = { opening: openingOf(session), parts: {}, calls: {}, diffs: {}, images: {} };
  }

  async addTurn(turn: Turn, nextId?: string): Promise<void> {
    const parts: Part[] = [];
    for (let part = 0; part < partsIn(turn); part++) {
      const question = { type: 'part', turnId: turn.id, part, nextId } as const;
      const answer = (await this.answers.answer(this.session, [], question)) as Part;
      for (const step of answer.steps) await this.addStep(step);
      if (answer.changes?.files.length) await this.addDiffs(answer.changes);
      parts.push(answer);
    }
    this.shared.parts[nextId ? `${turn.id} ${nextId}` : turn.id] = parts;
  }

  private async addStep(step: TurnItem): Promise<void> {
    if (step.type === 'activity') for (const inner of step.steps) await this.addStep(inner);
    else if (step.type !== 'call') await this.addText(step);
    else {
      const { entryId, index, resultId } = step;
      const question = { type: 'call', entryId, index, resultId } as const;
      const detail = (await this.answers.answer(this.session, [], question)) as CallDetail;
      for (const text of [detail.input, detail.result]) if (text) await this.addText(text);
      const key = `${entryId} ${index}`;
      if (!this.shared.calls[key]?.result) this.shared.calls[key] = detail;
    }
  }

  /** There is no editor in which to open the rest. */
  private async addText(said: Excerpt & { attachments?: { mime: string; blob: string }[] }): Promise<void> {
    if (said.more > 0) {
      this.cuts++;
      Object.assign(said, {
        text: `${said.text}\n\n(${count(said.more, 'more character')} left out)`,
        more: 0,
      });
    }
    for (const { mime, blob } of said.attachments ?? []) {
      const bytes = mime.startsWith('image/') ? await this.session.blobs.find(blob) : undefined;
      if (bytes) this.shared.images[blob] = bytes.toString('base64');
    }
  }

  private async addDiffs({ endId, files }: NonNullable<Part['changes']>): Promise<void> {
    const { blobs } = this.session;
    const diffs: FileDiff[] = [];
    for (const difference of withRenamesJoined((await changesIn(this.session, endId)).differences)) {
      const patch = (await patchFor(blobs, difference).catch(() => undefined))?.toString() ?? '';
      // Headers go, and with them a binary file's bytes.
      const hunks = patch.match(/^@@ .*\n(?:[ +\\-][^\n]*\n)*/gm)?.join('') ?? '';
      const { path, from = path } = difference;
      diffs.push({ path, hunks: hunks && (this.standIn(path) ?? this.standIn(from) ?? hunks) });
    }
    for (const file of files) file.hasDiff = diffs.some(({ path, hunks }) => path === file.path && hunks);
    this.shared.diffs[endId] = diffs;
  }
}

function openingOf({ id, tree }: Session): Delta {
  return {
    ...new Projection(tree).next(),
    // An attempt is a branch like any other here, since none can be kept.
    cards: tree.turns.map((turn) => ({ ...cardOf(tree, turn), isAttempt: undefined })),
    session: {
      id,
      title: tree.title,
      leafId: tree.leaf?.turn.id ?? null,
      leafEntryId: tree.leafId,
      isMidTurn: false,
      liveIds: [],
      runs: [],
      queue: [],
      isQueuePaused: false,
      access: { type: 'read-only', reason: 'It is a shared copy.' },
      isSample: false,
      isInWorktree: false,
      isElsewhere: false,
      warnings: [],
      labels: [...tree.labels],
      ...transfersIn(tree),
      forkLinks: [],
      armed: null,
      canUndo: false,
      canRedo: false,
      canContinue: false,
    },
  };
}
