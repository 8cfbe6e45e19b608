// How much deriving has to read. This is asked at every move and every new turn, so it looks only at what is new.
import { Pace } from '../../store/pace';
import { kindOfCall } from '../../tree/calls';
import { isKnown } from '../../tree/entries';
import { historyOf } from '../../tree/file-history';
import type { SessionTree } from '../../tree/tree';
import type { Node } from '../../tree/turns';

/** The end of a session. */
export interface Tail {
  nodes: Node[];
  /** Earlier calls that started subagents, which may still be at work, with their results. */
  delegations: Node[];
}

const NODES_AT_ONCE = 256;

const scans = new WeakMap<SessionTree, Scan>();

/** Claude Code's, whose results may tell what they changed. */
export const isCommandTool = (name: string): boolean => name === 'Bash' || name === 'PowerShell';

/**
 * The entries that get a derived one even with no change, to mark what has been read. The last is the newest that
 * may tell of another agent's edit, as any may once a subagent has been started. Before it comes the reply with
 * the first command, which has none in a session that was derived when commands were not read.
 */
export async function marksOf(tree: SessionTree): Promise<Node[]> {
  const { firstCommand, last } = await scanOf(tree);
  return [firstCommand, last].filter((node) => node !== undefined);
}

/** There is nothing new to derive if it has a derived entry. */
export async function lastToDerive(tree: SessionTree): Promise<Node | undefined> {
  const marks = await marksOf(tree);
  return marks.find(({ id }) => !historyOf(tree).steps.has(id)) ?? marks.at(-1);
}

/** Whole turns, from the last that was derived. Undefined where that is all of the session. */
export async function tailToDerive(tree: SessionTree): Promise<Tail | undefined> {
  const { delegations } = await scanOf(tree);
  const derived = tree.entriesOf('files').findLast(({ origin }) => origin === 'derived');
  const reached = derived && tree.node(derived.targetId);
  if (!reached) return undefined;
  const changed = tree
    .since(reached.seq)
    .flatMap((head) => tree.node(isKnown(head) && head.type === 'revision' ? head.head.id : head.id) ?? []);
  const start = changed.reduce((first, { turn }) => Math.min(first, turn.first.seq), reached.turn.first.seq);
  const all = tree.allNodes();
  const nodes = all.filter(({ seq }) => seq >= start);
  if (nodes.length === all.length) return undefined;
  return { nodes, delegations: delegations.filter(({ seq }) => seq < start) };
}

async function scanOf(tree: SessionTree): Promise<Scan> {
  const corrections = tree.entriesOf('revision').length + tree.entriesOf('withdrawal').length;
  const known = scans.get(tree);
  const scan = known?.corrections === corrections ? known : new Scan(corrections);
  scans.set(tree, scan);
  const pace = new Pace();
  // The tree may change in a pause.
  while (scan.goOn(tree)) if (pace.isDue) return pace.pause().then(() => scanOf(tree));
  return scan;
}

class Scan {
  last: Node | undefined;
  firstCommand: Node | undefined;
  readonly delegations: Node[] = [];
  private length = 0;
  /** Where the last run of replies began. Their heads are unpacked only if a result or a note follows. */
  private firstReply = 0;
  private isEditing = false;
  private isDelegating = false;

  constructor(readonly corrections: number) {}

  /** Takes in the next few nodes, and returns whether there were any. */
  goOn(tree: SessionTree): boolean {
    const nodes = tree.allNodes(this.length, this.length + NODES_AT_ONCE);
    nodes.forEach((node) => {
      const { type } = node;
      if (type === 'tool_result' || type === 'note')
        this.addOutcome(node, tree.allNodes(this.firstReply, this.length));
      this.length++;
      if (type !== 'reply') this.firstReply = this.length;
    });
    return nodes.length > 0;
  }

  private addOutcome(node: Node, replies: Node[]): void {
    const heads = replies.map(({ head }) => head).filter((head) => head.type === 'reply');
    if (heads.length > 0) {
      const command = heads.find(({ imported, tools }) => imported && tools?.some(isCommandTool));
      this.firstCommand ??= replies.find(({ id }) => id === command?.id);
      // Codex's `exec` runs a script, which may apply patches.
      this.isEditing = !!command || heads.some(({ edited, tools }) => edited ?? tools?.includes('exec'));
      this.isDelegating = heads.some(({ tools }) => tools?.some((name) => kindOfCall(name) === 'agent'));
    }
    if (this.isDelegating) this.delegations.push(...replies, node);
    if (this.delegations.length > 0 || (this.isEditing && node.type === 'tool_result')) this.last = node;
  }
}
