// Ties a run of a program to that program's own session. The journal alone says which is at which tip.
import type { AgentSessionLink } from '../../agents/agent';
import type { Branch } from '../../formats/writer';
import { updateFiles } from '../../ingest/update-files';
import type { SessionStore } from '../../sessions/session-store';
import type { ConversationEntry } from '../../tree/entries';
import { causeOf, CoppiceError } from '../../tree/errors';
import { isOwnHandover } from '../../tree/session-facts';
import { statusAt } from '../../tree/summary';
import type { Node } from '../../tree/turns';
import { branchAt } from '../export/branch';
import type { Run } from './run';

export class RunSessionLink implements AgentSessionLink {
  private readonly openingId: string | null;
  private readonly agent: string;
  private file: string | undefined;
  private records: (() => Promise<string | undefined>) | undefined;

  constructor(
    private readonly store: SessionStore,
    private readonly run: Run,
    private readonly folder: string,
  ) {
    this.openingId = run.at;
    this.agent = run.program ?? '';
  }

  async opening(): Promise<ConversationEntry> {
    const [entry] = await this.run.session.read(this.node ? [this.node] : []);
    if (entry?.type === 'prompt' || entry?.type === 'note') return entry;
    throw new CoppiceError('There is no prompt to answer here.');
  }

  branch(): Promise<Branch> {
    return branchAt(this.run.session, this.node?.parent?.head.id ?? null);
  }

  async tip(): ReturnType<AgentSessionLink['tip']> {
    const { session } = this.run;
    const { tree } = session;
    const end = this.node?.parent;
    if (!end || (end !== end.turn.last && end.turn !== this.node?.turn)) return undefined;
    const handovers = tree.entriesOf('handover');
    const handover = handovers.findLast(({ parentId }) => tree.turn(parentId) === end.turn);
    if (handover?.agent !== this.agent || handover.folder !== this.folder) return undefined;

    const id = handover.agentSessionId;
    const hasGoneOn = handovers.findLast(({ agentSessionId }) => agentSessionId === id) !== handover;
    // A journal that was copied names the sessions of its original.
    if (hasGoneOn || !isOwnHandover(session.header, handover)) return undefined;
    const source = (await session.read([end]))[0]?.body.source;
    if (source?.agent !== this.agent) return undefined;
    const [status, isRecorded] = [statusAt(end.head), source.native !== undefined];
    // A program that failed may have lost the turn.
    return status === 'failed' && !isRecorded ? undefined : { id, isWhole: !status || isRecorded };
  }

  async catchUp(file: string): Promise<boolean> {
    const { joinFile } = await import('../../ingest/join/join');
    const joined = await joinFile(this.run.session, file, 'before').catch(() => undefined);
    return joined?.leafId === this.node?.parent?.head.id;
  }

  async begin(agentSessionId: string, records: () => Promise<string | undefined>): Promise<void> {
    const { run, agent, folder } = this;
    // Before the agent has the prompt, so that its file is never seen without an owner.
    await run.session.append({ type: 'handover', parentId: this.openingId, agent, agentSessionId, folder });
    this.records = records;
  }

  /** Puts the agent's own records in the place of what streamed. Returns what the user should know. */
  async settle(): Promise<string | undefined> {
    const { run } = this;
    try {
      const file = (this.file = await this.records?.());
      if (!file) return undefined;
      const { joinFile } = await import('../../ingest/join/join');
      await joinFile(run.session, file, 'after');
      run.at = run.session.tree.turn(this.openingId)?.last.head.id ?? run.at;
      return undefined;
    } catch (error) {
      return `The agent's own records could not be read (${causeOf(error)}), so the turn stays as it streamed.`;
    }
  }

  /** Reads from those records what each step did to the files. The disk of a copy says nothing of the user's. */
  async deriveSteps(): Promise<string | undefined> {
    const { store, run, file } = this;
    try {
      if (file)
        await updateFiles(store, run.session, {
          ownFolder: run.isInCopy ? undefined : this.folder,
          transcript: file,
        });
      return undefined;
    } catch (error) {
      return `What each step did to the files could not be worked out (${causeOf(error)}).`;
    }
  }

  private get node(): Node | undefined {
    return this.run.session.tree.node(this.openingId);
  }
}
